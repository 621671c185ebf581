package lightmap

import (
	"math/bits"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/bvh"
	"github.com/warren/warren/engine/internal/cull"
)

// volume is a convex part of space: what is within a box and in front of some planes.
type volume struct {
	planes [maxPlanes]geom.Plane
	bounds bvh.Bounds
}

const (
	maxPlanes = 6
	allPlanes = 1<<maxPlanes - 1
)

// test reports whether a box may touch the volume. Planes has a bit for each plane that it
// is not yet known to be in front of, and so has the result.
func (v *volume) test(b *bvh.Bounds, planes uint8) (crossed uint8, touches bool) {
	if !v.bounds.Overlaps(b) {
		return 0, false
	}
	low, high := geom.Widen(&b.Min), geom.Widen(&b.Max)
	center, half := low.Add(high).Mul(0.5), high.Sub(low).Mul(0.5)
	for rest := planes; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros8(rest)
		plane := &v.planes[i]
		middle, reach := plane.Height(center), plane.Normal.Abs().Dot(half)
		if middle < -reach {
			return 0, false
		}
		if middle > reach {
			planes &^= 1 << i
		}
	}
	return planes, true
}

// planeIn returns a plane of the world in the space of something that is placed by a transform. Heights stay the same.
func planeIn(place *geom.Affine, plane geom.Plane) geom.Plane {
	n := plane.Normal
	return geom.Plane{
		Normal: geom.Vec{X: n.Dot(place.X), Y: n.Dot(place.Y), Z: n.Dot(place.Z)},
		Offset: plane.Height(place.Origin),
	}
}

// coordinatePlanes returns the planes whose heights are the coordinates that a transform leads to.
func coordinatePlanes(a *geom.Affine) (x, y, z geom.Plane) {
	return geom.Plane{Normal: geom.Vec{X: a.X.X, Y: a.Y.X, Z: a.Z.X}, Offset: a.Origin.X},
		geom.Plane{Normal: geom.Vec{X: a.X.Y, Y: a.Y.Y, Z: a.Z.Y}, Offset: a.Origin.Y},
		geom.Plane{Normal: geom.Vec{X: a.X.Z, Y: a.Y.Z, Z: a.Z.Z}, Offset: a.Origin.Z}
}

// combine returns the plane whose height is a sum of two others' heights, each times a weight.
func combine(a geom.Plane, aWeight float64, b geom.Plane, bWeight float64) geom.Plane {
	return geom.Plane{
		Normal: a.Normal.Mul(aWeight).AddScaled(b.Normal, bWeight),
		Offset: a.Offset*aWeight + b.Offset*bWeight,
	}
}

// visitor is told what a search finds.
type visitor interface {
	// enter is told of an object, and reports whether to look into it.
	enter(id int32, object *cull.Object) bool
	// visit is given a leaf of the search's tree, and reports whether to go on.
	visit(index uint32) bool
}

// search finds the triangles that may touch a volume, roughly in order of their distance from a point.
type search struct {
	baker   *Baker
	visitor visitor
	volume  volume
	from    geom.Vec

	// The same, in the space of the object that is being searched.
	tree        casterTree
	localVolume volume
	localFrom   geom.Vec
}

func (s *search) run() {
	defer func() { s.tree = casterTree{} }() // which would keep a mesh alive
	index := s.baker.scene.Index()
	for i := range index.Tiers {
		if tier := &index.Tiers[i]; len(tier.Tree) > 0 && !s.walkTier(tier, 0, allPlanes) {
			return
		}
	}
}

func (s *search) walkTier(t *bvh.Tier, i uint32, planes uint8) (goOn bool) {
	n := &t.Tree[i]
	planes, touches := s.volume.test(&n.Bounds, planes)
	if !touches {
		return true
	}
	if n.Skip != 0 {
		near, far := t.Tree.Children(i, s.from)
		return s.walkTier(t, near, planes) && s.walkTier(t, far, planes)
	}
	for j := n.First; j < n.First+n.Count; j++ {
		item := &t.Items[j]
		if item.ID == bvh.Gone {
			continue
		}
		planes, touches := s.volume.test(&item.Bounds, planes)
		if touches && !s.walkObject(int32(item.ID), planes) {
			return false
		}
	}
	return true
}

func (s *search) walkObject(id int32, planes uint8) (goOn bool) {
	object := &s.baker.scene.Objects[id]
	if !s.baker.scene.Casts(int(id)) || !s.visitor.enter(id, object) {
		return true
	}
	for i, plane := range s.volume.planes {
		s.localVolume.planes[i] = planeIn(&object.Place, plane)
	}
	toLocal := object.Place.Inverse()
	s.localFrom = toLocal.Point(s.from)
	s.localVolume.bounds = object.Mesh.Tree[0].Bounds
	if s.localFrom.Finite() { // which it is not if the object has been flattened
		s.localVolume.bounds = bvh.Enclose(toLocal.Box(s.volume.bounds.Box()))
	}
	s.tree = s.baker.trees.of(object.Mesh)
	return s.walkMesh(s.tree.Tree, 0, planes)
}

func (s *search) walkMesh(tree bvh.Tree, i uint32, planes uint8) (goOn bool) {
	planes, touches := s.localVolume.test(&tree[i].Bounds, planes)
	if !touches {
		return true
	}
	if tree[i].Skip == 0 {
		return s.visitor.visit(i)
	}
	near, far := tree.Children(i, s.localFrom)
	return s.walkMesh(tree, near, planes) && s.walkMesh(tree, far, planes)
}
