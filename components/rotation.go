package components

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/script"
)

// A Transform is a scale along the entity's own axes, then a rotation, then a
// move to its position. These methods read and set one part, and keep the others.

// Scaling returns how far the entity is stretched along its own axes. Y and Z are negative
// if SetScaling or Scale made them so. Any other mirroring shows as a negative X.
func (t *TransformData) Scaling() mgl64.Vec3 {
	axes := t.unflippedAxes()
	scale := mgl64.Vec3{axes.X.Len(), axes.Y.Len(), axes.Z.Len()}
	if axes.Det() < 0 {
		scale[0] = -scale[0]
	}
	if t.FlipY {
		scale[1] = -scale[1]
	}
	if t.FlipZ {
		scale[2] = -scale[2]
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
	if t.FlipZ {
		back = back.Mul(-1) // the negative scale turns it round again
	}
	oldRight := t.rotationAxes().X.Horizontal().Unit()
	right := cmp.Or(geom.Up(1).Cross(back).Unit(), oldRight, geom.Vec{X: 1})
	t.setAxes(geom.Affine{X: right, Y: back.Cross(right), Z: back}, t.Scaling())
}

// LookAt turns an entity's front towards a point of the world, whatever its parent: see TransformData.LookAt.
// A Walker with a Camera, such as the player, faces where its camera does. So it keeps its
// Transform, and the camera's Yaw and Pitch are set to look at the point from the eye.
func LookAt(e *ecs.Entry, target mgl64.Vec3) {
	if e.HasComponent(Walker) && e.HasComponent(Camera) {
		aimCamera(e, target)
		return
	}
	Transform.Get(e).LookAt(toParentSpace(e, target))
}

// aimCamera points an entity's view at a point of the world. A point straight above or below keeps the yaw.
func aimCamera(e *ecs.Entry, target mgl64.Vec3) {
	place := WorldOf(e)
	toLocal := place.Inverse()
	back := toLocal.Direction(Eye(e).Origin.Sub(geom.V(target)))
	if back == (geom.Vec{}) || !back.Finite() {
		return
	}
	camera := Camera.Get(e)
	horizontal := back.Horizontal().Len()
	if horizontal > 0 {
		camera.Yaw = geom.Atan2(back.X, back.Z)
	}
	camera.Pitch = geom.Atan2(-back.Y, horizontal)
	camera.Swing = script.Look{} // or frames would still lag behind by the last turn of the keys
}

// rotationAxes returns the entity's axes without scale, shear or mirroring.
func (t *TransformData) rotationAxes() geom.Affine {
	axes := t.unflippedAxes()
	axes.Origin = geom.Vec{}
	if axes.Det() == 0 {
		return geom.Identity()
	}
	axes.Orthonormalize()
	return axes
}

// unflippedAxes returns the entity's axes as they would be with a positive scale along Y and Z.
func (t *TransformData) unflippedAxes() geom.Affine {
	axes := t.Affine()
	if t.FlipY {
		axes.Y = axes.Y.Mul(-1)
	}
	if t.FlipZ {
		axes.Z = axes.Z.Mul(-1)
	}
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
	t.FlipY = scale.Y() < 0
	t.FlipZ = scale.Z() < 0
}
