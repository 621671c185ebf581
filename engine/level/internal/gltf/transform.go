package gltf

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/anim"
	"github.com/warren/warren/engine/geom"
)

var (
	noRotation = [4]float64{0, 0, 0, 1}
	noScale    = [3]float64{1, 1, 1}
)

// placement returns where a node is in its parent's space, in both forms.
func (n *node) placement() (anim.Transform, geom.Affine) {
	if n.Matrix != nil {
		matrix := geom.FromMat4((*mgl64.Mat4)(n.Matrix))
		return decompose(&matrix), matrix
	}
	parts := anim.Transform{
		Translation: geom.V(n.Translation),
		Rotation:    rotationFrom(valueOr(n.Rotation, noRotation)),
		Scale:       geom.V(valueOr(n.Scale, noScale)),
	}
	return parts, parts.Matrix()
}

// rotationFrom returns the rotation for a file's x, y, z and w, which may have any length.
func rotationFrom[T float32 | float64](q [4]T) anim.Quaternion {
	return anim.Quaternion{X: float64(q[0]), Y: float64(q[1]), Z: float64(q[2]), W: float64(q[3])}.Normalized()
}

// scaleOf returns how much a transform stretches each of its axes.
func scaleOf(a *geom.Affine) geom.Vec { return geom.Vec{X: a.X.Len(), Y: a.Y.Len(), Z: a.Z.Len()} }

// decompose splits a transform. Any shear, which glTF forbids, is lost. A mirror becomes a negative scale in X.
func decompose(a *geom.Affine) anim.Transform {
	scale := scaleOf(a)
	axes := [3]geom.Vec{a.X.Unit(), a.Y.Unit(), a.Z.Unit()}
	if a.Det() < 0 {
		scale.X = -scale.X
		axes[0] = axes[0].Mul(-1)
	}
	completeAxes(&axes)
	return anim.Transform{Translation: a.Origin, Rotation: anim.RotationOf(axes[0], axes[1], axes[2]), Scale: scale}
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
