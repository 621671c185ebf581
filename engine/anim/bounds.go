package anim

import (
	"maps"
	"math"
	"slices"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/mesh"
)

// Bounds are boxes that hold a rigged mesh, with any morph weights from 0 to 1 or that a clip gives.
// They are in the model's space for a skinned mesh, and in its node's for one that only morphs.
type Bounds struct {
	// Clips holds it at rest, and in any one clip. It is measured on samples, and has a margin.
	// It is the same as Reach if the model would take too long to sample.
	Clips geom.Box
	// Reach holds it however its joints are turned. It is also needed for a blend: halfway
	// between an arm that points forward and one that points back is one that no clip may have.
	Reach geom.Box
}

const (
	samplesPerSecond  = 30
	maxEvenSamples    = 300  // for each clip, besides its keys
	partsOfSplineSpan = 4    // at least, since a spline can overshoot its keys
	clipMargin        = 0.05 // of the box's diagonal, for the arcs between samples
	roundingMargin    = 1e-4 // of the diagonal, since meshes are skinned in single precision
)

// Sampling takes time as keys times nodes, so a small file could otherwise stop the game for hours.
// A step is about the work of posing one node once.
const (
	maxSamplingSteps = 100_000_000 // for all of a model's meshes together
	stepsPerKey      = 4           // to choose the times of the samples
)

// Bounds returns the boxes of one of the model's rigged meshes. They are worked out once for each Rig,
// which recolored copies of a mesh share.
func (m *Model) Bounds(rigged *mesh.Mesh) Bounds {
	index := m.indexed()
	index.boundsLock.Lock()
	defer index.boundsLock.Unlock()
	bounds, known := index.bounds[rigged.Rig]
	if !known {
		bounds = m.measure(rigged)
		index.bounds[rigged.Rig] = bounds
	}
	return bounds
}

func (m *Model) measure(rigged *mesh.Mesh) Bounds {
	rig := rigged.Rig
	points := morphedPoints(rigged, m.weightRanges(len(rig.Targets)))
	if len(rig.Joints) == 0 {
		all := geom.NoBox()
		for _, box := range points {
			all = all.Union(box)
		}
		all = withMargin(all, roundingMargin)
		return Bounds{all, all}
	}
	joints := jointBoxes(rig, points)
	reach := withMargin(m.reachBox(joints), roundingMargin)
	clips, ok := m.clipsBox(joints)
	if !ok {
		return Bounds{Clips: reach, Reach: reach}
	}
	clips = withMargin(clips, clipMargin)
	clips = geom.Box{Min: clips.Min.Max(reach.Min), Max: clips.Max.Min(reach.Max)}
	return Bounds{Clips: clips, Reach: reach}
}

func withMargin(box geom.Box, share float64) geom.Box {
	return box.Grown(float64(share * box.Max.Sub(box.Min).Len()))
}

// interval is the numbers from low to high.
type interval struct{ low, high float64 }

// weightRanges returns the range of each morph weight, over all nodes that have so many: several may share a mesh.
func (m *Model) weightRanges(targets int) []interval {
	if known, ok := m.index.weightRanges[targets]; ok {
		return known
	}
	ranges := make([]interval, targets)
	for i := range ranges {
		ranges[i].high = 1
	}
	include := func(weights []float64) {
		for i, weight := range weights {
			ranges[i] = interval{min(ranges[i].low, weight), max(ranges[i].high, weight)}
		}
	}
	for node := range m.Nodes {
		if len(m.Nodes[node].Weights) == targets {
			include(m.weightsOf(&m.index.rest, node))
		}
	}
	for channel := range m.channels {
		if channel.Property == Weights && len(m.Nodes[channel.Node].Weights) == targets {
			channel.controlPoints(targets, include)
		}
	}
	m.index.weightRanges[targets] = ranges
	return ranges
}

// channels yields the channels of all clips.
func (m *Model) channels(yield func(*Channel) bool) {
	for _, clip := range m.Clips {
		for i := range clip.Channels {
			if !yield(&clip.Channels[i]) {
				return
			}
		}
	}
}

// controlPoints visits values whose convex hull holds all that a channel takes on: its keys
// and, since a spline can overshoot those, the inner control points of its Bézier form.
func (c *Channel) controlPoints(width int, visit func([]float64)) {
	point := make([]float64, width)
	visitAlong := func(key, tangent int, seconds float32) {
		c.interpolate(span{key: key}, point)
		for i, slope := range c.splineSet(key, tangent, width) {
			point[i] += float64(float64(slope) * float64(seconds) / 3)
		}
		visit(point)
	}
	for key := range c.Times {
		c.interpolate(span{key: key}, point)
		visit(point)
		if c.Interpolation == CubicSpline && key > 0 {
			seconds := c.Times[key] - c.Times[key-1]
			visitAlong(key-1, outTangent, seconds)
			visitAlong(key, inTangent, -seconds)
		}
	}
}

// morphedPoints returns, for each point, the box within which morph targets move it.
func morphedPoints(rigged *mesh.Mesh, weights []interval) []geom.Box {
	boxes := make([]geom.Box, len(rigged.Points))
	for i := range boxes {
		position := rigged.Position(uint32(i)).Add(rigged.Origin)
		boxes[i] = geom.Box{Min: position, Max: position}
	}
	for t, target := range rigged.Rig.Targets {
		for i := range target.Positions {
			offset := geom.Widen(&target.Positions[i])
			low, high := offset.Mul(weights[t].low), offset.Mul(weights[t].high)
			boxes[i].Min = boxes[i].Min.Add(low.Min(high))
			boxes[i].Max = boxes[i].Max.Add(low.Max(high))
		}
	}
	return boxes
}

// jointBox holds the points that a joint moves, in the space of its node. A skinned
// point is an average of where its joints take it, so it lies in any box that holds all of theirs.
type jointBox struct {
	node int
	box  geom.Box
}

// jointBoxes leaves out the joints that move no point.
func jointBoxes(rig *mesh.Rig, points []geom.Box) []jointBox {
	boxes := make([]geom.Box, len(rig.Joints))
	for i := range boxes {
		boxes[i] = geom.NoBox()
	}
	for _, set := range rig.Influences {
		for point, influence := range set {
			for k, joint := range influence.Joints {
				if influence.Weights[k] != 0 {
					boxes[joint] = boxes[joint].Union(rig.Joints[joint].InverseBind.Box(points[point]))
				}
			}
		}
	}
	var used []jointBox
	for i, box := range boxes {
		if !box.Empty() {
			used = append(used, jointBox{rig.Joints[i].Node, box})
		}
	}
	return used
}

// clipsBox returns the box around the joints' boxes at rest, and in samples of every clip.
// It gives up if that would take more steps than the model has left.
func (m *Model) clipsBox(joints []jointBox) (all geom.Box, ok bool) {
	all = geom.NoBox()
	var pose Pose
	var matrices []geom.Affine
	include := func() {
		matrices = m.Matrices(&pose, matrices)
		for _, joint := range joints {
			all = all.Union(matrices[joint.node].Box(joint.box))
		}
	}
	m.Rest(&pose)
	include()
	moving := m.nodesAbove(joints)
	for _, clip := range m.Clips {
		if !m.index.spendSteps(clip.keyCount() * stepsPerKey) {
			return all, false
		}
		times := sampleTimes(clip, moving)
		stepsPerSample := len(pose.Nodes) + len(pose.Weights) + len(clip.Channels) + len(joints)
		if !m.index.spendSteps(len(times) * stepsPerSample) {
			return all, false
		}
		for _, seconds := range times {
			m.Sample(clip, seconds, &pose)
			include()
		}
	}
	return all, true
}

// spendSteps counts steps of sampling, and reports whether they are within the limit. Once it is passed, none are.
func (index *modelIndex) spendSteps(steps int) bool {
	index.samplingSteps += steps
	return index.samplingSteps <= maxSamplingSteps
}

func (c *Clip) keyCount() (keys int) {
	for i := range c.Channels {
		keys += len(c.Channels[i].Times)
	}
	return keys
}

// nodesAbove returns the mask of some joints and their ancestors.
func (m *Model) nodesAbove(joints []jointBox) Mask {
	mask := make(Mask, len(m.Nodes))
	for _, joint := range joints {
		for node := joint.node; node != NoParent && !mask[node]; node = m.Nodes[node].Parent {
			mask[node] = true
		}
	}
	return mask
}

// sampleTimes returns times that show all that a clip does to some nodes: their keys, and enough between those.
func sampleTimes(clip *Clip, nodes Mask) []float64 {
	const maxTurnBetweenSamples = 0.2 // radians between quaternions, which is a turn of 23 degrees
	// A gap is cut into at least as many parts as the quickest channel that starts there needs.
	parts := map[float32]int{}
	for i := range clip.Channels {
		channel := &clip.Channels[i]
		if !nodes[channel.Node] || channel.Property == Weights {
			continue
		}
		var turns []rotationKey
		if channel.needsCurve() {
			turns = newRotationCurve(channel).keys
		}
		for key, time := range channel.Times {
			needed := 1
			if turns != nil {
				needed += int(turns[key].angle / maxTurnBetweenSamples)
			} else if channel.Interpolation == CubicSpline {
				needed = partsOfSplineSpan
			}
			parts[time] = max(parts[time], needed)
		}
	}
	keys := slices.Sorted(maps.Keys(parts))
	longestStep := max(1.0/samplesPerSecond, clip.Seconds/maxEvenSamples)
	var times []float64
	for i, key := range keys {
		start := float64(key)
		times = append(times, start)
		if i+1 == len(keys) {
			break
		}
		end := float64(keys[i+1])
		count := max(parts[key], int(math.Round(min((end-start)/longestStep, maxEvenSamples))))
		for part := 1; part < count; part++ {
			times = append(times, lerp(start, end, float64(part)/float64(count)))
		}
	}
	return times
}

// reachBox returns a box that holds the joints' boxes with any rotations at all,
// and any translations and scales between those that the clips give.
func (m *Model) reachBox(joints []jointBox) geom.Box {
	if m.index.translations == nil {
		m.index.translations, m.index.scales = m.nodeRanges()
	}
	translations, scales := m.index.translations, m.index.scales
	moving := m.nodesAbove(joints)
	radii := make([]float64, len(m.Nodes)) // of a sphere about each node that holds all below it, in its own space
	for _, joint := range joints {
		radii[joint.node] = max(radii[joint.node], farthest(joint.box))
	}
	all := geom.NoBox()
	for node := len(m.Nodes) - 1; node >= 0; node-- {
		if !moving[node] {
			continue
		}
		radius := float64(radii[node] * scales[node])
		if parent := m.Nodes[node].Parent; parent != NoParent {
			radii[parent] = max(radii[parent], farthest(translations[node])+radius)
		} else {
			all = all.Union(translations[node].Grown(radius))
		}
	}
	return all
}

// nodeRanges returns, for each node, the box of its translations and the greatest factor in its scales.
func (m *Model) nodeRanges() (translations []geom.Box, scales []float64) {
	for i := range m.Nodes {
		node := &m.Nodes[i]
		size := node.Scale.Abs()
		translations = append(translations, geom.NoBox().With(node.Translation))
		scales = append(scales, max(size.X, size.Y, size.Z))
	}
	for channel := range m.channels {
		node := channel.Node
		switch channel.Property {
		case Translation:
			channel.controlPoints(3, func(v []float64) {
				translations[node] = translations[node].With(geom.Vec{X: v[0], Y: v[1], Z: v[2]})
			})
		case Scale:
			channel.controlPoints(3, func(v []float64) {
				scales[node] = max(scales[node], math.Abs(v[0]), math.Abs(v[1]), math.Abs(v[2]))
			})
		}
	}
	return translations, scales
}

// farthest returns the greatest distance from the origin to a point of a box.
func farthest(box geom.Box) float64 { return box.Min.Abs().Max(box.Max.Abs()).Len() }
