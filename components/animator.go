package components

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/anim"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/ecs/events"
	"github.com/warren/warren/engine/geom"
)

// Animator plays a model's clips. Each copy of a file that has clips, skins or morph targets has one: on
// the entity that INCLUDE names, or on the one that scene.Load returns. See docs/characters.md.
var Animator = ecs.NewComponentType[AnimatorData]()

type (
	// AnimatorData is what is playing. Its methods are Play, Start, Stop, Playing, Mark, Turn, SetWeight and ClearWeight.
	AnimatorData = anim.Player
	// Motion tells an Animator what to play and how.
	Motion = anim.Motion
	// BlendClip is a clip of a Motion's Blend.
	BlendClip = anim.BlendClip
)

// ClipEvent is something that has happened in a clip.
type ClipEvent struct {
	Entity ecs.Entity // which has the Animator
	Clip   string
	Mark   string // empty for ClipEnded
}

var (
	// ClipEnded is sent when an Animator has played a clip Once.
	ClipEnded = events.NewEventType[ClipEvent]()
	// ClipMarked is sent when a clip passes a time that has been given to an Animator's Mark.
	ClipMarked = events.NewEventType[ClipEvent]()
)

// Attachment hangs an entity from a joint of its parent's Animator. It sets the entity's Transform in each tick.
var Attachment = ecs.NewComponentType[AttachmentData]()

// AttachmentData is a joint, or any other node of a model, and a place in its space.
type AttachmentData struct {
	Joint  string
	Offset mgl64.Mat4 // the zero matrix counts as the identity
}

// Place returns where the attachment is in a pose, in the model's space.
func (a *AttachmentData) Place(model *anim.Model, pose *anim.Pose) (geom.Affine, error) {
	node, err := model.FindNode(a.Joint)
	if err != nil {
		return geom.Identity(), err
	}
	joint := model.Relative(pose, node, anim.NoParent)
	offset := (&TransformData{Matrix: a.Offset}).Affine()
	return joint.Mul(&offset), nil
}

// Attach makes an entity a child of one that has an Animator, and hangs it from a joint.
func Attach(e, character *ecs.Entry, attachment AttachmentData) error {
	place, err := placeOn(character, attachment)
	if err != nil {
		return err
	}
	Attachment.SetValue(e, attachment)
	Transform.SetValue(e, TransformData{Matrix: place.Mat4(), Parent: character.Entity(), Jump: true})
	return nil
}

// Detach undoes Attach. The entity stays where it is in the world, with no parent.
func Detach(e *ecs.Entry) {
	place := WorldOf(e)
	e.RemoveComponent(Attachment)
	Transform.SetValue(e, TransformData{Matrix: place.Mat4()})
}

// JointWorld returns the map from a joint's space to the world, as of this tick. Like WorldOf, it is worked out afresh.
func JointWorld(character *ecs.Entry, joint string) (geom.Affine, error) {
	place, err := placeOn(character, AttachmentData{Joint: joint})
	if err != nil {
		return place, err
	}
	world := WorldOf(character)
	return world.Mul(&place), nil
}

var jointMixer = ecs.NewResource[anim.Mixer]()

func placeOn(character *ecs.Entry, attachment AttachmentData) (geom.Affine, error) {
	if !character.HasComponent(Animator) || Animator.Get(character).Model == nil {
		return geom.Identity(), fmt.Errorf("%s has no Animator with a model, and so no joints", Describe(character))
	}
	animator := Animator.Get(character)
	return attachment.Place(animator.Model, jointMixer.Get(character.World).Pose(animator, 1))
}

// ModelPart is on each sector of a file that has a model. It ties the sector to a node of the nearest Animator above it.
// Remove it to take over the Transform of a sector that the clips move.
var ModelPart = ecs.NewComponentType[anim.Part]()
