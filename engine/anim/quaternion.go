package anim

import (
	"math"

	"github.com/warren/warren/engine/geom"
)

// Quaternion is a rotation. Unlike mathgl's, its arithmetic is the same on every processor.
type Quaternion struct{ X, Y, Z, W float64 }

var noRotation = Quaternion{W: 1}

// rotationAbout returns a right-handed turn about an axis of length 1.
func rotationAbout(axis geom.Vec, degrees float64) Quaternion {
	sin, cos := geom.Sincos(degrees / 2)
	axis = axis.Mul(sin)
	return Quaternion{axis.X, axis.Y, axis.Z, cos}
}

// RotationOf returns the rotation that takes X, Y and Z to three right-handed axes of length 1.
func RotationOf(x, y, z geom.Vec) Quaternion {
	// Each case is the quaternion times one of its own components. That must be a large one, or precision is lost.
	var q Quaternion
	switch {
	case x.X+y.Y+z.Z > 0:
		q = Quaternion{y.Z - z.Y, z.X - x.Z, x.Y - y.X, 1 + x.X + y.Y + z.Z}
	case x.X > y.Y && x.X > z.Z:
		q = Quaternion{1 + x.X - y.Y - z.Z, y.X + x.Y, z.X + x.Z, y.Z - z.Y}
	case y.Y > z.Z:
		q = Quaternion{y.X + x.Y, 1 + y.Y - x.X - z.Z, z.Y + y.Z, z.X - x.Z}
	default:
		q = Quaternion{z.X + x.Z, z.Y + y.Z, 1 + z.Z - x.X - y.Y, x.Y - y.X}
	}
	return q.Normalized()
}

func (q Quaternion) dot(r Quaternion) float64 {
	return float64(q.X*r.X) + float64(q.Y*r.Y) + float64(q.Z*r.Z) + float64(q.W*r.W)
}

func (q Quaternion) scaled(s float64) Quaternion {
	return Quaternion{float64(q.X * s), float64(q.Y * s), float64(q.Z * s), float64(q.W * s)}
}

func (q Quaternion) add(r Quaternion) Quaternion {
	return Quaternion{q.X + r.X, q.Y + r.Y, q.Z + r.Z, q.W + r.W}
}

// Normalized returns q at length 1. Zero, which a spline can pass through, becomes no rotation.
// So does one that is too long to measure.
func (q Quaternion) Normalized() Quaternion {
	squared := q.dot(q)
	if squared == 0 || math.IsInf(squared, 0) {
		return noRotation
	}
	return q.scaled(1 / math.Sqrt(squared))
}

func (q Quaternion) inverse() Quaternion { return Quaternion{-q.X, -q.Y, -q.Z, q.W} }

// mul returns the rotation that applies r, then q.
func (q Quaternion) mul(r Quaternion) Quaternion {
	a := geom.Vec{X: q.X, Y: q.Y, Z: q.Z}
	b := geom.Vec{X: r.X, Y: r.Y, Z: r.Z}
	v := a.Cross(b).AddScaled(a, r.W).AddScaled(b, q.W)
	return Quaternion{v.X, v.Y, v.Z, float64(q.W*r.W) - a.Dot(b)}
}

// nearestTo returns q or its negative, which is the same rotation: whichever makes the way from r the shorter.
func (q Quaternion) nearestTo(r Quaternion) Quaternion {
	if q.dot(r) < 0 {
		return Quaternion{-q.X, -q.Y, -q.Z, -q.W}
	}
	return q
}

// nlerp blends two rotations the short way round. It takes slerp's path, at a less even pace and a lower cost.
func nlerp(from, to Quaternion, t float64) Quaternion {
	return from.scaled(1 - t).add(to.nearestTo(from).scaled(t)).Normalized()
}

// angleBetween returns the angle in radians between two unit quaternions, as vectors of four numbers.
func angleBetween(a, b Quaternion) float64 {
	difference := a.add(b.scaled(-1))
	sum := a.add(b)
	halfDegrees := geom.Atan2(math.Sqrt(difference.dot(difference)), math.Sqrt(sum.dot(sum)))
	return float64(halfDegrees * (math.Pi / 90))
}

// slerp is spherical linear interpolation between unit quaternions that lie an angle of at most pi/2 apart.
// The usual weights are sin(t*angle)/sin(angle). Normalizing does the division, so an angle of 0 is no special case.
func slerp(from, to Quaternion, angle, t float64) Quaternion {
	rest := 1 - t
	fromWeight := float64(rest * sinc(rest*angle))
	toWeight := float64(t * sinc(t*angle))
	return from.scaled(fromWeight).add(to.scaled(toWeight)).Normalized()
}

// sinc returns sin(x)/x by its Taylor series. Up to pi/2 it is accurate to 4e-8, which is more than keys are.
func sinc(x float64) float64 {
	square := float64(x * x)
	sum := 1.0/362880 - float64(square*(1.0/39916800))
	sum = float64(sum*square) - 1.0/5040
	sum = float64(sum*square) + 1.0/120
	sum = float64(sum*square) - 1.0/6
	return float64(sum*square) + 1
}
