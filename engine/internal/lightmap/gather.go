package lightmap

import (
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/mesh"
)

// Indirect light is found by path tracing, with next event estimation at each bounce. Every point uses the same
// low-discrepancy numbers. Neighbors then err alike, so the result is smooth, and it is the same every time.

const (
	bouncePaths = 128 // for Environment.Bounce
	quakePaths  = 24  // for a map's own settings
	maxBounces  = 8
	// occlusionReach is the distance, in heights of a person, within which things keep ambient light away.
	occlusionReach = 4
	// liftPerScale is how far from a surface a ray starts, in the same unit, so that it does not hit that again.
	liftPerScale = 1e-3
)

// gatherer traces paths.
type gatherer struct {
	rayCaster
	reach     geom.Box // around the paths of the last point
	lamps     []*lamp
	albedos   map[*mesh.Material]albedo
	patches   map[patchKey]patch
	patchedAt int // the frame that those are right for

	path       int
	fromBehind bool // the last landing was on the back of a triangle
	result     gathered
}

// gather traces the paths of one point of a surface's grid.
func (g *gatherer) gather(s *surface, point int) gathered {
	e := &g.baker.environment
	g.reach = geom.NoBox()
	g.checkPatches()
	texel, found := s.nearestOpenTexel(s.indirect.texel(point), s.indirect.spacing+borrowReach)
	if !found { // no triangle comes near it
		return nothingGathered
	}
	g.surface = s
	from, normal := s.toWorld.Point(s.openPoint(texel)), s.normalAt(texel.X, texel.Y)
	g.reach = g.reach.With(from)

	frame := frameAround(normal)
	directions, distance := quakeDirections, endless
	if e.Bounce > 0 {
		directions = bounceDirections
	} else if e.Quake.Bounce == 0 && !e.hasSky() {
		distance = e.Quake.Dirt.Depth
	}
	g.result = gathered{}
	var bouncedQuake, skyLight rgb
	var open, undirtied float64
	for g.path = range directions {
		direction := frame.Direction(directions[g.path])
		if below := direction.Dot(s.normal); below < 0 { // as it can be on a curved surface
			direction = direction.AddScaled(s.normal, -2*below)
		}
		isHit := g.follow(from, direction, distance)
		open += min(1, g.distance/(occlusionReach*g.baker.scale))
		undirtied += min(1, g.distance/e.Quake.Dirt.Depth)
		if !isHit {
			skyLight = addScaled(skyLight, e.skyToward(direction), 1)
		} else if distance == endless {
			bouncedQuake = addScaled(bouncedQuake, g.bounce(), 1)
		}
	}
	g.surface, g.hit = nil, hit{}
	return g.finish(len(directions), bouncedQuake, skyLight, open, undirtied)
}

// finish turns the sums over a point's paths into its light.
func (g *gatherer) finish(paths int, bouncedQuake, skyLight rgb, open, undirtied float64) gathered {
	e := &g.baker.environment
	share := 1 / float64(paths)
	result := nothingGathered
	if e.Bounce > 0 {
		result.linear = addScaled(rgb{}, g.result.linear, float32(share)) // beginRow applies the strength
		result.open = float32(open * share)
	}
	dirt := &e.Quake.Dirt
	if dirt.Depth > 0 {
		result.dirt = float32(dirt.Factor(undirtied * share))
	}
	dirtiedIf := func(applies bool) float32 {
		if applies {
			return result.dirt * float32(share)
		}
		return float32(share)
	}
	result.quake = addScaled(addScaled(rgb{}, bouncedQuake, dirtiedIf(dirt.OnBounce)), skyLight, dirtiedIf(dirt.OnSky))
	return result
}

// follow casts one stretch of a path.
func (g *gatherer) follow(from, direction geom.Vec, distance float64) bool {
	isHit := g.cast(from, direction, distance, false)
	g.reach = g.reach.With(from.AddScaled(direction, g.distance))
	return isHit
}

// bounce goes on from the first hit of a path. It adds ordinary light to the result, and returns Quake's.
func (g *gatherer) bounce() (quake rgb) {
	e := &g.baker.environment
	throughput := rgb{1, 1, 1}
	var quakeThroughput rgb
	for bounce := range maxBounces {
		point, normal, isFront := g.landing()
		if !isFront {
			break
		}
		color := g.albedoOfHit()
		throughput = multiplied(throughput, color.linear)
		if bounce == 0 && (g.baker.lamps.quakeCount > 0 || e.hasSky()) {
			quakeThroughput = e.Quake.Reflected(color.stored, g.distance, e.Bounce)
			quake = multiplied(quakeThroughput, g.patchLight(normal))
		}
		if e.Bounce > 0 {
			g.result.linear = addScaled(g.result.linear, multiplied(throughput, g.directLight(point, normal, bounce)), 1)
		}

		// Russian roulette: dim paths end early, and those that go on make up for them.
		survival := max(throughput[0], throughput[1], throughput[2])
		goesOn := e.Bounce > 0 && float32(pathNumber(g.path, 3*bounce)) < survival
		seeksSky := bounce == 0 && e.hasSky()
		if !goesOn && !seeksSky {
			break
		}
		frame := frameAround(normal)
		direction := frame.Direction(cosineDirection(pathNumber(g.path, 3*bounce+1), pathNumber(g.path, 3*bounce+2)))
		isHit := g.follow(point, direction, endless)
		if !isHit {
			quake = addScaled(quake, multiplied(quakeThroughput, e.skyToward(direction)), 1)
		}
		if !isHit || !goesOn {
			break
		}
		throughput = addScaled(rgb{}, throughput, 1/min(survival, 1))
		quakeThroughput = rgb{}
	}
	return quake
}

// landing returns a point just before the last hit, and the normal on that side. That
// is not the front if the ray has come from within something solid.
func (g *gatherer) landing() (point, normal geom.Vec, isFront bool) {
	normal = g.normal()
	g.fromBehind = normal.Dot(g.world.Direction) > 0
	isFront = true
	if g.fromBehind {
		normal = normal.Mul(-1)
		isFront = !g.object.Mesh.Material(g.face).OneSided
	}
	// Back along the ray, and not along the normal, which in a sharp corner leads through the other wall.
	point = g.world.From.AddScaled(g.world.Direction, max(g.distance/2, g.distance-liftPerScale*g.baker.scale))
	return point, normal, isFront
}

// directLight estimates the steady light of the ordinary lamps at a point. Of more than
// a few, it picks one, as likely as it is bright there, to stand for them all.
func (g *gatherer) directLight(point, normal geom.Vec, bounce int) (light rgb) {
	const fewLamps = 2
	var candidates [fewLamps]candidate
	var count int
	var best candidate
	var bestScore, total float32
	g.lamps = g.baker.lamps.reaching(emptied(g.lamps), geom.Box{Min: point, Max: point})
	for _, l := range g.lamps {
		if l.steady.IsQuake() {
			continue
		}
		c := candidate{emitter: &l.steady, strength: float32(l.steady.strength(point, normal))}
		weight := c.weight()
		if !(weight > 0) {
			continue
		}
		candidates[count%fewLamps] = c
		count++
		total += weight
		// An exponential race: each lamp wins in proportion to its weight, in whatever order they come.
		if score := weight * selectionKey(c.emitter, g.path, bounce); score > bestScore {
			best, bestScore = c, score
		}
	}
	if count > fewLamps {
		best.strength *= total / best.weight()
		candidates[0], count = best, 1
	}
	for _, c := range candidates[:count] {
		if g.sees(point, c.emitter, &g.reach) {
			accumulate(&light, &c.Color, c.strength)
		}
	}
	return light
}

// candidate is a lamp that may shine on a point.
type candidate struct {
	*emitter
	strength float32
}

func (c candidate) weight() float32 { return c.strength * (c.Color[0] + c.Color[1] + c.Color[2]) }

// sees reports whether nothing lies between a point and a light. It widens a box to hold the ray.
func (g *gatherer) sees(point geom.Vec, light *emitter, reach *geom.Box) bool {
	const shortOfLamp = 1 - 1e-5 // which may lie on a surface
	direction, distance := light.At.Sub(point), shortOfLamp
	if light.Sun {
		direction, distance = light.Toward.Mul(-1), endless
	}
	isHit := g.cast(point, direction, distance, true)
	*reach = reach.With(point.AddScaled(direction, g.distance))
	return !isHit
}

func multiplied(a, b rgb) rgb { return rgb{a[0] * b[0], a[1] * b[1], a[2] * b[2]} }
