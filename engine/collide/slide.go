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

// fence lists what stands between two heights, as seen from above. Walls and
// floors each have their own lower height, since a body may step up onto one
// and not the other.
func (s *surroundings) fence(wallsFrom, floorsFrom, top float64) {
	s.segments, top = s.segments[:0], top-s.skin
	for i := range s.triangles {
		t, bottom := &s.triangles[i], wallsFrom+s.skin
		if t.normal.Y >= s.walkable {
			bottom = floorsFrom + s.skin
		}
		if t.high <= bottom || t.low >= top {
			continue
		}
		outline := t.corners[:]
		if t.low < bottom {
			s.spare[0] = geom.Clip(s.spare[0][:0], outline, geom.Plane{Normal: geom.Up(1), Offset: -bottom}, 0)
			outline = s.spare[0]
		}
		if t.high > top {
			s.spare[1] = geom.Clip(s.spare[1][:0], outline, geom.Plane{Normal: geom.Up(-1), Offset: top}, 0)
			outline = s.spare[1]
		}
		for k, p := range outline {
			s.segments = append(s.segments, segment{p.Level(), outline[(k+1)%len(outline)].Level(), s.Radius})
		}
	}
	for i := range s.others {
		if o := &s.others[i]; o.feet.Y+o.height > floorsFrom+s.skin && o.feet.Y < top {
			s.segments = append(s.segments, segment{o.feet.Level(), o.feet.Level(), s.Radius + o.radius})
		}
	}
}

// touch returns how much of a move can be made before coming within gap of the segment, or more than 1.
func (g *segment) touch(at, move geom.Vec, gap float64) float64 {
	radius := g.radius + gap
	away := at.Sub(nearestOnSegment(at, g.from, g.to))
	distance := away.Len()
	if closing := -away.Dot(move); closing <= 1e-9*distance*move.Len() || closing < (distance-radius)*distance {
		return 2
	}
	if distance <= radius {
		return 0
	}
	first, line := 2.0, g.to.Sub(g.from)
	if side := (geom.Vec{X: line.Z, Z: -line.X}).Unit(); side.Dot(move) != 0 {
		height := side.Dot(at.Sub(g.from))
		t := (math.Copysign(radius, height) - height) / side.Dot(move)
		if along := at.AddScaled(move, t).Sub(g.from).Dot(line); t >= 0 && along >= 0 && along <= line.Dot(line) {
			first = t
		}
	}
	for _, end := range [2]geom.Vec{g.from, g.to} {
		if t, _, ok := throughCircle(at.Sub(end), move, radius); ok && t >= 0 {
			first = min(first, t)
		}
	}
	return first
}

// contacts is the normals of what a slide has run into.
type contacts struct {
	normals  [6]geom.Vec
	n        int
	cornered bool // so that there is no way on at all
}

// allow returns the part of a level vector that goes into none of the contacts.
func (c *contacts) allow(v geom.Vec) geom.Vec {
	free := func(v geom.Vec) bool {
		for _, n := range c.normals[:c.n] {
			if v.Dot(n) < -1e-9*v.Len() {
				return false
			}
		}
		return true
	}
	if c.cornered {
		return geom.Vec{}
	}
	if free(v) {
		return v
	}
	for _, n := range c.normals[:c.n] {
		if along := v.AddScaled(n, -v.Dot(n)); v.Dot(n) < 0 && free(along) {
			return along
		}
	}
	return geom.Vec{}
}

// slide moves across, along whatever of the fence is in the way.
func (s *surroundings) slide(feet, move geom.Vec) (geom.Vec, contacts) {
	var met contacts
	at := feet.Level()
	for rest := move; met.n < len(met.normals) && rest.Dot(rest) > s.skin*s.skin*1e-8; rest = met.allow(move) {
		var nearest *segment
		share := 1.0
		for i := range s.segments {
			if g := &s.segments[i]; g.touch(at, rest, s.skin/2) <= 1 {
				if t := g.touch(at, rest, s.skin); t <= share {
					nearest, share = g, t
				}
			}
		}
		if at = at.AddScaled(rest, share); nearest == nil {
			break
		}
		met.normals[met.n] = at.Sub(nearestOnSegment(at, nearest.from, nearest.to)).Unit()
		met.n, met.cornered = met.n+1, s.cornered(at)
		move = move.Mul(1 - share)
	}
	return geom.Vec{X: at.X, Y: feet.Y, Z: at.Z}, met
}

// cornered reports whether two walls leave no way to go where the body wishes.
// It must then stop dead: its momentum would rock it from one to the other.
func (s *surroundings) cornered(at geom.Vec) bool {
	var near contacts
	wish := geom.V(s.Wish).Level()
	for i := 0; i < len(s.segments) && near.n < len(near.normals); i++ {
		g := &s.segments[i]
		away := at.Sub(nearestOnSegment(at, g.from, g.to))
		if away.Len() > g.radius+2*s.skin {
			continue
		}
		normal := away.Unit()
		if !slices.ContainsFunc(near.normals[:near.n], func(n geom.Vec) bool { return n.Dot(normal) > 0.999 }) {
			near.normals[near.n], near.n = normal, near.n+1
		}
	}
	return near.n > 1 && wish != (geom.Vec{}) && near.allow(wish) == (geom.Vec{})
}

// drift moves across and then up or down, with no stepping, and returns the column that it ends in.
func (s *surroundings) drift(feet, move geom.Vec) (geom.Vec, contacts, column) {
	var met contacts
	if move.X != 0 || move.Z != 0 {
		s.fence(feet.Y, feet.Y, feet.Y+s.height())
		feet, met = s.slide(feet, move.Level())
	}
	c := s.column(feet, 0)
	feet.Y = max(c.floor, min(feet.Y+move.Y, max(feet.Y, c.ceiling-s.height())))
	return feet, met, c
}
