// Package cull decides what a view shows. A Scene holds placed meshes; a
// Culler walks it from front to back and lists what may be visible. When in
// doubt it lists more, so the picture is always that of drawing everything.
package cull

import (
	"slices"

	"github.com/warren/warren/engine/bvh"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/occlusion"
	"github.com/warren/warren/engine/mesh"
)

// Scene is the things that can be seen, each named by a small number. The
// zero value is empty.
type Scene struct {
	// Objects is indexed by those numbers, and must not be changed.
	Objects []Object
	// Retired lists the meshes whose last object went before the last Commit.
	Retired []*mesh.Mesh

	// Changed has a box wherever something has come, gone or moved since Begin, if that was asked for.
	Changed []geom.Box
	// Scale is about the size of a person, which says what surfaces are too small to hide much. 0 is unknown.
	Scale float64

	triangles int
	index     bvh.Index
	shapeOf   []*shape // by object, apart from them so that culling a crowd stays in the cache
	shapes    map[*mesh.Mesh]*shape
	watching  bool
	rippling  []int // objects that a shader moves
	orphans   []*mesh.Mesh
	finder    occlusion.Finder
	patience  int // triangles that may yet be searched for occluders before the next Commit
}

// Object is a mesh in the world.
type Object struct {
	Mesh  *mesh.Mesh  // nil if the number is not in use
	Place geom.Affine // from the mesh's stored points to the world
}

// shape is what is known about one mesh, for all the objects that share it.
type shape struct {
	centre, half geom.Vec
	triangles    uint32
	users        int
	casts        bool
	opaque       bool
	occluders    map[uint32][]occlusion.Occluder // by node of the mesh's tree, once it has been seen
}

// patience bounds the time that one frame spends on finding occluders, at
// about 0.1 µs a triangle. The rest hide nothing until a later frame.
const patience = 40_000

// Begin starts a frame's changes, and says whether to list them in Changed.
func (s *Scene) Begin(watch bool) { s.watching, s.Changed = watch, s.Changed[:0] }

func (s *Scene) note(id int) {
	if s.watching && s.Objects[id].Mesh != nil && s.shapeOf[id].casts {
		s.Changed = append(s.Changed, geom.Around(s.extent(id)))
	}
}

// Set adds, moves or reshapes an object. A nil mesh removes it.
func (s *Scene) Set(id int, m *mesh.Mesh, entity *geom.Affine) {
	if id >= len(s.Objects) {
		if m == nil {
			return
		}
		s.Objects = slices.Grow(s.Objects, id+1-len(s.Objects))[:id+1]
		s.shapeOf = slices.Grow(s.shapeOf, id+1-len(s.shapeOf))[:id+1]
	}
	o := &s.Objects[id]
	if s.note(id); o.Mesh != m {
		if o.Mesh != nil && o.Mesh.Reach > 0 {
			s.rippling = slices.DeleteFunc(s.rippling, func(other int) bool { return other == id })
		}
		if m != nil && m.Reach > 0 {
			s.rippling = append(s.rippling, id)
		}
		if s.triangles += m.Len() - o.Mesh.Len(); o.Mesh != nil {
			if s.shapeOf[id].users--; s.shapeOf[id].users == 0 {
				s.orphans = append(s.orphans, o.Mesh)
			}
		}
		o.Mesh, s.shapeOf[id] = m, s.use(m)
	}
	if m == nil {
		s.index.Remove(id)
		return
	}
	o.Place = *entity
	o.Place.Origin = entity.Point(m.Origin)
	centre, half := s.extent(id)
	s.index.Set(id, centre, half)
	s.note(id)
}

// extent returns the box around an object, however its shaders move it.
func (s *Scene) extent(id int) (centre, half geom.Vec) {
	o, shape := &s.Objects[id], s.shapeOf[id]
	return o.Place.Point(shape.centre), o.Place.Half(shape.half).Add(geom.Vec{X: o.Mesh.Reach, Y: o.Mesh.Reach, Z: o.Mesh.Reach})
}

func (s *Scene) use(m *mesh.Mesh) *shape {
	if m == nil {
		return nil
	}
	known := s.shapes[m]
	if known == nil {
		if s.shapes == nil {
			s.shapes = map[*mesh.Mesh]*shape{}
		}
		box := m.Tree[0].Box()
		known = &shape{centre: box.Centre(), half: box.Half(), triangles: uint32(m.Len())}
		known.opaque = !slices.ContainsFunc(m.Runs, func(r mesh.Run) bool { return r.Material.Translucent() })
		known.casts = slices.ContainsFunc(m.Runs, func(r mesh.Run) bool { return r.Material.Casts() })
		s.shapes[m] = known
	}
	known.users++
	return known
}

// Commit ends a frame's changes. Call it before culling.
func (s *Scene) Commit() {
	s.index.Commit()
	for _, id := range s.rippling {
		s.note(id)
	}
	clear(s.Retired)
	s.Retired, s.patience = s.Retired[:0], patience
	for _, m := range s.orphans {
		if known := s.shapes[m]; known != nil && known.users == 0 {
			delete(s.shapes, m)
			s.Retired = append(s.Retired, m)
		}
	}
	clear(s.orphans)
	s.orphans = s.orphans[:0]
}

// Bounds returns a box around every object.
func (s *Scene) Bounds() geom.Box { return s.index.Bounds() }

// occluders returns those of a node of an object's tree, finding them if there is time.
func (s *Scene) occluders(id int32, node uint32, stretch float64) []occlusion.Occluder {
	o, shape := &s.Objects[id], s.shapeOf[id]
	found, known := shape.occluders[node]
	if !known && s.patience > 0 {
		if shape.occluders == nil {
			shape.occluders = map[uint32][]occlusion.Occluder{}
		}
		n := &o.Mesh.Tree[node]
		found = s.finder.Find(o.Mesh, n.First, n.Count, 0.5*s.Scale*s.Scale/(stretch*stretch))
		shape.occluders[node] = found
		s.patience -= int(n.Count)
	}
	return found
}

// Triangles returns how many the objects have in all.
func (s *Scene) Triangles() int { return s.triangles }
