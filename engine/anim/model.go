// Package anim poses models: it samples and blends clips, and works out the matrices that skin a mesh.
// It knows nothing of entities or drawing.
//
// As in package geom, results are the same to the last bit on every processor: each product that
// could be fused with a sum is converted with float64, and package math's trigonometry is not used.
package anim

import (
	"sync"

	"github.com/warren/warren/engine/geom"
)

// Model is the nodes of a file, and the clips that move them. It never changes, so any number of copies can share it.
type Model struct {
	Nodes []Node // each comes after its parent
	Clips []*Clip

	indexOnce sync.Once
	index     *modelIndex
}

// NoParent is the Parent of a node at the top.
const NoParent = -1

// Node is a part of a model, or a joint of its skeleton, as it is at rest.
type Node struct {
	Name   string
	Parent int
	// Translation, Rotation and Scale place it in its parent's space. Rotation is a unit quaternion: x, y, z and w.
	Translation, Scale geom.Vec
	Rotation           [4]float64
	// Weights has one for each morph target of the node's mesh.
	Weights []float32
}

// Clip is an animation.
type Clip struct {
	Name     string  // one that its file does not name has its index for a name
	Seconds  float64 // the time of its last key
	Channels []Channel
}

// Channel moves one property of one node. It holds its first value before its first key, and its last after its last.
type Channel struct {
	Node          int
	Property      Property
	Interpolation Interpolation
	// Times are in seconds. There is at least one, and none is less than the one before.
	Times []float32
	// Values has the property's numbers for each time in turn.
	// With CubicSpline it has three sets for each: the tangent that comes in, the value, and the tangent that goes out.
	// Rotations need not have a length of 1.
	Values []float32
}

// Property is what a channel changes.
type Property uint8

// The properties. They have 3 numbers, 4, 3, and as many as Node.Weights.
const (
	Translation Property = iota
	Rotation
	Scale
	Weights
)

// Interpolation is how a channel gets from one key to the next.
type Interpolation uint8

// The interpolations, which are glTF's.
const (
	Linear Interpolation = iota // which is spherical for a rotation
	Step
	CubicSpline
)
