package physics

import (
	"cmp"
	"slices"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
)

// movedSolid is a solid, and the entity whose move took it along: itself, or one above it.
type movedSolid struct {
	mover, solid *ecs.Entry
	outer        *ecs.Entry // if the mover has moved within another, the highest such; else nil
}

// push is where a mover would put a body.
type push struct {
	body     *ecs.Entry
	from, to geom.Vec
	carried  bool
}

func byIndex(a, b *ecs.Entry) int { return cmp.Compare(a.Entity().Index(), b.Entity().Index()) }

func byMover(a, b movedSolid) int {
	return cmp.Or(byIndex(a.mover, b.mover), byIndex(a.solid, b.solid))
}

// pushBodies lets each mover in turn carry and shove the bodies near it.
func (s *state) pushBodies() {
	moved := s.movedNearBodies()
	s.blocked = s.blocked[:0]
	s.holdBackNested(moved)
	s.pushInTurn(moved)
	s.releaseNested()
	s.pushInTurn(s.nested)
}

// pushInTurn takes solids that are sorted by mover.
func (s *state) pushInTurn(moved []movedSolid) {
	for _, m := range moved {
		from, _ := s.path(m.solid, m.outer)
		s.solids.MarkMoved(m.solid.Entity(), m.mover.Entity(), &from)
	}
	for len(moved) > 0 {
		count := 1
		for count < len(moved) && moved[count].mover == moved[0].mover {
			count++
		}
		s.pushWith(moved[0].mover, moved[:count])
		moved = moved[count:]
	}
	s.solids.EndPushes()
}

// movedNearBodies returns all the solids of the movers that have come near a body, sorted by mover.
func (s *state) movedNearBodies() []movedSolid {
	s.movers = s.movers[:0]
	for _, m := range s.moved {
		near := false
		s.solids.BodiesNear(m.solid.Entity(), &c.PreviousTransform.Get(m.solid).From, func(ecs.Entity) { near = true })
		if near {
			s.movers = append(s.movers, s.moverOf(m.solid))
		}
	}
	if len(s.movers) == 0 {
		return nil
	}
	for i := range s.moved {
		s.moved[i].mover = s.moverOf(s.moved[i].solid)
	}
	slices.SortFunc(s.movers, byIndex)
	s.moved = slices.DeleteFunc(s.moved, func(m movedSolid) bool {
		_, near := slices.BinarySearchFunc(s.movers, m.mover, byIndex)
		return !near
	})
	slices.SortFunc(s.moved, byMover)
	return s.moved
}

func (s *state) moverOf(solid *ecs.Entry) *ecs.Entry {
	return cmp.Or(s.ancestors.of(c.Parent(solid)).topMover, solid)
}

// pushWith carries and shoves the bodies near a mover's solids or, if one is trapped, takes the move back.
func (s *state) pushWith(mover *ecs.Entry, solids []movedSolid) {
	outer := solids[0].outer
	from, to := s.path(mover, outer)
	if from.Det() == 0 {
		return
	}
	move := moveBetween(&from, &to)
	s.listPushes(mover, solids)
	for i := range s.pushes {
		p := &s.pushes[i]
		body := c.Body.Get(p.body)
		to, fits := s.solids.Push(p.body.Entity(), body, p.from, mover.Entity(), &move)
		if !fits {
			s.undo(mover, solids)
			if outer == nil {
				s.blocked = append(s.blocked, mover)
			}
			c.Blocked.Publish(mover.World, c.Contact{Entity: mover.Entity(), Body: p.body.Entity()})
			return
		}
		p.to = to
		p.carried = s.solids.Carries(mover.Entity(), body)
	}
	for i := range s.pushes {
		s.apply(&s.pushes[i], &move, outer != nil)
	}
}

// moveBetween returns the map of the world that takes one place to another.
func moveBetween(from, to *geom.Affine) geom.Affine {
	back := from.Inverse()
	return to.Mul(&back)
}

// listPushes lists the bodies near a mover's solids, once each and in order. Its children have moved with it already.
func (s *state) listPushes(mover *ecs.Entry, solids []movedSolid) {
	s.pushes = s.pushes[:0]
	for _, m := range solids {
		s.solids.BodiesNear(m.solid.Entity(), &c.PreviousTransform.Get(m.solid).From, func(body ecs.Entity) {
			s.pushes = append(s.pushes, push{body: mover.World.Entry(body)})
		})
	}
	slices.SortFunc(s.pushes, func(a, b push) int { return byIndex(a.body, b.body) })
	s.pushes = slices.DeleteFunc(slices.Compact(s.pushes), func(p push) bool { return c.Within(p.body, mover) })
	for i := range s.pushes {
		s.pushes[i].from = feet(s.pushes[i].body)
	}
}

func (s *state) apply(p *push, move *geom.Affine, nested bool) {
	body := c.Body.Get(p.body)
	if p.carried {
		drift := move.Point(p.from).Sub(p.from).Mul(engine.TickRate)
		if nested {
			drift = drift.Add(body.Memory.Drift) // what the outer mover has just given it
		}
		body.Memory.Drift = drift
	}
	if p.carried && p.body.HasComponent(c.Camera) {
		camera := c.Camera.Get(p.body)
		turn := move.Yaw()
		camera.Yaw += turn
		camera.Swing.Yaw += turn
	}
	if p.to != p.from {
		c.MoveTo(p.body, s.solids.FinishPush(p.body.Entity(), body, p.from, p.to).Mgl())
	}
}

func (s *state) undo(mover *ecs.Entry, solids []movedSolid) {
	local := *placeBefore(mover, s.ancestors.tick)
	if parent := c.Parent(mover); parent != nil {
		toParent := placeBefore(parent, s.ancestors.tick).Inverse()
		local = toParent.Mul(&local)
	}
	c.Transform.Get(mover).Matrix = local.Mat4()
	for _, m := range solids {
		s.solids.UndoMove(m.solid.Entity())
		c.WorldTransform.Get(m.solid) // counts as a change, so that the next tick reads its place again
	}
}
