package collide

import (
	"math"
	"slices"

	"github.com/warren/warren/engine/geom"
)

// segment is an obstacle seen from above: every point within radius of a line.
type segment struct {
	from, to geom.Vec
	radius   float64 // the body's own included
}

// clearance is how far above the feet things may reach and still be stepped onto. Walls and floors each have
// their own, since a body may step onto one and not the other.
type clearance struct {
	walls, floors float64
	// A ramp may also rise by as much as it does over this horizontal distance.
	run float64
}

// slideOver makes a horizontal move, sliding along whatever is higher than the clearance.
func (s *surroundings) slideOver(feet, move geom.Vec, over clearance) (geom.Vec, contacts) {
	if move == (geom.Vec{}) {
		return feet, contacts{}
	}
	s.collectWalls(feet.Y, over)
	return s.slide(feet, move)
}

// collectWalls lists as segments what lies between the clearance and the body's head.
func (s *surroundings) collectWalls(feet float64, over clearance) {
	s.segments = s.segments[:0]
	top := feet + s.height() - s.margin
	for i := range s.triangles {
		t := &s.triangles[i]
		if t.high <= feet+s.margin || t.low >= top {
			continue
		}
		if bottom := feet + s.clearanceOf(t, over) + s.margin; t.high > bottom {
			s.addOutline(t, bottom, top)
		}
	}
	if s.throughBodies {
		return
	}
	for i := range s.others {
		other := &s.others[i]
		if other.feet.Y+other.height > feet+over.floors+s.margin && other.feet.Y < top {
			center := other.feet.Horizontal()
			s.segments = append(s.segments, segment{center, center, s.Radius + other.radius})
		}
	}
}

func (s *surroundings) clearanceOf(t *triangle, over clearance) float64 {
	if t.normal.Y < s.walkable {
		return over.walls
	}
	if over.run == 0 {
		return over.floors
	}
	rise := over.run * t.normal.Horizontal().Len()
	if rise >= s.Step*t.normal.Y {
		return s.Step
	}
	return max(over.floors, rise/t.normal.Y)
}

// addOutline adds the edges of the part of a triangle that lies between two heights.
func (s *surroundings) addOutline(t *triangle, bottom, top float64) {
	outline := t.corners[:]
	if t.low < bottom {
		s.scratch[0] = geom.Clip(s.scratch[0][:0], outline, geom.Plane{Normal: geom.Up(1), Offset: -bottom}, 0)
		outline = s.scratch[0]
	}
	if t.high > top {
		s.scratch[1] = geom.Clip(s.scratch[1][:0], outline, geom.Plane{Normal: geom.Up(-1), Offset: top}, 0)
		outline = s.scratch[1]
	}
	for i, corner := range outline {
		next := outline[(i+1)%len(outline)]
		s.segments = append(s.segments, segment{corner.Horizontal(), next.Horizontal(), s.Radius})
	}
}

const (
	// noImpact is a time of impact that lies beyond the move.
	noImpact = 2.0
	// parallel is the sine below which a move counts as along a wall. Without it, rounding would stop a slide.
	parallel = 1e-9
)

// offset returns the vector from the segment's line to a point.
func (g *segment) offset(p geom.Vec) geom.Vec { return p.Sub(nearestOnSegment(p, g.from, g.to)) }

// timeOfImpact returns how much of a move can be made before coming within gap of the segment, or more than 1.
func (g *segment) timeOfImpact(from, move geom.Vec, gap float64) float64 {
	radius := g.radius + gap
	away := from.Sub(nearestOnSegment(from, g.from, g.to))
	distance := away.Len()
	closing := -away.Dot(move)
	if closing <= parallel*distance*move.Len() || closing < (distance-radius)*distance {
		return noImpact
	}
	if distance <= radius {
		return 0
	}
	first := noImpact
	line := g.to.Sub(g.from)
	side := geom.Vec{X: line.Z, Z: -line.X}.Unit()
	if side.Dot(move) != 0 {
		height := side.Dot(from.Sub(g.from))
		t := (math.Copysign(radius, height) - height) / side.Dot(move)
		along := from.AddScaled(move, t).Sub(g.from).Dot(line)
		if t >= 0 && along >= 0 && along <= line.Dot(line) {
			first = t
		}
	}
	for _, end := range [2]geom.Vec{g.from, g.to} {
		if t, _, ok := intersectCircle(from.Sub(end), move, radius); ok && t >= 0 {
			first = min(first, t)
		}
	}
	return first
}

// contacts is the normals of what a slide has run into.
type contacts struct {
	normals  [6]geom.Vec
	count    int
	cornered bool // the body cannot move on in any direction
}

func (c *contacts) full() bool { return c.count == len(c.normals) }

func (c *contacts) add(normal geom.Vec) {
	c.normals[c.count] = normal
	c.count++
}

// allows reports whether a vector goes into none of the contacts.
func (c *contacts) allows(v geom.Vec) bool {
	for _, normal := range c.normals[:c.count] {
		if v.Dot(normal) < -parallel*v.Len() {
			return false
		}
	}
	return true
}

// clip returns the part of a horizontal velocity that goes into none of the contacts.
func (c *contacts) clip(v geom.Vec) geom.Vec {
	if c.cornered {
		return geom.Vec{}
	}
	if c.allows(v) {
		return v
	}
	for _, normal := range c.normals[:c.count] {
		along := v.AddScaled(normal, -v.Dot(normal))
		if v.Dot(normal) < 0 && c.allows(along) {
			return along
		}
	}
	return geom.Vec{}
}

// slide is collide-and-slide among the collected segments.
func (s *surroundings) slide(feet, move geom.Vec) (geom.Vec, contacts) {
	const shortest = 1e-4 // as a share of the margin; a shorter remainder of a move is not worth making
	var touched contacts
	position := feet.Horizontal()
	rest := move
	for !touched.full() && rest.Len() > shortest*s.margin {
		wall, share := s.firstImpact(position, rest)
		position = position.AddScaled(rest, share)
		if wall == nil {
			break
		}
		touched.add(wall.offset(position).Unit())
		touched.cornered = s.cornered(position)
		move = move.Mul(1 - share)
		rest = touched.clip(move)
	}
	position.Y = feet.Y
	return position, touched
}

// firstImpact returns the segment that stops a move, or nil, and the share of the move that can be made. Only
// one that would come within half the margin counts, but the body stops a whole margin from it.
func (s *surroundings) firstImpact(from, move geom.Vec) (first *segment, share float64) {
	share = 1
	halfMargin := float64(s.margin / 2)
	for i := range s.segments {
		wall := &s.segments[i]
		if wall.timeOfImpact(from, move, halfMargin) > 1 {
			continue
		}
		if t := wall.timeOfImpact(from, move, s.margin); t <= share {
			first, share = wall, t
		}
	}
	return first, share
}

// cornered reports whether two walls leave no way to go where the body wishes.
// It must then stop dead: its momentum would rock it from one to the other.
func (s *surroundings) cornered(position geom.Vec) bool {
	const sameWall = 0.999 // the cosine between two normals that count as one
	var touching contacts
	for i := 0; i < len(s.segments) && !touching.full(); i++ {
		wall := &s.segments[i]
		away := wall.offset(position)
		if away.Len() > wall.radius+2*s.margin {
			continue
		}
		normal := away.Unit()
		same := func(known geom.Vec) bool { return known.Dot(normal) > sameWall }
		if !slices.ContainsFunc(touching.normals[:touching.count], same) {
			touching.add(normal)
		}
	}
	wish := geom.V(s.Wish).Horizontal()
	return touching.count > 1 && wish != (geom.Vec{}) && touching.clip(wish) == (geom.Vec{})
}
