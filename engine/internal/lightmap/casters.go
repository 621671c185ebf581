package lightmap

import (
	"sync"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/bvh"
	"github.com/warren/warren/engine/mesh"
)

// casterTree is a hierarchy over a mesh's triangles, for light. The mesh's own keeps each material's
// triangles together, for drawing. With many materials, that makes it several times slower to search.
type casterTree struct {
	bvh.Tree
	faces []uint32 // the face that each item is, or nil if the tree is the mesh's own
}

func (t *casterTree) face(item uint32) uint32 {
	if t.faces == nil {
		return item
	}
	return t.faces[item]
}

// The sizes of mesh that get a tree of their own. A larger one's would stall a frame.
const minTreeFaces, maxTreeFaces = 128, 1 << 18

// casterTrees makes trees as they are needed. Any number of workers can use it at once.
type casterTrees struct{ byMesh sync.Map }

func needsCasterTree(m *mesh.Mesh) bool {
	return len(m.Runs) > 1 && m.Len() >= minTreeFaces && m.Len() <= maxTreeFaces
}

func (t *casterTrees) of(m *mesh.Mesh) casterTree {
	if !needsCasterTree(m) {
		return casterTree{Tree: m.Tree}
	}
	return t.maker(m)()
}

// prepare starts to make a large mesh's tree on another core.
func (t *casterTrees) prepare(m *mesh.Mesh) {
	const worthACore = 4096 // triangles
	if needsCasterTree(m) && m.Len() >= worthACore {
		go t.maker(m)()
	}
}

// maker returns a function that makes a mesh's tree once.
func (t *casterTrees) maker(m *mesh.Mesh) func() casterTree {
	maker, known := t.byMesh.Load(m)
	if !known {
		maker, _ = t.byMesh.LoadOrStore(m, sync.OnceValue(func() casterTree { return newCasterTree(m) }))
	}
	return maker.(func() casterTree)
}

func (t *casterTrees) forget(m *mesh.Mesh) { t.byMesh.Delete(m) }

func newCasterTree(m *mesh.Mesh) casterTree {
	items := make([]bvh.Item, 0, m.Len())
	var face uint32
	for _, run := range m.Runs {
		for ; face < run.End; face++ {
			if run.Material.Casts() {
				a, b, c := m.Corners(face)
				bounds := bvh.Enclose(geom.Box{Min: a.Min(b).Min(c), Max: a.Max(b).Max(c)})
				items = append(items, bvh.Item{Bounds: bounds, ID: face})
			}
		}
	}
	if len(items) == 0 {
		return casterTree{Tree: m.Tree}
	}
	result := casterTree{Tree: bvh.Shape{Leaf: 4, BySurfaceArea: true}.Build(nil, items), faces: make([]uint32, len(items))}
	for i := range items {
		result.faces[i] = items[i].ID
	}
	return result
}
