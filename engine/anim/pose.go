package anim

import (
	"slices"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/mesh"
)

// Transform places a node in its parent's space: it is scaled, then rotated, then translated.
type Transform struct {
	Translation geom.Vec
	Rotation    Quaternion
	Scale       geom.Vec
}

// Pose is the state of all of a model's nodes. Functions that fill one in reuse its storage.
type Pose struct {
	Nodes   []Transform
	Weights []float64 // the morph weights of each node in turn
}

// Set makes the pose a copy of another.
func (p *Pose) Set(other *Pose) {
	p.Nodes = append(p.Nodes[:0], other.Nodes...)
	p.Weights = append(p.Weights[:0], other.Weights...)
}

// Rest sets a pose to the model's own, with no clip playing.
func (m *Model) Rest(pose *Pose) { pose.Set(&m.indexed().rest) }

// Mask says which of a model's nodes a blend changes. Nil means all of them.
type Mask []bool

// Below returns the mask of a node and all that lie below it, in the storage of buffer.
func (m *Model) Below(top int, buffer Mask) Mask {
	mask := buffer[:0]
	for i := range m.Nodes {
		parent := m.Nodes[i].Parent
		mask = append(mask, i == top || parent != NoParent && mask[parent])
	}
	return mask
}

// Blend moves the masked nodes of a pose a share of the way to another pose. A share of 1 replaces them.
func (m *Model) Blend(pose, toward *Pose, share float64, mask Mask) {
	if share <= 0 {
		return
	}
	starts := m.indexed().weightStarts
	for i := range pose.Nodes {
		if mask != nil && !mask[i] {
			continue
		}
		node, goal := &pose.Nodes[i], &toward.Nodes[i]
		if share >= 1 {
			*node = *goal
			copy(pose.Weights[starts[i]:starts[i+1]], toward.Weights[starts[i]:])
			continue
		}
		node.Translation = node.Translation.Lerp(goal.Translation, share)
		node.Scale = node.Scale.Lerp(goal.Scale, share)
		if node.Rotation != goal.Rotation { // or rounding would make what stands still tremble
			node.Rotation = nlerp(node.Rotation, goal.Rotation, share)
		}
		for w := starts[i]; w < starts[i+1]; w++ {
			pose.Weights[w] = lerp(pose.Weights[w], toward.Weights[w], share)
		}
	}
}

// lerp returns the number that is t of the way from a to b. At 0 and 1 it is exactly a and b.
func lerp(a, b, t float64) float64 {
	if t == 1 {
		return b
	}
	return a + float64((b-a)*t)
}

// Matrix returns the transform as a matrix. Its rotation must have a length of 1.
func (t *Transform) Matrix() geom.Affine {
	var matrix geom.Affine
	t.setMatrix(&matrix)
	return matrix
}

// setMatrix is Matrix without the copy.
func (t *Transform) setMatrix(out *geom.Affine) {
	q := t.Rotation
	x2, y2, z2 := q.X+q.X, q.Y+q.Y, q.Z+q.Z
	xx, yy, zz := float64(q.X*x2), float64(q.Y*y2), float64(q.Z*z2)
	xy, xz, yz := float64(q.X*y2), float64(q.X*z2), float64(q.Y*z2)
	wx, wy, wz := float64(q.W*x2), float64(q.W*y2), float64(q.W*z2)
	out.X = geom.Vec{X: 1 - yy - zz, Y: xy + wz, Z: xz - wy}.Mul(t.Scale.X)
	out.Y = geom.Vec{X: xy - wz, Y: 1 - xx - zz, Z: yz + wx}.Mul(t.Scale.Y)
	out.Z = geom.Vec{X: xz + wy, Y: yz - wx, Z: 1 - xx - yy}.Mul(t.Scale.Z)
	out.Origin = t.Translation
}

// Matrices returns the map from each node's space to the model's, in the storage of buffer.
func (m *Model) Matrices(pose *Pose, buffer []geom.Affine) []geom.Affine {
	matrices := slices.Grow(buffer[:0], len(m.Nodes))[:len(m.Nodes)]
	for i := range matrices {
		matrix := &matrices[i]
		pose.Nodes[i].setMatrix(matrix)
		if parent := m.Nodes[i].Parent; parent != NoParent {
			premultiply(matrix, &matrices[parent])
		}
	}
	return matrices
}

// premultiply is *matrix = outer.Mul(matrix), without the copies, which would take a third of the time.
func premultiply(matrix, outer *geom.Affine) {
	matrix.X = outer.Direction(matrix.X)
	matrix.Y = outer.Direction(matrix.Y)
	matrix.Z = outer.Direction(matrix.Z)
	matrix.Origin = outer.Direction(matrix.Origin).Add(outer.Origin)
}

// Relative returns the map from a node's space to that of one of its ancestors or, for NoParent, of the model.
func (m *Model) Relative(pose *Pose, node, ancestor int) geom.Affine {
	matrix := geom.Identity()
	var local geom.Affine
	for ; node != ancestor && node != NoParent; node = m.Nodes[node].Parent {
		pose.Nodes[node].setMatrix(&local)
		premultiply(&matrix, &local)
	}
	return matrix
}

// Shape sets the shape that a pose, and its Matrices, give to the rigged mesh of a node.
// The shape's Version changes only if the rest of it does.
func (m *Model) Shape(pose *Pose, matrices []geom.Affine, node int, rig *mesh.Rig, shape *mesh.Pose) {
	changed := len(shape.Joints) != len(rig.Joints) || len(shape.Weights) != len(rig.Targets)
	if changed {
		shape.Joints = make([]mesh.JointMatrix, len(rig.Joints))
		shape.Weights = make([]float32, len(rig.Targets))
	}
	for i := range rig.Joints {
		joint := &rig.Joints[i]
		out := &shape.Joints[i]
		if changed {
			setJointMatrix(out, &matrices[joint.Node], &joint.InverseBind)
			continue
		}
		before := *out
		setJointMatrix(out, &matrices[joint.Node], &joint.InverseBind)
		changed = *out != before
	}
	weights := m.weightsOf(pose, node)
	for i := range min(len(weights), len(shape.Weights)) {
		weight := float32(weights[i])
		changed = changed || weight != shape.Weights[i]
		shape.Weights[i] = weight
	}
	if changed {
		shape.Version++
	}
}

func setJointMatrix(out *mesh.JointMatrix, joint, inverseBind *geom.Affine) {
	setColumn(out, 0, joint.Direction(inverseBind.X))
	setColumn(out, 1, joint.Direction(inverseBind.Y))
	setColumn(out, 2, joint.Direction(inverseBind.Z))
	setColumn(out, 3, joint.Direction(inverseBind.Origin).Add(joint.Origin))
}

func setColumn(out *mesh.JointMatrix, column int, v geom.Vec) {
	out[0][column] = float32(v.X)
	out[1][column] = float32(v.Y)
	out[2][column] = float32(v.Z)
}
