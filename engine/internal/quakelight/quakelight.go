// Package quakelight is the model of light that Quake's maps are made for, as the manual of ericw-tools describes it.
//
// It differs from Phong's in three ways. Light is added up in stored values, and not in linear ones.
// There are several falloffs. And the angle of incidence counts only in part.
// A value of 1 shows a texture as it is stored, and light can be up to twice that.
package quakelight

import "math"

// Falloff is how a lamp's light fades with distance.
type Falloff uint8

// The falloffs. All but the first are Quake's.
const (
	NotQuake          Falloff = iota // the light is an ordinary one
	Linear                           // to nothing at the lamp's range
	Inverse                          // core/distance
	InverseSquare                    // the square of that
	SoftInverseSquare                // the square of core/(core + distance)
	Constant
	Minimum // constant, and raises what it reaches to its level rather than adding to it
)

// Lamp is what a light has in Quake's model, besides a place, a range, a color and a cone.
type Lamp struct {
	Falloff Falloff
	// Core is the distance at which the inverse falloffs are 1, as a share of the range.
	Core float64
	// Wrap is the share of the light that does not depend on the angle of incidence.
	Wrap float64
	// SoftCone is the whole opening, in degrees, within which a spot is at full strength. 0 gives it a hard edge.
	SoftCone float64
	// Dirt lets World.Dirt darken it.
	Dirt bool
	// Bounce multiplies its light where that bounces.
	Bounce float64
}

// Strength returns what a lamp's color is multiplied by. Distance is a share of the
// lamp's range, and facing is the cosine of the angle of incidence, which must be positive.
func (l *Lamp) Strength(distance, facing float64) float64 {
	const nearest = 1e-6 // keeps the inverse falloffs finite
	strength := l.Wrap + (1-l.Wrap)*facing
	switch l.Falloff {
	case Linear:
		return strength * (1 - distance)
	case Inverse:
		return strength * l.Core / (distance + nearest)
	case InverseSquare:
		ratio := l.Core / (distance + nearest)
		return strength * ratio * ratio
	case SoftInverseSquare:
		ratio := l.Core / (distance + l.Core)
		return strength * ratio * ratio
	case Minimum:
		return 1
	}
	return strength
}

// World is what a map says about all of its light. Colors are stored values.
type World struct {
	// MinLight is the least light that any surface has.
	MinLight [3]float32
	// Sky and Ground are the light on a surface that sees all of the upper, or the lower, half of the sky.
	Sky, Ground [3]float32
	// Bounce is how much light bounces, once. BounceColor is how far surfaces color it, from 0 to 1.
	Bounce, BounceColor float64
	Dirt                Dirt
	// Gamma brightens the result if it is over 1. 0 means 1.
	Gamma float64
}

// Dirt is ambient occlusion, which in Quake's maps darkens direct light too.
type Dirt struct {
	// Depth is the distance within which other surfaces count. 0 turns dirt off.
	Depth       float64
	Scale, Gain float64
	// These say whether it darkens the World's own lights.
	OnMinLight, OnSky, OnBounce bool
}

// Factor returns what light is multiplied by, at a point whose surroundings are on average a share of Depth away.
func (d *Dirt) Factor(openness float64) float64 {
	occlusion := math.Pow(max(0, 1-openness), d.Gain)
	return 1 - max(0, min(d.Scale*occlusion, 1))
}

// Reflected returns the share of the light on a surface of some color that a point gets by bouncing, if the surface is
// at a distance and fills its view. The light bounces at least as much as strength says.
func (w *World) Reflected(color [3]float32, distance, strength float64) (share [3]float32) {
	const (
		gray = 0.5
		// The compilers leave out the division by pi, and take nothing to be nearer than 128 units.
		gain    = math.Pi
		nearest = 128.0 / UnitsPerMeter
	)
	nearness := min(1, distance/nearest)
	scale := float32(max(gain*w.Bounce*nearness*nearness, strength))
	for i, part := range color {
		share[i] = scale * (gray + float32(w.BounceColor)*(part-gray))
	}
	return share
}

// UnitsPerMeter is how many of Quake's units make one of the engine's.
const UnitsPerMeter = 32.0

// TexelSize is that of Quake's lightmaps.
const TexelSize = 16.0 / UnitsPerMeter

// Brightest is the most light that a surface can show. More is scaled down, and keeps its hue.
const Brightest = 2
