package collide

import (
	"cmp"
	"math"
	"slices"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
)

// This file finds room for a body that has none.

// edgeOut moves a body that is slightly inside walls out of them, sideways.
// It returns the same point if that would take more than half its radius.
func (s *surroundings) edgeOut(feet geom.Vec) geom.Vec {
	s.fence(feet.Y, feet.Y, feet.Y+s.height())
	at := feet.Level()
	for range 4 {
		for i := range s.segments {
			g := &s.segments[i]
			if away := at.Sub(nearestOnSegment(at, g.from, g.to)); away.Len() < g.radius+s.skin/2 {
				at = at.AddScaled(away.Unit(), g.radius+s.skin-away.Len())
			}
		}
	}
	if at.Sub(feet.Level()).Len() > s.Radius/2 {
		return feet
	}
	return at.Add(geom.Up(feet.Y))
}

// room reports whether a body fits at a point, or a step above it, and where.
func (w *World) room(e ecs.Entity, b *Body, feet geom.Vec) (_ geom.Vec, c column, ok bool) {
	s := w.gather(b, feet, 0, 0, selection{self: e})
	c = s.column(feet, b.Step)
	feet.Y = max(feet.Y, c.floor)
	return feet, c, s.fits(c, feet.Y)
}

// Free returns the nearest place to the feet where a body is inside nothing.
// It would rather be over a floor, and on this side of any wall. A body may be
// made to crouch. If no place is found, the feet stay where they are.
func (w *World) Free(e ecs.Entity, b *Body, feet geom.Vec) geom.Vec {
	at, c, ok := w.room(e, b, feet)
	buried := w.buried(b, feet)
	if ok && !buried {
		return at
	}
	if height := c.ceiling - at.Y; height >= b.CrouchHeight && height < b.height() && !buried {
		b.Stoop = b.Height - height
		return at
	}
	best, bestCost, middle := feet, math.Inf(1), w.Bounds().Centre()
	for distance := b.Radius / 16; distance < min(bestCost, 200*b.Radius); distance *= 1.2 {
		for i := range 18 {
			sin, cos := math.Sincos(float64(i) * math.Pi / 8)
			way := geom.Vec{X: cos, Z: sin}
			if i >= 16 {
				way = geom.Up(float64(2*i - 33))
			}
			at, _, ok := w.room(e, b, feet.AddScaled(way, distance))
			if !ok {
				continue
			}
			cost := distance * (1 - 0.01*way.Dot(middle.Sub(feet).Unit()))
			if !w.Floored(b, at) {
				cost += 20 * b.Radius
			}
			if hit, blocked := w.ray(feet.Add(geom.Up(b.height()/2)), way, distance, e, false); blocked && hit.Distance > b.Radius*skinShare && !buried {
				cost += 10 * b.Radius
			}
			if cost < bestCost && !w.buried(b, at) {
				best, bestCost = at, cost
			}
		}
	}
	return best
}

// Floored reports whether a body that dropped from here would land on anything.
func (w *World) Floored(b *Body, feet geom.Vec) bool {
	if _, c, _ := w.room(ecs.Null, b, feet); c.ground != ecs.Null {
		return true
	}
	_, found := w.ray(feet.Add(geom.Up(b.Step)), geom.Up(-1), math.Inf(1), ecs.Null, false)
	return found
}

// buried reports whether a point is within a thick wall, where all that it
// sees is the backs of faces. With two-sided faces that may as well be a room
// wound the other way, so then it must be too narrow for one.
func (w *World) buried(b *Body, feet geom.Vec) bool {
	narrowest, oneSided := math.Inf(1), true
	for _, way := range [...]geom.Vec{{X: 1}, {Z: 1}} {
		width := 0.0
		for _, sign := range [...]float64{1, -1} {
			hit, ok := w.ray(feet.Add(geom.Up(b.height()/2)), way.Mul(sign), math.Inf(1), ecs.Null, false)
			if !ok || !hit.behind {
				return false
			}
			width, oneSided = width+hit.Distance, oneSided && hit.material.OneSided
		}
		narrowest = min(narrowest, width)
	}
	return oneSided || narrowest < 4*b.Radius
}

// Stand puts a body on the floor, if that is within a step of its feet and there is room.
func (w *World) Stand(e ecs.Entity, b *Body, feet geom.Vec) (geom.Vec, bool) {
	_, c, ok := w.room(e, b, feet)
	if !ok || !c.firm || c.floor < feet.Y-b.Step || w.buried(b, feet) {
		return feet, false
	}
	feet.Y, b.Grounded, b.Ground = c.floor, true, c.ground
	return feet, true
}

// FindFloor stands a body on a floor near the middle of the world. A low one is preferred, since a high one may be a roof.
func (w *World) FindFloor(e ecs.Entity, b *Body) (geom.Vec, bool) {
	const tries = 300 // in each search
	bounds := w.Bounds()
	if bounds.Empty() {
		return geom.Vec{}, false
	}
	middle, half := bounds.Centre(), bounds.Half()
	base := geom.Vec{X: middle.X, Y: bounds.Min.Y, Z: middle.Z}
	cost := func(p geom.Vec) float64 { return p.Sub(base).Level().Len() + 4*(p.Y-base.Y) }
	for reach := 8 * b.Height; ; reach *= 2 {
		var spots []geom.Vec
		w.eachTriangle(geom.Around(middle, geom.Vec{X: reach, Y: half.Y + 1, Z: reach}), func(_ *solid, p, q, r geom.Vec) {
			if math.Abs(q.Sub(p).Cross(r.Sub(p)).Unit().Y) < math.Cos(b.Slope*math.Pi/180) {
				return
			}
			centre := p.Add(q).Add(r).Mul(1.0 / 3)
			near := nearestOnTriangle(middle.Level().Add(geom.Up(centre.Y)), p, q, r)
			spots = append(spots, near, near.Lerp(centre, 0.3), centre)
		})
		slices.SortStableFunc(spots, func(p, q geom.Vec) int { return cmp.Compare(cost(p), cost(q)) })
		// Elbow room first, so that the first thing seen is not a wall.
		for _, roomy := range [...]float64{5, 1} {
			wide := *b
			wide.Radius *= roomy
			for i := 0; i < len(spots); i += 1 + i/tries*len(spots)/tries {
				if _, ok := w.Stand(e, &wide, spots[i]); ok {
					if feet, ok := w.Stand(e, b, spots[i]); ok && w.Floored(b, feet) {
						return feet, true
					}
				}
			}
		}
		if reach > max(half.X, half.Z) {
			return middle, false
		}
	}
}
