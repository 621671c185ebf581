// Package cull decides what a view shows. A Scene holds placed meshes; a
// Culler walks it from front to back and lists what may be visible. When in
// doubt it lists more, so the picture is always that of drawing everything.
package cull

import (
	"cmp"
	"slices"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/bvh"
	"github.com/warren/warren/engine/internal/occlusion"
	"github.com/warren/warren/engine/mesh"
)

// Scene is the things that can be seen, each named by a small number. The
// zero value is empty. A frame changes it by Begin, any number of Set, and Commit.
type Scene struct {
	// Objects is indexed by those numbers, and must not be changed.
	Objects []Object
	// Added lists the objects that have brought a new mesh into the scene since Begin.
	Added []int
	// Retired lists the meshes whose last object went before the last Commit.
	Retired []*mesh.Mesh
	// Changed has a box wherever a shadow caster has come, gone, moved or changed
	// its shape since Begin, if that was asked for.
	Changed []geom.Box
	// Animating lists the objects whose shadows have changed with time alone, as of the last Commit. See also NotePoses.
	Animating []int

	// Scale is about the size of a person, which says what surfaces are too small to hide much. 0 is unknown.
	Scale float64
	// Seconds is the time that the frame shows, which animated materials follow. Set it before Commit.
	Seconds float64

	triangles int
	index     bvh.Index
	bounds    geom.Box
	shapeOf   []*shape // by object, apart from them so that culling a crowd stays in the cache
	shapes    map[*mesh.Mesh]*shape
	orphans   []*mesh.Mesh // that have lost their last object since the last Commit

	watching         bool
	animated         []int       // objects whose shadows change with time
	animatedAt       map[int]int // where each of them is in animated
	committedSeconds float64

	poses poses

	finder       occlusion.Finder
	searchBudget int // triangles that may yet be searched for occluders before the next Commit
}

// Object is a mesh in the world.
type Object struct {
	Mesh  *mesh.Mesh  // nil if the number is not in use
	Place geom.Affine // from the mesh's stored points to the world

	posing *posing // nil unless it has a Poser
}

// shape is what is known about one mesh, for all the objects that share it.
type shape struct {
	center, half geom.Vec
	triangles    uint32
	users        int // objects that have it
	holds        int // see Scene.Hold; unlike users, they have no say in how it is drawn
	casts        bool
	opaque       bool
	bindPose     *mesh.Pose                      // nil unless it is rigged
	animated     []*mesh.Material                // those whose shadows change with time
	occluders    map[uint32][]occlusion.Occluder // by node of the mesh's tree, once it has been seen
}

// searchBudgetPerFrame bounds the time that one frame spends on finding
// occluders, at about 0.1 µs a triangle. The rest hide nothing until a later frame.
const searchBudgetPerFrame = 40_000

// Begin starts a frame's changes, and says whether to list them in Changed.
func (s *Scene) Begin(watch bool) {
	s.watching = watch
	s.Changed = s.Changed[:0]
	s.Added = s.Added[:0]
}

// noteChange adds an object's box to Changed, if it casts a shadow.
func (s *Scene) noteChange(id int) {
	if s.watching && s.Casts(id) {
		s.Changed = append(s.Changed, s.Box(id))
	}
}

// Set adds, moves or reshapes an object. A nil or empty mesh removes it.
func (s *Scene) Set(id int, m *mesh.Mesh, entity *geom.Affine) {
	if m.Len() == 0 {
		m = nil
	}
	if id >= len(s.Objects) && m == nil {
		return
	}
	s.makeRoomFor(id)
	s.noteChange(id)
	object := &s.Objects[id]
	if object.Mesh != m {
		s.detachMesh(id)
		s.attachMesh(id, m)
	}
	if m == nil {
		s.index.Remove(id)
		return
	}
	object.Place = *entity
	object.Place.Origin = entity.Point(m.Origin)
	s.reindex(id)
}

func (s *Scene) makeRoomFor(id int) {
	if id >= len(s.Objects) {
		s.Objects = slices.Grow(s.Objects, id+1-len(s.Objects))[:id+1]
		s.shapeOf = slices.Grow(s.shapeOf, id+1-len(s.shapeOf))[:id+1]
	}
}

// reindex follows an object's new box.
func (s *Scene) reindex(id int) {
	center, half := s.extent(id)
	s.index.Set(id, center, half)
	s.noteChange(id)
}

func (s *Scene) detachMesh(id int) {
	old, shape := s.Objects[id].Mesh, s.shapeOf[id]
	if old == nil {
		return
	}
	if shape.animated != nil {
		s.removeAnimated(id)
	}
	s.triangles -= old.Len()
	shape.users--
	if shape.users == 0 {
		s.orphans = append(s.orphans, old)
	}
	s.Objects[id].Mesh, s.shapeOf[id] = nil, nil
}

// removeAnimated takes an object off the list, and fills its place with the last.
func (s *Scene) removeAnimated(id int) {
	at, last := s.animatedAt[id], len(s.animated)-1
	moved := s.animated[last]
	s.animated[at] = moved
	s.animatedAt[moved] = at
	s.animated = s.animated[:last]
	delete(s.animatedAt, id)
}

func (s *Scene) attachMesh(id int, m *mesh.Mesh) {
	if m == nil {
		return
	}
	if s.shapes == nil {
		s.shapes = map[*mesh.Mesh]*shape{}
		s.animatedAt = map[int]int{}
	}
	shape := s.shapes[m]
	if shape == nil {
		shape = newShape(m)
		s.shapes[m] = shape
		s.Added = append(s.Added, id)
	}
	if shape.animated != nil {
		s.animatedAt[id] = len(s.animated)
		s.animated = append(s.animated, id)
	}
	s.triangles += m.Len()
	shape.users++
	s.Objects[id].Mesh, s.shapeOf[id] = m, shape
}

func newShape(m *mesh.Mesh) *shape {
	box := m.Tree[0].Box()
	s := &shape{center: box.Centre(), half: box.Half(), triangles: uint32(m.Len()), opaque: true}
	if m.Rig != nil {
		s.bindPose = m.Rig.BindPose()
	}
	for _, run := range m.Runs {
		s.opaque = s.opaque && !run.Material.Translucent()
		s.casts = s.casts || run.Material.Casts()
		if run.Material.HasAnimatedShadow() && !slices.Contains(s.animated, run.Material) {
			s.animated = append(s.animated, run.Material)
		}
	}
	return s
}

// extent returns the box around an object, however its shaders move it.
func (s *Scene) extent(id int) (center, half geom.Vec) {
	object, shape := &s.Objects[id], s.shapeOf[id]
	center, half = shape.center, shape.half
	if shape.bindPose != nil {
		bounds := object.LocalBounds()
		center, half = bounds.Centre(), bounds.Half()
	}
	reach := object.Mesh.Reach
	return object.Place.Point(center), object.Place.Half(half).Add(geom.Vec{X: reach, Y: reach, Z: reach})
}

// Box returns the box around an object: the very one that Changed will hold when the object changes.
func (s *Scene) Box(id int) geom.Box { return geom.Around(s.extent(id)) }

// Casts reports whether there is such an object, and some part of it has a shadow.
func (s *Scene) Casts(id int) bool { return s.Objects[id].Mesh != nil && s.shapeOf[id].casts }

// Commit ends a frame's changes. Call it before culling.
func (s *Scene) Commit() {
	s.index.Commit()
	s.bounds = s.index.Bounds()
	s.searchBudget = searchBudgetPerFrame
	s.noteAnimations()
	s.retireOrphans()
}

func (s *Scene) noteAnimations() {
	changed := func(m *mesh.Material) bool { return m.ShadowDiffers(s.committedSeconds, s.Seconds) }
	s.Animating = s.Animating[:0]
	for _, id := range s.animated {
		if slices.ContainsFunc(s.shapeOf[id].animated, changed) {
			s.noteChange(id)
			s.Animating = append(s.Animating, id)
		}
	}
	s.committedSeconds = s.Seconds
}

func (s *Scene) retireOrphans() {
	clear(s.Retired)
	s.Retired = s.Retired[:0]
	for _, m := range s.orphans {
		if shape := s.shapes[m]; shape != nil && shape.users == 0 && shape.holds == 0 {
			delete(s.shapes, m)
			s.Retired = append(s.Retired, m)
		}
	}
	clear(s.orphans)
	s.orphans = s.orphans[:0]
}

// Bounds returns the box around the objects as of the last Commit. It keeps no trace of those that have gone.
func (s *Scene) Bounds() geom.Box {
	if s.triangles == 0 {
		return geom.NoBox()
	}
	return s.bounds
}

// occluders returns those of a node of an object's tree, finding them if there is time.
func (s *Scene) occluders(id int32, node uint32, stretch float64) []occlusion.Occluder {
	object, shape := &s.Objects[id], s.shapeOf[id]
	found, known := shape.occluders[node]
	if !known && s.searchBudget > 0 {
		if shape.occluders == nil {
			shape.occluders = map[uint32][]occlusion.Occluder{}
		}
		n := &object.Mesh.Tree[node]
		found = s.finder.Find(object.Mesh, n.First, n.Count, 0.5*s.Scale*s.Scale/(stretch*stretch))
		shape.occluders[node] = found
		s.searchBudget -= int(n.Count)
	}
	return found
}

// GiantSize returns the size from which a triangle is too large for a driver to
// clip, as it does, in single precision. No object of that size is listed as an instance.
func (s *Scene) GiantSize() float64 {
	const people = 1 << 13 // which leaves an error of about a thousandth of one
	return people * cmp.Or(s.Scale, 1)
}

// Index returns the hierarchy of the objects' boxes, as of the last Commit. It must not be changed.
func (s *Scene) Index() *bvh.Index { return &s.index }

// Animated returns the objects whose shadows may change with time. It must not be changed.
func (s *Scene) Animated() []int { return s.animated }

// Triangles returns how many the objects have in all.
func (s *Scene) Triangles() int { return s.triangles }
