// Package trigger keeps components.Occupants up to date, and sends
// components.Entered and components.Exited as bodies pass through each
// components.Trigger.
package trigger

import (
	"cmp"
	"slices"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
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
	s := &system{volumes: newVolumes()}
	c.SyncOccupants.Subscribe(app.World, s.syncOccupants)
	// While a game is paused no tick would do this, and the dead triggers of each load would pile up.
	c.LevelEntered.Subscribe(app.World, func(w ecs.World, _ c.LevelEvent) { s.volumes.update(w) })
	app.Add(engine.System{
		Name:  "trigger",
		Stage: engine.PostTick,
		After: []string{"transform.after-physics"},
		Run:   s.tick,
	})
	return nil
}

var (
	bodies       = ecs.NewQuery(filter.Contains(c.Body, c.Transform))
	placedBodies = ecs.NewQuery(filter.Contains(c.Body, c.WorldTransform, c.PreviousTransform))
)

// system holds a spatial index and scratch space. Nothing in it needs saving.
type system struct {
	volumes  *volumes
	before   []c.Contact // what Occupants held as the tick began
	touched  []c.Contact // at any moment of the tick
	inside   []c.Contact // at the end of the tick
	visitors []c.Contact // in before or in touched
}

func (s *system) tick(app *engine.App) error {
	s.volumes.update(app.World)
	s.begin(app.World)
	if !s.volumes.empty() {
		for body := range placedBodies.Iter(app.World) {
			to := c.WorldTransform.Peek(body).Origin
			from := to
			if motion := c.PreviousTransform.Get(body); motion.Tick == app.Clock.Tick {
				from = motion.From.Origin
			}
			s.follow(body, from, to)
		}
	}
	s.storeOccupants(app.World)
	s.publish(app.World)
	return nil
}

// syncOccupants may run between any two systems, so it cannot rely on WorldTransform.
func (s *system) syncOccupants(w ecs.World, _ struct{}) {
	s.volumes.update(w)
	s.volumes.placeAll(w)
	s.begin(w)
	for body := range bodies.Iter(w) {
		feet := c.WorldOf(body).Origin
		s.follow(body, feet, feet)
	}
	s.storeOccupants(w)
}

// begin reads the contacts of the last tick from the world.
func (s *system) begin(w ecs.World) {
	s.before = s.before[:0]
	s.touched = s.touched[:0]
	s.inside = s.inside[:0]
	for trigger := range c.Occupants.Iter(w) {
		for _, body := range c.Occupants.GetValue(trigger) {
			s.before = append(s.before, c.Contact{Entity: trigger.Entity(), Body: body})
		}
	}
	slices.SortFunc(s.before, compareContacts)
}

// follow records the triggers that a body touches as its feet go from one point to another.
func (s *system) follow(body *ecs.Entry, from, to geom.Vec) {
	s.volumes.sweep(c.Body.Get(body), from, to, func(trigger *ecs.Entry, endsInside bool) {
		contact := c.Contact{Entity: trigger.Entity(), Body: body.Entity()}
		s.touched = append(s.touched, contact)
		if endsInside {
			s.inside = append(s.inside, contact)
		}
	})
}

// storeOccupants replaces the Occupants of the last tick with those that are inside now.
func (s *system) storeOccupants(w ecs.World) {
	slices.SortFunc(s.inside, compareContacts)
	if slices.Equal(s.before, s.inside) {
		return
	}
	for trigger := range c.Occupants.Iter(w) {
		occupants := c.Occupants.Get(trigger)
		*occupants = (*occupants)[:0]
	}
	for _, contact := range s.inside {
		trigger := w.Entry(contact.Entity)
		trigger.AddComponent(c.Occupants)
		occupants := c.Occupants.Get(trigger)
		*occupants = append(*occupants, contact.Body)
	}
	for trigger := range c.Occupants.Iter(w) {
		if len(c.Occupants.GetValue(trigger)) == 0 {
			trigger.RemoveComponent(c.Occupants)
		}
	}
}

// publish sends Entered first, so that a body that passes right through enters before it exits.
func (s *system) publish(w ecs.World) {
	slices.SortFunc(s.touched, compareContacts)
	s.visitors = append(s.visitors[:0], s.before...)
	for _, contact := range s.touched {
		if !contains(s.before, contact) {
			c.Entered.Publish(w, contact)
			s.visitors = append(s.visitors, contact)
		}
	}
	slices.SortFunc(s.visitors, compareContacts)
	for _, contact := range s.visitors {
		if !contains(s.inside, contact) {
			c.Exited.Publish(w, contact)
		}
	}
}

// compareContacts orders by the index of the trigger, then by that of the body.
// The last comparison only tells a removed body from the one that took its index.
func compareContacts(a, b c.Contact) int {
	return cmp.Or(
		cmp.Compare(a.Entity.Index(), b.Entity.Index()),
		cmp.Compare(a.Body.Index(), b.Body.Index()),
		cmp.Compare(a.Body, b.Body))
}

func contains(sorted []c.Contact, contact c.Contact) bool {
	_, found := slices.BinarySearchFunc(sorted, contact, compareContacts)
	return found
}
