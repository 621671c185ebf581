package gltf

import (
	"fmt"
	"math"
	"sync"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/level/internal/desc"
	"github.com/warren/warren/engine/mesh"
)

// The modes of a primitive that make triangles. Lower ones are points and lines.
const (
	modeTriangles = 4
	modeStrip     = 5
	modeFan       = 6
)

func (part *primitive) mode() integer { return valueOr(part.Mode, modeTriangles) }

// hasTriangles reports whether a primitive is drawn. The specification has one with no positions skipped.
func (part *primitive) hasTriangles() bool {
	_, hasPositions := part.Attributes["POSITION"]
	return hasPositions && part.mode() >= modeTriangles
}

// decodedPrimitive is a primitive whose accessors have been read, and agree in their counts.
type decodedPrimitive struct {
	mode     integer
	material *mesh.Material
	indexed  bool
	indices  []uint32

	positions, normals, colors floatArray
	uv, secondUV               uvSource
	weightSets                 []weightSet
	targets                    []morphTarget
}

// decodePrimitive reads what a surface needs of a primitive. Its joints are read only if it is skinned.
func (p *parser) decodePrimitive(part *primitive, s *surface, skinned bool) (*decodedPrimitive, error) {
	d := &decodedPrimitive{mode: part.mode(), material: s.material, indexed: part.Indices != nil}
	if d.mode > modeFan {
		return nil, fmt.Errorf("there is no mode %d", d.mode)
	}
	var err error
	d.positions, err = p.coordinates(part.Attributes["POSITION"], vec3)
	if err != nil {
		return nil, fmt.Errorf("POSITION: %w", err)
	}
	if d.indexed {
		d.indices, err = p.integers(*part.Indices, scalar)
		if err != nil {
			return nil, fmt.Errorf("indices: %w", err)
		}
	}

	in := attributeReader{parser: p, vertices: d.positions.count()}
	d.normals = in.read(p.floats, part.Attributes, "NORMAL", vec3)
	d.colors = in.read(p.floats, part.Attributes, "COLOR_0", vec3, vec4)
	uvSources := []*uvSource{&d.uv, &d.secondUV}
	for i, mapping := range s.mappings {
		name := fmt.Sprintf("TEXCOORD_%d", mapping.set)
		*uvSources[i] = uvSource{mapping, in.read(p.floats, part.Attributes, name, vec2)}
	}
	if skinned {
		d.weightSets = in.readWeightSets(part.Attributes)
	}
	d.targets = in.readTargets(part.Targets)
	if in.err != nil {
		return nil, in.err
	}

	if err := p.chargeTemporary(len(d.indices)); err != nil { // thousands of primitives may share them, and each takes time
		return nil, err
	}
	for _, index := range d.indices {
		if int(index) >= in.vertices {
			const message = "indices: accessor %d has the index %d, but POSITION has %s"
			return nil, fmt.Errorf(message, *part.Indices, index, desc.Plural(in.vertices, "element"))
		}
	}
	return d, nil
}

// attributeReader reads the attributes of one primitive, and remembers the first thing that was wrong.
type attributeReader struct {
	*parser
	vertices int
	err      error
}

// floatDecoder is parser.floats or parser.coordinates.
type floatDecoder func(index integer, types ...string) (floatArray, error)

// read returns an attribute, or the zero value if it is absent or wrong.
func (in *attributeReader) read(decode floatDecoder, from attributes, name string, types ...string) floatArray {
	index, ok := from[name]
	if !ok || in.err != nil {
		return floatArray{}
	}
	array, err := decode(index, types...)
	if !in.accept(name, index, err) {
		return floatArray{}
	}
	return array
}

// accept reports whether an accessor was decoded with no error, and has an element for each vertex.
func (in *attributeReader) accept(name string, index integer, err error) bool {
	if err == nil && int(in.doc.Accessors[index].Count) != in.vertices {
		elements := desc.Plural(int(in.doc.Accessors[index].Count), "element")
		err = fmt.Errorf("accessor %d has %s, but POSITION has %d", index, elements, in.vertices)
	}
	if err != nil {
		in.err = fmt.Errorf("%s: %w", name, err)
	}
	return err == nil
}

// corners returns how many times a vertex is named.
func (d *decodedPrimitive) corners() int {
	if d.indexed {
		return len(d.indices)
	}
	return d.positions.count()
}

func (d *decodedPrimitive) triangles() int {
	if d.mode == modeTriangles {
		return d.corners() / 3
	}
	return max(0, d.corners()-2)
}

// triangle returns the vertices of a triangle, counter-clockwise.
func (d *decodedPrimitive) triangle(index int) [3]uint32 {
	i := uint32(index)
	var corners [3]uint32
	switch d.mode {
	case modeTriangles:
		corners = [3]uint32{3 * i, 3*i + 1, 3*i + 2}
	case modeStrip: // every other one would wind the other way
		corners = [3]uint32{i, i + 1 + i%2, i + 2 - i%2}
	case modeFan:
		corners = [3]uint32{i + 1, i + 2, 0}
	}
	if d.indexed {
		return [3]uint32{d.indices[corners[0]], d.indices[corners[1]], d.indices[corners[2]]}
	}
	return corners
}

func (d *decodedPrimitive) vertex(index int) (v mesh.Vertex) {
	v.Position = geom.Widen((*[3]float32)(d.positions.at(index))).Mgl()
	v.UV = d.uv.at(index)
	if d.normals.given() {
		v.Normal = [3]float32(d.normals.at(index))
	} else {
		v.Crease = mesh.Flat
	}
	if d.colors.given() {
		v.Color = vertexColor(d.colors.at(index))
	}
	return v
}

// vertexColor converts a linear colour, with or without alpha.
func vertexColor(linear []float32) [4]uint8 {
	table := srgbTable()
	color := [4]uint8{3: math.MaxUint8}
	for i, value := range linear[:3] {
		color[i] = table[int(saturate(value)*srgbSteps+0.5)]
	}
	if len(linear) == len(color) {
		color[3] = max(1, toByte(linear[3])) // an alpha of 0 would mean that the vertex has no colour
	}
	return color
}

func toByte(share float32) uint8 { return uint8(saturate(share)*math.MaxUint8 + 0.5) }

// srgbSteps is enough for the darkest bytes, which lie 1/3300 apart in linear light.
const srgbSteps = 1 << 13

// srgbTable has the sRGB byte for each step of linear light. A power for each of millions of vertices would be slow.
var srgbTable = sync.OnceValue(func() *[srgbSteps + 1]uint8 {
	var table [srgbSteps + 1]uint8
	for i := range table {
		table[i] = toByte(mesh.FromLinear([3]float32{float32(i) / srgbSteps})[0])
	}
	return &table
})
