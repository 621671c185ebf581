package lightmap

import (
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/bvh"
	"github.com/warren/warren/engine/internal/cull"
)

// rayCaster finds what stops light, among the objects at rest.
type rayCaster struct {
	baker   *Baker
	surface *surface // that the rays are for
	world   bvh.Ray
	local   bvh.Ray
	tree    casterTree // of the object that is being searched
	anyHit  bool       // the first that is found will do

	hit
	found bool
}

// hit is where a ray ends.
type hit struct {
	distance float64
	object   *cull.Object
	id       int32 // of the object
	face     uint32
	u, v     float64 // the weights of its second and third corners
}

// cast looks for the nearest triangle within a distance or, if anyHit is set, for any. It leaves that in hit.
func (r *rayCaster) cast(from, direction geom.Vec, distance float64, anyHit bool) bool {
	r.world.Aim(from, direction)
	r.hit = hit{distance: distance}
	r.anyHit, r.found = anyHit, false
	index := r.baker.scene.Index()
	for i := range index.Tiers {
		if tier := &index.Tiers[i]; len(tier.Tree) > 0 {
			r.searchTier(tier, 0)
		}
	}
	return r.found
}

func (r *rayCaster) done() bool { return r.found && r.anyHit }

func (r *rayCaster) searchTier(t *bvh.Tier, i uint32) {
	n := &t.Tree[i]
	if r.done() || !r.world.Crosses(&n.Bounds, r.distance, bvh.EdgeTolerance) {
		return
	}
	if n.Skip != 0 {
		near, far := t.Tree.Children(i, r.world.From)
		r.searchTier(t, near)
		r.searchTier(t, far)
		return
	}
	for j := n.First; j < n.First+n.Count; j++ {
		item := &t.Items[j]
		if item.ID != bvh.Gone && r.world.Crosses(&item.Bounds, r.distance, bvh.EdgeTolerance) {
			r.searchObject(int32(item.ID))
		}
	}
}

func (r *rayCaster) searchObject(id int32) {
	if !r.baker.scene.Casts(int(id)) || id != r.surface.object && r.baker.motion.isMoving(id) {
		return
	}
	object := &r.baker.scene.Objects[id]
	if object.IsRigged() || r.surface.ignoresObject(id) {
		return
	}
	if object.Place.IsShift() {
		r.local = r.world
		r.local.From = r.world.From.Sub(object.Place.Origin)
	} else {
		toLocal := object.Place.Inverse()
		r.local.Aim(toLocal.Point(r.world.From), toLocal.Direction(r.world.Direction))
	}
	r.tree = r.baker.trees.of(object.Mesh)
	r.searchMesh(id, object, 0)
	r.tree = casterTree{}
}

func (r *rayCaster) searchMesh(id int32, object *cull.Object, i uint32) {
	tree := r.tree.Tree
	for !r.done() && r.local.Crosses(&tree[i].Bounds, r.distance, bvh.EdgeTolerance) {
		if tree[i].Skip == 0 {
			r.testLeaf(id, object, &tree[i])
			return
		}
		near, far := i+1, i+tree[i].Skip
		if axis := tree[i].Axis; axis != bvh.Unordered && r.local.Direction.Axis(int(axis)) < 0 {
			near, far = far, near
		}
		r.searchMesh(id, object, near)
		i = far
	}
}

func (r *rayCaster) testLeaf(id int32, object *cull.Object, leaf *bvh.Node) {
	m := object.Mesh
	for item := leaf.First; item < leaf.First+leaf.Count; item++ {
		face := r.tree.face(item)
		distance, u, v := r.local.IntersectTriangle(m.Corners(face))
		if !(distance > 0 && distance < r.distance) || r.surface.ignores(id, face) {
			continue
		}
		material := m.Material(face)
		if material.Casts() && (!material.Masked() || isSolidAt(m, material, face, u, v, 0)) {
			r.hit = hit{distance: distance, object: object, id: id, face: face, u: u, v: v}
			r.found = true
		}
	}
}

// normal returns that of the triangle that was hit, on its front.
func (h *hit) normal() geom.Vec {
	place := &h.object.Place
	return place.Normal(areaNormal(h.object.Mesh.Corners(h.face))).Mul(place.Det()).Unit()
}
