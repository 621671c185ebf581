package registry

import (
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/level"
)

// NameIndex finds the entities of one world by name. From its first search on, it follows the changes to their names.
type NameIndex struct {
	// Component holds an entity's name, and NameOf reads it from an entity that has it.
	Component ecs.IComponentType
	NameOf    func(*ecs.Entry) (*level.Scope, string)

	changes *ecs.Changes
	names   level.Names[*ecs.Entry]
}

// Find returns the entities of that name as seen from a scope, in order of Entity.Index.
func (index *NameIndex) Find(w ecs.World, from *level.Scope, name string) ([]*ecs.Entry, error) {
	if index.changes == nil {
		index.start(w)
	}
	index.update(w)
	return index.names.Find(from, name)
}

func (index *NameIndex) start(w ecs.World) {
	index.changes = ecs.NewChanges(index.Component)
	index.names.Compare = func(a, b *ecs.Entry) int { return a.Entity().Index() - b.Entity().Index() }
	// Without this, dead entities would pile up in changes until the next search.
	w.OnRemove(func(w ecs.World, _ ecs.Entity) { index.update(w) })
}

func (index *NameIndex) update(w ecs.World) {
	for e := range index.changes.Drain(w) {
		index.names.Remove(e)
		if !e.HasComponent(index.Component) {
			continue
		}
		if scope, name := index.NameOf(e); name != "" {
			index.names.Add(scope, name, e)
		}
	}
}
