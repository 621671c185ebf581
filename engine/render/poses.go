package render

import (
	"cmp"
	"math"
	"slices"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/gpu"
	"github.com/warren/warren/engine/mesh"
)

// Meshes are deformed by the vertex shader, as rig.glsl describes. It reads a pose from a uniform
// block, and the offsets of morph targets from a table that each mesh has.

const (
	// maxMorphs is how many morph targets can shape a mesh at once. The strongest do.
	maxMorphs = 32
	// poseRows is the size of the uniform block.
	poseRows = maxMorphs + 3*mesh.MaxJoints
	// morphRowsPerPoint is the rows of a morph table for each point of each target: its position's offset and its normal's.
	morphRowsPerPoint = 2
)

// poseList is the poses that a list of commands needs, as rows of a uniform buffer.
type poseList struct {
	rows   [][4]float32
	starts map[posedMesh]int
	morphs [][4]float32 // scratch space
}

type posedMesh struct {
	stored *storedMesh
	pose   *mesh.Pose
}

func (l *poseList) reset() {
	l.rows = l.rows[:0]
	clear(l.starts)
}

// add returns the row at which a mesh's pose starts.
func (l *poseList) add(stored *storedMesh, pose *mesh.Pose) int {
	start, known := l.starts[posedMesh{stored, pose}]
	if known {
		return start
	}
	if l.starts == nil {
		l.starts = map[posedMesh]int{}
	}
	l.pad(-len(l.rows) & (gpu.BlockAlignment - 1))
	start = len(l.rows)
	l.starts[posedMesh{stored, pose}] = start
	if len(pose.Weights) > 0 {
		l.addMorphs(pose.Weights[:stored.morphTargets], len(stored.mesh.Points))
	}
	for i := range pose.Joints {
		l.rows = append(l.rows, pose.Joints[i][:]...)
	}
	return start
}

// addMorphs adds a row for each target that counts: where it starts in the table, and its weight.
func (l *poseList) addMorphs(weights []float32, points int) {
	l.morphs = l.morphs[:0]
	for target, weight := range weights {
		if weight != 0 {
			l.morphs = append(l.morphs, [4]float32{float32(target * points * morphRowsPerPoint), weight})
		}
	}
	if len(l.morphs) > maxMorphs {
		strength := func(row [4]float32) float64 { return math.Abs(float64(row[1])) }
		slices.SortStableFunc(l.morphs, func(a, b [4]float32) int { return cmp.Compare(strength(b), strength(a)) })
		l.morphs = l.morphs[:maxMorphs]
	}
	l.rows = append(l.rows, l.morphs...)
	l.pad(maxMorphs - len(l.morphs))
}

func (l *poseList) pad(rows int) {
	for range rows {
		l.rows = append(l.rows, [4]float32{})
	}
}

// isMirrored reports whether a pose, which may be nil, turns its mesh inside out, as a skeleton with a negative scale does.
func isMirrored(pose *mesh.Pose) bool {
	if pose == nil || len(pose.Joints) == 0 {
		return false
	}
	row := func(i int) geom.Vec { return geom.Widen((*[3]float32)(pose.Joints[0][i][:3])) }
	return row(0).Dot(row(1).Cross(row(2))) < 0
}

// morphTable returns the rows for some morph targets.
func morphTable(targets []mesh.MorphTarget, points int) [][4]float32 {
	rows := make([][4]float32, len(targets)*points*morphRowsPerPoint)
	for t, target := range targets {
		own := rows[t*points*morphRowsPerPoint:]
		for i := range target.Positions {
			copy(own[i*morphRowsPerPoint][:], target.Positions[i][:])
		}
		for i := range target.Normals {
			copy(own[i*morphRowsPerPoint+1][:], target.Normals[i][:])
		}
	}
	return rows
}
