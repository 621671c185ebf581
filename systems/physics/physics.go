// Package physics makes the world solid: it keeps components.Solids up to date,
// lets moving geometry carry and push bodies, and moves each components.Body.
//
// It carries nothing from one tick to the next but what can be worked out from
// the components, so a game goes on the same after it is saved and loaded.
package physics

import (
	"fmt"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/collide"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/ecs/filter"
	"github.com/warren/warren/engine/geom"
)

// Plugin adds the systems "physics.start", "physics.before-tick" and "physics".
type Plugin struct{}

// Requires names the plugins that load and place what is solid.
func (Plugin) Requires() []string { return []string{"transform", "scene"} }

// Build adds the plugin to an app.
func (Plugin) Build(app *engine.App) error {
	s := &state{
		solids:       c.Solids.Get(app.World),
		solidChanges: ecs.NewChanges(c.Triangles, c.WorldTransform),
		bodyChanges:  ecs.NewChanges(c.Body),
	}
	app.Add(
		engine.System{Name: "physics.start", Stage: engine.Startup, After: []string{"transform.start"}, Run: s.refresh},
		engine.System{
			Name: "physics.before-tick", Stage: engine.PreTick,
			After: []string{"transform.before-tick"}, Run: s.refresh,
		},
		engine.System{Name: "physics", Stage: engine.Physics, After: []string{"transform.before-physics"}, Run: s.tick})
	app.OnStart(func(app *engine.App) error { // later callbacks can query all that the Startup stage made
		_ = s.refresh(app) // an error comes up again in the next tick
		return nil
	})
	// The player is about to look for room to stand in. An error comes up again in the next tick.
	c.LevelEntered.Subscribe(app.World, func(ecs.World, c.LevelEvent) { _ = s.refresh(app) })
	return nil
}

var bodies = ecs.NewQuery(filter.Contains(c.Body, c.Transform))

type state struct {
	solids       *collide.World
	solidChanges *ecs.Changes
	bodyChanges  *ecs.Changes
	ancestors    ancestorCache

	moved   []movedSolid // in this tick
	movers  []*ecs.Entry // the roots of those that came near a body
	nested  []movedSolid // those near a body whose movers have moved within others
	blocked []*ecs.Entry // the outer movers whose moves were taken back, in order of Entity.Index
	pushes  []push
}

// refresh shows queries what has changed since the last Physics stage. Without it, the first tick after a load
// would see the world as it was before.
func (s *state) refresh(app *engine.App) error {
	s.syncSolids(app)
	for _, m := range s.moved {
		c.WorldTransform.Get(m.solid) // counts as a change, so that the Physics stage lists it again and lets it push
	}
	for e := range bodies.Iter(app.World) {
		if err := s.solids.PlaceBody(e.Entity(), c.Body.Get(e), feet(e)); err != nil {
			return bodyError(e, err)
		}
	}
	s.solids.Commit()
	return nil
}

func (s *state) tick(app *engine.App) error {
	s.syncSolids(app)
	for e := range bodies.Iter(app.World) {
		if err := s.solids.SetBody(e.Entity(), c.Body.Get(e), feet(e), engine.TickSeconds); err != nil {
			return bodyError(e, err)
		}
	}
	s.solids.Commit()
	s.pushBodies()
	lowest := s.solids.Bounds().Min.Y
	for e := range bodies.Iter(app.World) {
		s.move(e, lowest)
	}
	return nil
}

func bodyError(e *ecs.Entry, err error) error { return fmt.Errorf("%s: %w", c.Describe(e), err) }

// feet returns where a body is in the world.
func feet(e *ecs.Entry) geom.Vec {
	if t := c.Transform.Peek(e); t.Parent == ecs.Null {
		return geom.Vec{X: t.Matrix[12], Y: t.Matrix[13], Z: t.Matrix[14]} // Position, without a copy through memory
	}
	return c.WorldOf(e).Origin
}

// syncSolids tells the solids what geometry has changed and what bodies have gone.
func (s *state) syncSolids(app *engine.App) {
	s.moved = s.moved[:0]
	s.ancestors.reset(app.Clock.Tick)
	for e := range s.bodyChanges.Drain(app.World) {
		if !e.HasComponent(c.Body) {
			s.solids.RemoveBody(e.Entity())
		}
		if e.HasComponent(c.Triangles) {
			c.Triangles.Get(e) // counts as a change: a body's own triangles are not solid
		}
	}
	for e := range s.solidChanges.Drain(app.World) {
		if !e.HasComponent(c.Transform) {
			s.solids.RemoveBody(e.Entity())
		}
		s.syncSolid(e, app.Clock.Tick)
	}
}

var identity = geom.Identity()

func (s *state) syncSolid(e *ecs.Entry, tick int) {
	if !e.HasComponent(c.Triangles) || neverSolid(e) || s.ancestors.of(c.Parent(e)).notSolid {
		s.solids.RemoveSolid(e.Entity())
		return
	}
	transform := &identity
	if e.HasComponent(c.WorldTransform) {
		transform = c.WorldTransform.Peek(e)
	}
	if s.solids.SetSolid(e.Entity(), c.Triangles.Peek(e).Mesh, transform) && hasMoved(e, tick) {
		s.moved = append(s.moved, movedSolid{solid: e})
	}
}

// fallDepth is how far below the lowest solid, in its own heights, a body has left the world.
const fallDepth = 8

func (s *state) move(e *ecs.Entry, lowest float64) {
	body := c.Body.Get(e)
	from := feet(e)
	to := s.solids.Move(e.Entity(), body, from, engine.TickSeconds)
	if to != from {
		c.MoveTo(e, to.Mgl())
	}
	limit := lowest - float64(fallDepth*body.Height)
	if to.Y >= limit || body.Flying {
		return
	}
	if e.HasComponent(c.Home) {
		c.Fell.Publish(e.World, e.Entity())
		c.SendTo(e, c.Home.GetValue(e))
	} else if from.Y >= limit {
		c.Fell.Publish(e.World, e.Entity())
	}
}
