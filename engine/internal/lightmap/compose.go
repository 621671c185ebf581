package lightmap

import (
	"image"
	"math"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/quakelight"
)

// A texel holds light to the power of 1/Gamma, less Baker.Floor, over Span. Stored colors are
// about that power of linear ones, so a shader can multiply the two as they are.
const (
	Gamma = 2.4
	Span  = 2
)

type rgb = [3]float32

// texelSum is the light on one texel.
type texelSum struct {
	linear rgb
	// Quake's light, in stored values: what is added, what that is raised to, and what is then taken away.
	added, least, negative rgb
	dirt                   float32
}

// compose adds up the light of a surface's stale texels, and writes it to the atlas.
func (w *worker) compose(s *surface) {
	area := s.stale
	if area.Empty() {
		return
	}
	s.stale = image.Rectangle{}
	w.written = append(w.written, area.Add(s.at))
	w.sums = resized(w.sums, s.size.X)
	var alpha uint8
	if s.sealed {
		alpha = math.MaxUint8
	}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		w.beginRow(s, y, area.Min.X, area.Max.X)
		for i := range s.shadows {
			shadow := &s.shadows[i]
			if y >= shadow.area.Min.Y && y < shadow.area.Max.Y && shadow.lamp.Color != (rgb{}) {
				w.addLamp(s, shadow, y, max(area.Min.X, shadow.area.Min.X), min(area.Max.X, shadow.area.Max.X))
			}
		}
		texels := w.baker.Atlas.row(s.at.Y + y)[s.at.X:]
		for x := area.Min.X; x < area.Max.X; x++ {
			texels[x] = w.baker.encode(&w.sums[x])
			texels[x][3] = alpha
		}
	}
	w.work += area.Dx() * area.Dy() * (1 + len(s.shadows))
}

// beginRow starts the sums of a row's texels, from first up to end, with all but the lamps' direct light.
func (w *worker) beginRow(s *surface, y, first, end int) {
	e := &w.baker.environment
	minLight := brighter(e.Quake.MinLight, s.minLight)
	ambient := addScaled(rgb{}, e.Ambient, float32(1+s.normal.Dot(e.AmbientSlope)))
	if s.indirect.shown == nil {
		for x := first; x < end; x++ {
			w.sums[x] = texelSum{linear: ambient, least: minLight, dirt: 1}
		}
		return
	}
	w.gathered = s.indirect.row(w.gathered, y)
	for x := first; x < end; x++ {
		light := s.indirect.along(w.gathered, x)
		sum := texelSum{added: light.quake, least: minLight, dirt: light.dirt}
		accumulate(&sum.linear, &light.linear, float32(e.Bounce))
		accumulate(&sum.linear, &ambient, light.open)
		if e.Quake.Dirt.OnMinLight {
			sum.least = addScaled(rgb{}, minLight, light.dirt)
		}
		w.sums[x] = sum
	}
}

func (w *worker) addLamp(s *surface, shadow *shadow, y, first, end int) {
	l, visibilities := shadow.lamp, shadow.row(y)
	start := s.toWorld.Point(geom.Vec{Y: float64(y)})
	isQuake, isNegative := l.IsQuake(), l.Color[0]+l.Color[1]+l.Color[2] < 0
	normal := s.normal
	for x := first; x < end; x++ {
		visibility := visibilities[x-shadow.area.Min.X]
		if visibility == 0 {
			continue
		}
		if s.normals != nil {
			normal = s.normalAt(x, y)
		}
		strength := float32(l.strength(start.AddScaled(s.toWorld.X, float64(x)), normal))
		strength *= float32(visibility) * (1.0 / fullyLit)
		sum := &w.sums[x]
		if !isQuake {
			accumulate(&sum.linear, &l.Color, strength)
			continue
		}
		if l.Quake.Dirt {
			strength *= sum.dirt
		}
		switch {
		case l.Quake.Falloff == quakelight.Minimum:
			sum.least = brighter(sum.least, addScaled(rgb{}, l.Color, strength))
		case isNegative:
			accumulate(&sum.negative, &l.Color, strength)
		default:
			accumulate(&sum.added, &l.Color, strength)
		}
	}
}

func accumulate(sum, color *rgb, scale float32) {
	sum[0] += color[0] * scale
	sum[1] += color[1] * scale
	sum[2] += color[2] * scale
}

func addScaled(a, b rgb, scale float32) rgb {
	accumulate(&a, &b, scale)
	return a
}

func brighter(a, b rgb) rgb {
	for i := range a {
		if b[i] > a[i] {
			a[i] = b[i]
		}
	}
	return a
}

// encode returns the texel for a sum.
func (b *Baker) encode(sum *texelSum) (texel Texel) {
	var quake rgb
	if sum.added != quake || sum.least != quake {
		quake = b.finishQuake(sum)
	}
	for i, linear := range &sum.linear {
		stored := quake[i]
		if linear != 0 {
			stored = fromLinear(linear + toLinear(stored))
		}
		texel[i] = uint8(int(clamped((stored-b.Floor[i])*(1.0/Span), 1)*math.MaxUint8 + 0.5))
	}
	return texel
}

// finishQuake returns the light that Quake's compilers would store.
func (b *Baker) finishQuake(sum *texelSum) rgb {
	light := addScaled(brighter(sum.added, sum.least), sum.negative, 1)
	light = brighter(light, rgb{})
	if brightest := max(light[0], light[1], light[2]); brightest > quakelight.Brightest {
		light = addScaled(rgb{}, light, quakelight.Brightest/brightest)
	}
	if gamma := b.environment.Quake.Gamma; gamma > 0 && gamma != 1 {
		for i, part := range light {
			light[i] = quakelight.Brightest * float32(math.Pow(float64(part/quakelight.Brightest), 1/gamma))
		}
	}
	return light
}

// clamped returns the nearest number from 0 to a limit. NaN gives 0.
func clamped(x, limit float32) float32 {
	if x > limit {
		return limit
	}
	if x > 0 {
		return x
	}
	return 0
}

// A power is slow to work out for every texel, so there are tables, with this many entries for each unit.
const tableSteps = 1024

// tableLimit is the largest argument of the tables: as much as a texel can hold over the highest floor.
const tableLimit = 4

var linearTable, storedTable = func() (linear, stored [tableLimit*tableSteps + 1]float32) {
	for i := range linear {
		x := float64(i) / tableSteps
		linear[i] = float32(math.Pow(x, Gamma))
		stored[i] = float32(math.Pow(x*x, 1/Gamma)) // by the square root, which spreads the dark values out
	}
	return linear, stored
}()

func toLinear(stored float32) float32 {
	return linearTable[int(clamped(stored, tableLimit)*tableSteps+0.5)]
}

func fromLinear(linear float32) float32 {
	return storedTable[int(clamped(float32(math.Sqrt(float64(linear))), tableLimit)*tableSteps+0.5)]
}
