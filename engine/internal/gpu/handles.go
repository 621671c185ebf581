package gpu

import "unsafe"

// Device is the OpenGL context that is current on this thread.
type Device struct {
	Renderer string
	// Software is set if the processor does the drawing.
	Software               bool
	MaxTexture, MaxSamples int
	// Objects counts the OpenGL objects that have been made and not deleted.
	Objects int
	// Allocated is set if the driver has been asked for memory since the last call of Err.
	Allocated bool
	// CanSkipDecoding is set if the driver obeys SamplerDesc.SkipDecoding.
	CanSkipDecoding bool

	noVertices    uint32 // an array for DrawFan
	anisotropy    float32
	drawInstances unsafe.Pointer
	state         State
	program       *Program
	samplers      map[SamplerDesc]uint32
	units         [scratchUnit]binding
}

// scratchUnit is where textures are bound to be changed. Shaders read the units below it.
const scratchUnit = 15

// binding is what a texture unit holds.
type binding struct {
	texture    *Texture
	sampler    SamplerDesc
	hasSampler bool
}

// Program is a linked pair of shaders.
type Program struct {
	device *Device
	name   uint32
	// values holds what is being passed to OpenGL. On the stack it would escape, and be allocated.
	values [16]float32
}

// Uniform is the place of one of a program's inputs. Setting one that the
// program does not use does nothing.
type Uniform int32

// Texture is a picture or a table that shaders can read.
type Texture struct {
	device *Device
	name   uint32
	desc   TextureDesc
}

// UniformBuffer holds rows of four numbers, of which a program's uniform block reads a part.
type UniformBuffer struct{ name uint32 }

// Target is somewhere to draw: a framebuffer object, or the window.
type Target struct {
	TargetDesc

	device             *Device
	name, color, depth uint32
}

// Geometry is a vertex and an index buffer of a fixed size, which many meshes
// can share so that one call draws them all.
type Geometry struct {
	device                              *Device
	desc                                GeometryDesc
	array, vertices, indices, instances uint32
	instanced                           bool // the array reads the buffer of instances
}

// Ranges is a list of runs of triangles, of which any stretch can be drawn in one call.
type Ranges struct {
	counts, bases []int32
	offsets       []uintptr
}

// Add appends a run, whose indices count from firstVertex.
func (r *Ranges) Add(firstVertex, firstTriangle, triangles int) {
	r.counts = append(r.counts, int32(3*triangles))
	r.bases = append(r.bases, int32(firstVertex))
	r.offsets = append(r.offsets, uintptr(TriangleBytes*firstTriangle))
}

// Len returns the number of runs.
func (r *Ranges) Len() int { return len(r.counts) }

// At returns what was given to Add for a run.
func (r *Ranges) At(i int) (firstVertex, firstTriangle, triangles int) {
	return int(r.bases[i]), int(r.offsets[i] / TriangleBytes), int(r.counts[i] / 3)
}

// Reset empties the list.
func (r *Ranges) Reset() {
	r.counts = r.counts[:0]
	r.bases = r.bases[:0]
	r.offsets = r.offsets[:0]
}
