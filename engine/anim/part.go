package anim

import "github.com/warren/warren/engine/geom"

// Part is something that a node carries, such as a sector, within a hierarchy that leaves out some of the model's nodes.
type Part struct {
	Model *Model
	// Node carries it, and Above is the ancestor in whose space it is placed, or NoParent.
	// They are equal for a part that no node moves, such as a skinned mesh.
	Node, Above int
}

// Place returns where a pose puts the part, in the space of the node above it.
func (p *Part) Place(pose *Pose) geom.Affine { return p.Model.Relative(pose, p.Node, p.Above) }

// Animated reports whether any clip can change the part's Place.
func (p *Part) Animated() bool { return p.dependsOn(p.Model.Animated) }

// TurnedBy reports whether any of a player's turns changes the part's Place.
func (p *Part) TurnedBy(player *Player) bool {
	nodes := p.Model.indexed().nodes
	for _, turn := range player.Turns {
		turned, known := nodes[turn.Joint]
		if known && p.dependsOn(func(node int) bool { return node == turned }) {
			return true
		}
	}
	return false
}

func (p *Part) dependsOn(matches func(node int) bool) bool {
	for node := p.Node; node != p.Above && node != NoParent; node = p.Model.Nodes[node].Parent {
		if matches(node) {
			return true
		}
	}
	return false
}
