// Package collide makes meshes solid, with no collision mesh to prepare. A
// World answers ray, sweep and overlap queries, and moves a Body through
// itself. Triangles collide from either side.
//
// Results depend only on what is in the World, and never on the order in which
// it came: ties go by Entity.Index. Products are written float64(x*y) before
// they are added, for the reason that package geom gives.
package collide

import (
	"slices"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/bvh"
	"github.com/warren/warren/engine/mesh"
)

// World is everything that is solid. The zero value is empty. It keeps
// buffers, so only one goroutine may use it at a time.
type World struct {
	solids     []solid // by Entity.Index
	solidIndex bvh.Index

	bodies           []*bodyRecord // by Entity.Index
	bodyIndex        bvh.Index
	sleepers         int
	usedDistantState bool // the current Move has depended on something out of the body's reach

	portals     []Portal
	portalItems []bvh.Item
	portalTree  bvh.Tree

	movers     []mover // from MarkMoved to EndPushes
	moverReach float64 // the furthest that any of them was from its box in the index

	near  surroundings
	found []int
}

// BoxIndex finds, among numbered boxes that may move, those that touch another box. It is
// the index that a World uses, for volumes that are not solid, such as triggers.
type BoxIndex = bvh.Index

type solid struct {
	entity    ecs.Entity
	group     ecs.Entity // Null unless it is one of the movers
	mover     int        // which of them
	mesh      *mesh.Mesh
	transform geom.Affine // from the mesh's points to the world
}

// setTransform takes the entity's world transform.
func (s *solid) setTransform(transform *geom.Affine) {
	s.transform = *transform
	s.transform.Origin = transform.Point(s.mesh.Origin)
}

func (s *solid) bounds() (center, half geom.Vec) {
	box := s.mesh.Tree[0].Box()
	return s.transform.Point(box.Centre()), s.transform.Half(box.Half())
}

// elementFor returns an entity's element of a slice, which grows to hold it.
func elementFor[T any](s *[]T, e ecs.Entity) *T {
	if n := e.Index() + 1; n > len(*s) {
		*s = slices.Grow(*s, n-len(*s))[:n]
	}
	return &(*s)[e.Index()]
}

// solidOf returns an entity's solid, or nil.
func (w *World) solidOf(e ecs.Entity) *solid {
	if e == ecs.Null || e.Index() >= len(w.solids) || w.solids[e.Index()].entity != e {
		return nil
	}
	return &w.solids[e.Index()]
}

// SetSolid adds, moves or reshapes an entity's geometry, and reports whether any of it is solid.
func (w *World) SetSolid(e ecs.Entity, m *mesh.Mesh, transform *geom.Affine) bool {
	isSolid := func(run mesh.Run) bool { return !run.Material.Passable }
	if m == nil || m.Rig != nil || transform.Det() == 0 || !slices.ContainsFunc(m.Runs, isSolid) {
		w.RemoveSolid(e)
		return false
	}
	s := elementFor(&w.solids, e)
	s.entity, s.mesh = e, m
	s.setTransform(transform)
	w.indexSolid(s)
	return true
}

func (w *World) indexSolid(s *solid) {
	id := s.entity.Index()
	center, half := s.bounds()
	w.wakeNearSolid(id)
	w.solidIndex.Set(id, center, half)
	w.wakeNearSolid(id)
}

// RemoveSolid takes an entity's geometry away, if it has any.
func (w *World) RemoveSolid(e ecs.Entity) {
	if s := w.solidOf(e); s != nil {
		w.wakeNearSolid(e.Index())
		w.solidIndex.Remove(e.Index())
		*s = solid{}
	}
}

func (w *World) wakeNearSolid(id int) {
	if w.sleepers == 0 {
		return
	}
	if bounds := w.solidIndex.BoundsOf(id); bounds != nil && w.bodyIndex.MayTouch(bounds) {
		w.wakeNear(bounds.Box())
	}
}

// Commit makes changes show in queries.
func (w *World) Commit() {
	w.solidIndex.Commit()
	w.bodyIndex.Commit()
}

// Bounds returns a box around all the solids.
func (w *World) Bounds() geom.Box { return w.solidIndex.Bounds() }

// overlapping returns the items of an index that touch a box, in order, since the shape of an index depends on
// its history. The slice is good until the next call.
func (w *World) overlapping(index *bvh.Index, box geom.Box) []int {
	w.found = w.found[:0]
	index.Overlapping(box, func(id int) { w.found = append(w.found, id) })
	if len(w.found) > 1 {
		slices.Sort(w.found)
	}
	return w.found
}

// selection says what to collide with. Its zero value is every solid.
type selection struct {
	self         ecs.Entity // a body never collides with itself
	only, except ecs.Entity // groups of solids
	// The groups whose turn to push comes after this one's are taken where they were before they moved.
	rewindAfter ecs.Entity
	bodies      bool
}

func (p *selection) includes(s *solid) bool {
	if p.only != ecs.Null {
		return s.group == p.only
	}
	return s.entity != p.self && (p.except == ecs.Null || s.group != p.except)
}

// triangleVisitor is given a solid's entity, and the corners of one of its triangles in the world.
type triangleVisitor func(e ecs.Entity, a, b, c geom.Vec)

// eachTriangle calls visit for each selected triangle whose box touches the given one.
func (w *World) eachTriangle(box geom.Box, filter *selection, visit triangleVisitor) {
	for _, id := range w.overlapping(&w.solidIndex, box.Grown(w.moverReach)) {
		s := &w.solids[id]
		if !filter.includes(s) {
			continue
		}
		if filter.rewindAfter != ecs.Null && s.group.Index() > filter.rewindAfter.Index() {
			s = &w.movers[s.mover].before
		}
		s.eachTriangle(box, visit)
	}
}

func (s *solid) eachTriangle(box geom.Box, visit triangleVisitor) {
	toLocal := s.transform.Inverse()
	local := bvh.Enclose(toLocal.Box(box))
	shifted := s.transform.IsShift()
	s.mesh.Tree.Overlapping(0, &local, func(leaf *bvh.Node) {
		if s.mesh.Material(leaf.First).Passable {
			return
		}
		for face := leaf.First; face < leaf.First+leaf.Count; face++ {
			a, b, c := s.mesh.Corners(face)
			if shifted {
				a = a.Add(s.transform.Origin)
				b = b.Add(s.transform.Origin)
				c = c.Add(s.transform.Origin)
			} else {
				a = s.transform.Point(a)
				b = s.transform.Point(b)
				c = s.transform.Point(c)
			}
			outside := allOutside(a.Y, b.Y, c.Y, box.Min.Y, box.Max.Y) ||
				allOutside(a.X, b.X, c.X, box.Min.X, box.Max.X) ||
				allOutside(a.Z, b.Z, c.Z, box.Min.Z, box.Max.Z)
			if !outside {
				visit(s.entity, a, b, c)
			}
		}
	})
}

// allOutside reports whether three numbers lie on one side of a range.
func allOutside(a, b, c, low, high float64) bool {
	return a < low && b < low && c < low || a > high && b > high && c > high
}
