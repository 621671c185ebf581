//go:build cgo

package render

import (
	"github.com/warren/warren/engine/internal/gpu"
	"github.com/warren/warren/engine/mesh"
)

// instances is the transforms of a mesh's copies in one view. Mirrored ones wind the other way, so they are drawn apart.
type instances struct{ regular, mirrored []gpu.Rows }

// drawInstances draws whole objects, with one instanced call for each material of each mesh.
func (r *Renderer) drawInstances(objects []int32) {
	var stored *storedMesh
	for _, id := range objects {
		o := &r.objects[id]
		if stored == nil || stored.mesh != o.Mesh {
			stored = r.store.mesh(o.Mesh)
		}
		if r.tintOf(id) != mesh.White { // an instance has only a transform of its own
			r.drawAlone(stored, id)
			continue
		}
		copies := &stored.instances
		if len(copies.regular)+len(copies.mirrored) == 0 {
			r.instanced = append(r.instanced, stored)
		}
		rows := rowsOf(&o.Place, o.Place.Origin.Sub(r.view.Eye()))
		if o.Place.Det() < 0 {
			copies.mirrored = append(copies.mirrored, rows)
		} else {
			copies.regular = append(copies.regular, rows)
		}
	}
	for _, stored := range r.instanced {
		copies := &stored.instances
		r.drawCopies(stored, copies.regular, false)
		r.drawCopies(stored, copies.mirrored, true)
		copies.regular = copies.regular[:0]
		copies.mirrored = copies.mirrored[:0]
	}
	r.instanced = emptied(r.instanced)
}

// drawAlone draws a whole object without instancing.
func (r *Renderer) drawAlone(stored *storedMesh, object int32) {
	var first uint32
	for _, run := range stored.mesh.Runs {
		if r.draws(run.Material) {
			r.add(r.store.materials[run.Material], stored, object, first, run.End-first)
		}
		first = run.End
	}
	r.drawPending()
}

func (r *Renderer) drawCopies(stored *storedMesh, rows []gpu.Rows, mirrored bool) {
	if len(rows) == 0 {
		return
	}
	stored.page.SetInstances(rows)
	first := 0
	for _, run := range stored.mesh.Runs {
		b := batch{material: r.store.materials[run.Material], stored: stored, tint: mesh.White}
		if r.draws(run.Material) && r.useMaterial(&b, instanced, mirrored) != nil {
			stored.page.DrawInstances(stored.points.first, stored.triangles.first+first, int(run.End)-first, len(rows))
		}
		first = int(run.End)
	}
	r.countDrawn(first * len(rows))
}
