package mesh

import (
	"slices"

	"github.com/warren/warren/engine/geom"
)

// The limits of a rig.
const (
	MaxJoints        = 256
	MaxInfluenceSets = 2 // of four joints each
)

// Rig says how a mesh is deformed: first by morph targets, and then by the joints of a skin.
// The mesh's own points are its bind pose. Such a mesh never collides, and never hides anything.
type Rig struct {
	// Joints is empty unless the mesh is skinned.
	Joints []Joint
	// Influences has one or two sets for a skinned mesh. Each has an entry for every point.
	// A point's weights add up to 1, over all sets.
	Influences [][]Influence
	Targets    []MorphTarget
}

// Joint ties a skin to a node of a model.
type Joint struct {
	Node        int         // its index in the model's nodes
	InverseBind geom.Affine // from the mesh's space to the node's
}

// Influence is four of the joints that move a point, by their indices in Rig.Joints.
type Influence struct {
	Joints  [4]uint8
	Weights [4]float32
}

// MorphTarget has an offset for each point. Normals may be nil.
type MorphTarget struct{ Positions, Normals [][3]float32 }

// Pose is a shape that a mesh's Rig gives it.
type Pose struct {
	// Joints has a matrix for each of the rig's, which takes a point from the bind pose to this one.
	Joints []JointMatrix
	// Weights has one for each of the rig's morph targets.
	Weights []float32
	// Version changes whenever the rest does.
	Version int
}

// JointMatrix is the first three rows of a 4x4 matrix.
type JointMatrix = [3][4]float32

// BindPose returns the pose that leaves a mesh as it is.
func (r *Rig) BindPose() *Pose {
	identity := JointMatrix{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}
	return &Pose{Joints: slices.Repeat([]JointMatrix{identity}, len(r.Joints)), Weights: make([]float32, len(r.Targets))}
}

// Deform returns a rigged mesh's points as they are in a pose, in the storage of buffer.
func (m *Mesh) Deform(pose *Pose, buffer []Point) []Point {
	points := buffer[:0]
	points = append(points, m.Points...)
	for t, weight := range pose.Weights {
		if weight == 0 {
			continue
		}
		for i, offset := range m.Rig.Targets[t].Positions {
			p := &points[i].Position
			p[0], p[1], p[2] = p[0]+weight*offset[0], p[1]+weight*offset[1], p[2]+weight*offset[2]
		}
	}
	if len(pose.Joints) > 0 {
		for i := range points {
			points[i].Position = m.Rig.skin(pose, i, &points[i].Position)
		}
	}
	return points
}

// skin returns where its joints take a point.
func (r *Rig) skin(pose *Pose, point int, p *[3]float32) (moved [3]float32) {
	for _, set := range r.Influences {
		influence := &set[point]
		for k, weight := range influence.Weights {
			if weight == 0 {
				continue
			}
			for axis, row := range &pose.Joints[influence.Joints[k]] {
				moved[axis] += weight * (row[0]*p[0] + row[1]*p[1] + row[2]*p[2] + row[3])
			}
		}
	}
	return moved
}

// Posed returns a copy of a rigged mesh that has a pose's shape. It serves to be measured, and has no Tree.
func (m *Mesh) Posed(pose *Pose) *Mesh {
	return &Mesh{Points: m.Deform(pose, nil), Faces: m.Faces, Runs: m.Runs}
}

// MeshWithSources is Mesh, and also returns which of the builder's points each of the mesh's is. A caller then fills in
// SecondUVs and Rig before it shares the mesh. Its Origin is zero, since joints move points about that.
func (b *Builder) MeshWithSources() (m *Mesh, sources []uint32) {
	m = b.build(geom.Vec{})
	if m == nil {
		return nil, nil
	}
	sources = make([]uint32, len(m.Points))
	for old, index := range b.newIndex {
		if index != 0 {
			sources[index-1] = uint32(old)
		}
	}
	return m, sources
}
