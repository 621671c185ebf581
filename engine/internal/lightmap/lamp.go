package lightmap

import (
	"math"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/lighting"
)

// lamp is a light of any kind, and what has happened around it.
type lamp struct {
	emitter
	// steady is the light as it bounces. While a lamp keeps changing, this stays as it was.
	steady   emitter
	restless bool // steady is out of date
	slot     int  // its number in the index

	// The frames in which it last moved or went, changed its color, and had anything at all happen to its light.
	placedAt, coloredAt, changedAt int
	steadyChangedAt                int // the last frame in which it changed by more than flicker
	restedAt                       int // the last frame in which it ceased to be restless
	displacedAt                    int // the last frame in which it reached something that a shader moves
	changes                        changeLog
}

// emitter is a light, with what follows from it.
type emitter struct {
	lighting.Light
	bounds             geom.Box
	inverseRange       float64
	outerCos, innerCos float64 // a spot fades between these cosines
}

// endless is further than anything in a scene.
const endless = 1e30

func newEmitter(light lighting.Light) emitter {
	e := emitter{Light: light, inverseRange: 1 / light.Range}
	e.bounds = geom.Box{Min: light.At, Max: light.At}.Grown(light.Range)
	if light.Sun {
		e.bounds = geom.Box{}.Grown(endless)
	}
	if !light.Sun && light.Cone > 0 && light.Cone < 180 {
		e.bounds = coneBounds(&light)
	}
	e.outerCos, e.innerCos = light.Penumbra()
	return e
}

// coneBounds returns a spot's bounding box. Its cone must be under 180 degrees.
func coneBounds(light *lighting.Light) geom.Box {
	halfAngle := light.Cone * math.Pi / 360
	// How far the light gets along an axis, which has a cosine with its own.
	reach := func(cosine float64) float64 {
		angle := math.Acos(max(-1, min(cosine, 1)))
		return light.Range * max(0, math.Cos(max(0, angle-halfAngle)))
	}
	along := func(d geom.Vec) geom.Vec { return geom.Vec{X: reach(d.X), Y: reach(d.Y), Z: reach(d.Z)} }
	return geom.Box{Min: light.At.Sub(along(light.Toward.Mul(-1))), Max: light.At.Add(along(light.Toward))}
}

// strength returns what the light's color is multiplied by at a point with a normal, if nothing is in the way.
func (e *emitter) strength(point, normal geom.Vec) float64 {
	toLight, distance := e.Toward.Mul(-1), 0.0
	if !e.Sun {
		offset := e.At.Sub(point)
		length := offset.Len()
		distance = length * e.inverseRange
		if distance >= 1 {
			return 0
		}
		toLight = offset.Mul(1 / length)
	}
	facing := normal.Dot(toLight)
	if !(facing > 0) {
		return 0
	}

	strength := 1.0
	if e.Cone > 0 && !e.Sun {
		strength = e.withinCone(-toLight.Dot(e.Toward))
	}
	if e.IsQuake() {
		return strength * e.Quake.Strength(distance, facing)
	}
	falloff := 1 - distance*distance
	if e.InverseSquare {
		falloff *= 1 + distance*distance
		strength /= max(distance*distance*e.Range*e.Range, lighting.NearestSquared)
	}
	return strength * falloff * falloff * facing
}

// withinCone returns how much of a spot's light goes in a direction, given by its cosine with the axis.
func (e *emitter) withinCone(cosine float64) float64 {
	if cosine <= e.outerCos {
		return 0
	}
	if cosine >= e.innerCos {
		return 1
	}
	t := (cosine - e.outerCos) / (e.innerCos - e.outerCos)
	if e.IsQuake() {
		return t
	}
	return t * t * (3 - 2*t)
}

// shape returns a light without its colors: what its shadows depend on.
func shape(light lighting.Light) lighting.Light {
	light.Color, light.Steady, light.Dip = rgb{}, rgb{}, 0
	return light
}

// withoutFlicker returns a light at its dimmest, which is what bounces.
func withoutFlicker(light lighting.Light) lighting.Light {
	light.Color = addScaled(rgb{}, light.Steady, 1-light.Dip)
	return light
}
