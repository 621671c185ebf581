package animation

import (
	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/anim"
	"github.com/warren/warren/engine/ecs"
)

// animators advances each Animator, and sends its events.
type animators struct {
	changes *ecs.Changes
	// listed is in order of Entity.Index. Animators lie scattered among their
	// sectors, and a query over those takes several times as long as a loop over this.
	listed []listedAnimator
	events []anim.Event
}

type listedAnimator struct {
	entity ecs.Entity
	*c.AnimatorData
}

func newAnimators() *animators { return &animators{changes: ecs.NewChanges(c.Animator)} }

// all returns a world's Animators. The list is good until one is added or removed.
func (a *animators) all(w ecs.World) []listedAnimator {
	stale := false
	for range a.changes.Drain(w) {
		stale = true
	}
	if stale {
		a.listed = a.listed[:0]
		for e := range c.Animator.Iter(w) {
			a.listed = append(a.listed, listedAnimator{e.Entity(), c.Animator.Get(e)})
		}
	}
	return a.listed
}

func (a *animators) advance(w ecs.World) {
	for _, animator := range a.all(w) {
		a.events = animator.Advance(engine.TickSeconds, a.events[:0])
		for _, event := range a.events {
			kind := c.ClipMarked
			if event.Mark == "" {
				kind = c.ClipEnded
			}
			kind.Publish(w, c.ClipEvent{Entity: animator.entity, Clip: event.Clip, Mark: event.Mark})
		}
	}
}

// ownerOf returns the nearest entity above a sector whose Animator has the sector's model, or nil.
func ownerOf(sector *ecs.Entry) *ecs.Entry {
	model := c.ModelPart.Get(sector).Model
	e := sector
	for range maxDepth {
		e = c.Parent(e)
		if e == nil || e.HasComponent(c.Animator) && c.Animator.Get(e).Model == model {
			return e
		}
	}
	return nil
}
