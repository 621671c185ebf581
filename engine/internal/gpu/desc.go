package gpu

import "image"

// PixelFormat is what a texel holds.
type PixelFormat uint8

// The pixel formats.
const (
	RGBA8  PixelFormat = iota // shaders read it as it is stored
	SRGBA8                    // shaders read it as linear light
	R8
	R32F
	RGBA16F
	RGBA32F
	Depth16
	Depth24
)

// TextureDesc describes a texture.
type TextureDesc struct {
	// Size may be zero for a texture that takes its size from what is put in it.
	Size   image.Point
	Format PixelFormat
}

// TableShift is the base-two logarithm of the width of a texture that SetTable fills.
const TableShift = 10

// Filter is how the texels around a point are combined.
type Filter uint8

// The filters. The last two need mipmaps.
const (
	Nearest Filter = iota
	Linear
	Trilinear
	Anisotropic // which is Trilinear if the driver lacks it
)

// Wrap is what lies beyond a texture's edges.
type Wrap uint8

// The values of Wrap.
const (
	Repeat Wrap = iota
	ClampToEdge
	MirroredRepeat
)

// SamplerDesc describes how a shader reads a texture.
type SamplerDesc struct {
	Filter       Filter
	WrapU, WrapV Wrap
	// Compare is for a depth texture that is read by a sampler2DShadow.
	Compare bool
	// SkipDecoding hands shaders SRGBA8 texels as they are stored. It needs Device.CanSkipDecoding.
	SkipDecoding bool
}

// TargetDesc describes somewhere to draw.
type TargetDesc struct {
	Size image.Point
	// Samples is 0 for no antialiasing, and is lowered to what the driver has.
	Samples int
	// Texture, if set, is the only thing that is drawn into: depth or colour, by its format. It must have
	// the target's size, and is deleted with the target. Otherwise there is colour, 24-bit depth and stencil.
	Texture *Texture
}

// ProgramDesc describes a program.
type ProgramDesc struct {
	// Vertex and Fragment are GLSL. Each source is compiled by itself, and all are linked.
	Vertex, Fragment []string
	// Samplers names the sampler that reads each texture unit, from unit 0 on.
	Samplers []string
	// Block names the uniform block, if any, that reads the bound UniformBuffer.
	Block string
}

// ComponentType is how one number of a vertex is stored.
type ComponentType uint8

// The component types. Shaders read all of them as floats.
const (
	Float32 ComponentType = iota
	Snorm16               // an int16 that stands for -1 to 1
	Unorm8                // a uint8 that stands for 0 to 1
)

// Size returns the number of bytes in a component.
func (t ComponentType) Size() int { return [...]int{Float32: 4, Snorm16: 2, Unorm8: 1}[t] }

// Attribute is one input of a vertex shader.
type Attribute struct {
	Location   int
	Type       ComponentType
	Components int
	Offset     int // in bytes, from the start of the vertex
}

// Layout is how interleaved vertices lie in a buffer.
type Layout struct {
	Stride     int // the bytes in a vertex
	Attributes []Attribute
}

// GeometryDesc describes the room in a Geometry.
type GeometryDesc struct {
	Vertices, Triangles int
	Layout              Layout
	// InstanceLocation is the first of the three locations at which shaders read an instance's Rows.
	InstanceLocation int
}

// Rows is the first three rows of a 4x4 matrix.
type Rows [12]float32

// BlockAlignment is the number of rows at a multiple of which a part of a UniformBuffer starts. No driver asks for more.
const BlockAlignment = 16

// TriangleBytes is the size of a triangle's three indices.
const TriangleBytes = 12
