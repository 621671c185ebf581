package collide

import (
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/bvh"
)

// This file keeps the World's record of bodies, and lets idle ones sleep.
//
// A body sleeps once a Move has changed nothing, and wakes when it or anything
// within its reach changes. The Moves that it skips would have changed nothing
// either, so results never depend on who is asleep, and a save need not say.

// cylinder is the room that a body takes up.
type cylinder struct {
	entity         ecs.Entity
	feet           geom.Vec
	radius, height float64
}

func (b *Body) cylinder(e ecs.Entity, feet geom.Vec) cylinder {
	return cylinder{e, feet, b.Radius, b.height()}
}

func (c *cylinder) bounds() geom.Box {
	return geom.Box{
		Min: c.feet.Sub(geom.Vec{X: c.radius, Z: c.radius}),
		Max: c.feet.Add(geom.Vec{X: c.radius, Y: c.height, Z: c.radius}),
	}
}

type bodyRecord struct {
	cylinder
	indexed  geom.Box // its box in the index, which holds all that it may touch in this tick
	origin   geom.Vec // where its feet were when that box was made
	asleep   bool
	snapshot Body // as it fell asleep
}

func (w *World) recordOf(e ecs.Entity) *bodyRecord {
	record := elementFor(&w.bodies, e)
	if *record == nil {
		*record = &bodyRecord{}
	}
	return *record
}

// SetBody starts a body's tick of dt seconds. It returns the error of Body.Validate.
func (w *World) SetBody(e ecs.Entity, b *Body, feet geom.Vec, dt float64) error {
	record := w.recordOf(e)
	if record.asleep && record.entity == e && record.feet == feet && record.snapshot == *b {
		return nil
	}
	if err := b.Validate(); err != nil {
		return err
	}
	b.Crossing = Crossing{}
	margin := b.Reach(dt) + b.Radius + b.Step
	w.indexBody(record, b.cylinder(e, feet), b.boundsAt(feet, margin, margin))
	return nil
}

// PlaceBody says where a body is between its ticks, for queries. It returns the error of Body.Validate.
func (w *World) PlaceBody(e ecs.Entity, b *Body, feet geom.Vec) error {
	record := w.recordOf(e)
	now := b.cylinder(e, feet)
	if record.cylinder == now && (record.asleep || record.indexed.Contains(now.bounds())) {
		return nil
	}
	if err := b.Validate(); err != nil {
		return err
	}
	w.indexBody(record, now, now.bounds())
	return nil
}

func (w *World) indexBody(record *bodyRecord, now cylinder, box geom.Box) {
	record.origin = now.feet
	w.wake(record)
	if now != record.cylinder {
		w.moveCylinder(record, now)
	} else if !record.indexed.Contains(now.bounds()) {
		w.wakeNear(now.bounds()) // it had left its box, as by a portal, so its neighbors could not see it
	}
	if box != record.indexed {
		record.indexed = box
		w.bodyIndex.Set(now.entity.Index(), box.Centre(), box.Half())
	}
}

// moveCylinder records where a body is, and wakes those that it leaves or comes near.
func (w *World) moveCylinder(record *bodyRecord, now cylinder) {
	if now == record.cylinder {
		return
	}
	w.wake(record)
	if record.entity == ecs.Null {
		w.wakeNear(now.bounds())
	} else if w.sleepers > 0 {
		w.wakeNearBoth(record.bounds(), now.bounds())
	}
	record.cylinder = now
}

// moveCylinderAmong is moveCylinder with no search for neighbors, if the surroundings hold them all.
func (w *World) moveCylinderAmong(record *bodyRecord, now cylinder, s *surroundings) {
	if now == record.cylinder {
		return
	}
	if w.sleepers > 0 && s.box.Contains(record.bounds()) && s.box.Contains(now.bounds()) {
		for i := range s.others {
			w.wake(w.bodies[s.others[i].entity.Index()])
		}
		record.cylinder = now
		return
	}
	w.moveCylinder(record, now)
}

// RemoveBody takes a body away.
func (w *World) RemoveBody(e ecs.Entity) {
	if e.Index() >= len(w.bodies) || w.bodies[e.Index()] == nil || w.bodies[e.Index()].entity != e {
		return
	}
	record := w.bodies[e.Index()]
	w.wake(record)
	w.wakeNear(record.bounds())
	w.bodyIndex.Remove(e.Index())
	*record = bodyRecord{}
}

// BodiesNear calls visit, in no fixed order, for each body that a solid may have touched on its way from a place.
func (w *World) BodiesNear(e ecs.Entity, from *geom.Affine, visit func(ecs.Entity)) {
	s := w.solidOf(e)
	if s == nil {
		return
	}
	local := s.mesh.Tree[0].Box()
	swept := bvh.Around(from.Point(local.Centre().Add(s.mesh.Origin)), from.Half(local.Half()))
	swept.Grow(w.solidIndex.BoundsOf(e.Index()))
	if w.bodyIndex.MayTouch(&swept) {
		w.bodyIndex.Overlapping(swept.Box(), func(id int) { visit(w.bodies[id].entity) })
	}
}

// Awake returns how many bodies are simulated in a tick. The others are asleep, and cost next to nothing.
func (w *World) Awake() (count int) {
	for _, record := range w.bodies {
		if record != nil && record.entity != ecs.Null {
			count++
		}
	}
	return count - w.sleepers
}

func (w *World) sleep(record *bodyRecord, b *Body) {
	if record.asleep || record.feet != record.origin { // pushed off the middle of its box, it could miss being woken
		return
	}
	record.snapshot = *b
	record.asleep = true
	w.sleepers++
}

func (w *World) wake(record *bodyRecord) {
	if record.asleep {
		record.asleep = false
		w.sleepers--
	}
}

// wakeNear wakes the bodies that have any of a box within their reach.
func (w *World) wakeNear(box geom.Box) {
	if w.sleepers > 0 {
		w.bodyIndex.Overlapping(box, func(id int) { w.wake(w.bodies[id]) })
	}
}

// wakeNearBoth is wakeNear for where something was and where it is.
func (w *World) wakeNearBoth(before, after geom.Box) {
	if before.Overlaps(after) {
		w.wakeNear(before.Union(after))
		return
	}
	w.wakeNear(before)
	w.wakeNear(after)
}
