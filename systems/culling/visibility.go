package culling

import (
	"slices"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
)

// visibility passes components.Hidden down the hierarchy. It needs each entity's children for
// that, but only starts to keep track of them once something has been hidden.
type visibility struct {
	hiddenChanges, parentChanges *ecs.Changes

	nodes   []*node      // by Entity.Index; empty until something is hidden
	changed []*ecs.Entry // by the last update
}

// node is an entity's place in the hierarchy.
type node struct {
	entry    *ecs.Entry
	parent   *node
	children []*node
	position int  // among its parent's children
	hidden   bool // by its own tag or by an ancestor's
}

func newVisibility() visibility {
	return visibility{hiddenChanges: ecs.NewChanges(c.Hidden), parentChanges: ecs.NewChanges(c.Transform)}
}

// update returns the entities that have become hidden or shown. The slice is good until the next call.
func (v *visibility) update(w ecs.World) []*ecs.Entry {
	clear(v.changed)
	v.changed = v.changed[:0]
	for e := range v.hiddenChanges.Drain(w) {
		v.refresh(e)
	}
	if len(v.nodes) > 0 {
		for e := range v.parentChanges.Drain(w) {
			v.refresh(e)
		}
	}
	return v.changed
}

// hides reports whether an entity was hidden at the last update.
func (v *visibility) hides(e *ecs.Entry) bool {
	n := v.lookup(e)
	return n != nil && n.hidden
}

// lookup returns an entity's node, or nil.
func (v *visibility) lookup(e *ecs.Entry) *node {
	if i := e.Entity().Index(); i < len(v.nodes) && v.nodes[i] != nil && v.nodes[i].entry == e {
		return v.nodes[i]
	}
	return nil
}

// find returns a living entity's node, which it makes if need be.
func (v *visibility) find(e *ecs.Entry) *node {
	if n := v.lookup(e); n != nil {
		return n
	}
	i := e.Entity().Index()
	if i >= len(v.nodes) {
		v.nodes = slices.Grow(v.nodes, i+1-len(v.nodes))[:i+1]
	}
	v.remove(v.nodes[i])
	v.nodes[i] = &node{entry: e}
	return v.nodes[i]
}

// refresh follows a change to an entity's tag or parent, or its death.
func (v *visibility) refresh(e *ecs.Entry) {
	if !e.Valid() {
		v.remove(v.lookup(e))
		return
	}
	var parent *node
	if above := c.Parent(e); above != nil {
		parent = v.find(above)
	}
	if parent == nil && v.lookup(e) == nil && !e.HasComponent(c.Hidden) {
		return // most entities need no node
	}
	n := v.find(e)
	n.setParent(parent)
	v.propagate(n)
}

// remove forgets a dead entity's node, if there is one.
func (v *visibility) remove(n *node) {
	if n == nil {
		return
	}
	v.nodes[n.entry.Entity().Index()] = nil
	n.setParent(nil)
	for _, child := range n.children {
		child.parent = nil
		v.propagate(child)
	}
}

// propagate works out whether a node is hidden and, if that has changed, whether those below it are.
func (v *visibility) propagate(n *node) {
	hidden := n.entry.HasComponent(c.Hidden) || n.parent != nil && n.parent.hidden
	if hidden == n.hidden {
		return
	}
	n.hidden = hidden
	v.changed = append(v.changed, n.entry)
	for _, child := range n.children {
		v.propagate(child)
	}
}

func (n *node) setParent(parent *node) {
	if parent == n.parent {
		return
	}
	if old := n.parent; old != nil { // the last child takes its place
		last := len(old.children) - 1
		old.children[n.position] = old.children[last]
		old.children[n.position].position = n.position
		old.children[last] = nil
		old.children = old.children[:last]
	}
	n.parent = parent
	if parent != nil {
		n.position = len(parent.children)
		parent.children = append(parent.children, n)
	}
}
