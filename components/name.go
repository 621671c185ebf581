package components

import (
	"fmt"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/internal/registry"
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
	return nameIndex.Get(w).Find(w, from, name)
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

var nameIndex = ecs.NewResource(registry.NameIndex{Component: Name, NameOf: nameOf})

func nameOf(e *ecs.Entry) (*level.Scope, string) {
	name := Name.Peek(e)
	return name.Scope, name.Name
}
