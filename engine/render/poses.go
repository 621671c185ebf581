package render

import (
	"cmp"
	"math"
	"slices"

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
	starts map[*mesh.Pose]int
	morphs [][4]float32 // scratch space
}

func (l *poseList) reset() {
	l.rows = l.rows[:0]
	clear(l.starts)
}

// add returns the row at which a mesh's pose starts.
func (l *poseList) add(stored *storedMesh, pose *mesh.Pose) int {
	start, known := l.starts[pose]
	if known {
		return start
	}
	if l.starts == nil {
		l.starts = map[*mesh.Pose]int{}
	}
	l.pad(-len(l.rows) & (gpu.BlockAlignment - 1))
	start = len(l.rows)
	l.starts[pose] = start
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
