package animation

import (
	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
)

// childIndex lists each entity's children. An update visits only the Transforms that changed.
type childIndex struct {
	changes  *ecs.Changes
	children map[ecs.Entity][]*ecs.Entry
	links    []link // by Entity.Index
}

// link says where in the index an entity is listed.
type link struct {
	entry  *ecs.Entry
	parent ecs.Entity // Null if it is not listed
	slot   int        // among its parent's children
}

func (x *childIndex) started() bool { return x.changes != nil }

func (x *childIndex) of(e *ecs.Entry) []*ecs.Entry { return x.children[e.Entity()] }

func (x *childIndex) update(w ecs.World) {
	if !x.started() {
		x.changes = ecs.NewChanges(c.Transform)
		x.children = map[ecs.Entity][]*ecs.Entry{}
	}
	for e := range x.changes.Drain(w) {
		parent := ecs.Null
		if e.HasComponent(c.Transform) {
			parent = c.Transform.Peek(e).Parent
		}
		index := e.Entity().Index()
		for index >= len(x.links) {
			x.links = append(x.links, link{})
		}
		if old := x.links[index]; old.entry != e || old.parent != parent {
			x.unlink(old)
			x.links[index] = x.link(e, parent)
		}
	}
}

func (x *childIndex) link(e *ecs.Entry, parent ecs.Entity) link {
	if !e.Valid() {
		return link{}
	}
	if parent == ecs.Null {
		return link{entry: e}
	}
	x.children[parent] = append(x.children[parent], e)
	return link{e, parent, len(x.children[parent]) - 1}
}

// unlink takes an entity from its parent's list, by moving the last child into its slot.
func (x *childIndex) unlink(l link) {
	if l.parent == ecs.Null {
		return
	}
	siblings := x.children[l.parent]
	last := len(siblings) - 1
	if last == 0 {
		delete(x.children, l.parent)
		return
	}
	siblings[l.slot] = siblings[last]
	x.links[siblings[last].Entity().Index()].slot = l.slot
	siblings[last] = nil
	x.children[l.parent] = siblings[:last]
}
