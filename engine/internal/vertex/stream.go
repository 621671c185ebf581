// Package vertex is the form in which meshes go to the GPU: a set of named streams, each with one
// value for every vertex. One table describes the streams. The layout of buffers, the inputs of vertex
// shaders and the interpolation of clipped triangles all follow from it. It needs no OpenGL.
//
// To add an attribute, add a Stream with its row in the table, and Put its values, usually in FromMesh.
package vertex

import (
	"fmt"
	"iter"
	"strings"

	"github.com/warren/warren/engine/internal/gpu"
)

// Stream names a vertex attribute. Its number is also its location in shaders.
type Stream uint8

// The streams.
const (
	Position Stream = iota
	UV
	Normal
	Color
	LightUV // in the atlas of lightmaps, in texels
	SecondUV
	Joints // of a skin, four at a time
	Weights
	MoreJoints
	MoreWeights
	MorphPoint // the index of the mesh's point, by which morph targets are looked up

	streamCount
)

// formats describes each stream.
var formats = [streamCount]format{
	// The shader's w is 1, which a compiler cannot know and fold away. surface.vert relies on that.
	Position: {glsl: "vec4 vertexPosition", component: gpu.Float32, components: 3, meaning: point},
	UV:       {glsl: "vec2 vertexUV", component: gpu.Float32, components: 2, meaning: repeating},
	Normal:   {glsl: "vec3 vertexNormal", component: gpu.Snorm16, components: 4, meaning: normal},
	Color:    {glsl: "vec4 vertexColor", component: gpu.Unorm8, components: 4},
	LightUV:  {glsl: "vec2 vertexLightUV", component: gpu.Float32, components: 2},
	SecondUV: {glsl: "vec2 vertexSecondUV", component: gpu.Float32, components: 2, meaning: repeating},

	Joints:      {glsl: "vec4 vertexJoints", component: gpu.Unorm8, components: 4},
	Weights:     {glsl: "vec4 vertexWeights", component: gpu.Float32, components: 4},
	MoreJoints:  {glsl: "vec4 vertexMoreJoints", component: gpu.Unorm8, components: 4},
	MoreWeights: {glsl: "vec4 vertexMoreWeights", component: gpu.Float32, components: 4},
	MorphPoint:  {glsl: "float vertexMorphPoint", component: gpu.Float32, components: 1},
}

type format struct {
	glsl       string // the type and the name of the vertex shader's input
	component  gpu.ComponentType
	components int // with any padding that makes the size a multiple of 4 bytes
	meaning    meaning
}

// meaning says what happens to a value when its triangle is transformed and clipped.
type meaning uint8

const (
	plain     meaning = iota // it is only interpolated
	point                    // it is transformed as a position
	normal                   // it is transformed as a normal
	repeating                // whole repeats of a texture can be dropped from it
)

// size returns the number of bytes in one of the stream's values.
func (s Stream) size() int { return formats[s].components * formats[s].component.Size() }

// InstanceLocation is the first location after those of the streams. An instance's rows start there.
const InstanceLocation = int(streamCount)

// Declarations returns the GLSL that declares every stream as an input.
func Declarations() string {
	var glsl strings.Builder
	for location, f := range formats {
		fmt.Fprintf(&glsl, "layout(location = %d) in %s;\n", location, f.glsl)
	}
	return glsl.String()
}

// Set is a set of streams.
type Set uint16

// With returns the set with one more stream.
func (set Set) With(s Stream) Set { return set | 1<<s }

// Has reports whether a stream is in the set.
func (set Set) Has(s Stream) bool { return set&(1<<s) != 0 }

// all yields the streams in order, each with its offset in an interleaved vertex.
func (set Set) all() iter.Seq2[Stream, int] {
	return func(yield func(Stream, int) bool) {
		offset := 0
		for s := range streamCount {
			if !set.Has(s) {
				continue
			}
			if !yield(s, offset) {
				return
			}
			offset += s.size()
		}
	}
}

// Stride returns the number of bytes in an interleaved vertex.
func (set Set) Stride() (bytes int) {
	for s := range set.all() {
		bytes += s.size()
	}
	return bytes
}

// Geometry describes buffers with room for so many interleaved vertices of these streams, and triangles.
func (set Set) Geometry(vertices, triangles int) gpu.GeometryDesc {
	layout := gpu.Layout{Stride: set.Stride()}
	for s, offset := range set.all() {
		layout.Attributes = append(layout.Attributes, gpu.Attribute{
			Location: int(s), Type: formats[s].component, Components: formats[s].components, Offset: offset,
		})
	}
	return gpu.GeometryDesc{Vertices: vertices, Triangles: triangles, Layout: layout, InstanceLocation: InstanceLocation}
}
