//go:build cgo

package render

import (
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/gpu"
	"github.com/warren/warren/engine/mesh"
)

// Mirrors and portals are drawn through the stencil buffer, which counts how many openings deep each pixel is.

// stencilAt returns the test that passes the pixels that are so many openings deep.
func stencilAt(depth int) gpu.Stencil { return gpu.Stencil{On: true, Level: uint8(depth)} }

// maskState returns the state for drawing an outline within the current view, with no colour.
func (r *Renderer) maskState() gpu.State {
	return gpu.State{Stencil: r.pass.base.Stencil, Scissor: r.pass.base.Scissor, Clamp: true, NoColor: true}
}

// drawOpeningDepths puts a view's openings in the depth buffer, so that the walls behind them are never shaded.
func (r *Renderer) drawOpeningDepths(v *plannedView) {
	for i := range v.children {
		r.projectOutline(v.children[i].outline)
		r.drawCorners(r.maskState(), 0, mesh.White)
	}
}

// drawOpenings draws what shows in each of a view's mirrors and portals.
func (r *Renderer) drawOpenings(v *plannedView) {
	for i := range v.children {
		r.drawOpening(&v.children[i], v)
	}
}

func (r *Renderer) drawOpening(v, parent *plannedView) {
	// Raise the stencil where the opening is visible.
	state := r.maskState()
	state.Depth = gpu.DepthTestOnly
	state.Stencil = stencilAt(parent.depth)
	state.Stencil.Step = 1
	r.projectOutline(v.outline)
	r.drawCorners(state, 0, mesh.White)

	// Clear the colour and the depth there.
	state.Depth = gpu.DepthOverwrite
	state.NoColor = false
	state.Stencil = stencilAt(v.depth)
	for i := range r.corners {
		r.corners[i][2] = 1 // the far plane
	}
	r.drawCorners(state, 0, r.environment.background)

	if !v.closed {
		r.drawView(v)
		r.beginView(&parent.view, parent, r.baseState(parent))
	}

	// Lower the stencil again, restore the opening's own depth, and tint what it shows.
	state.Stencil.Step = -1
	state.NoColor = v.tint == mesh.White
	if !state.NoColor {
		state.Blend = gpu.BlendMultiply
	}
	r.projectOutline(v.outline)
	r.drawCorners(state, 0, v.tint)
}

// projectOutline takes a polygon that is relative to the eye to the screen, and leaves it in r.corners.
func (r *Renderer) projectOutline(polygon []geom.Vec) {
	r.corners = r.corners[:0]
	matrix := r.pass.view.Matrix()
	for _, p := range polygon[:min(len(polygon), maxOutlineCorners)] {
		at := matrix.Mul4x1(p.Mul(openingDepthScale).Mgl().Vec4(1))
		at = at.Mul(1 / at[3])
		r.corners = append(r.corners, [4]float32{float32(at[0]), float32(at[1]), float32(at[2]), 1})
	}
}

// drawCorners fills the convex polygon in r.corners with a colour, or with the sky if the features say so.
func (r *Renderer) drawCorners(state gpu.State, f features, color mesh.RGB) {
	p := r.program(variant{features: outline | f})
	if p == nil {
		return
	}
	r.device.Apply(state)
	r.useProgram(p)
	screenToWorld := r.pass.view.Frame
	screenToWorld.X = screenToWorld.X.Mul(r.pass.view.Width)
	screenToWorld.Y = screenToWorld.Y.Mul(r.pass.view.Height)
	rows := rowsOf(&screenToWorld, geom.Vec{})
	p.SetRows(p.model, &rows)
	p.SetArray(p.corners, r.corners)
	p.Set(p.color, color, 1)
	r.device.DrawFan(len(r.corners))
}
