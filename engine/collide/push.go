package collide

import (
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
)

// Push moves a body as a group of solids requires, now that it has made a move.
// It is carried if it was standing on the group, and else shoved aside. Push
// returns false if the body has nowhere to go, and then the group must go back.
func (w *World) Push(e ecs.Entity, b *Body, feet geom.Vec, group ecs.Entity, move *geom.Affine, dt float64) (geom.Vec, bool) {
	slip := func(from, to geom.Vec, pick selection) geom.Vec {
		way := to.Sub(from)
		end, _, _ := w.gather(b, from, way.Len(), way.Len(), pick).drift(from, way)
		return end
	}
	// As the group sees it, the body starts where the move would have taken it.
	along, alone := move.Point(feet), selection{self: e, only: group}
	target := along
	if w.Carries(group, b) {
		b.Memory.Drift = along.Sub(feet).Mul(1 / dt)
	} else if target = slip(along, feet, alone); target.Sub(feet).Len() < b.Radius*skinShare/100 {
		target = feet
	}
	end := slip(feet, target, selection{self: e, except: group})
	if end.Sub(target).Len() > b.Radius/2 && slip(target, end, alone).Sub(end).Len() > b.Radius/2 {
		return feet, false // the group would have passed through it
	}
	// A turning door's push is not quite straight, and may leave a little to mend.
	s := w.gather(b, end, b.Radius, 0, selection{self: e})
	if !s.fits(s.column(end, 0), end.Y) {
		end = s.edgeOut(end)
	}
	return end, s.fits(s.column(end, 0), end.Y)
}

// Carries reports whether a body stands on one of a group of solids.
func (w *World) Carries(group ecs.Entity, b *Body) bool {
	i := b.Ground.Index()
	return b.Grounded && i < len(w.solids) && w.solids[i].entity == b.Ground && w.solids[i].group == group
}
