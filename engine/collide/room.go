package collide

import (
	"cmp"
	"math"
	"slices"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
)

// This file is depenetration: it finds room for a body that has none.

// pushOutOfWalls moves a body that is slightly inside walls out of them, sideways.
// It returns the same point if that would take more than half its radius.
func (s *surroundings) pushOutOfWalls(feet geom.Vec) geom.Vec {
	const iterations = 4 // leaving one wall of a corner can enter the other
	s.collectWalls(feet.Y, clearance{})
	position := feet.Horizontal()
	for range iterations {
		for i := range s.segments {
			wall := &s.segments[i]
			away := wall.offset(position)
			if depth := wall.radius + s.margin - away.Len(); depth > s.margin/2 {
				position = position.AddScaled(away.Unit(), depth)
			}
		}
	}
	if position.Sub(feet.Horizontal()).Len() > s.Radius/2 {
		return feet
	}
	return position.Add(geom.Up(feet.Y))
}

// room reports whether a body fits at a point, or a step above it, and where.
func (w *World) room(e ecs.Entity, b *Body, feet geom.Vec) (_ geom.Vec, c column, ok bool) {
	s := w.gather(b, feet, 0, 0, selection{self: e})
	c = s.column(feet, b.Step)
	feet.Y = max(feet.Y, c.floor)
	return feet, c, s.fits(c, feet.Y)
}

// A search for room tries rings of places, each further out than the last. Distances are in the body's radii.
const (
	firstRing  = 1.0 / 16
	lastRing   = 200
	ringGrowth = 1.2
)

// depenetrate returns a place nearby for a body that is inside something.
func (w *World) depenetrate(e ecs.Entity, b *Body, feet geom.Vec, nearPortal bool) geom.Vec {
	w.usedDistantState = true
	// A body in a portal is meant to be partly behind a wall, so the nearest free place may be outside the world.
	if nearPortal {
		if place, ok := w.roomInSight(e, b, feet, b.eyeAt(feet)); ok {
			return place
		}
	}
	return w.Free(e, b, feet)
}

// roomInSight returns the nearest place where a body fits, with its eye in sight of a viewpoint.
func (w *World) roomInSight(e ecs.Entity, b *Body, feet, viewpoint geom.Vec) (geom.Vec, bool) {
	if w.gather(b, feet, 0, 0, selection{self: e}).fitsAt(feet) && w.inSight(viewpoint, b.eyeAt(feet)) {
		return feet, true
	}
	for ring := firstRing; ring < lastRing; ring *= ringGrowth {
		for _, direction := range cubeDirections {
			place, _, ok := w.room(e, b, feet.AddScaled(direction, ring*b.Radius))
			if ok && w.inSight(viewpoint, b.eyeAt(place)) {
				return place, true
			}
		}
	}
	return feet, false
}

// cubeDirections point to the faces, edges and corners of a cube.
var cubeDirections = func() (all []geom.Vec) {
	steps := [...]float64{0, 1, -1}
	for _, y := range steps {
		for _, x := range steps {
			for _, z := range steps {
				all = append(all, geom.Vec{X: x, Y: y, Z: z}.Unit())
			}
		}
	}
	return all[1:]
}()

// compassDirections are the sixteen points of the compass, then down and up.
var compassDirections = func() (all []geom.Vec) {
	for degrees := 0.0; degrees < 360; degrees += 360.0 / 16 {
		sin, cos := geom.Sincos(degrees)
		all = append(all, geom.Vec{X: cos, Z: sin})
	}
	return append(all, geom.Up(-1), geom.Up(1))
}()

// Free returns the nearest place to the feet where a body is inside nothing.
// It would rather be over a floor, and on this side of any wall. A body may be
// made to crouch. If no place is found, the feet stay where they are.
func (w *World) Free(e ecs.Entity, b *Body, feet geom.Vec) geom.Vec {
	const (
		noFloorCost     = 20   // in radii
		throughWallCost = 10   // likewise
		inwardBias      = 0.01 // settles ties towards the middle of the world
	)
	place, c, ok := w.room(e, b, feet)
	buried := w.insideWall(b, feet)
	if ok && !buried {
		return place
	}
	if headroom := c.ceiling - place.Y; headroom >= b.CrouchHeight && headroom < b.height() && !buried {
		b.CrouchOffset = b.Height - headroom
		return place
	}
	best := feet
	bestCost := math.Inf(1)
	inward := w.Bounds().Centre().Sub(feet).Unit()
	for ring := firstRing; ring < min(bestCost, lastRing); ring *= ringGrowth {
		for _, direction := range compassDirections {
			place, _, ok := w.room(e, b, feet.AddScaled(direction, ring*b.Radius))
			if !ok {
				continue
			}
			cost := float64(ring * (1 - float64(inwardBias*direction.Dot(inward))))
			if !w.Floored(b, place) {
				cost += noFloorCost
			}
			hit, blocked := w.ray(b.middleAt(feet), direction, ring*b.Radius, e, false)
			if blocked && hit.Distance > b.collisionMargin() && !buried {
				cost += throughWallCost
			}
			if cost < bestCost && !w.insideWall(b, place) {
				best, bestCost = place, cost
			}
		}
	}
	return best
}

func (b *Body) middleAt(feet geom.Vec) geom.Vec { return feet.AddScaled(geom.Up(b.height()), 0.5) }

// Floored reports whether a body that dropped from here would land on anything.
func (w *World) Floored(b *Body, feet geom.Vec) bool {
	if _, c, _ := w.room(ecs.Null, b, feet); c.ground != ecs.Null {
		return true
	}
	_, found := w.ray(feet.Add(geom.Up(b.Step)), geom.Up(-1), math.Inf(1), ecs.Null, false)
	return found
}

// insideWall reports whether a body is within a thick wall: rays to all four sides hit the backs
// of faces. If the faces are two-sided, that could also be a room with reversed winding, so then
// the space must also be too narrow for a room.
func (w *World) insideWall(b *Body, feet geom.Vec) bool {
	const minRoomWidth = 4 // in radii
	narrowest := math.Inf(1)
	oneSided := true
	for _, axis := range [...]geom.Vec{{X: 1}, {Z: 1}} {
		width := 0.0
		for _, sign := range [...]float64{1, -1} {
			hit, ok := w.ray(b.middleAt(feet), axis.Mul(sign), math.Inf(1), ecs.Null, false)
			if !ok || !hit.behind {
				return false
			}
			width += hit.Distance
			oneSided = oneSided && hit.material.OneSided
		}
		narrowest = min(narrowest, width)
	}
	return oneSided || narrowest < minRoomWidth*b.Radius
}

// Stand puts a body on the floor, if that is within a step of its feet and there is room.
func (w *World) Stand(e ecs.Entity, b *Body, feet geom.Vec) (geom.Vec, bool) {
	_, c, ok := w.room(e, b, feet)
	if !ok || !c.standable || c.floor < feet.Y-b.Step || w.insideWall(b, feet) {
		return feet, false
	}
	feet.Y = c.floor
	b.Grounded = true
	b.Ground = c.ground
	return feet, true
}

// FindFloor stands a body on a floor near the middle of the world. A low one is preferred, since a high one may
// be a roof.
func (w *World) FindFloor(e ecs.Entity, b *Body) (geom.Vec, bool) {
	const (
		tries              = 300 // spots that are tried one by one, before the search thins out
		firstSpan          = 8   // how far it looks at first, in the body's heights
		preferredClearance = 5   // radii that it would like to have free, so that the first thing seen is not a wall
	)
	bounds := w.Bounds()
	if bounds.Empty() {
		return geom.Vec{}, false
	}
	for span := firstSpan * b.Height; ; span *= 2 {
		spots := w.floorSpots(b, span)
		for _, radii := range [...]float64{preferredClearance, 1} {
			wide := *b
			wide.Radius *= radii
			for i := 0; i < len(spots); i += 1 + i/tries*len(spots)/tries {
				if _, ok := w.Stand(e, &wide, spots[i]); !ok {
					continue
				}
				if feet, ok := w.Stand(e, b, spots[i]); ok && w.Floored(b, feet) {
					return feet, true
				}
			}
		}
		if span > max(bounds.Half().X, bounds.Half().Z) {
			return bounds.Centre(), false
		}
	}
}

// floorSpots returns points on the walkable triangles within a span of the middle of the world, the best first.
func (w *World) floorSpots(b *Body, span float64) (spots []geom.Vec) {
	const (
		heightCost = 4   // against 1 for horizontal distance
		inset      = 0.3 // of the way to a triangle's centroid, for when its nearest point is against a wall
	)
	bounds := w.Bounds()
	walkable := b.minFloorNormal()
	middle := bounds.Centre()
	box := geom.Around(middle, geom.Vec{X: span, Y: bounds.Half().Y + 1, Z: span})
	w.eachTriangle(box, &selection{}, func(_ ecs.Entity, p, q, r geom.Vec) {
		if math.Abs(q.Sub(p).Cross(r.Sub(p)).Unit().Y) < walkable {
			return
		}
		centroid := p.Add(q).Add(r).Mul(1.0 / 3)
		nearest := nearestOnTriangle(middle.Horizontal().Add(geom.Up(centroid.Y)), p, q, r)
		spots = append(spots, nearest, nearest.Lerp(centroid, inset), centroid)
	})
	cost := func(p geom.Vec) float64 {
		return p.Sub(middle).Horizontal().Len() + float64(heightCost*(p.Y-bounds.Min.Y))
	}
	slices.SortStableFunc(spots, func(p, q geom.Vec) int { return cmp.Compare(cost(p), cost(q)) })
	return spots
}
