package gltf

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/level/internal/desc"
	"github.com/warren/warren/engine/level/internal/memory"
	"github.com/warren/warren/engine/mesh"
)

const (
	setSize    = 4 // the joints in one set
	maxWeights = setSize * mesh.MaxInfluenceSets
	// maxWeightSets is how many of a file's sets are searched for the strongest weights.
	maxWeightSets = 16
)

// weightSet is four joints for each vertex, and their weights.
type weightSet struct {
	joints  []uint32
	weights floatArray
}

// morphTarget is how a primitive's vertices are moved. Either part may be absent.
type morphTarget struct{ positions, normals floatArray }

func (in *attributeReader) readWeightSets(from attributes) (sets []weightSet) {
	for i := range maxWeightSets {
		name := fmt.Sprintf("JOINTS_%d", i)
		index, ok := from[name]
		if !ok || in.err != nil {
			break
		}
		joints, err := in.integers(index, vec4)
		in.accept(name, index, err)
		weights := in.read(in.coordinates, from, fmt.Sprintf("WEIGHTS_%d", i), vec4)
		if in.err == nil && !weights.given() {
			in.err = fmt.Errorf("it has %s but no WEIGHTS_%d", name, i)
		}
		sets = append(sets, weightSet{joints, weights})
	}
	return sets
}

func (in *attributeReader) readTargets(sources []attributes) (targets []morphTarget) {
	if in.err != nil {
		return nil
	}
	for i, from := range sources {
		positions := in.read(in.coordinates, from, "POSITION", vec3)
		normals := in.read(in.coordinates, from, "NORMAL", vec3)
		if in.err != nil {
			in.err = fmt.Errorf("morph target %d: %w", i, in.err)
			return nil
		}
		targets = append(targets, morphTarget{positions, normals})
	}
	return targets
}

// addRig gives a geometry its influences and morph targets. Sources has an entry for each of its points.
func (p *parser) addRig(g *geometry, parts []*decodedPrimitive, sources []vertexSource, skinned bool, targets int) error {
	if err := p.chargeTemporary(int(memory.RigCost(len(sources), mesh.MaxInfluenceSets, targets))); err != nil {
		return err
	}
	g.mesh.Rig = &mesh.Rig{}
	for i := range targets {
		g.mesh.Rig.Targets = append(g.mesh.Rig.Targets, gatherTarget(parts, sources, i))
	}
	if !skinned {
		return nil
	}
	var err error
	g.mesh.Rig.Influences, g.joints, err = gatherInfluences(parts, sources)
	return err
}

// gatherTarget puts a morph target's offsets in the order of the mesh's points.
func gatherTarget(parts []*decodedPrimitive, sources []vertexSource, index int) mesh.MorphTarget {
	result := mesh.MorphTarget{Positions: make([][3]float32, len(sources))}
	for point, source := range sources {
		part := parts[source.primitive]
		if index >= len(part.targets) {
			continue
		}
		target := &part.targets[index]
		if target.positions.given() {
			result.Positions[point] = [3]float32(target.positions.at(int(source.vertex)))
		}
		if target.normals.given() && part.normals.given() {
			if result.Normals == nil {
				result.Normals = make([][3]float32, len(sources))
			}
			result.Normals[point] = [3]float32(target.normals.at(int(source.vertex)))
		}
	}
	return result
}

// gatherInfluences returns the influences of a mesh's points, and which of the skin's joints they stand for.
func gatherInfluences(parts []*decodedPrimitive, sources []vertexSource) (sets [][]mesh.Influence, used []uint32, err error) {
	slots := map[uint32]int{} // by the skin's joint: its index in used
	var weights []jointWeight
	for point, source := range sources {
		weights = parts[source.primitive].strongestWeights(weights[:0], int(source.vertex))
		for i, w := range weights {
			slot, known := slots[w.joint]
			if !known {
				slot = len(used)
				slots[w.joint] = slot
				used = append(used, w.joint)
			}
			if i/setSize == len(sets) {
				sets = append(sets, make([]mesh.Influence, len(sources)))
			}
			influence := &sets[i/setSize][point]
			influence.Joints[i%setSize] = uint8(slot)
			influence.Weights[i%setSize] = w.weight
		}
	}
	if len(used) > mesh.MaxJoints {
		return nil, nil, fmt.Errorf("%d joints move it, over the limit of %d. Split it into parts", len(used), mesh.MaxJoints)
	}
	return sets, used, nil
}

type jointWeight struct {
	joint  uint32
	weight float32
}

// strongestWeights fills an empty slice with a vertex's weights, strongest first, so that they add up to 1.
// A vertex with no weight at all follows the first joint that it names.
func (d *decodedPrimitive) strongestWeights(weights []jointWeight, vertex int) []jointWeight {
	for _, set := range d.weightSets {
		for i, weight := range set.weights.at(vertex) {
			if weight > 0 {
				weights = append(weights, jointWeight{set.joints[setSize*vertex+i], weight})
			}
		}
	}
	if len(weights) == 0 {
		only := jointWeight{weight: 1}
		if len(d.weightSets) > 0 {
			only.joint = d.weightSets[0].joints[setSize*vertex]
		}
		return append(weights, only)
	}
	slices.SortStableFunc(weights, func(a, b jointWeight) int { return cmp.Compare(b.weight, a.weight) })
	weights = weights[:min(len(weights), maxWeights)]
	var total float32
	for _, w := range weights {
		total += w.weight
	}
	for i := range weights {
		weights[i].weight /= total
	}
	return weights
}

// bindJoints returns some of a skin's joints.
func (p *parser) bindJoints(index integer, used []uint32) ([]mesh.Joint, error) {
	const jointSize = 104
	if err := p.chargeRetained(len(used)*jointSize, "joints"); err != nil {
		return nil, err
	}
	source := &p.doc.Skins[index]
	name := label("skin", index, source.Name)
	var matrices floatArray
	if source.InverseBindMatrices != nil {
		var err error
		matrices, err = p.coordinates(*source.InverseBindMatrices, mat4)
		if err != nil {
			return nil, fmt.Errorf("%s: inverseBindMatrices: %w", name, err)
		}
		if matrices.count() < len(source.Joints) {
			const message = "%s has %d joints, but accessor %d has inverse bind matrices for %d"
			return nil, fmt.Errorf(message, name, len(source.Joints), *source.InverseBindMatrices, matrices.count())
		}
	}
	joints := make([]mesh.Joint, len(used))
	for i, joint := range used {
		if int(joint) >= len(source.Joints) {
			const message = "a vertex follows joint %d, but %s has %s"
			return nil, fmt.Errorf(message, joint, name, desc.Plural(len(source.Joints), "joint"))
		}
		joints[i] = mesh.Joint{Node: p.scene.byIndex[source.Joints[joint]].order, InverseBind: geom.Identity()}
		if matrices.given() {
			var matrix mgl64.Mat4
			for k, value := range matrices.at(int(joint)) {
				matrix[k] = float64(value)
			}
			joints[i].InverseBind = geom.FromMat4(&matrix)
		}
	}
	return joints, nil
}
