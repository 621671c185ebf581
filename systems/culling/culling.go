// Package culling decides what a frame draws. It keeps the frame's scene and
// lights in step with the world, and makes a list for the camera's view, for
// each mirror and portal that shows, and for each shadow map that is out of date.
package culling

import (
	"cmp"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/bvh"
	"github.com/warren/warren/engine/cull"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/lighting"
)

// Freeze is the action that stops the culling where it is, to look at what it left out.
const Freeze c.Action = "freeze-culling"

// Plugin adds the systems "culling.sync" and "culling". Its settings are in components.Graphics.
type Plugin struct{}

// Requires names the plugin that makes the view.
func (Plugin) Requires() []string { return []string{"camera"} }

// Build adds the plugin to an app.
func (Plugin) Build(app *engine.App) error {
	c.Controls.Get(app.World).Offer(c.Binding{Action: Freeze, Keys: []string{"f4"}, Instant: true, Debug: true})
	s := &state{
		changes: ecs.NewChanges(c.Triangles, c.RenderTransform), effects: ecs.NewChanges(c.Light, c.Opening),
		openings: map[int]*ecs.Entry{},
	}
	app.Add(
		engine.System{Name: "culling.sync", Stage: engine.Culling, Run: s.sync},
		engine.System{Name: "culling", Stage: engine.Culling, Run: s.cull})
	return nil
}

type state struct {
	changes, effects *ecs.Changes
	culler           cull.Culler
	view             cull.View // that was last culled for

	openings          map[int]*ecs.Entry
	openingIndex      bvh.Index
	found, unoccluded []int
	outline, spare    []geom.Vec
	planes            []geom.Plane

	passes                    []passInfo // one for each of the frame's
	shownPasses, hiddenPasses int
	budgetCuller              cull.Culler // finds the hidden openings while occlusion culling is off
	budgetList                cull.List
}

var identity = geom.Identity()

func drawn(e *ecs.Entry) *geom.Affine {
	if e.HasComponent(c.RenderTransform) {
		return c.RenderTransform.Peek(e)
	}
	return &identity
}

// sync numbers objects, lights and openings as their entities are numbered.
func (s *state) sync(app *engine.App) error {
	frame := c.Frame.Get(app.World)
	if frame.Configure != nil {
		frame.Configure()
	}
	scene := &frame.Scene
	scene.Begin(frame.Lights.Len() > 0)
	scene.Seconds = app.Clock.Seconds()
	for e := range s.effects.Drain(app.World) {
		s.syncEffects(frame, e)
	}
	if scale := c.Level.Get(app.World).Eye; scale != scene.Scale {
		scene.Scale = scale
		for e := range c.Light.Iter(app.World) { // whose default range follows it
			s.syncEffects(frame, e)
		}
	}
	for e := range s.changes.Drain(app.World) {
		if e.HasComponent(c.Triangles) {
			scene.Set(e.Entity().Index(), c.Triangles.Peek(e).Mesh, drawn(e))
		} else {
			scene.Set(e.Entity().Index(), nil, nil)
		}
		if e.HasComponent(c.Light) || e.HasComponent(c.Opening) {
			s.syncEffects(frame, e)
		}
	}
	scene.Commit()
	s.openingIndex.Commit()
	frame.Lights.Begin(scene, c.Graphics.Get(app.World).Cull)
	return nil
}

// defaultRange is a light's, in eye heights.
const defaultRange = 8

func (s *state) syncEffects(frame *c.FrameData, e *ecs.Entry) {
	id, place := e.Entity().Index(), drawn(e)
	if e.HasComponent(c.Light) {
		own := c.Light.Peek(e)
		light := lighting.Light{
			At: place.Point(geom.V(own.At)), Toward: cmp.Or(place.Direction(geom.V(own.Toward)).Unit(), geom.Up(-1)),
			Color: geom.Widen(new(own.Color.Linear())).Mul(own.Intensity).Narrow(), Cone: own.Cone, Sun: own.Sun,
			Range: cmp.Or(own.Range*place.Stretch(), defaultRange*frame.Scene.Scale),
		}
		frame.Lights.Set(id, &light)
	} else {
		frame.Lights.Set(id, nil)
	}
	if e.HasComponent(c.Opening) {
		opening := geom.NewOpening(c.Opening.Peek(e).Corners, place)
		s.openings[id] = e
		s.openingIndex.Set(id, opening.Frame.Origin, opening.Bounds().Grown(opening.Slack()).Half())
	} else {
		delete(s.openings, id)
		s.openingIndex.Remove(id)
	}
}

func (s *state) cull(app *engine.App) error {
	frame, graphics := c.Frame.Get(app.World), c.Graphics.Get(app.World)
	if c.Controls.Get(app.World).Tapped(Freeze) {
		graphics.Frozen = !graphics.Frozen
	}
	if size := c.Display.Get(app.World).Size; frame.Camera == nil || size.X <= 0 || size.Y <= 0 {
		frame.Passes = frame.Passes[:0]
		return nil
	}
	if !graphics.Frozen || s.view.Near == 0 {
		s.view = frame.View
	}
	mode := graphics.Cull
	if graphics.Additive { // nothing hides anything
		mode = max(mode, cull.Frustum)
	}
	s.plan(frame, mode, !graphics.Additive)
	return nil
}
