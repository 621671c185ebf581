package trigger

import (
	"math"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/collide"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
)

// volumes is a spatial index of the triggers. Keeping it up to date costs nothing for those that stand still.
type volumes struct {
	index    collide.BoxIndex
	triggers map[int]*ecs.Entry // by Entity.Index
	resized  *ecs.Changes
	moved    *ecs.Changes // nil until there is a trigger, since watching adds a little to every move
}

func newVolumes() *volumes {
	return &volumes{triggers: map[int]*ecs.Entry{}, resized: ecs.NewChanges(c.Trigger)}
}

func (v *volumes) empty() bool { return len(v.triggers) == 0 }

// update follows the triggers that have been added, changed, moved or removed.
func (v *volumes) update(w ecs.World) {
	for e := range v.resized.Drain(w) {
		v.place(e)
	}
	if v.moved == nil && !v.empty() {
		v.moved = ecs.NewChanges(c.WorldTransform)
	}
	if v.moved != nil {
		for e := range v.moved.Drain(w) {
			if e.HasComponent(c.Trigger) {
				v.place(e)
			}
		}
	}
	v.index.Commit()
}

// placeAll also catches the moves that the transform system has not seen yet.
func (v *volumes) placeAll(w ecs.World) {
	c.Trigger.Each(w, v.place)
	v.index.Commit()
}

// place puts an entity's trigger into the index, or takes it out if there is none.
func (v *volumes) place(e *ecs.Entry) {
	id := e.Entity().Index()
	if e.HasComponent(c.Trigger) && !c.Trigger.Peek(e).Empty() {
		toWorld := c.WorldOf(e)
		box := toWorld.Box(*c.Trigger.Peek(e))
		v.index.Set(id, box.Centre(), box.Half())
		v.triggers[id] = e
	} else if v.triggers[id] == e {
		v.index.Remove(id)
		delete(v.triggers, id)
	}
}

// sweep visits, in no set order, the triggers that a body touches as its feet go from one point to another.
func (v *volumes) sweep(body *collide.Body, from, to geom.Vec, visit func(trigger *ecs.Entry, endsInside bool)) {
	head := to.Add(geom.Up(body.Height))
	reach := geom.NoBox().With(from).With(head).Grown(body.Radius + math.Abs(from.Y-to.Y))
	v.index.Overlapping(reach, func(id int) {
		trigger := v.triggers[id]
		first, last := touchInterval(trigger, body, from, to)
		if first <= last {
			visit(trigger, last == 1)
		}
	})
}

// touchInterval returns the part of a body's move, from 0 to 1, during which it
// touches a trigger. If it never does, first is greater than last.
//
// In the trigger's space, the body's center is a ray and the box is grown by the body's size.
func touchInterval(trigger *ecs.Entry, body *collide.Body, from, to geom.Vec) (first, last float64) {
	toWorld := c.WorldOf(trigger)
	toLocal := toWorld.Inverse()
	box := c.Trigger.Peek(trigger)
	halfHeight := (body.Height - body.CrouchOffset) / 2
	start := toLocal.Point(from.Add(geom.Up(halfHeight)))
	end := toLocal.Point(to.Add(geom.Up(halfHeight)))

	margin := geom.Vec{
		X: geom.Vec{X: toLocal.X.X, Z: toLocal.Z.X}.Len(),
		Y: geom.Vec{X: toLocal.X.Y, Z: toLocal.Z.Y}.Len(),
		Z: geom.Vec{X: toLocal.X.Z, Z: toLocal.Z.Z}.Len(),
	}.Mul(body.Radius).AddScaled(toLocal.Y.Abs(), halfHeight)
	grown := geom.Box{Min: box.Min.Sub(margin), Max: box.Max.Add(margin)}
	return grown.Clip(start, end.Sub(start), 1)
}
