package collide

import (
	"math"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
)

// surroundings is what lies within a body's reach, gathered once for a substep.
type surroundings struct {
	*Body
	self      ecs.Entity
	box       geom.Box // that was gathered
	triangles []triangle
	others    []cylinder
	segments  []segment
	spliced   bool    // it includes what lies beyond a portal
	walkable  float64 // the least height of a floor's normal
	slope     float64 // that walkable was worked out for
	margin    float64 // the body's collisionMargin

	throughBodies bool // the others are not walls

	spareTriangles []triangle
	scratch        [2][]geom.Vec
}

type triangle struct {
	corners   [3]geom.Vec
	normal    geom.Vec // of length 1 or 0, and never downwards
	low, high float64
	entity    ecs.Entity
}

// collisionMargin returns the gap that a body keeps from walls. It may go halfway
// into that gap, so that seams that are slightly out of line do not catch it.
func (b *Body) collisionMargin() float64 {
	const shareOfRadius = 0.01
	return float64(shareOfRadius * b.Radius)
}

// negligible returns a length below which two places count as the same.
func (b *Body) negligible() float64 { return b.collisionMargin() / 100 }

// minFloorNormal returns the least height of the normal of a floor that the body can walk on.
func (b *Body) minFloorNormal() float64 {
	const rounding = 1e-6 // so that a slope of exactly the limit is walkable, in single precision too
	_, cos := geom.Sincos(b.Slope)
	return cos - rounding
}

// gather collects what a body could touch on a move of that size from its feet.
// The result is good until the next call.
func (w *World) gather(b *Body, feet geom.Vec, horizontal, vertical float64, filter selection) *surroundings {
	s := &w.near
	s.Body = b
	s.self = filter.self
	s.triangles = s.triangles[:0]
	s.others = s.others[:0]
	s.spliced = false
	if b.Slope != s.slope || s.walkable == 0 {
		s.slope = b.Slope
		s.walkable = b.minFloorNormal()
	}
	s.margin = b.collisionMargin()

	box := b.boundsAt(feet, horizontal+2*s.margin, vertical+b.Step+2*s.margin)
	s.box = box
	w.eachTriangle(box, &filter, s.add)
	w.eachPortal(box, func(p *Portal) {
		if p.Plane().Height(b.eyeAt(feet)) >= 0 {
			w.splice(s, p, box, &filter)
		}
	})
	if filter.bodies {
		for _, id := range w.overlapping(&w.bodyIndex, box) {
			if w.bodies[id].entity != filter.self {
				s.others = append(s.others, w.bodies[id].cylinder)
			}
		}
	}
	return s
}

// boundsAt returns the box around the body at its full height, with margins.
func (b *Body) boundsAt(feet geom.Vec, horizontal, vertical float64) geom.Box {
	radius := b.Radius + horizontal
	return geom.Box{
		Min: feet.Sub(geom.Vec{X: radius, Y: vertical, Z: radius}),
		Max: feet.Add(geom.Vec{X: radius, Y: b.Height + vertical, Z: radius}),
	}
}

func (s *surroundings) add(entity ecs.Entity, a, b, c geom.Vec) {
	s.triangles = append(s.triangles, triangle{})
	t := &s.triangles[len(s.triangles)-1]
	t.entity = entity
	t.corners[0], t.corners[1], t.corners[2] = a, b, c
	normal := b.Sub(a).Cross(c.Sub(a)).Unit()
	t.normal = normal.Mul(math.Copysign(1, normal.Y))
	t.low, t.high = min(a.Y, b.Y, c.Y), max(a.Y, b.Y, c.Y)
}

// column is the free height over and under a body's disc.
type column struct {
	floor, ceiling float64
	ground         ecs.Entity
	normal         geom.Vec // of the floor
	standable      bool
}

// column probes up and down from the feet. Whatever ends at most reach above
// them is floor, and all else is ceiling.
func (s *surroundings) column(feet geom.Vec, reach float64) column {
	c := column{floor: math.Inf(-1), ceiling: math.Inf(1)}
	limit := feet.Y + reach + s.margin
	tolerance := s.negligible()
	addFloor := func(height float64, entity ecs.Entity, normal geom.Vec, standable bool) {
		// Where a tread meets its riser, the tread counts.
		if height > c.floor+tolerance || height >= c.floor-tolerance && standable && !c.standable {
			c.ground = entity
			c.normal = normal
			c.standable = standable
		}
		c.floor = max(c.floor, height)
	}
	for i := range s.triangles {
		t := &s.triangles[i]
		if t.high < c.floor-s.margin || t.low >= c.ceiling && t.low > limit {
			continue
		}
		top, flat, ok := t.extreme(feet, s.Radius, highest)
		if ok && top <= limit {
			addFloor(top, t.entity, t.normal, flat || t.normal.Y >= s.walkable)
		} else if ok {
			bottom, _, _ := t.extreme(feet, s.Radius, lowest)
			c.ceiling = min(c.ceiling, bottom)
		}
	}
	for i := range s.others {
		other := &s.others[i]
		if other.feet.Sub(feet).Horizontal().Len() >= other.radius+s.Radius {
			continue
		}
		if top := other.feet.Y + other.height; top <= limit {
			addFloor(top, other.entity, geom.Up(1), true)
		} else if other.feet.Y >= feet.Y+s.height()-s.margin { // bodies that overlap are left to separate
			c.ceiling = min(c.ceiling, other.feet.Y)
		}
	}
	return c
}

// fits reports whether the body has room in a column, with its feet at that height.
func (s *surroundings) fits(c column, feet float64) bool {
	return c.ceiling-feet >= s.height()-s.margin-s.negligible()
}

// fitsAt reports whether the body is inside nothing.
func (s *surroundings) fitsAt(feet geom.Vec) bool { return s.fits(s.column(feet, 0), feet.Y) }

// The signs that extreme takes.
const highest, lowest = 1, -1

// extreme returns the height of the triangle's highest or lowest point within a
// radius of a vertical line. Flat is set if that point is a peak or a horizontal
// ridge, which a flat sole rests on whatever the slope.
func (t *triangle) extreme(center geom.Vec, radius, sign float64) (height float64, flat, ok bool) {
	const vertical = 1e-9 // a normal this low would give a wild height
	a, b, c := t.corners[0], t.corners[1], t.corners[2]
	if t.normal.Y > vertical {
		// The plane is highest on the uphill side of the disc's rim, which may be over the triangle.
		rim := center.AddScaled(t.normal.Horizontal().Unit(), -sign*radius)
		side := func(p, q geom.Vec) float64 {
			return float64((q.X-p.X)*(rim.Z-p.Z)) - float64((q.Z-p.Z)*(rim.X-p.X))
		}
		u, v, w := side(a, b), side(b, c), side(c, a)
		if u >= 0 && v >= 0 && w >= 0 || u <= 0 && v <= 0 && w <= 0 {
			height = a.Y - t.normal.Horizontal().Dot(rim.Sub(a))/t.normal.Y
			return max(t.low, min(t.high, height)), false, true
		}
	}
	// Otherwise the point is on an edge.
	best := math.Inf(-1)
	from := c
	for _, to := range &t.corners {
		edge := to.Sub(from)
		enter, leave, crosses := intersectCircle(from.Sub(center).Horizontal(), edge.Horizontal(), radius)
		if crosses && enter <= 1 && leave >= 0 {
			along := max(0, enter)
			if sign*edge.Y > 0 {
				along = min(1, leave)
			}
			if signed := sign * (from.Y + float64(along*edge.Y)); signed >= best {
				flat = signed == best && flat || along == 0 || along == 1 || edge.Y == 0
				best = signed
				ok = true
			}
		}
		from = to
	}
	return sign * best, flat, ok
}

// highestLedge returns the height of the highest walkable ground within a stride and between two heights, or
// -Inf. It tells a beveled step from the foot of a cliff.
func (s *surroundings) highestLedge(feet geom.Vec, low, high float64) (height float64, found bool) {
	height = math.Inf(-1)
	for i := range s.triangles {
		t := &s.triangles[i]
		if t.normal.Y < s.walkable || t.high < max(low, height) || t.low > high {
			continue
		}
		top, _, ok := t.extreme(feet, s.Radius+s.Step, highest)
		if ok && top >= low && top <= high {
			height = max(height, top)
			found = true
		}
	}
	return height, found
}
