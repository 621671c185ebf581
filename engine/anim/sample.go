package anim

import (
	"slices"
	"sync"
	"unsafe"

	"github.com/warren/warren/engine/geom"
)

// sampler is a clip in a form that is quick to sample. It is built when the clip is first played.
type sampler struct {
	once sync.Once
	// constants are the nodes that the clip holds in some other place than at rest. Exporters write
	// a channel for every property of every joint, and most of those never change.
	constants []placedNode
	timelines []timeline
}

type placedNode struct {
	node      int
	transform Transform
}

// timeline is the channels that have the same key times, which are searched once for all of them.
type timeline struct {
	times     []float32
	rotations []rotationCurve // those that are Linear
	others    []*Channel
}

// rotationCurve is a Linear channel of rotations.
type rotationCurve struct {
	node int
	keys []rotationKey
}

type rotationKey struct {
	rotation Quaternion // of length 1, and on the same side as the key before
	angle    float64    // to the next key
}

// Cost returns the bytes that a channel takes once it has been played. Keys that it shares with others count in full,
// since playing and measuring go through them for each channel: a limit on the cost then limits that time too.
func (c *Channel) Cost() int {
	const (
		overhead   = 256 // the Channel and its part of a sampler, with room for their slices to grow
		numberSize = 4
	)
	bytes := overhead + (len(c.Times)+len(c.Values))*numberSize
	if c.needsCurve() {
		bytes += len(c.Times) * int(unsafe.Sizeof(rotationKey{}))
	}
	return bytes
}

// needsCurve reports whether a channel is sampled through a rotationCurve.
func (c *Channel) needsCurve() bool { return c.Property == Rotation && c.Interpolation == Linear }

// span is where a time lies among keys: a share of the way from one key to the next. Outside them, the share is 0.
type span struct {
	key            int
	share, seconds float64
}

// Sample sets a pose to one of the model's clips at a time. What the clip does not animate is at rest.
func (m *Model) Sample(clip *Clip, seconds float64, pose *Pose) {
	index := m.indexed()
	s := index.samplers[clip]
	s.once.Do(func() { s.build(m, clip) })
	pose.Set(&index.rest)
	for i := range s.constants {
		pose.Nodes[s.constants[i].node] = s.constants[i].transform
	}
	for i := range s.timelines {
		line := &s.timelines[i]
		at := findSpan(line.times, seconds)
		for _, curve := range line.rotations {
			pose.Nodes[curve.node].Rotation = curve.at(at)
		}
		for _, channel := range line.others {
			m.sampleChannel(channel, at, pose)
		}
	}
}

func (s *sampler) build(m *Model, clip *Clip) {
	var held Pose
	m.Rest(&held)
	for i := range clip.Channels {
		channel := &clip.Channels[i]
		if channel.Property != Weights && channel.isConstant() {
			m.sampleChannel(channel, span{}, &held)
			continue
		}
		line := s.timelineFor(channel.Times)
		if channel.needsCurve() {
			line.rotations = append(line.rotations, newRotationCurve(channel))
		} else {
			line.others = append(line.others, channel)
		}
	}
	for node, transform := range held.Nodes {
		if transform != m.index.rest.Nodes[node] {
			s.constants = append(s.constants, placedNode{node, transform})
		}
	}
}

// timelineFor returns a timeline with these times, which it adds if need be.
func (s *sampler) timelineFor(times []float32) *timeline {
	const searched = 8 // of the latest: searching all would take quadratic time if every channel had its own times
	for i := max(0, len(s.timelines)-searched); i < len(s.timelines); i++ {
		if slices.Equal(s.timelines[i].times, times) {
			return &s.timelines[i]
		}
	}
	s.timelines = append(s.timelines, timeline{times: times})
	return &s.timelines[len(s.timelines)-1]
}

func (c *Channel) isConstant() bool {
	if c.Interpolation == CubicSpline {
		return len(c.Times) == 1
	}
	width := len(c.Values) / len(c.Times)
	return slices.Equal(c.Values[width:], c.Values[:len(c.Values)-width])
}

func newRotationCurve(channel *Channel) rotationCurve {
	keys := make([]rotationKey, len(channel.Times))
	for i := range keys {
		v := channel.Values[4*i:]
		rotation := Quaternion{float64(v[0]), float64(v[1]), float64(v[2]), float64(v[3])}.Normalized()
		if i > 0 {
			rotation = rotation.nearestTo(keys[i-1].rotation)
			keys[i-1].angle = angleBetween(keys[i-1].rotation, rotation)
		}
		keys[i].rotation = rotation
	}
	return rotationCurve{channel.Node, keys}
}

func (c rotationCurve) at(at span) Quaternion {
	key := &c.keys[at.key]
	if at.share == 0 || key.angle == 0 {
		return key.rotation
	}
	return slerp(key.rotation, c.keys[at.key+1].rotation, key.angle, at.share)
}

func findSpan(times []float32, seconds float64) span {
	// Keys are single precision. Comparing in double would put 0.1 seconds just before the key at 0.1.
	rounded := float32(seconds)
	reached, end := 0, len(times)
	for reached < end {
		middle := (reached + end) / 2
		if times[middle] <= rounded {
			reached = middle + 1
		} else {
			end = middle
		}
	}
	if reached == 0 {
		return span{}
	}
	at := span{key: reached - 1}
	if reached < len(times) {
		start := float64(times[at.key])
		at.seconds = float64(times[reached]) - start
		at.share = max(0, (seconds-start)/at.seconds)
	}
	return at
}

// sampleChannel sets a channel's property in a pose. Between keys, a Linear rotation needs a rotationCurve instead.
func (m *Model) sampleChannel(channel *Channel, at span, pose *Pose) {
	node := &pose.Nodes[channel.Node]
	switch channel.Property {
	case Translation:
		node.Translation = channel.vector(at)
	case Scale:
		node.Scale = channel.vector(at)
	case Rotation:
		var v [4]float64
		channel.interpolate(at, v[:])
		node.Rotation = Quaternion{v[0], v[1], v[2], v[3]}.Normalized()
	case Weights:
		channel.interpolate(at, m.weightsOf(pose, channel.Node))
	}
}

func (c *Channel) vector(at span) geom.Vec {
	if c.Interpolation == Linear && at.share != 0 { // the usual case, without a loop
		keys := c.Values[3*at.key:]
		return geom.Widen((*[3]float32)(keys)).Lerp(geom.Widen((*[3]float32)(keys[3:])), at.share)
	}
	var v [3]float64
	c.interpolate(at, v[:])
	return geom.Vec{X: v[0], Y: v[1], Z: v[2]}
}

// interpolate works out each of the property's numbers on its own.
func (c *Channel) interpolate(at span, out []float64) {
	if c.Interpolation == CubicSpline {
		c.interpolateSpline(at, out)
		return
	}
	values := c.Values[at.key*len(out):]
	for i := range out {
		out[i] = float64(values[i])
		if c.Interpolation == Linear && at.share != 0 {
			out[i] = lerp(out[i], float64(values[len(out)+i]), at.share)
		}
	}
}

// The sets of numbers that a key of a CubicSpline has.
const (
	inTangent = iota
	keyValue
	outTangent
	setsPerSplineKey
)

// splineSet returns one of a key's sets of numbers.
func (c *Channel) splineSet(key, set, width int) []float32 {
	return c.Values[(key*setsPerSplineKey+set)*width:][:width]
}

// interpolateSpline evaluates a cubic Hermite spline. Its tangents are per second, so they are scaled by the span's length.
func (c *Channel) interpolateSpline(at span, out []float64) {
	from := c.splineSet(at.key, keyValue, len(out))
	if at.share == 0 {
		for i := range out {
			out[i] = float64(from[i])
		}
		return
	}
	leaving := c.splineSet(at.key, outTangent, len(out))
	arriving := c.splineSet(at.key+1, inTangent, len(out))
	to := c.splineSet(at.key+1, keyValue, len(out))

	t := at.share
	square := float64(t * t)
	cube := float64(square * t)
	toWeight := float64(3*square) - float64(2*cube)
	leavingWeight := at.seconds * (cube - float64(2*square) + t)
	arrivingWeight := at.seconds * (cube - square)
	for i := range out {
		out[i] = lerp(float64(from[i]), float64(to[i]), toWeight) +
			float64(leavingWeight*float64(leaving[i])) + float64(arrivingWeight*float64(arriving[i]))
	}
}
