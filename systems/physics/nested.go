package physics

import (
	"slices"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
)

// A mover may move within another, as a lift does in a ship. Such a nested move pushes in two rounds. In the first,
// the lift is fixed to the ship and goes where that takes it. In the second, it goes the rest of the way by itself.
// So each round has only rigid moves, and either can be taken back without the other.

// holdBackNested lists the solids of nested movers, and puts them where their outer movers alone would.
func (s *state) holdBackNested(moved []movedSolid) {
	s.nested = s.nested[:0]
	for _, m := range moved {
		mover := s.ancestors.lowestMoverOf(m.solid)
		if mover != m.mover && c.PreviousTransform.Get(m.mover).From.Det() != 0 {
			s.nested = append(s.nested, movedSolid{mover: mover, solid: m.solid, outer: m.mover})
		}
	}
	slices.SortFunc(s.nested, byMover)
	for _, m := range s.nested {
		from, _ := s.path(m.solid, m.outer)
		s.solids.SetSolid(m.solid.Entity(), c.Triangles.Peek(m.solid).Mesh, &from)
	}
	if len(s.nested) > 0 {
		s.solids.Commit()
	}
}

// releaseNested puts the solids of nested movers at the end of their moves.
func (s *state) releaseNested() {
	for _, m := range s.nested {
		_, to := s.path(m.solid, m.outer)
		s.solids.SetSolid(m.solid.Entity(), c.Triangles.Peek(m.solid).Mesh, &to)
	}
	if len(s.nested) > 0 {
		s.solids.Commit()
	}
}

// path returns the start and the end of an entity's move in this tick, less the part of any outer mover.
func (s *state) path(e, outer *ecs.Entry) (from, to geom.Affine) {
	from = *placeBefore(e, s.ancestors.tick)
	to = c.WorldTransform.GetValue(e)
	if outer == nil {
		return from, to
	}
	outerFrom := &c.PreviousTransform.Get(outer).From
	outerTo := c.WorldTransform.Peek(outer)
	if _, blocked := slices.BinarySearchFunc(s.blocked, outer, byIndex); blocked {
		back := moveBetween(outerTo, outerFrom)
		return from, back.Mul(&to)
	}
	forth := moveBetween(outerFrom, outerTo)
	return forth.Mul(&from), to
}
