package physics

import (
	"slices"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
)

// ancestry is what is true of an entity and those above it.
type ancestry struct {
	hasBody  bool       // so that triangles below are not solid
	topMover *ecs.Entry // the highest of them that has moved in this tick, or nil
	pass     int        // in which it was worked out

	lowestMover *ecs.Entry // nil until lowestMoverOf has been asked
}

// ancestorCache works out each entity's ancestry once in a pass. Walking up
// from every solid would take quadratic time in a deep hierarchy.
type ancestorCache struct {
	known      []ancestry // by Entity.Index
	pass, tick int
	visits     int // how many ancestries have been worked out
}

func (a *ancestorCache) reset(tick int) {
	a.pass++
	a.tick = tick
}

// of returns the ancestry of an entity, which may be nil.
func (a *ancestorCache) of(e *ecs.Entry) ancestry {
	if e == nil {
		return ancestry{}
	}
	i := e.Entity().Index()
	if i >= len(a.known) {
		a.known = slices.Grow(a.known, i+1-len(a.known))[:i+1]
	}
	if a.known[i].pass == a.pass {
		return a.known[i]
	}
	a.known[i] = ancestry{pass: a.pass} // ends a cycle of parents, which the transform system reports
	a.visits++
	result := a.of(c.Parent(e))
	result.pass = a.pass
	result.lowestMover = nil
	result.hasBody = result.hasBody || e.HasComponent(c.Body)
	if result.topMover == nil && hasMoved(e, a.tick) {
		result.topMover = e
	}
	a.known[i] = result
	return result
}

// lowestMoverOf returns the nearest entity, from e up to the top mover, that has moved relative to its parent.
func (a *ancestorCache) lowestMoverOf(e *ecs.Entry) *ecs.Entry {
	known := a.of(e)
	if known.lowestMover != nil {
		return known.lowestMover
	}
	mover := e
	if known.topMover != nil && known.topMover != e && !movedInParent(e, a.tick) {
		mover = a.lowestMoverOf(c.Parent(e))
	}
	a.known[e.Entity().Index()].lowestMover = mover
	return mover
}

// movedInParent reports whether an entity's own Transform has changed in this tick.
// The product is the one that placed it, so it is exact.
func movedInParent(e *ecs.Entry, tick int) bool {
	parent := c.Parent(e)
	if parent == nil {
		return true
	}
	local := c.Transform.Peek(e).Affine()
	unmoved := placeBefore(parent, tick).Mul(&local)
	return !unmoved.Equal(placeBefore(e, tick))
}

// placeBefore returns where an entity was before its move in this tick, if it made one.
func placeBefore(e *ecs.Entry, tick int) *geom.Affine {
	if hasMoved(e, tick) {
		return &c.PreviousTransform.Get(e).From
	}
	return c.WorldTransform.Peek(e)
}

// hasMoved reports whether an entity has moved in this tick, other than by a jump.
func hasMoved(e *ecs.Entry, tick int) bool {
	if !e.HasComponent(c.PreviousTransform) {
		return false
	}
	motion := c.PreviousTransform.Get(e)
	return motion.Tick == tick && !motion.From.Equal(c.WorldTransform.Peek(e))
}
