package collide

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/bvh"
	"github.com/warren/warren/engine/mesh"
)

// Hit is where a query touched something.
type Hit struct {
	Entity ecs.Entity
	Point  mgl64.Vec3
	Normal mgl64.Vec3 // of length 1, towards the side that the query is on
	// Distance is how far a ray or a sweep went, or how far an overlap's center is from Point.
	Distance float64

	material *mesh.Material
	behind   bool // a triangle was hit on its back
}

// Ray returns the first thing that is hit from a point, up to a distance, through
// any portals. The entity to ignore, usually the one that is looking, may be Null.
func (w *World) Ray(from, direction mgl64.Vec3, distance float64, ignore ecs.Entity) (Hit, bool) {
	return w.rayThroughPortals(geom.V(from), geom.V(direction).Unit(), distance, ignore)
}

func (w *World) ray(from, direction geom.Vec, distance float64, ignore ecs.Entity, bodies bool) (Hit, bool) {
	if direction == (geom.Vec{}) {
		return Hit{}, false
	}
	r := caster{world: w, from: from, direction: direction, reach: distance, ignore: ignore}
	r.worldRay.Aim(from, direction)
	r.searchIndex(&w.solidIndex, false)
	if bodies {
		r.searchIndex(&w.bodyIndex, true)
	}
	if r.entity == ecs.Null {
		return Hit{}, false
	}
	hit := Hit{Entity: r.entity, Point: from.AddScaled(direction, r.reach).Mgl(), Distance: r.reach}
	if s := r.solid; s != nil {
		a, b, c := s.mesh.Corners(r.face)
		r.normal = s.transform.Normal(b.Sub(a).Cross(c.Sub(a))).Mul(s.transform.Det()).Unit()
		hit.material = s.mesh.Material(r.face)
		hit.behind = r.normal.Dot(direction) > 0
		if hit.behind {
			r.normal = r.normal.Mul(-1)
		}
	}
	hit.Normal = r.normal.Mgl()
	return hit, true
}

// caster follows a ray, or a sphere, through the hierarchies from near to far.
type caster struct {
	world              *World
	from, direction    geom.Vec
	radius             float64
	ignore             ecs.Entity
	worldRay, localRay bvh.Ray // in the world, and in the solid that is being searched
	margin             float64

	// The nearest hit so far.
	reach         float64
	entity        ecs.Entity
	solid         *solid
	face          uint32
	point, normal geom.Vec
}

// isNearest reports whether a hit at a distance replaces the one found so far. Of two entities that are equally
// far, the one with the lower index wins, whichever the search comes to first.
func (r *caster) isNearest(distance float64, e ecs.Entity) bool {
	if distance != r.reach {
		return distance < r.reach
	}
	return r.entity == ecs.Null || e.Index() <= r.entity.Index()
}

func (r *caster) searchIndex(x *bvh.Index, bodies bool) {
	for i := range x.Tiers {
		if len(x.Tiers[i].Tree) > 0 {
			r.searchTier(&x.Tiers[i], 0, bodies)
		}
	}
}

func (r *caster) searchTier(t *bvh.Tier, i uint32, bodies bool) {
	for r.worldRay.Crosses(&t.Tree[i].Bounds, r.reach, r.radius+bvh.EdgeTolerance) {
		n := &t.Tree[i]
		if n.Skip != 0 {
			near, far := t.Tree.Children(i, r.from)
			r.searchTier(t, near, bodies)
			i = far
			continue
		}
		for j := n.First; j < n.First+n.Count; j++ {
			item := &t.Items[j]
			switch {
			case item.ID == bvh.Gone || !r.worldRay.Crosses(&item.Bounds, r.reach, r.radius+bvh.EdgeTolerance):
			case bodies:
				r.testBody(&r.world.bodies[item.ID].cylinder)
			case r.world.solids[item.ID].entity != r.ignore:
				s := &r.world.solids[item.ID]
				toLocal := s.transform.Inverse()
				r.localRay.Aim(toLocal.Point(r.from), toLocal.Direction(r.direction))
				r.margin = bvh.EdgeTolerance
				if r.radius > 0 {
					r.margin += float64(r.radius * toLocal.Stretch() * math.Sqrt(3))
				}
				r.searchMesh(s, 0)
			}
		}
		return
	}
}

func (r *caster) searchMesh(s *solid, i uint32) {
	for tree := s.mesh.Tree; r.localRay.Crosses(&tree[i].Bounds, r.reach, r.margin); {
		if n := &tree[i]; n.Skip == 0 {
			r.testLeaf(s, n)
			return
		}
		near, far := tree.Children(i, r.localRay.From)
		r.searchMesh(s, near)
		i = far
	}
}

func (r *caster) testLeaf(s *solid, n *bvh.Node) {
	if s.mesh.Material(n.First).Passable {
		return
	}
	for face := n.First; face < n.First+n.Count; face++ {
		a, b, c := s.mesh.Corners(face)
		if r.radius > 0 {
			a = s.transform.Point(a)
			b = s.transform.Point(b)
			c = s.transform.Point(c)
			r.sweep(s.entity, func(p geom.Vec) geom.Vec { return nearestOnTriangle(p, a, b, c) })
			continue
		}
		t, _, _ := r.localRay.IntersectTriangle(a, b, c)
		if t >= 0 && r.isNearest(t, s.entity) {
			r.reach = t
			r.entity = s.entity
			r.solid = s
			r.face = face
		}
	}
}

// testBody tests a cylinder. A ray that starts inside one does not hit it.
func (r *caster) testBody(c *cylinder) {
	if c.entity == r.ignore {
		return
	}
	if r.radius > 0 {
		r.sweep(c.entity, c.nearest)
		return
	}
	offset := r.from.Sub(c.feet)
	enter, leave, ok := intersectCircle(offset.Horizontal(), r.direction.Horizontal(), c.radius)
	low := -offset.Y * r.worldRay.Inverse.Y
	high := (c.height - offset.Y) * r.worldRay.Inverse.Y
	t := max(enter, min(low, high))
	if !ok || t < 0 || t > min(leave, max(low, high)) || !r.isNearest(t, c.entity) {
		return
	}
	r.reach = t
	r.entity = c.entity
	r.solid = nil
	r.normal = geom.Up(-math.Copysign(1, r.direction.Y))
	if t == enter {
		r.normal = offset.AddScaled(r.direction, t).Horizontal().Unit()
	}
}

// intersectCircle returns the stretch of a line that is within radius of the origin.
func intersectCircle(from, direction geom.Vec, radius float64) (enter, leave float64, ok bool) {
	// Solve a·t² + 2b·t + c = 0.
	a := direction.Dot(direction)
	b := from.Dot(direction)
	c := from.Dot(from) - float64(radius*radius)
	if a == 0 {
		return math.Inf(-1), math.Inf(1), c <= 0
	}
	discriminant := float64(b*b) - float64(a*c)
	if discriminant < 0 {
		return 0, 0, false
	}
	root := math.Sqrt(discriminant)
	return (-b - root) / a, (-b + root) / a, true
}
