// Package geom is the arithmetic that culling and collision share: vectors,
// boxes, planes, affine maps and polygons, as plain values.
//
// A game needs only mathgl's vectors. The engine's inner loops use Vec, because the
// compiler keeps a struct in registers and an array, such as mgl64.Vec3, in memory.
//
// Results are the same to the last bit on every processor, so that a recording
// replays on any build. Where it can, Go fuses x*y + z into one instruction
// that rounds differently, unless the product is written float64(x*y). That is
// why products are converted here, and in the packages that simulate.
package geom

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Vec is a point or a direction. +Y is up.
type Vec struct{ X, Y, Z float64 }

// V converts from mathgl.
func V(v mgl64.Vec3) Vec { return Vec{v[0], v[1], v[2]} }

// Widen converts from single precision.
func Widen(v *[3]float32) Vec { return Vec{float64(v[0]), float64(v[1]), float64(v[2])} }

// Up returns the vector of that height.
func Up(height float64) Vec { return Vec{Y: height} }

// Mgl converts to mathgl.
func (a Vec) Mgl() mgl64.Vec3 { return mgl64.Vec3{a.X, a.Y, a.Z} }

// Narrow converts to single precision.
func (a Vec) Narrow() [3]float32 { return [3]float32{float32(a.X), float32(a.Y), float32(a.Z)} }

// Add returns a + b.
func (a Vec) Add(b Vec) Vec { return Vec{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Sub returns a - b.
func (a Vec) Sub(b Vec) Vec { return Vec{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

// Mul returns a scaled by s.
func (a Vec) Mul(s float64) Vec { return Vec{float64(a.X * s), float64(a.Y * s), float64(a.Z * s)} }

// AddScaled returns a + s·b.
func (a Vec) AddScaled(b Vec, s float64) Vec {
	return Vec{a.X + float64(b.X*s), a.Y + float64(b.Y*s), a.Z + float64(b.Z*s)}
}

// Lerp returns the point that is t of the way from a to b.
func (a Vec) Lerp(b Vec, t float64) Vec { return a.AddScaled(b.Sub(a), t) }

// Dot returns the dot product.
func (a Vec) Dot(b Vec) float64 { return float64(a.X*b.X) + float64(a.Y*b.Y) + float64(a.Z*b.Z) }

// Cross returns the right-handed cross product.
func (a Vec) Cross(b Vec) Vec {
	return Vec{
		float64(a.Y*b.Z) - float64(a.Z*b.Y),
		float64(a.Z*b.X) - float64(a.X*b.Z),
		float64(a.X*b.Y) - float64(a.Y*b.X),
	}
}

// Len returns the length.
func (a Vec) Len() float64 { return math.Sqrt(a.Dot(a)) }

// Unit returns a scaled to length 1. The zero vector stays zero.
func (a Vec) Unit() Vec {
	if length := a.Len(); length > 0 {
		return a.Mul(1 / length)
	}
	return Vec{}
}

// Finite reports whether x is neither NaN nor infinite.
func Finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// Finite reports whether no coordinate is NaN or infinite.
func (a Vec) Finite() bool { return Finite(a.X) && Finite(a.Y) && Finite(a.Z) }

// Horizontal returns a without its height.
func (a Vec) Horizontal() Vec { return Vec{a.X, 0, a.Z} }

// Abs returns the size of each coordinate.
func (a Vec) Abs() Vec { return Vec{math.Abs(a.X), math.Abs(a.Y), math.Abs(a.Z)} }

// Min returns the lesser of each coordinate.
func (a Vec) Min(b Vec) Vec { return Vec{min(a.X, b.X), min(a.Y, b.Y), min(a.Z, b.Z)} }

// Max returns the greater of each coordinate.
func (a Vec) Max(b Vec) Vec { return Vec{max(a.X, b.X), max(a.Y, b.Y), max(a.Z, b.Z)} }

// Axis returns coordinate 0, 1 or 2.
func (a Vec) Axis(i int) float64 {
	switch i {
	case 0:
		return a.X
	case 1:
		return a.Y
	}
	return a.Z
}

// MainAxis returns the coordinate, 0, 1 or 2, of the greatest size.
func (a Vec) MainAxis() int {
	a = a.Abs()
	switch {
	case a.Y > a.X && a.Y > a.Z:
		return 1
	case a.X > a.Z:
		return 0
	}
	return 2
}

// Tangents returns two unit vectors, with u × v = a, for a of length 1.
func (a Vec) Tangents() (u, v Vec) {
	const nearlyVertical = 0.9 // the cross product of two nearly parallel vectors is imprecise
	helper := Vec{Y: 1}
	if math.Abs(a.Y) > nearlyVertical {
		helper = Vec{Z: 1}
	}
	u = helper.Cross(a).Unit()
	return u, a.Cross(u)
}
