package collide

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
)

// Sweep is Ray for a sphere, but ignores portals. One that starts out touching something hits it at distance 0.
func (w *World) Sweep(from, direction mgl64.Vec3, distance, radius float64, ignore ecs.Entity) (Hit, bool) {
	if radius <= 0 {
		return w.Ray(from, direction, distance, ignore)
	}
	r := caster{
		world: w, from: geom.V(from), direction: geom.V(direction).Unit(),
		reach: distance, radius: radius, ignore: ignore,
	}
	r.worldRay.Aim(r.from, r.direction)
	r.searchIndex(&w.solidIndex, false)
	r.searchIndex(&w.bodyIndex, true)
	if r.entity == ecs.Null {
		return Hit{}, false
	}
	return Hit{Entity: r.entity, Point: r.point.Mgl(), Normal: r.normal.Mgl(), Distance: r.reach}, true
}

// sweep moves the sphere up to a convex shape, by conservative advancement. The gap to such
// a shape never closes faster than it is closing now, so each step is safe to take.
func (r *caster) sweep(entity ecs.Entity, nearest func(geom.Vec) geom.Vec) {
	const (
		touching = 1e-9  // the gap that counts as none, as a share of the radius
		rounding = 1e-15 // likewise of the coordinates, since far from the origin no step is finer
	)
	for t := 0.0; t <= r.reach; {
		center := r.from.AddScaled(r.direction, t)
		point := nearest(center)
		away := center.Sub(point)
		gap := away.Len() - r.radius
		normal := away.Unit()
		if gap <= float64(touching*r.radius)+float64(rounding*center.Len()) {
			if r.isNearest(t, entity) {
				r.reach = t
				r.entity = entity
				r.point = point
				r.normal = normal
			}
			return
		}
		closing := -normal.Dot(r.direction)
		if !(closing > 0) || t+gap/closing == t {
			return
		}
		t += gap / closing
	}
}

// Overlap appends a Hit, at its nearest point, for each entity that a sphere touches.
func (w *World) Overlap(hits []Hit, center mgl64.Vec3, radius float64) []Hit {
	first := len(hits)
	middle := geom.V(center)
	add := func(entity ecs.Entity, point geom.Vec) {
		away := middle.Sub(point)
		if away.Len() > radius {
			return
		}
		hit := Hit{Entity: entity, Point: point.Mgl(), Normal: away.Unit().Mgl(), Distance: away.Len()}
		last := len(hits) - 1 // an entity's triangles come one after another
		if last < first || hits[last].Entity != entity {
			hits = append(hits, hit)
		} else if hit.Distance < hits[last].Distance {
			hits[last] = hit
		}
	}
	box := geom.Box{Min: middle, Max: middle}.Grown(radius)
	w.eachTriangle(box, &selection{}, func(e ecs.Entity, a, b, c geom.Vec) {
		add(e, nearestOnTriangle(middle, a, b, c))
	})
	for _, id := range w.overlapping(&w.bodyIndex, box) {
		add(w.bodies[id].entity, w.bodies[id].nearest(middle))
	}
	return hits
}

func (c *cylinder) nearest(p geom.Vec) geom.Vec {
	offset := p.Sub(c.feet)
	horizontal := offset.Horizontal()
	height := max(0, min(c.height, offset.Y))
	return c.feet.AddScaled(horizontal, c.radius/max(c.radius, horizontal.Len())).Add(geom.Up(height))
}

func nearestOnSegment(p, a, b geom.Vec) geom.Vec {
	direction := b.Sub(a)
	along := p.Sub(a).Dot(direction)
	lengthSquared := direction.Dot(direction)
	if along >= lengthSquared {
		return b
	}
	if along > 0 {
		return a.AddScaled(direction, along/lengthSquared)
	}
	return a
}

func nearestOnTriangle(p, a, b, c geom.Vec) geom.Vec {
	normal := b.Sub(a).Cross(c.Sub(a))
	inside := func(from, to geom.Vec) bool { return to.Sub(from).Cross(p.Sub(from)).Dot(normal) > 0 }
	if inside(a, b) && inside(b, c) && inside(c, a) {
		return p.AddScaled(normal, -p.Sub(a).Dot(normal)/normal.Dot(normal))
	}
	best := nearestOnSegment(p, a, b)
	for _, q := range [2]geom.Vec{nearestOnSegment(p, b, c), nearestOnSegment(p, c, a)} {
		if q.Sub(p).Dot(q.Sub(p)) < best.Sub(p).Dot(best.Sub(p)) {
			best = q
		}
	}
	return best
}
