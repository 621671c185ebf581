package components

import (
	"fmt"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/engine/text"
)

// Sector marks a part of a level. What it holds are its children.
var Sector = ecs.NewComponentType[SectorData]()

// SectorData says where a sector came from.
type SectorData struct{ Name, File string }

// Triangles is an entity's geometry. It is drawn, hides things and is solid,
// as its materials say. A change shows in the next frame.
var Triangles = ecs.NewTracked[TrianglesData]()

// TrianglesData holds a mesh, which any number of entities may share.
type TrianglesData struct {
	Mesh *mesh.Mesh // nil for nothing
}

// Edit replaces the mesh with what edit makes of a copy of its triangles.
// Other entities that shared the mesh keep the old one.
func (t *TrianglesData) Edit(edit func([]mesh.Triangle) []mesh.Triangle) {
	t.Mesh = mesh.New(edit(t.Mesh.Triangles()))
}

// Name is what level files and Find know an entity by. Sectors, the copies
// that INCLUDE makes, portals, and entities with name= have one.
var Name = ecs.NewTracked[NameData]()

// NameData is a name, and the copy of a file that it belongs to.
type NameData struct {
	Name  string
	Scope *level.Scope // nil for the world at large
}

type nameIndex struct {
	changes *ecs.Changes
	names   level.Names[*ecs.Entry]
}

var names = ecs.NewResource[nameIndex]()

// FindAll returns the entities of that name, as seen from a scope, which may
// be nil: see level.Names. The slice must not be changed.
func FindAll(w ecs.World, from *level.Scope, name string) ([]*ecs.Entry, error) {
	index, stale := names.Get(w), false
	if index.changes == nil {
		index.changes = ecs.NewChanges(Name)
	}
	for range index.changes.Drain(w) {
		stale = true
	}
	if stale {
		index.names = level.Names[*ecs.Entry]{}
		for e := range Name.Iter(w) {
			if n := Name.Peek(e); n.Name != "" {
				index.names.Add(n.Scope, n.Name, e)
			}
		}
	}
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
