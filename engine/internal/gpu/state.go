//go:build cgo

package gpu

import (
	"image"

	"github.com/go-gl/gl/v3.3-core/gl"
)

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

// Apply sets the state, with no calls for the parts that stay the same.
func (d *Device) Apply(s State) {
	if s != d.state {
		d.apply(s, false)
	}
}

func (d *Device) apply(s State, all bool) {
	old := d.state
	d.state = s
	if all || s.Depth != old.Depth {
		enable(gl.DEPTH_TEST, s.Depth != DepthOff)
		gl.DepthFunc([...]uint32{gl.LESS, gl.LEQUAL, gl.ALWAYS, gl.ALWAYS}[s.Depth])
		gl.DepthMask(s.Depth != DepthTestOnly)
	}
	if s.Blend != old.Blend {
		enable(gl.BLEND, s.Blend != BlendOff)
		source := [...]uint32{gl.ONE, gl.SRC_ALPHA, gl.SRC_ALPHA, gl.ZERO}[s.Blend]
		target := [...]uint32{gl.ZERO, gl.ONE_MINUS_SRC_ALPHA, gl.ONE, gl.SRC_COLOR}[s.Blend]
		gl.BlendFunc(source, target)
	}
	if s.Linear != old.Linear {
		enable(gl.FRAMEBUFFER_SRGB, s.Linear)
	}
	if s.Cull != old.Cull || s.Mirrored != old.Mirrored {
		enable(gl.CULL_FACE, s.Cull)
		gl.FrontFace(either(s.Mirrored, gl.CW, gl.CCW))
	}
	if s.NoColor != old.NoColor {
		gl.ColorMask(!s.NoColor, !s.NoColor, !s.NoColor, !s.NoColor)
	}
	if s.Wireframe != old.Wireframe {
		gl.PolygonMode(gl.FRONT_AND_BACK, either(s.Wireframe, gl.LINE, gl.FILL))
	}
	if s.Clamp != old.Clamp || s.Clip != old.Clip {
		enable(gl.DEPTH_CLAMP, s.Clamp)
		enable(gl.CLIP_DISTANCE0, s.Clip)
	}
	if s.Stencil != old.Stencil {
		enable(gl.STENCIL_TEST, s.Stencil.On)
		gl.StencilFunc(gl.EQUAL, int32(s.Stencil.Level), 0xff)
		gl.StencilOp(gl.KEEP, gl.KEEP, [...]uint32{gl.DECR, gl.KEEP, gl.INCR}[s.Stencil.Step+1])
	}
	if r := s.Scissor; r != old.Scissor {
		enable(gl.SCISSOR_TEST, !r.Empty())
		gl.Scissor(int32(r.Min.X), int32(r.Min.Y), int32(r.Dx()), int32(r.Dy()))
	}
}

func enable(capability uint32, on bool) {
	if on {
		gl.Enable(capability)
	} else {
		gl.Disable(capability)
	}
}

func either(condition bool, yes, no uint32) uint32 {
	if condition {
		return yes
	}
	return no
}
