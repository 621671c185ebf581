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

	index    bvh.Index
	shapes   map[*mesh.Mesh]*shape
	orphans  []*mesh.Mesh
	finder   occlusion.Finder
	patience int // triangles that may yet be searched for occluders before the next Commit
}

// Object is a mesh in the world.
type Object struct {
	Mesh  *mesh.Mesh  // nil if the number is not in use
	Place geom.Affine // from the mesh's stored points to the world

	shape *shape
}

// Bounds returns a box around the object, however its shaders move it.
func (o *Object) Bounds() geom.Box {
	return geom.Around(o.Place.Point(o.shape.centre), o.Place.Half(o.shape.half)).Grown(o.Mesh.Reach)
}

// shape is what is known about one mesh, for all the objects that share it.
type shape struct {
	centre, half geom.Vec
	users        int
	opaque       bool
	occluders    map[uint32][]occlusion.Occluder // by node of the mesh's tree, once it has been seen
}

// patience bounds the time that one frame spends on finding occluders, at
// about 0.1 µs a triangle. The rest hide nothing until a later frame.
const patience = 40_000

// Set adds, moves or reshapes an object. A nil mesh removes it.
func (s *Scene) Set(id int, m *mesh.Mesh, entity *geom.Affine) {
	if id >= len(s.Objects) {
		if m == nil {
			return
		}
		s.Objects = slices.Grow(s.Objects, id+1-len(s.Objects))[:id+1]
	}
	o := &s.Objects[id]
	if o.Mesh != m {
		if o.Mesh != nil {
			if o.shape.users--; o.shape.users == 0 {
				s.orphans = append(s.orphans, o.Mesh)
			}
		}
		*o = Object{Mesh: m, shape: s.use(m)}
	}
	if m == nil {
		s.index.Remove(id)
		return
	}
	o.Place = m.Placed(entity)
	s.index.Set(id, o.Bounds())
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
		known = &shape{centre: box.Centre(), half: box.Half()}
		known.opaque = !slices.ContainsFunc(m.Runs, func(r mesh.Run) bool { return r.Material.Translucent() })
		s.shapes[m] = known
	}
	known.users++
	return known
}

// Commit ends a frame's changes. Call it before culling.
func (s *Scene) Commit() {
	s.index.Commit()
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
func (s *Scene) occluders(o *Object, node uint32) []occlusion.Occluder {
	found, known := o.shape.occluders[node]
	if !known && s.patience > 0 {
		if o.shape.occluders == nil {
			o.shape.occluders = map[uint32][]occlusion.Occluder{}
		}
		n := &o.Mesh.Tree[node]
		found = s.finder.Find(o.Mesh, n.First, n.Count)
		o.shape.occluders[node] = found
		s.patience -= int(n.Count)
	}
	return found
}
