package physics

import (
	"slices"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
)

// ancestry is what is true of an entity and those above it.
type ancestry struct {
	notSolid bool       // one of them makes the triangles below it passable
	topMover *ecs.Entry // the highest of them that has moved in this tick, or nil
	round    int        // the cache's, when it was worked out

	lowestMover *ecs.Entry // nil until lowestMoverOf has been asked
}

// ancestorCache works out each entity's ancestry once between resets. Walking up
// from every solid would take quadratic time in a deep hierarchy.
type ancestorCache struct {
	known       []ancestry // by Entity.Index
	round, tick int
	visits      int // how many ancestries have been worked out
}

func (a *ancestorCache) reset(tick int) {
	a.round++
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
	if a.known[i].round == a.round {
		return a.known[i]
	}
	a.known[i] = ancestry{round: a.round} // ends a cycle of parents, which the transform system reports
	a.visits++
	result := a.of(c.Parent(e))
	result.round = a.round
	result.lowestMover = nil
	result.notSolid = result.notSolid || neverSolid(e)
	if result.topMover == nil && hasMoved(e, a.tick) {
		result.topMover = e
	}
	a.known[i] = result
	return result
}

// neverSolid reports whether an entity is a body or is on a camera. Triangles on it or below it do not collide.
func neverSolid(e *ecs.Entry) bool {
	if e.HasComponent(c.Body) {
		return true
	}
	if !e.HasComponent(c.Transform) || !c.Transform.Peek(e).OnCamera {
		return false
	}
	parent := c.Parent(e)
	return parent != nil && parent.HasComponent(c.Camera)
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
