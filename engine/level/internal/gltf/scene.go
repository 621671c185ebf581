package gltf

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/warren/warren/engine/anim"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/level/internal/desc"
	"github.com/warren/warren/engine/level/internal/memory"
)

// maxDepth is how deep nodes may be nested. Whatever follows a chain of parents relies on some limit.
const maxDepth = 1024

// scene is the nodes that matter: those of the default scene, and the joints of its skins.
type scene struct {
	nodes   []*placedNode // each comes after its parent
	byIndex []*placedNode // for each of the document's nodes; nil if it does not matter
	parents []integer     // for each of the document's nodes, or noParent
}

const noParent = -1

// placedNode is a node in its hierarchy, or one instance of a node's mesh.
type placedNode struct {
	*node
	index  integer // in the document
	order  int     // in scene.nodes, and so in the file's model
	name   string  // never empty
	parent *placedNode
	depth  int

	parts        anim.Transform
	local, world geom.Affine // at rest, in its parent's space and in the file's

	properties properties
	presence   presence      // as its children inherit it
	inScene    bool          // only joints and their ancestors may be outside it
	isJoint    bool          // of a skin in the scene
	skinned    bool          // its mesh is placed by its skin
	instances  []*placedNode // which show its mesh in its place
	sector     *desc.Sector  // the one that stands where it does, if any
}

func (n *placedNode) wrap(err error) error {
	return fmt.Errorf("%s: %w", label("node", n.index, n.Name), err)
}

func (p *parser) nodeLabel(index integer) string {
	return label("node", index, p.doc.Nodes[index].Name)
}

// readScene lists and places the nodes that matter.
func (p *parser) readScene() error {
	if err := p.findParents(); err != nil {
		return err
	}
	roots, err := p.roots()
	if err != nil {
		return err
	}
	p.scene.byIndex = make([]*placedNode, len(p.doc.Nodes))
	for _, root := range roots {
		if p.scene.byIndex[root] != nil {
			return fmt.Errorf("%s is in its scene twice", p.nodeLabel(root))
		}
		if err := p.addSubtree(root); err != nil {
			return err
		}
	}
	return p.addJoints()
}

// findParents makes sure that the nodes form trees. With two parents, a few nodes could stand for billions.
func (p *parser) findParents() error {
	parents := slices.Repeat([]integer{noParent}, len(p.doc.Nodes))
	for i := range p.doc.Nodes {
		parent := integer(i)
		for _, child := range p.doc.Nodes[i].Children {
			if _, err := lookUp(p.doc.Nodes, child, "node"); err != nil {
				return fmt.Errorf("%s: children: %w", p.nodeLabel(parent), err)
			}
			if parents[child] != noParent {
				const message = "%s is a child of %s and again of %s, but a node has only one parent"
				return fmt.Errorf(message, p.nodeLabel(child), p.nodeLabel(parents[child]), p.nodeLabel(parent))
			}
			parents[child] = parent
		}
	}
	// Climb from each node until a root, or a node that some climb has passed. If that is this climb, it is a cycle.
	climbs := make([]int, len(parents))
	for start := range parents {
		climb := start + 1
		at := integer(start)
		for at != noParent && climbs[at] == 0 {
			climbs[at] = climb
			at = parents[at]
		}
		if at != noParent && climbs[at] == climb {
			return fmt.Errorf("%s is its own ancestor: the nodes go round in a cycle", p.nodeLabel(at))
		}
	}
	p.scene.parents = parents
	return nil
}

// roots returns the top nodes of the default scene, or of the whole file if it has no scenes.
func (p *parser) roots() (roots []integer, err error) {
	if len(p.doc.Scenes) == 0 {
		for i, parent := range p.scene.parents {
			if parent == noParent {
				roots = append(roots, integer(i))
			}
		}
		return roots, nil
	}
	index := valueOr(p.doc.Scene, 0)
	chosen, err := lookUp(p.doc.Scenes, index, "scene")
	if err != nil {
		return nil, err
	}
	for _, root := range chosen.Nodes {
		if _, err := lookUp(p.doc.Nodes, root, "node"); err != nil {
			return nil, fmt.Errorf("scene %d: %w", index, err)
		}
		if parent := p.scene.parents[root]; parent != noParent {
			return nil, fmt.Errorf("%s is at the top of its scene, but is a child of %s", p.nodeLabel(root), p.nodeLabel(parent))
		}
	}
	return chosen.Nodes, nil
}

// addSubtree adds a node of the scene, and all below it.
func (p *parser) addSubtree(index integer) error {
	n, err := p.addNode(index)
	if err != nil {
		return err
	}
	n.inScene = true
	if n.Mesh != nil {
		if err := p.attachMesh(n); err != nil {
			return n.wrap(err)
		}
	}
	for _, child := range n.Children {
		if err := p.addSubtree(child); err != nil {
			return err
		}
	}
	return nil
}

// addNode adds a node whose parent has been added.
func (p *parser) addNode(index integer) (*placedNode, error) {
	n := &placedNode{node: &p.doc.Nodes[index], index: index}
	n.name = cmp.Or(n.Name, fmt.Sprintf("node%d", index))
	if parent := p.scene.parents[index]; parent != noParent {
		n.parent = p.scene.byIndex[parent]
	}
	n.parts, n.local = n.placement()
	n.properties = readProperties(n.Extras)
	if err := p.place(n); err != nil {
		return nil, n.wrap(err)
	}
	p.scene.byIndex[index] = n
	return n, nil
}

// place works out what a node has from its parent, and lists it.
func (p *parser) place(n *placedNode) error {
	n.world = n.local
	n.presence = presence{solid: true, visible: true}
	if n.parent != nil {
		n.world = n.parent.world.Mul(&n.local)
		n.presence = n.parent.presence
		n.depth = n.parent.depth + 1
	}
	n.presence = n.presence.changedBy(n.properties)
	if err := n.properties.checkPresence(); err != nil {
		p.Warnf("%v", n.wrap(err))
	}
	if n.depth >= maxDepth {
		return fmt.Errorf("it is nested deeper than the limit of %d", maxDepth)
	}
	for _, matrix := range [][16]float64{n.local.Mat4(), n.world.Mat4()} {
		if err := desc.CheckCoordinates(matrix[:]); err != nil {
			return fmt.Errorf("its transform: %w", err)
		}
	}
	n.order = len(p.scene.nodes)
	p.scene.nodes = append(p.scene.nodes, n)
	return p.chargeRetained(memory.NodeCost, "nodes")
}

// attachMesh checks a node's mesh, and finds out how it is placed: by the node, by a skin, or as instances.
func (p *parser) attachMesh(n *placedNode) error {
	source, err := lookUp(p.doc.Meshes, *n.Mesh, "mesh")
	if err != nil {
		return err
	}
	n.name = cmp.Or(n.Name, source.Name, n.name)
	if n.Skin != nil {
		if _, err := lookUp(p.doc.Skins, *n.Skin, "skin"); err != nil {
			return err
		}
		n.skinned = p.traitsOf(*n.Mesh).hasJoints
	}
	if n.skinned {
		return nil
	}
	return p.addInstances(n)
}

// addJoints marks the joints of the scene's skins, and adds those that the scene lacks.
func (p *parser) addJoints() error {
	done := map[integer]bool{}
	for _, n := range p.scene.nodes { // what is added meanwhile has no skin that shows
		if !n.skinned || done[*n.Skin] {
			continue
		}
		done[*n.Skin] = true
		source := &p.doc.Skins[*n.Skin]
		for _, joint := range source.Joints {
			if _, err := lookUp(p.doc.Nodes, joint, "node"); err != nil {
				return fmt.Errorf("%s: joints: %w", label("skin", *n.Skin, source.Name), err)
			}
			if err := p.addWithAncestors(joint); err != nil {
				return err
			}
			p.scene.byIndex[joint].isJoint = true
		}
	}
	return nil
}

func (p *parser) addWithAncestors(index integer) error {
	var missing []integer
	for at := index; at != noParent && p.scene.byIndex[at] == nil; at = p.scene.parents[at] {
		missing = append(missing, at)
	}
	for _, at := range slices.Backward(missing) {
		if _, err := p.addNode(at); err != nil {
			return err
		}
	}
	return nil
}
