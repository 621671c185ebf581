package anim

import (
	"fmt"
	"math"
	"slices"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/internal/text"
)

// Turn is a rotation of a joint on top of what the clips give it, about the model's axes.
type Turn struct {
	Joint       string
	Now, Before Quaternion
}

// Weight is a morph weight that replaces what the clips give.
type Weight struct {
	Node        string
	Target      int
	Now, Before float64
}

// Turn turns a joint and all below it, on top of the clips, until it is called again for that joint. The angles are
// degrees about the model's axes, whichever way the joint's own lie. For a model that faces +Z, as glTF's
// do, yaw turns it to its left, pitch tips it up, and roll leans it to its right. Angles of 0 take the turn away.
func (p *Player) Turn(joint string, yaw, pitch, roll float64) error {
	node, err := p.findNode(joint)
	if err != nil {
		return err
	}
	if !geom.Finite(yaw + pitch + roll) {
		return errNotFinite
	}
	rotation := rotationAbout(geom.Vec{Y: 1}, yaw)
	rotation = rotation.mul(rotationAbout(geom.Vec{X: 1}, -pitch))
	rotation = rotation.mul(rotationAbout(geom.Vec{Z: 1}, roll))

	name := p.Model.Nodes[node].Name
	at := slices.IndexFunc(p.Turns, func(t Turn) bool { return t.Joint == name })
	if at < 0 {
		at = 0
		for at < len(p.Turns) && p.Model.index.nodes[p.Turns[at].Joint] < node {
			at++
		}
		p.Turns = slices.Insert(p.Turns, at, Turn{Joint: name, Before: noRotation})
	}
	p.Turns[at].Now = rotation
	p.Applied = false
	return nil
}

// TurnsStillNode reports whether a joint is turned that no clip moves.
func (p *Player) TurnsStillNode() bool {
	if p.Model == nil {
		return false
	}
	index := p.Model.indexed()
	return slices.ContainsFunc(p.Turns, func(t Turn) bool { return !index.animated[index.nodes[t.Joint]] })
}

// SetWeight sets the weight of one of a node's morph targets, whatever the clips say,
// until ClearWeight. Targets are counted from 0, and the weight is kept between 0 and 1.
func (p *Player) SetWeight(node string, target int, weight float64) error {
	name, err := p.morphedNode(node, target)
	if err != nil {
		return err
	}
	if !geom.Finite(weight) {
		return errNotFinite
	}
	weight = max(0, min(weight, 1))
	if at := p.findWeight(name, target); at >= 0 {
		p.Weights[at].Now = weight
	} else {
		p.Weights = append(p.Weights, Weight{name, target, weight, weight})
	}
	return nil
}

// ClearWeight gives a morph target back to the clips.
func (p *Player) ClearWeight(node string, target int) error {
	name, err := p.morphedNode(node, target)
	if err != nil {
		return err
	}
	if at := p.findWeight(name, target); at >= 0 {
		p.Weights = slices.Delete(p.Weights, at, at+1)
	}
	return nil
}

// morphedNode returns a node's name as the model spells it, if the node has a morph target.
func (p *Player) morphedNode(name string, target int) (string, error) {
	index, err := p.findNode(name)
	if err != nil {
		return "", err
	}
	node := &p.Model.Nodes[index]
	if target < 0 || target >= len(node.Weights) {
		const message = "the node %s has %d morph targets, counted from 0, and so no target %d"
		return "", fmt.Errorf(message, text.Quote(node.Name), len(node.Weights), target)
	}
	return node.Name, nil
}

func (p *Player) findWeight(node string, target int) int {
	return slices.IndexFunc(p.Weights, func(w Weight) bool { return w.Node == node && w.Target == target })
}

func (p *Player) advanceOverrides() {
	for i := range p.Weights {
		p.Weights[i].Before = p.Weights[i].Now
	}
	if len(p.Turns) == 0 {
		return
	}
	p.Turns = slices.DeleteFunc(p.Turns, func(t Turn) bool { return t.Now == noRotation })
	for i := range p.Turns {
		p.Turns[i].Before = p.Turns[i].Now
	}
}

// applyOverrides puts the turns and weights into a pose, as they are a share of the way through the last step.
func (p *Player) applyOverrides(pose *Pose, alpha float64) {
	nodes := p.Model.indexed().nodes
	for _, turn := range p.Turns {
		node, known := nodes[turn.Joint]
		if !known {
			continue
		}
		rotation := nlerp(turn.Before, turn.Now, alpha)
		if alpha == 1 {
			rotation = turn.Now
		}
		rotation = p.Model.inSpaceOf(pose, p.Model.Nodes[node].Parent, rotation)
		pose.Nodes[node].Rotation = rotation.mul(pose.Nodes[node].Rotation).Normalized()
	}
	for _, weight := range p.Weights {
		node, known := nodes[weight.Node]
		if known && weight.Target >= 0 && weight.Target < len(p.Model.Nodes[node].Weights) {
			p.Model.weightsOf(pose, node)[weight.Target] = lerp(weight.Before, weight.Now, alpha)
		}
	}
}

// inSpaceOf converts a rotation from the model's space to a node's. Of scales, it heeds only whether they mirror.
func (m *Model) inSpaceOf(pose *Pose, node int, rotation Quaternion) Quaternion {
	if node == NoParent {
		return rotation
	}
	own := &pose.Nodes[node]
	rotation = m.inSpaceOf(pose, m.Nodes[node].Parent, rotation)
	rotation = own.Rotation.inverse().mul(rotation).mul(own.Rotation)
	// Mirroring along one axis reverses the turns about the other two.
	rotation.X = float64(rotation.X * math.Copysign(1, own.Scale.Y*own.Scale.Z))
	rotation.Y = float64(rotation.Y * math.Copysign(1, own.Scale.X*own.Scale.Z))
	rotation.Z = float64(rotation.Z * math.Copysign(1, own.Scale.X*own.Scale.Y))
	return rotation
}
