//go:build cgo

package gpu

import "github.com/go-gl/gl/v3.3-core/gl"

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
