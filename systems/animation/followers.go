package animation

import (
	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/anim"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/ecs/filter"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/internal/text"
)

// follows marks the sectors that a clip or a turn can move. The others, which are most of a level, cost nothing.
var follows = ecs.NewTag("FollowsNode")

var (
	movingParts = ecs.NewQuery(filter.Contains(follows, c.ModelPart, c.Transform))
	attachments = ecs.NewQuery(filter.Contains(c.Attachment, c.Transform))
)

// followers sets the Transforms of sectors that follow nodes, and of entities that hang from joints.
type followers struct {
	animators   *animators
	onChange    func(ecs.Entity) // is told of each Animator that has been told to do something
	partChanges *ecs.Changes

	mixer anim.Mixer
	// pose is the last that was worked out in this pass, and posed is whose it is. The sectors of a copy come in a row.
	pose  *anim.Pose
	posed *c.AnimatorData
}

func newFollowers(animators *animators, onChange func(ecs.Entity)) followers {
	return followers{animators: animators, onChange: onChange, partChanges: ecs.NewChanges(c.ModelPart)}
}

// move runs between the game's rules and physics, so that what follows a node carries and pushes.
func (f *followers) move(app *engine.App) error {
	f.update(app.World, false)
	return nil
}

// catchUp is for Animators that have been made or changed outside the rules. It runs before a
// tick as well as before a frame, so that the game is the same whether or not a frame came between.
func (f *followers) catchUp(app *engine.App) error {
	f.update(app.World, true)
	return nil
}

func (f *followers) update(w ecs.World, catchingUp bool) {
	for e := range f.partChanges.Drain(w) {
		if e.HasComponent(c.ModelPart) && c.ModelPart.Get(e).Animated() {
			e.AddComponent(follows)
		}
	}
	all := f.animators.all(w)
	changed, turnsStillNode := false, false
	for _, animator := range all {
		changed = changed || !animator.Applied
		turnsStillNode = turnsStillNode || len(animator.Turns) > 0 && animator.TurnsStillNode()
	}
	if catchingUp && !changed {
		return
	}
	if turnsStillNode {
		markTurnedParts(w)
	}
	f.posed = nil
	for e := range movingParts.Iter(w) {
		if pose := f.poseOf(ownerOf(e), catchingUp); pose != nil {
			setPlace(e, c.ModelPart.Get(e).Place(pose), catchingUp)
		}
	}
	for e := range attachments.Iter(w) {
		f.placeAttachment(e, catchingUp)
	}
	if changed {
		f.markApplied(all)
	}
}

func (f *followers) markApplied(all []listedAnimator) {
	for _, animator := range all {
		if !animator.Applied {
			animator.Applied = true
			f.onChange(animator.entity)
		}
	}
}

// markTurnedParts finds the sectors that no clip moves, but a turn does.
func markTurnedParts(w ecs.World) {
	for e := range c.ModelPart.Iter(w) {
		if e.HasComponent(follows) {
			continue
		}
		owner := ownerOf(e)
		if owner != nil && c.ModelPart.Get(e).TurnedBy(c.Animator.Get(owner)) {
			e.AddComponent(follows)
		}
	}
}

// poseOf returns an entity's pose in this tick, or nil if it has none or needs no catching up.
func (f *followers) poseOf(e *ecs.Entry, catchingUp bool) *anim.Pose {
	if e == nil || !e.HasComponent(c.Animator) {
		return nil
	}
	animator := c.Animator.Get(e)
	if animator.Model == nil || catchingUp && animator.Applied {
		return nil
	}
	if f.posed != animator {
		f.posed = animator
		f.pose = f.mixer.Pose(animator, 1)
	}
	return f.pose
}

// placeAttachment lets go of an entity whose joint does not exist, and says so.
func (f *followers) placeAttachment(e *ecs.Entry, catchingUp bool) {
	pose := f.poseOf(c.Parent(e), catchingUp)
	if pose == nil {
		return
	}
	place, err := c.Attachment.Get(e).Place(f.posed.Model, pose)
	if err != nil {
		e.RemoveComponent(c.Attachment)
		problem := text.Place{File: c.Describe(e)}.Problem(text.Warning, "it cannot be attached: "+err.Error())
		c.Problems.Publish(e.World, text.Problems{problem})
		return
	}
	setPlace(e, place, catchingUp)
}

// setPlace leaves alone an entity that is in its place already, which then costs the other systems nothing.
func setPlace(e *ecs.Entry, place geom.Affine, jump bool) {
	if current := c.Transform.Peek(e).Affine(); current.Equal(&place) {
		return
	}
	transform := c.Transform.Get(e)
	transform.Matrix = place.Mat4()
	transform.Jump = transform.Jump || jump
}
