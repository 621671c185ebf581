package collide

import (
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
)

// Solids that have moved carry and shove bodies, in groups that moved as one. After SetSolid and Commit:
//
//  1. MarkMoved each solid of each group.
//  2. For each group, in order of Entity.Index, Push the bodies near it. If all
//     have room, FinishPush each. If not, UndoMove the group's solids.
//  3. EndPushes.

// mover is a solid that has moved in this tick.
type mover struct {
	before solid
	undone bool
}

// MarkMoved says that a solid has just moved from a place, as one of a group.
func (w *World) MarkMoved(e, group ecs.Entity, from *geom.Affine) {
	s := w.solidOf(e)
	if s == nil {
		return
	}
	s.group, s.mover = group, len(w.movers)
	before := *s
	before.setTransform(from)
	w.movers = append(w.movers, mover{before: before})

	center, half := s.bounds()
	centerBefore, halfBefore := before.bounds()
	beyond := centerBefore.Sub(center).Abs().Add(halfBefore).Sub(half)
	w.moverReach = max(w.moverReach, beyond.X, beyond.Y, beyond.Z)
}

// UndoMove puts a marked solid back where it was.
func (w *World) UndoMove(e ecs.Entity) {
	if s := w.solidOf(e); s != nil && s.group != ecs.Null {
		*s = w.movers[s.mover].before
		w.movers[s.mover].undone = true
	}
}

// EndPushes forgets the marks, and makes undone moves show in queries.
func (w *World) EndPushes() {
	undone := false
	for i := range w.movers {
		s := w.solidOf(w.movers[i].before.entity)
		s.group = ecs.Null
		if w.movers[i].undone {
			w.indexSolid(s)
			undone = true
		}
	}
	if undone {
		w.solidIndex.Commit()
	}
	clear(w.movers)
	w.movers, w.moverReach = w.movers[:0], 0
}

// Carries reports whether a body stands on one of a group of marked solids.
func (w *World) Carries(group ecs.Entity, b *Body) bool {
	ground := w.solidOf(b.Ground)
	return b.Grounded && ground != nil && ground.group == group
}

// Push returns where a group's move puts a body's feet. The body is carried if it stands on the group, and else
// shoved aside. Push returns false if it has nowhere to go.
func (w *World) Push(e ecs.Entity, b *Body, feet geom.Vec, group ecs.Entity, move *geom.Affine) (geom.Vec, bool) {
	target := move.Point(feet)
	if !w.Carries(group, b) {
		// As the group sees it, the body moves from where it would have been carried to where it is.
		alone := selection{self: e, only: group}
		target = w.sweepBody(b, target, feet, alone)
		if target.Sub(feet).Len() < b.negligible() {
			target = feet
			if w.gather(b, feet, 0, 0, alone).fitsAt(feet) {
				return feet, true
			}
		}
	}
	others := selection{self: e, except: group}
	if end, ok := w.pushTo(b, feet, target, others); ok || len(w.movers) == 1 {
		return end, ok
	}
	// A group whose turn is still to come may be in the way, such as the lift under a body that a door pushes.
	others.rewindAfter = group
	return w.pushTo(b, feet, target, others)
}

// pushTo moves a body towards a target as far as the other solids allow, and reports whether it fits there.
func (w *World) pushTo(b *Body, feet, target geom.Vec, others selection) (geom.Vec, bool) {
	alone := selection{self: others.self, only: others.except}
	end := w.sweepBody(b, feet, target, others)
	if end.Sub(target).Len() > b.Radius/2 && w.sweepBody(b, target, end, alone).Sub(end).Len() > b.Radius/2 {
		return feet, false // the group would have passed through it
	}
	s := w.gather(b, end, b.Radius, 0, selection{self: others.self, rewindAfter: others.rewindAfter})
	if s.fitsAt(end) {
		return end, true
	}
	// A turning door's push is not quite straight, and may leave the body slightly inside it.
	end = s.pushOutOfWalls(end)
	return end, s.fitsAt(end)
}

// sweepBody moves a body horizontally and then vertically, with no stepping, and returns where it stops.
func (w *World) sweepBody(b *Body, from, to geom.Vec, pick selection) geom.Vec {
	move := to.Sub(from)
	s := w.gather(b, from, move.Len(), move.Len(), pick)
	end, _ := s.slideOver(from, move.Horizontal(), clearance{})
	end.Y = s.moveVertically(from.Y, move.Y, s.column(end, 0))
	return end
}

// FinishPush moves a body to where Push put it, through any portal on the way, and returns its feet.
func (w *World) FinishPush(e ecs.Entity, b *Body, from, to geom.Vec) geom.Vec {
	to, _ = w.crossPortal(e, b, stance{from, b.CrouchOffset}, to)
	record := w.recordOf(e)
	w.wake(record)
	w.moveCylinder(record, b.cylinder(e, to))
	return to
}
