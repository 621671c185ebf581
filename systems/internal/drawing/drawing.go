// Package drawing holds what the plugins that draw have in common: a world's
// render.Scene, and the render.Frame that its components describe.
package drawing

import (
	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/render"
)

// Scene is what the world looks like. The culling plugin keeps it up to date.
var Scene = ecs.NewResource[render.Scene]()

// Posed shapes an entity's Triangles, if their mesh has a Rig. The animation plugin sets it.
var Posed = ecs.NewTracked[PosedData]()

// PosedData is the source of a mesh's poses, and a box in the entity's space that holds the mesh in all of them.
type PosedData struct {
	Poser  render.Poser
	Bounds geom.Box
}

// BeforeCulling is called first in each frame's culling, if it is set. It may change components.Graphics.
var BeforeCulling = ecs.NewResource[func()]()

// Frame describes the frame that an app is about to show.
func Frame(app *engine.App) render.Frame {
	w := app.World
	display := c.Display.Get(w)
	frame := render.Frame{
		Size: display.Size,
		Environment: render.Environment{
			Ambient:    first(w, c.Ambient),
			Sky:        (*render.Sky)(first(w, c.Sky)),
			Fog:        (*render.Fog)(first(w, c.Fog)),
			ToneMap:    (*render.ToneMap)(first(w, c.ToneMap)),
			QuakeLight: first(w, c.QuakeLight),
		},
		Settings: *c.Graphics.Get(w),
		Effects:  *c.Effects.Get(w),
		HUD:      c.HUD.Get(w),
		Windowed: display.Windowed,
		Preload:  preload(app),
	}
	if bounce := first(w, c.Bounce); bounce != nil {
		frame.Environment.Bounce = *bounce
	}
	if slope := first(w, c.AmbientSlope); slope != nil {
		frame.Environment.AmbientSlope = geom.V(*slope)
	}
	if shown := c.Frame.Get(w); shown.Camera != nil {
		frame.View = &shown.View
	}
	return frame
}

// first returns the component of the first entity that has one, or nil.
func first[T any](w ecs.World, component *ecs.ComponentType[T]) *T {
	if e, ok := component.First(w); ok {
		return component.Get(e)
	}
	return nil
}

// preload chooses how much a frame readies ahead of need.
func preload(app *engine.App) render.Preload {
	switch {
	case app.Clock.Paused && app.Clock.Frame == 1: // a title should appear at once
		return render.PreloadNone
	case app.Clock.Paused: // its menus must go on answering
		return render.PreloadSome
	case c.Graphics.Get(app.World).Settle: // a picture is wanted soon, and nobody sees a stall
		return render.PreloadNone
	default:
		return render.PreloadAll
	}
}
