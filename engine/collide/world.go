// Package collide makes meshes solid, with no collision mesh to prepare. A
// World answers ray, sweep and overlap queries, and moves a Body through
// itself. Triangles collide from either side.
package collide

import (
	"slices"

	"github.com/warren/warren/engine/bvh"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/mesh"
)

// World is everything that is solid. The zero value is empty. It keeps
// buffers, so only one goroutine may use it at a time.
type World struct {
	solids      []solid // by Entity.Index
	solidIndex  bvh.Index
	bodies      []cylinder // likewise
	bodyIndex   bvh.Index
	portals     []Portal
	portalItems []bvh.Item
	portalTree  bvh.Tree
	near        surroundings
}

type solid struct {
	entity, group ecs.Entity
	mesh          *mesh.Mesh
	place         geom.Affine // from the mesh's points to the world
}

// cylinder is the room that a body takes up.
type cylinder struct {
	entity         ecs.Entity
	feet           geom.Vec
	radius, height float64
}

func at[T any](s *[]T, e ecs.Entity) *T {
	if n := e.Index() + 1; n > len(*s) {
		*s = slices.Grow(*s, n-len(*s))[:n]
	}
	return &(*s)[e.Index()]
}

// SetSolid adds, moves or reshapes an entity's geometry, and reports whether it
// has or had any that is solid. A nil mesh removes it. Solids of one group move
// as one: see Push.
func (w *World) SetSolid(e, group ecs.Entity, m *mesh.Mesh, place *geom.Affine) bool {
	if m == nil || place.Det() == 0 || !slices.ContainsFunc(m.Runs, func(r mesh.Run) bool { return !r.Material.Passable }) {
		had := e.Index() < len(w.solids) && w.solids[e.Index()].mesh != nil
		if had {
			w.solids[e.Index()] = solid{}
			w.solidIndex.Remove(e.Index())
		}
		return had
	}
	s := at(&w.solids, e)
	s.entity, s.group, s.mesh, s.place = e, group, m, *place
	s.place.Origin = place.Point(m.Origin)
	box := m.Tree[0].Box()
	w.solidIndex.Set(e.Index(), s.place.Point(box.Centre()), s.place.Half(box.Half()))
	return true
}

// SetBody says where a body is. Until the next Commit, it can be found up to reach away from there.
func (w *World) SetBody(e ecs.Entity, b *Body, feet geom.Vec, reach float64) {
	*at(&w.bodies, e) = cylinder{e, feet, b.Radius, b.height()}
	w.bodyIndex.Set(e.Index(), feet.Add(geom.Up(b.Height/2)), geom.Vec{X: b.Radius + reach, Y: b.Height/2 + reach, Z: b.Radius + reach})
}

// RemoveBody takes a body away.
func (w *World) RemoveBody(e ecs.Entity) {
	if e.Index() < len(w.bodies) && w.bodies[e.Index()].entity == e {
		w.bodies[e.Index()] = cylinder{}
		w.bodyIndex.Remove(e.Index())
	}
}

// Commit makes changes show in queries.
func (w *World) Commit() {
	w.solidIndex.Commit()
	w.bodyIndex.Commit()
}

// Bounds returns a box around all the solids.
func (w *World) Bounds() geom.Box { return w.solidIndex.Bounds() }

// BodiesNear calls visit for each body that may touch the box with that centre and half size.
func (w *World) BodiesNear(centre, half geom.Vec, visit func(ecs.Entity)) {
	if w.bodyIndex.MayTouch(centre, half) {
		w.bodyIndex.Overlapping(geom.Around(centre, half), func(id int) { visit(w.bodies[id].entity) })
	}
}

// eachTriangle calls visit for each solid triangle whose box touches the given one.
func (w *World) eachTriangle(box geom.Box, visit func(s *solid, a, b, c geom.Vec)) {
	w.solidIndex.Overlapping(box, func(id int) {
		s := &w.solids[id]
		back := s.place.Inverse()
		local, shifted := bvh.Enclose(back.Box(box)), s.place.IsShift()
		s.mesh.Tree.Overlapping(0, &local, func(leaf *bvh.Node) {
			if s.mesh.Material(leaf.First).Passable {
				return
			}
			for face := leaf.First; face < leaf.First+leaf.Count; face++ {
				a, b, c := s.mesh.Corners(face)
				if shifted {
					a, b, c = a.Add(s.place.Origin), b.Add(s.place.Origin), c.Add(s.place.Origin)
				} else {
					a, b, c = s.place.Point(a), s.place.Point(b), s.place.Point(c)
				}
				if !apart(a.Y, b.Y, c.Y, box.Min.Y, box.Max.Y) && !apart(a.X, b.X, c.X, box.Min.X, box.Max.X) && !apart(a.Z, b.Z, c.Z, box.Min.Z, box.Max.Z) {
					visit(s, a, b, c)
				}
			}
		})
	})
}

func apart(a, b, c, low, high float64) bool {
	return a < low && b < low && c < low || a > high && b > high && c > high
}
