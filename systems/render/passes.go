//go:build cgo

package render

import (
	"image"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/gfx"
	"github.com/warren/warren/engine/mesh"
)

// drawPass draws a view and, through the stencil, the views within it. The
// stencil counts how many openings deep each pixel is.
func (r *renderer) drawPass(pass *c.Pass) {
	base := gfx.State{Wireframe: r.wireframe}
	if pass.Level > 0 {
		base.Stencil, base.Clip = gfx.Stencil{On: true, Level: uint8(pass.Level)}, true
		base.Scissor = pass.View.Window.Pixels(image.Rectangle{Max: r.screen.canvas.Size})
	}
	r.begin(&pass.View, pass, base)
	mask := gfx.State{Stencil: base.Stencil, Scissor: base.Scissor, Clamp: true, NoColor: true}
	// Openings come first, so that the walls behind them are never shaded.
	for i := range pass.Beyond {
		r.fill(pass.Beyond[i].Outline, mask, false, mesh.White)
	}
	r.drawOpaque(&pass.List)
	if r.environment.sky != nil {
		r.fillFar(gfx.State{Stencil: base.Stencil, Scissor: base.Scissor, Depth: gfx.DepthTestOnly}, r.environment.skyFeatures(), mesh.White)
	}
	for i := range pass.Beyond {
		r.drawOpening(&pass.Beyond[i], pass, base, mask)
	}
	r.drawTranslucent(&pass.List)
}

func (r *renderer) drawOpening(pass, parent *c.Pass, base, mask gfx.State) {
	mask.Depth, mask.Stencil = gfx.DepthTestOnly, gfx.Stencil{On: true, Level: uint8(parent.Level), Step: 1}
	r.fill(pass.Outline, mask, false, mesh.White)

	mask.Depth, mask.NoColor, mask.Stencil = gfx.DepthOverwrite, false, gfx.Stencil{On: true, Level: uint8(pass.Level)}
	r.fill(pass.Outline, mask, true, r.environment.background)
	if !pass.Closed {
		r.drawPass(pass)
		r.begin(&parent.View, parent, base)
	}
	mask.Stencil.Step, mask.NoColor = -1, pass.Tint == mesh.White
	if !mask.NoColor {
		mask.Blend = gfx.BlendMultiply
	}
	r.fill(pass.Outline, mask, false, pass.Tint)
}

// fill draws a polygon that is relative to the eye, at its own depth or else at the furthest.
func (r *renderer) fill(polygon []geom.Vec, state gfx.State, far bool, color mesh.RGB) {
	r.corners = r.corners[:0]
	matrix := r.view.Matrix()
	for _, p := range polygon[:min(len(polygon), 12)] {
		at := matrix.Mul4x1(p.Mul(c.OpeningDepthScale).Mgl().Vec4(1))
		at = at.Mul(1 / at[3])
		if far {
			at[2] = 1
		}
		r.corners = append(r.corners, [4]float32{float32(at[0]), float32(at[1]), float32(at[2]), 1})
	}
	r.drawCorners(state, 0, color)
}

// fillFar draws the whole screen, at the furthest depth.
func (r *renderer) fillFar(state gfx.State, f features, color mesh.RGB) {
	r.corners = append(r.corners[:0], [4]float32{-1, -1, 1, 1}, [4]float32{1, -1, 1, 1}, [4]float32{1, 1, 1, 1}, [4]float32{-1, 1, 1, 1})
	r.drawCorners(state, f, color)
}

func (r *renderer) drawCorners(state gfx.State, f features, color mesh.RGB) {
	p := r.program(variant{features: outline | f})
	if p == nil {
		return
	}
	r.device.Apply(state)
	r.enter(p)
	frame := r.view.Frame
	frame.X, frame.Y = frame.X.Mul(r.view.Width), frame.Y.Mul(r.view.Height)
	p.SetRows(p.model, new(rowsOf(&frame, geom.Vec{})))
	p.SetArray(p.corners, r.corners)
	p.Set(p.color, color, 1)
	r.device.DrawFan(len(r.corners))
}
