package animation

import (
	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/anim"
	"github.com/warren/warren/engine/ecs"
)

// animators advances each Animator, and sends its events.
type animators struct{ events []anim.Event }

func (a *animators) advance(w ecs.World) {
	for e := range c.Animator.Iter(w) {
		a.events = c.Animator.Get(e).Advance(engine.TickSeconds, a.events[:0])
		for _, event := range a.events {
			kind := c.ClipMarked
			if event.Mark == "" {
				kind = c.ClipEnded
			}
			kind.Publish(w, c.ClipEvent{Entity: e.Entity(), Clip: event.Clip, Mark: event.Mark})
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
