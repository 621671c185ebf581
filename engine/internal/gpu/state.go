package gpu

import "image"

// State is how fragments reach the target. The zero value draws opaque
// triangles from both sides, with a depth test.
type State struct {
	Depth Depth
	Blend Blend
	// Linear takes fragments to be linear light, and blends them so. The target still holds sRGB.
	Linear    bool
	Cull      bool // drop back faces
	Mirrored  bool // front faces wind clockwise
	NoColor   bool
	Wireframe bool
	// Clamp draws what lies beyond the near and far planes, at their depth.
	Clamp bool
	// Clip discards where the vertex shader's first clip distance is negative.
	Clip    bool
	Stencil Stencil
	Scissor image.Rectangle // none if empty
}

// Depth is a way of using the depth buffer.
type Depth uint8

// The values of Depth.
const (
	DepthNearer    Depth = iota // test and write
	DepthTestOnly               // test, passing ties, and leave it as it is
	DepthOverwrite              // write without testing
	DepthOff
)

// Blend is a way of combining a fragment with what is there.
type Blend uint8

// The values of Blend.
const (
	BlendOff      Blend = iota
	BlendOver           // by the fragment's alpha
	BlendAdd            // add the fragment, times its alpha
	BlendMultiply       // multiply by the fragment
)

// Stencil confines drawing to where the stencil equals Level, and there adds
// Step, which is -1, 0 or 1. The zero value ignores the stencil.
type Stencil struct {
	On    bool
	Level uint8
	Step  int8
}
