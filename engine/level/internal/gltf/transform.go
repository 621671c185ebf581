package gltf

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/geom"
)

// trs is a translation, a rotation and a scale, which apply in the opposite order.
type trs struct {
	translation, scale geom.Vec
	rotation           [4]float64 // a unit quaternion: x, y, z and w
}

var (
	noRotation = [4]float64{0, 0, 0, 1}
	noScale    = [3]float64{1, 1, 1}
)

// placement returns where a node is in its parent's space, in both forms.
func (n *node) placement() (trs, geom.Affine) {
	if n.Matrix != nil {
		matrix := geom.FromMat4((*mgl64.Mat4)(n.Matrix))
		return decompose(&matrix), matrix
	}
	parts := trs{
		translation: geom.V(n.Translation),
		rotation:    unitQuaternion(valueOr(n.Rotation, noRotation)),
		scale:       geom.V(valueOr(n.Scale, noScale)),
	}
	return parts, parts.affine()
}

// unitQuaternion scales a quaternion to a length of 1. One of no length becomes no rotation.
func unitQuaternion(q [4]float64) [4]float64 {
	length := math.Sqrt(q[0]*q[0] + q[1]*q[1] + q[2]*q[2] + q[3]*q[3])
	if length == 0 || math.IsInf(length, 0) {
		return noRotation
	}
	return [4]float64{q[0] / length, q[1] / length, q[2] / length, q[3] / length}
}

func (t *trs) affine() geom.Affine {
	rotation := mgl64.Quat{W: t.rotation[3], V: mgl64.Vec3(t.rotation[:3])}.Mat4()
	a := geom.FromMat4(&rotation)
	a.X = a.X.Mul(t.scale.X)
	a.Y = a.Y.Mul(t.scale.Y)
	a.Z = a.Z.Mul(t.scale.Z)
	a.Origin = t.translation
	return a
}

// scaleOf returns how much a transform stretches each of its axes.
func scaleOf(a *geom.Affine) geom.Vec { return geom.Vec{X: a.X.Len(), Y: a.Y.Len(), Z: a.Z.Len()} }

// decompose splits a transform. Any shear, which glTF forbids, is lost. A mirror becomes a negative scale in X.
func decompose(a *geom.Affine) trs {
	scale := scaleOf(a)
	axes := [3]geom.Vec{a.X.Unit(), a.Y.Unit(), a.Z.Unit()}
	if a.Det() < 0 {
		scale.X = -scale.X
		axes[0] = axes[0].Mul(-1)
	}
	completeAxes(&axes)
	q := mgl64.Mat4ToQuat(geom.Affine{X: axes[0], Y: axes[1], Z: axes[2]}.Mat4())
	return trs{translation: a.Origin, scale: scale, rotation: unitQuaternion([4]float64{q.X(), q.Y(), q.Z(), q.W})}
}

// completeAxes gives a direction to the axes that a scale of 0 has left without one.
func completeAxes(axes *[3]geom.Vec) {
	var zero geom.Vec
	if *axes == [3]geom.Vec{} {
		*axes = [3]geom.Vec{{X: 1}, {Y: 1}, {Z: 1}}
	}
	for i := range axes {
		next, last := &axes[(i+1)%3], &axes[(i+2)%3]
		if axes[i] != zero && *next == zero && *last == zero {
			*next, _ = axes[i].Tangents()
		}
	}
	for i := range axes {
		if axes[i] == zero {
			axes[i] = axes[(i+1)%3].Cross(axes[(i+2)%3]).Unit()
		}
	}
}
