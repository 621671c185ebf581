package components

import (
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/mesh"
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
