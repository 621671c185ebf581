package animation

import (
	"slices"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/anim"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/systems/internal/drawing"
)

// skins gives each rigged mesh of a model a drawing.Posed. It poses nothing until the renderer asks.
type skins struct {
	clock                        *engine.Clock
	meshChanges, animatorChanges *ecs.Changes
	characters                   map[ecs.Entity]*character // one for each Animator that has a skin
	byEntity                     map[*ecs.Entry]*skin
	// watched are the characters whose bounds may have to change: those that mix clips, and those just told to do something.
	watched []*character

	mixer anim.Mixer
	// matrices are those of the character that was posed last. Sharing them keeps them in the processor's cache.
	matrices []geom.Affine
}

// character is an entity with an Animator. All its skins are posed together, at most once in a frame.
type character struct {
	system    *skins
	entry     *ecs.Entry
	skins     []*skin
	posedIn   int  // the frame
	mixes     bool // its skins have their wider bounds
	isWatched bool
}

// skin is a rigged mesh on an entity. It is the entity's render.Poser.
type skin struct {
	character *character
	entry     *ecs.Entry
	model     *anim.Model
	mesh      *mesh.Mesh
	node      int
	shape     mesh.Pose
}

func newSkins(clock *engine.Clock) *skins {
	return &skins{
		clock:           clock,
		meshChanges:     ecs.NewChanges(c.ModelPart, c.Triangles),
		animatorChanges: ecs.NewChanges(c.Animator),
		characters:      map[ecs.Entity]*character{},
		byEntity:        map[*ecs.Entry]*skin{},
	}
}

// Pose returns the mesh's shape in this frame, which lies between the last two ticks.
func (s *skin) Pose() *mesh.Pose {
	s.character.pose()
	return &s.shape
}

func (ch *character) pose() {
	system := ch.system
	if ch.posedIn == system.clock.Frame || !ch.entry.HasComponent(c.Animator) {
		return
	}
	ch.posedIn = system.clock.Frame
	animator := c.Animator.Get(ch.entry)
	if animator.Model == nil {
		return
	}
	pose := system.mixer.Pose(animator, system.clock.Alpha)
	system.matrices = animator.Model.Matrices(pose, system.matrices)
	for _, s := range ch.skins {
		if s.model == animator.Model {
			s.model.Shape(pose, system.matrices, s.node, s.mesh.Rig, &s.shape)
		}
	}
}

// update follows the meshes that have come and gone, and gives each character's skins the bounds that they need now.
func (s *skins) update(w ecs.World) {
	for e := range s.meshChanges.Drain(w) {
		s.bind(e)
	}
	for e := range s.animatorChanges.Drain(w) {
		s.watch(e.Entity())
	}
	for _, ch := range s.watched {
		ch.updateBounds()
		ch.isWatched = ch.mixes
	}
	s.watched = slices.DeleteFunc(s.watched, func(ch *character) bool { return !ch.isWatched })
}

// watch has the next update look at the bounds of an entity's skins, if it has any.
func (s *skins) watch(e ecs.Entity) {
	if ch := s.characters[e]; ch != nil && !ch.isWatched {
		ch.isWatched = true
		s.watched = append(s.watched, ch)
	}
}

func (ch *character) updateBounds() {
	mixes := ch.entry.HasComponent(c.Animator) && c.Animator.Get(ch.entry).Mixes()
	if mixes == ch.mixes {
		return
	}
	ch.mixes = mixes
	for _, skin := range ch.skins {
		skin.publish()
	}
}

// bind gives an entity a skin if it has a rigged mesh of a model, and otherwise takes away any that it has.
func (s *skins) bind(e *ecs.Entry) {
	var owner *ecs.Entry
	if hasRiggedPart(e) {
		owner = ownerOf(e)
	}
	if old := s.byEntity[e]; old != nil {
		if old.character.entry == owner && old.isCurrent() {
			old.publish() // the entity's components may have been replaced by copies, as when a level is restored
			return
		}
		s.unbind(old)
	}
	if owner == nil {
		e.RemoveComponent(drawing.Posed)
		return
	}
	ch := s.characters[owner.Entity()]
	if ch == nil {
		ch = &character{system: s, entry: owner}
		s.characters[owner.Entity()] = ch
		s.watch(owner.Entity())
	}
	part := c.ModelPart.Get(e)
	fresh := &skin{character: ch, entry: e, model: part.Model, mesh: c.Triangles.Peek(e).Mesh, node: part.Node}
	fresh.shape = s.restShape(fresh)
	s.byEntity[e] = fresh
	ch.skins = append(ch.skins, fresh)
	ch.posedIn = notPosed
	fresh.publish()
}

// isCurrent reports whether the skin's entity, which has a rigged part, still has the same one.
func (s *skin) isCurrent() bool {
	part := c.ModelPart.Get(s.entry)
	return part.Model == s.model && part.Node == s.node && c.Triangles.Peek(s.entry).Mesh == s.mesh
}

// notPosed is the number of no frame.
const notPosed = -1

// restShape makes a skin's storage now, so that the frame in which it comes into view allocates nothing.
func (s *skins) restShape(of *skin) (shape mesh.Pose) {
	pose := s.mixer.Pose(&anim.Player{Model: of.model}, 1)
	s.matrices = of.model.Matrices(pose, s.matrices)
	of.model.Shape(pose, s.matrices, of.node, of.mesh.Rig, &shape)
	return shape
}

func (s *skins) unbind(old *skin) {
	delete(s.byEntity, old.entry)
	ch := old.character
	ch.skins = slices.DeleteFunc(ch.skins, func(other *skin) bool { return other == old })
	if len(ch.skins) == 0 {
		delete(s.characters, ch.entry.Entity())
	}
}

// hasRiggedPart reports whether an entity is part of a model, and has a mesh that the model can pose.
// A plugin may have given it the mesh of some other model.
func hasRiggedPart(e *ecs.Entry) bool {
	if !e.HasComponent(c.ModelPart) || !e.HasComponent(c.Triangles) {
		return false
	}
	rigged := c.Triangles.Peek(e).Mesh
	if rigged == nil || rigged.Rig == nil {
		return false
	}
	nodes := len(c.ModelPart.Get(e).Model.Nodes)
	return !slices.ContainsFunc(rigged.Rig.Joints, func(joint mesh.Joint) bool { return joint.Node >= nodes })
}

func (s *skin) publish() {
	bounds := s.model.Bounds(s.mesh)
	box := bounds.Clips
	if s.character.mixes {
		box = bounds.Reach
	}
	drawing.Posed.SetValue(s.entry, drawing.PosedData{Poser: s, Bounds: box})
}
