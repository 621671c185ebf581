// Package physics makes the world solid: it keeps components.Solids up to date,
// lets moving geometry carry and push bodies, and moves each components.Body.
package physics

import (
	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/collide"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/ecs/filter"
	"github.com/warren/warren/engine/geom"
)

// Plugin adds the systems "physics.start" and "physics".
type Plugin struct{}

// Requires names the plugins that load and place what is solid.
func (Plugin) Requires() []string { return []string{"transform", "scene"} }

// Build adds the plugin to an app.
func (Plugin) Build(app *engine.App) error {
	s := &state{
		solids:  c.Solids.Get(app.World),
		changes: ecs.NewChanges(c.Triangles, c.Placed),
		comings: ecs.NewChanges(c.Body),
	}
	app.Add(
		engine.System{Name: "physics.start", Stage: engine.Startup, After: []string{"transform.start"}, Run: s.start},
		engine.System{Name: "physics", Stage: engine.Physics, After: []string{"transform.before-physics"}, Run: s.tick})
	return nil
}

var bodies = ecs.NewQuery(filter.Contains(c.Body, c.Transform))

type state struct {
	solids           *collide.World
	changes, comings *ecs.Changes
	stirred          bool         // some solid has changed in this tick, so no body may rest
	moved            []movedSolid // in this tick
	roots            []*ecs.Entry // of those that came near a body
	pushed           []pushed
}

func (s *state) start(app *engine.App) error {
	s.sync(app)
	return nil
}

func (s *state) tick(app *engine.App) error {
	s.sync(app)
	s.pushAll()
	lowest := s.solids.Bounds().Min.Y
	for e := range bodies.Iter(app.World) {
		s.move(e, app.Clock.Tick, lowest)
	}
	return nil
}

// sync tells the solids what has changed.
func (s *state) sync(app *engine.App) {
	s.moved, s.stirred = s.moved[:0], false
	for e := range s.comings.Drain(app.World) {
		if s.stirred = true; !e.HasComponent(c.Body) {
			s.solids.RemoveBody(e.Entity())
		}
		if e.HasComponent(c.Triangles) {
			c.Triangles.Get(e) // it has begun or ceased to be only a look
		}
	}
	for e := range s.changes.Drain(app.World) {
		s.syncSolid(e, app.Clock.Tick)
	}
	for e := range bodies.Iter(app.World) {
		b := c.Body.Get(e)
		s.solids.SetBody(e.Entity(), b, feet(e), b.Reach(engine.TickSeconds)+b.Radius+b.Step)
	}
	s.solids.Commit()
}

func feet(e *ecs.Entry) geom.Vec {
	if t := c.Transform.Peek(e); t.Parent == ecs.Null {
		return geom.V(t.Position())
	}
	return c.WorldOf(e).Origin
}

var identity = geom.Identity()

func (s *state) syncSolid(e *ecs.Entry, tick int) {
	solid, root := e.HasComponent(c.Triangles) && c.Triangles.Peek(e).Mesh != nil, e
	for p := e; p != nil && solid; p = c.Parent(p) {
		if solid = !p.HasComponent(c.Body); moved(p, tick) {
			root = p
		}
	}
	if !solid {
		s.stirred = s.solids.SetSolid(e.Entity(), ecs.Null, nil, nil) || s.stirred
		return
	}
	m, place := c.Triangles.Peek(e).Mesh, &identity
	if e.HasComponent(c.Placed) {
		place = c.Placed.Peek(e)
	}
	if s.stirred = s.solids.SetSolid(e.Entity(), root.Entity(), m, place) || s.stirred; moved(e, tick) {
		s.moved = append(s.moved, movedSolid{root, e})
	}
}

// fallDepth is how far below the lowest solid, in its own heights, a body has left the world.
const fallDepth = 8

func (s *state) move(e *ecs.Entry, tick int, lowest float64) {
	b := c.Body.Get(e)
	disturbed := !e.HasComponent(c.Motion) || c.MovedLately(e, tick)
	if b.Resting() && !s.stirred && !disturbed && !e.World.Entry(b.Ground).HasComponent(c.Body) {
		return
	}
	from := feet(e)
	to := s.solids.Move(e.Entity(), b, from, engine.TickSeconds)
	if to != from {
		c.MoveTo(e, to.Mgl())
	}
	if limit := lowest - fallDepth*b.Height; to.Y < limit && !b.Flying && (from.Y >= limit || e.HasComponent(c.Home)) {
		if c.Fell.Publish(e.World, e.Entity()); e.HasComponent(c.Home) {
			c.SendTo(e, c.Home.GetValue(e))
		}
	}
}
