// Package portal lets bodies and rays pass through each components.Opening that
// leads somewhere. Package culling shows what is on the other side.
package portal

import (
	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/collide"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/ecs/filter"
	"github.com/warren/warren/engine/geom"
)

// Plugin adds the systems "portal.start", "portal.before-tick", "portal.sync", "portal" and "portal.view".
type Plugin struct{}

// Requires names the plugins whose bodies and view it carries through.
func (Plugin) Requires() []string { return []string{"physics", "camera"} }

// Build adds the plugin to an app.
func (Plugin) Build(app *engine.App) error {
	s := &state{changes: ecs.NewChanges(c.Opening)}
	app.Add(
		engine.System{Name: "portal.start", Stage: engine.Startup, After: []string{"transform.start"}, Run: s.sync},
		engine.System{
			Name: "portal.before-tick", Stage: engine.PreTick, After: []string{"transform.before-tick"}, Run: s.sync,
		},
		engine.System{
			Name: "portal.sync", Stage: engine.Physics, Run: s.sync,
			After: []string{"transform.before-physics"}, Before: []string{"physics"},
		},
		engine.System{Name: "portal", Stage: engine.Physics, After: []string{"physics"}, Run: s.cross},
		engine.System{Name: "portal.view", Stage: engine.Transform, After: []string{"camera"}, Run: s.view})
	return nil
}

type state struct {
	changes *ecs.Changes
	portals []collide.Portal

	// The last time that a camera went through.
	tick int
	exit geom.Plane
	back geom.Affine
}

// sync gives the solids all the portals again, if any has changed.
func (s *state) sync(app *engine.App) error {
	changed := false
	for range s.changes.Drain(app.World) {
		changed = true
	}
	for e := range c.Opening.Iter(app.World) {
		changed = changed || movedLately(e, app.Clock.Tick)
	}
	if !changed {
		return nil
	}
	s.portals = s.portals[:0]
	for e := range c.Opening.Iter(app.World) {
		to := c.Opening.Peek(e).To
		if !app.World.Valid(to) {
			continue
		}
		entry, hasEntry := worldOpening(e)
		exit, hasExit := worldOpening(app.World.Entry(to))
		if hasEntry && hasExit {
			portal := collide.Portal{Entity: e.Entity(), Opening: entry, Passage: entry.Passage(&exit)}
			s.portals = append(s.portals, portal)
		}
	}
	c.Solids.Get(app.World).SetPortals(s.portals)
	return nil
}

// movedLately reports whether an entity has been placed anew in this tick or the one before.
// For a few entities, asking is cheaper than watching WorldTransform.
func movedLately(e *ecs.Entry, tick int) bool {
	return e.HasComponent(c.PreviousTransform) && c.PreviousTransform.Get(e).Tick >= tick-1
}

// worldOpening returns where an entity's Opening is, and false if it has none or that has no area.
func worldOpening(e *ecs.Entry) (opening geom.Opening, ok bool) {
	if !e.HasComponent(c.Opening) {
		return opening, false
	}
	transform := geom.Identity()
	if e.HasComponent(c.WorldTransform) {
		transform = c.WorldTransform.GetValue(e)
	}
	opening = geom.NewOpening(c.Opening.Peek(e).Corners, &transform)
	return opening, opening.Width*opening.Height > 0
}

var bodies = ecs.NewQuery(filter.Contains(c.Body, c.Transform))

// cross finishes what the solids began for each body that went through a portal.
func (s *state) cross(app *engine.App) error {
	if len(s.portals) == 0 {
		return nil
	}
	for e := range bodies.Iter(app.World) {
		crossing := &c.Body.Get(e).Crossing
		if crossing.Portal == ecs.Null {
			continue
		}
		carryMotion(e, crossing, app.Clock.Tick)
		if e.HasComponent(c.Camera) {
			turnCamera(e, &crossing.Passage)
			s.tick = app.Clock.Tick
			s.exit = crossing.Exit
			s.back = crossing.Passage.Inverse()
		} else {
			turnBody(e, crossing.Passage.Yaw())
		}
		c.Crossed.Publish(app.World, c.Contact{Entity: crossing.Portal, Body: e.Entity()})
	}
	return nil
}

// carryMotion takes a body's last place through the portal too, so that frames between the ticks follow its path.
func carryMotion(e *ecs.Entry, crossing *collide.Crossing, tick int) {
	if !e.HasComponent(c.PreviousTransform) {
		return
	}
	motion := c.PreviousTransform.Get(e)
	if motion.Tick != tick {
		motion.From = c.WorldTransform.GetValue(e)
		motion.Tick = tick
	}
	motion.From.Origin = crossing.Carry(motion.From.Origin)
}

// turnBody turns an entity about the vertical. Its last place turns too, or frames would show it spinning round.
func turnBody(e *ecs.Entry, yaw float64) {
	up := geom.Up(1)
	c.Transform.Get(e).Rotate(yaw, up.Mgl())
	if !e.HasComponent(c.PreviousTransform) {
		return
	}
	matrix := geom.Rotation(yaw, up)
	turn := geom.FromMat4(&matrix)
	from := &c.PreviousTransform.Get(e).From
	from.X = turn.Direction(from.X)
	from.Y = turn.Direction(from.Y)
	from.Z = turn.Direction(from.Z)
}

// turnCamera turns the way that a camera faces in the world. Its angles are on top of its entity's own rotation.
func turnCamera(e *ecs.Entry, passage *geom.Affine) {
	camera := c.Camera.Get(e)
	world := c.WorldOf(e)
	axes := camera.Frame(&world, 0)
	axes = passage.Mul(&axes)
	toEntity := world.Inverse()
	axes = toEntity.Mul(&axes)
	axes.Orthonormalize()
	camera.SetOrientation(&axes)
}

// view takes the view back, in a frame that shows a moment before its camera went through.
func (s *state) view(app *engine.App) error {
	frame := c.Frame.Get(app.World)
	camera := frame.Camera
	if camera == nil || s.tick != app.Clock.Tick || !camera.HasComponent(c.Body) {
		return nil
	}
	crossed := c.Body.Get(camera).Crossing.Portal != ecs.Null
	if crossed && s.exit.Height(frame.View.Eye()) < 0 {
		frame.View.Frame = s.back.Mul(&frame.View.Frame)
	}
	return nil
}
