//go:build cgo

package render

import (
	"image"

	"github.com/warren/warren/engine/internal/gpu"
	"github.com/warren/warren/engine/mesh"
)

// Draw draws what the scene's Cull has found for the frame. After an error, nothing more can be drawn.
// Lesser problems are left for TakeProblems.
//
// A pass that runs once a frame goes here. One that mirrors and portals must show too goes in drawView.
func (r *Renderer) Draw(frame *Frame) error {
	r.context.Activate()
	r.followScene()
	defer r.store.deleteUnusedTextures()
	if !frame.hasPixels() {
		return nil
	}
	r.beginFrame(frame)
	main := r.scene.planner.mainView()

	if main != nil {
		r.lightmaps.upload(r.device, &r.scene.baker.Atlas, r.environment.lit)
		if err := r.drawShadows(&r.scene.lights); err != nil {
			return err
		}
	}
	if err := r.screen.prepare(frame.Size, r.pass.quality.samples); err != nil {
		return err
	}
	r.preload(main, frame.Preload)
	r.device.Clear(r.environment.background, image.Rectangle{})
	if main != nil {
		r.drawView(main)
	}
	r.screen.resolve()
	if err := r.postProcess(frame); err != nil {
		return err
	}
	r.drawHUD(frame)
	if frame.Windowed {
		r.screen.present()
	}
	return r.checkFrame(frame)
}

// drawView runs the passes of one view: the camera's, or one through a mirror or a portal.
func (r *Renderer) drawView(v *plannedView) {
	r.beginView(&v.view, v, r.baseState(v))
	r.drawOpeningDepths(v)
	r.drawOpaque(&v.list, v.baked.Draws)
	r.drawSky()
	r.drawOpenings(v) // which calls drawView for each
	r.execute(r.recorder.translucent(v.list.Draws, v.baked.Draws))
}

// baseState returns the state that keeps drawing within a view.
func (r *Renderer) baseState(v *plannedView) gpu.State {
	state := gpu.State{Wireframe: r.wireframe}
	if v.depth > 0 {
		state.Stencil = stencilAt(v.depth)
		state.Clip = true
		state.Scissor = v.view.Window.Pixels(image.Rectangle{Max: r.screen.canvas.Size})
	}
	return state
}

// drawSky fills what the opaque surfaces have left.
func (r *Renderer) drawSky() {
	e := &r.environment
	hasMappedFog := e.fog != nil && r.pass.features&toneMapped != 0 // which the plain background would not match
	if e.sky == nil && !hasMappedFog {
		return
	}
	r.corners = append(r.corners[:0], farScreenCorners[:]...)
	state := gpu.State{Stencil: r.pass.base.Stencil, Scissor: r.pass.base.Scissor, Depth: gpu.DepthTestOnly}
	r.drawCorners(state, r.pass.skyFeatures, mesh.White)
}

// farScreenCorners is the whole screen at the far plane, in clip space.
var farScreenCorners = [4][4]float32{{-1, -1, 1, 1}, {1, -1, 1, 1}, {1, 1, 1, 1}, {-1, 1, 1, 1}}
