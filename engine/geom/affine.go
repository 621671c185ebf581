package geom

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Affine is a homogeneous 4x4 matrix without its constant last row: where the
// three axes and the origin go. A game reads one in mathgl's types, with Position, Forward, Yaw and Mat4.
type Affine struct{ X, Y, Z, Origin Vec }

// Identity returns the transform that changes nothing.
func Identity() Affine { return Shift(Vec{}) }

// Shift returns a translation.
func Shift(by Vec) Affine { return Affine{Vec{X: 1}, Vec{Y: 1}, Vec{Z: 1}, by} }

// FromMat4 converts from mathgl.
func FromMat4(m *mgl64.Mat4) (a Affine) {
	a.SetMat4(m)
	return a
}

// SetMat4 is FromMat4 without a copy.
func (a *Affine) SetMat4(m *mgl64.Mat4) {
	a.X = Vec{m[0], m[1], m[2]}
	a.Y = Vec{m[4], m[5], m[6]}
	a.Z = Vec{m[8], m[9], m[10]}
	a.Origin = Vec{m[12], m[13], m[14]}
}

// Equal is ==, but quick to tell apart two transforms that differ, as most do, in their origin.
func (a *Affine) Equal(b *Affine) bool {
	return a.Origin == b.Origin && a.X == b.X && a.Y == b.Y && a.Z == b.Z
}

// Position returns where the origin goes.
func (a Affine) Position() mgl64.Vec3 { return a.Origin.Mgl() }

// Forward returns where the front points, which is -Z, at a length of 1.
func (a Affine) Forward() mgl64.Vec3 { return a.Z.Mul(-1).Unit().Mgl() }

// Mat4 converts to mathgl.
func (a Affine) Mat4() mgl64.Mat4 {
	return mgl64.Mat4FromCols(a.X.Mgl().Vec4(0), a.Y.Mgl().Vec4(0), a.Z.Mgl().Vec4(0), a.Origin.Mgl().Vec4(1))
}

// Rotation returns a right-handed turn about an axis through the origin.
// Quarter turns about X, Y and Z are exact, so that turned rooms still meet.
// A zero axis gives the identity.
func Rotation(degrees float64, axis Vec) mgl64.Mat4 {
	axis = axis.Unit()
	if axis == (Vec{}) {
		return mgl64.Ident4()
	}
	sin, cos := Sincos(degrees)
	turn := func(v Vec) Vec { // Rodrigues' formula
		turned := v.Mul(cos).AddScaled(axis.Cross(v), sin).AddScaled(axis, axis.Dot(v)*(1-cos))
		return Vec{snapToWhole(turned.X), snapToWhole(turned.Y), snapToWhole(turned.Z)}
	}
	rotation := Affine{X: turn(Vec{X: 1}), Y: turn(Vec{Y: 1}), Z: turn(Vec{Z: 1})}
	return rotation.Mat4()
}

// snapToWhole returns the whole number that x differs from only by rounding, or else x.
func snapToWhole(x float64) float64 {
	const rounding = 1e-15
	if whole := math.Round(x); math.Abs(x-whole) < rounding {
		return whole
	}
	return x
}

// Direction maps a direction, which a translation leaves alone.
func (a *Affine) Direction(v Vec) Vec {
	return Vec{
		float64(a.X.X*v.X) + float64(a.Y.X*v.Y) + float64(a.Z.X*v.Z),
		float64(a.X.Y*v.X) + float64(a.Y.Y*v.Y) + float64(a.Z.Y*v.Z),
		float64(a.X.Z*v.X) + float64(a.Y.Z*v.Y) + float64(a.Z.Z*v.Z),
	}
}

// Point maps a point.
func (a *Affine) Point(p Vec) Vec { return a.Direction(p).Add(a.Origin) }

// Normal maps the cross product of two directions.
func (a *Affine) Normal(n Vec) Vec {
	return a.Y.Cross(a.Z).Mul(n.X).AddScaled(a.Z.Cross(a.X), n.Y).AddScaled(a.X.Cross(a.Y), n.Z)
}

// Half maps a box's half size to that of the box around its image.
func (a *Affine) Half(h Vec) Vec {
	return a.X.Abs().Mul(h.X).AddScaled(a.Y.Abs(), h.Y).AddScaled(a.Z.Abs(), h.Z)
}

// Box returns the box around the image of b.
func (a *Affine) Box(b Box) Box { return Around(a.Point(b.Centre()), a.Half(b.Half())) }

// Mul returns the transform that applies b, then a.
func (a *Affine) Mul(b *Affine) Affine {
	return Affine{a.Direction(b.X), a.Direction(b.Y), a.Direction(b.Z), a.Point(b.Origin)}
}

// Det returns the change in volume, which is negative for a mirror image.
func (a *Affine) Det() float64 { return a.X.Dot(a.Y.Cross(a.Z)) }

// Stretch returns the length of the longest axis.
func (a *Affine) Stretch() float64 { return math.Sqrt(max(a.X.Dot(a.X), a.Y.Dot(a.Y), a.Z.Dot(a.Z))) }

// Yaw returns how many degrees the transform turns to the left.
func (a Affine) Yaw() float64 { return Atan2(a.Z.X, a.Z.Z) }

// IsShift reports whether the transform is only a translation.
func (a *Affine) IsShift() bool { return a.X == Vec{X: 1} && a.Y == Vec{Y: 1} && a.Z == Vec{Z: 1} }

// Orthonormalize takes out scale, shear and mirroring. Z keeps its direction, and Y stays in its plane with Z.
func (a *Affine) Orthonormalize() {
	a.Z = a.Z.Unit()
	a.X = a.Y.Cross(a.Z).Unit()
	a.Y = a.Z.Cross(a.X)
}

// Inverse returns the transform that undoes a. It is not finite if Det is 0.
func (a *Affine) Inverse() Affine {
	s := 1 / a.Det()
	// These are the rows of the inverse.
	x := a.Y.Cross(a.Z).Mul(s)
	y := a.Z.Cross(a.X).Mul(s)
	z := a.X.Cross(a.Y).Mul(s)
	inverse := Affine{X: Vec{x.X, y.X, z.X}, Y: Vec{x.Y, y.Y, z.Y}, Z: Vec{x.Z, y.Z, z.Z}}
	inverse.Origin = inverse.Direction(a.Origin).Mul(-1)
	return inverse
}
