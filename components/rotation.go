package components

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
)

// A Transform is a scale along the entity's own axes, then a rotation, then a
// move to its position. These methods read and set one part, and keep the others.

// Scaling returns how far the entity is stretched along its own axes. That of a mirrored one has a negative X.
func (t *TransformData) Scaling() mgl64.Vec3 {
	axes := t.Affine()
	scale := mgl64.Vec3{axes.X.Len(), axes.Y.Len(), axes.Z.Len()}
	if axes.Det() < 0 {
		scale[0] = -scale[0]
	}
	return scale
}

// SetScaling sets how far the entity is stretched along its own axes. A factor of 0 loses its rotation.
func (t *TransformData) SetScaling(scale mgl64.Vec3) { t.setAxes(t.rotationAxes(), scale) }

// Rotation returns how the entity is turned, in its parent's space.
func (t *TransformData) Rotation() mgl64.Quat {
	axes := t.rotationAxes()
	return mgl64.Mat4ToQuat(axes.Mat4())
}

// SetRotation sets how the entity is turned, in its parent's space.
func (t *TransformData) SetRotation(rotation mgl64.Quat) {
	matrix := rotation.Normalize().Mat4()
	t.setAxes(geom.FromMat4(&matrix), t.Scaling())
}

// LookAt turns the entity's front, which is its -Z, towards a point of its
// parent's space, with its top as near to up as it can be. A point straight
// above or below keeps its right side where it is. Its own position changes nothing.
func (t *TransformData) LookAt(target mgl64.Vec3) {
	back := geom.V(t.Position().Sub(target)).Unit()
	if back == (geom.Vec{}) {
		return
	}
	oldRight := t.rotationAxes().X.Horizontal().Unit()
	right := cmp.Or(geom.Up(1).Cross(back).Unit(), oldRight, geom.Vec{X: 1})
	t.setAxes(geom.Affine{X: right, Y: back.Cross(right), Z: back}, t.Scaling())
}

// LookAt turns an entity's front towards a point of the world, whatever its parent: see TransformData.LookAt.
func LookAt(e *ecs.Entry, target mgl64.Vec3) { Transform.Get(e).LookAt(toParentSpace(e, target)) }

// rotationAxes returns the entity's axes without scale, shear or mirroring.
func (t *TransformData) rotationAxes() geom.Affine {
	axes := t.Affine()
	axes.Origin = geom.Vec{}
	if axes.Det() == 0 {
		return geom.Identity()
	}
	axes.Orthonormalize()
	return axes
}

func (t *TransformData) setAxes(rotation geom.Affine, scale mgl64.Vec3) {
	axes := geom.Affine{
		X:      rotation.X.Mul(scale.X()),
		Y:      rotation.Y.Mul(scale.Y()),
		Z:      rotation.Z.Mul(scale.Z()),
		Origin: geom.V(t.Position()),
	}
	t.Matrix = axes.Mat4()
}
