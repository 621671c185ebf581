package collide

import (
	"math"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
)

// A body is an upright cylinder, and moves across and then up or down. Each is
// then an exact problem in a plane: a circle among the line segments that lie
// between its feet and its head, or the highest point under a disc.

// surroundings is what lies within a body's reach, gathered once for a move.
type surroundings struct {
	*Body
	triangles, own []triangle
	others         []cylinder
	segments       []segment
	spare          [2][]geom.Vec
	walkable       float64 // the least height of a floor's normal
	skin           float64
}

type triangle struct {
	corners   [3]geom.Vec
	normal    geom.Vec // of length 1 or 0, and never downwards
	low, high float64
	entity    ecs.Entity
}

// skinShare is the gap that a body keeps from walls, as a share of its radius.
// It may go halfway into that gap, so that seams a hair out of line do not catch it.
const skinShare = 0.01

// selection says what to gather.
type selection struct {
	self         ecs.Entity // a body never collides with itself
	only, except ecs.Entity // groups of solids
	bodies       bool
}

func (p *selection) takes(s *solid) bool {
	return s.entity != p.self && (p.only == ecs.Null || s.group == p.only) && s.group != p.except
}

// gather collects what a body could touch on a move of that length from its feet.
func (w *World) gather(b *Body, feet geom.Vec, across, up float64, pick selection) *surroundings {
	s := &w.near
	s.Body, s.triangles, s.others = b, s.triangles[:0], s.others[:0]
	s.walkable, s.skin = math.Cos(b.Slope*math.Pi/180)-1e-6, b.Radius*skinShare
	across += b.Radius + 2*s.skin
	box := geom.Around(feet.Add(geom.Up(b.Height/2)), geom.Vec{X: across, Y: b.Height/2 + b.Step + up + 2*s.skin, Z: across})
	w.eachTriangle(box, func(from *solid, p, q, r geom.Vec) {
		if pick.takes(from) {
			s.add(from.entity, p, q, r)
		}
	})
	w.eachPortal(box, func(p *Portal) {
		if p.Plane().Height(feet.Add(geom.Up(b.pivot()))) >= 0 {
			w.splice(s, p, box, &pick)
		}
	})
	if pick.bodies {
		w.bodyIndex.Overlapping(box, func(id int) {
			if w.bodies[id].entity != pick.self {
				s.others = append(s.others, w.bodies[id])
			}
		})
	}
	return s
}

func (s *surroundings) add(entity ecs.Entity, a, b, c geom.Vec) {
	s.triangles = append(s.triangles, triangle{})
	t := &s.triangles[len(s.triangles)-1]
	normal := b.Sub(a).Cross(c.Sub(a)).Unit()
	t.corners[0], t.corners[1], t.corners[2], t.normal = a, b, c, normal.Mul(math.Copysign(1, normal.Y))
	t.low, t.high, t.entity = min(a.Y, b.Y, c.Y), max(a.Y, b.Y, c.Y), entity
}

// column is the free height at one place.
type column struct {
	floor, ceiling float64
	ground         ecs.Entity
	normal         geom.Vec // of the floor
	firm           bool     // the floor can be stood on
}

// column looks up and down from a point. Whatever ends at most reach above it
// is floor, and all else is ceiling.
func (s *surroundings) column(feet geom.Vec, reach float64) column {
	c, limit := column{floor: math.Inf(-1), ceiling: math.Inf(1)}, feet.Y+reach+s.skin
	stand := func(height float64, entity ecs.Entity, normal geom.Vec, firm bool) {
		// Where a tread meets its riser, the tread counts.
		if tie := s.skin / 100; height > c.floor+tie || height >= c.floor-tie && firm && !c.firm {
			c.ground, c.normal, c.firm = entity, normal, firm
		}
		c.floor = max(c.floor, height)
	}
	for i := range s.triangles {
		t := &s.triangles[i]
		if t.high < c.floor-s.skin || t.low >= c.ceiling && t.low > limit {
			continue
		}
		top, flat, ok := t.extreme(feet, s.Radius, 1)
		if ok && top <= limit {
			stand(top, t.entity, t.normal, flat || t.normal.Y >= s.walkable)
		} else if ok {
			bottom, _, _ := t.extreme(feet, s.Radius, -1)
			c.ceiling = min(c.ceiling, bottom)
		}
	}
	for i := range s.others {
		switch o := &s.others[i]; {
		case o.feet.Sub(feet).Level().Len() >= o.radius+s.Radius:
		case o.feet.Y+o.height <= limit:
			stand(o.feet.Y+o.height, o.entity, geom.Up(1), true)
		case o.feet.Y >= feet.Y+s.height()-s.skin: // bodies that overlap are left to drift apart
			c.ceiling = min(c.ceiling, o.feet.Y)
		}
	}
	return c
}

// fits reports whether the body has room in a column, with its feet at that height.
func (s *surroundings) fits(c column, feet float64) bool {
	return c.ceiling-feet >= s.height()-1.01*s.skin
}

// extreme returns the height of the triangle's highest point, or with sign -1
// its lowest, within a radius of a vertical line. Flat is set if that point is
// a peak or a level ridge, which a flat sole rests on whatever the slope.
func (t *triangle) extreme(centre geom.Vec, radius, sign float64) (height float64, flat, ok bool) {
	a, b, c := t.corners[0], t.corners[1], t.corners[2]
	if t.normal.Y > 1e-9 {
		rim := centre.AddScaled(t.normal.Level().Unit(), -sign*radius)
		side := func(p, q geom.Vec) float64 { return (q.X-p.X)*(rim.Z-p.Z) - (q.Z-p.Z)*(rim.X-p.X) }
		if u, v, w := side(a, b), side(b, c), side(c, a); u >= 0 && v >= 0 && w >= 0 || u <= 0 && v <= 0 && w <= 0 {
			return max(t.low, min(t.high, a.Y-t.normal.Level().Dot(rim.Sub(a))/t.normal.Y)), false, true
		}
	}
	height = math.Inf(-1)
	for _, to := range &t.corners {
		way := to.Sub(c)
		if enter, leave, crosses := throughCircle(c.Sub(centre).Level(), way.Level(), radius); crosses && enter <= 1 && leave >= 0 {
			along := max(0, enter)
			if sign*way.Y > 0 {
				along = min(1, leave)
			}
			if h := sign * (c.Y + along*way.Y); h >= height {
				height, flat, ok = h, h == height && flat || along == 0 || along == 1 || way.Y == 0, true
			}
		}
		c = to
	}
	return sign * height, flat, ok
}

// ledgeNear reports whether firm ground lies within a stride, between two
// heights. It tells a bevelled step from the foot of a cliff.
func (s *surroundings) ledgeNear(feet geom.Vec, low, high float64) bool {
	for i := range s.triangles {
		if t := &s.triangles[i]; t.normal.Y >= s.walkable {
			if top, _, ok := t.extreme(feet, s.Radius+s.Step, 1); ok && top >= low && top <= high {
				return true
			}
		}
	}
	return false
}
