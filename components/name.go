package components

import (
	"fmt"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/internal/text"
)

// Name is what level files and Find know an entity by. Sectors, the copies
// that INCLUDE makes, portals, and entities with name= have one.
var Name = ecs.NewTracked[NameData]()

// NameData is a name, and the copy of a file that it belongs to.
type NameData struct {
	Name  string
	Scope *level.Scope `json:"-"` // nil for the world at large
}

// FindAll returns the entities of that name in order of Entity.Index, as seen
// from a scope, which may be nil: see level.Names. The slice must not be changed.
func FindAll(w ecs.World, from *level.Scope, name string) ([]*ecs.Entry, error) {
	index := nameIndexes.Get(w)
	if index.changes == nil {
		index.start(w)
	}
	index.update(w)
	return index.names.Find(from, name)
}

// Find returns the one entity of that name, which may be written "copy/name".
func Find(w ecs.World, name string) (*ecs.Entry, error) {
	found, err := FindAll(w, nil, name)
	if err != nil {
		return nil, err
	}
	if len(found) > 1 {
		return nil, fmt.Errorf("the name %s is ambiguous: %d entities have it", text.Quote(name), len(found))
	}
	return found[0], nil
}

// nameIndex follows the Name components of a world, from the first search on.
type nameIndex struct {
	changes *ecs.Changes
	names   level.Names[*ecs.Entry]
}

var nameIndexes = ecs.NewResource[nameIndex]()

func (index *nameIndex) start(w ecs.World) {
	index.changes = ecs.NewChanges(Name)
	index.names.Compare = func(a, b *ecs.Entry) int { return a.Entity().Index() - b.Entity().Index() }
	// Without this, dead entities would pile up in changes until the next search.
	w.OnRemove(func(w ecs.World, _ ecs.Entity) { index.update(w) })
}

func (index *nameIndex) update(w ecs.World) {
	for e := range index.changes.Drain(w) {
		index.names.Remove(e)
		if e.HasComponent(Name) && Name.Peek(e).Name != "" {
			index.names.Add(Name.Peek(e).Scope, Name.Peek(e).Name, e)
		}
	}
}
