// Package trigger sends components.Entered and components.Exited as bodies
// pass through each components.Trigger.
package trigger

import (
	"math"
	"slices"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/bvh"
	"github.com/warren/warren/engine/collide"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/ecs/filter"
	"github.com/warren/warren/engine/geom"
)

// Plugin adds the system "trigger".
type Plugin struct{}

// Requires names the plugin that says where bodies were and are.
func (Plugin) Requires() []string { return []string{"transform"} }

// Build adds the plugin to an app.
func (Plugin) Build(app *engine.App) error {
	s := &state{changes: ecs.NewChanges(c.Trigger), triggers: map[int]*ecs.Entry{}}
	app.Add(engine.System{Name: "trigger", Stage: engine.PostTick, After: []string{"transform.after-physics"}, Run: s.tick})
	return nil
}

var bodies = ecs.NewQuery(filter.Contains(c.Body, c.Placed, c.Motion))

type state struct {
	changes     *ecs.Changes
	index       bvh.Index
	triggers    map[int]*ecs.Entry // by Entity.Index
	inside, was []c.Contact        // sorted
	crossed     []c.Contact        // touched during the tick, wherever it ended
}

func order(a, b c.Contact) int {
	return slices.Compare([]ecs.Entity{a.Body, a.Entity}, []ecs.Entity{b.Body, b.Entity})
}

func (s *state) tick(app *engine.App) error {
	for e := range c.Trigger.Iter(app.World) {
		if c.MovedLately(e, app.Clock.Tick) {
			c.Trigger.Get(e) // which counts as a change
		}
	}
	s.sync(app.World)
	s.was, s.inside, s.crossed = s.inside, s.was[:0], s.crossed[:0]
	if len(s.triggers) > 0 {
		for e := range bodies.Iter(app.World) {
			s.follow(e, app.Clock.Tick)
		}
	}
	slices.SortFunc(s.inside, order)
	in := func(list []c.Contact, contact c.Contact) bool {
		_, found := slices.BinarySearchFunc(list, contact, order)
		return found
	}
	// Entering goes out first, so that a body that passes through enters before it exits.
	for _, contact := range s.crossed {
		if !in(s.was, contact) {
			c.Entered.Publish(app.World, contact)
		}
	}
	for _, contact := range s.was {
		if !in(s.inside, contact) {
			c.Exited.Publish(app.World, contact)
		}
	}
	for _, contact := range s.crossed {
		if !in(s.was, contact) && !in(s.inside, contact) {
			c.Exited.Publish(app.World, contact)
		}
	}
	return nil
}

func (s *state) sync(w ecs.World) {
	for e := range s.changes.Drain(w) {
		if id := e.Entity().Index(); e.HasComponent(c.Trigger) && !c.Trigger.Peek(e).Empty() {
			place := c.WorldOf(e)
			box := place.Box(*c.Trigger.Peek(e))
			s.index.Set(id, box.Centre(), box.Half())
			s.triggers[id] = e
		} else if len(s.triggers) > 0 && s.triggers[id] == e {
			s.index.Remove(id)
			delete(s.triggers, id)
		}
	}
	s.index.Commit()
}

// follow finds the triggers along a body's path in this tick.
func (s *state) follow(e *ecs.Entry, tick int) {
	b, to := c.Body.Get(e), c.Placed.Peek(e).Origin
	from := to
	if motion := c.Motion.Get(e); motion.Tick == tick {
		from = motion.From.Origin
	}
	reach := geom.NoBox().With(from).With(to.Add(geom.Up(b.Height))).Grown(b.Radius + math.Abs(from.Y-to.Y))
	s.index.Overlapping(reach, func(id int) {
		contact := c.Contact{Entity: s.triggers[id].Entity(), Body: e.Entity()}
		if first, last := stay(s.triggers[id], b, from, to); first <= last {
			if s.crossed = append(s.crossed, contact); last == 1 {
				s.inside = append(s.inside, contact)
			}
		}
	})
}

// stay returns the part of a body's move, from 0 to 1, during which it touches a trigger.
func stay(trigger *ecs.Entry, b *collide.Body, from, to geom.Vec) (first, last float64) {
	place, box := c.WorldOf(trigger), c.Trigger.Peek(trigger)
	back, middle := place.Inverse(), geom.Up((b.Height-b.Stoop)/2)
	from, to = back.Point(from.Add(middle)), back.Point(to.Add(middle))
	first, last = 0, 1
	for axis := range 3 {
		size := b.Radius*math.Hypot(back.X.Axis(axis), back.Z.Axis(axis)) + middle.Y*math.Abs(back.Y.Axis(axis))
		low, high := box.Min.Axis(axis)-size-from.Axis(axis), box.Max.Axis(axis)+size-from.Axis(axis)
		if way := to.Axis(axis) - from.Axis(axis); way != 0 {
			first, last = max(first, min(low/way, high/way)), min(last, max(low/way, high/way))
		} else if low > 0 || high < 0 {
			return 1, 0
		}
	}
	return first, last
}
