package render

import (
	"github.com/warren/warren/engine/internal/cull"
	"github.com/warren/warren/engine/internal/freelist"
	"github.com/warren/warren/engine/internal/gpu"
	"github.com/warren/warren/engine/mesh"
)

// instances is the transforms of a mesh's copies in one view. Mirrored ones wind the other way, so they are drawn apart.
type instances struct{ regular, mirrored []gpu.Rows }

// instanced records whole objects, with one instanced call for each material of each mesh.
func (r *recorder) instanced(objects []int32) *commandList {
	r.list.reset()
	var stored *storedMesh
	for _, id := range objects {
		o := &r.objects[id]
		if stored == nil || stored.mesh != o.Mesh {
			stored = r.resources.mesh(o.Mesh)
		}
		if r.tintOf(id) != mesh.White { // an instance has only a transform of its own
			r.addAlone(stored, id)
			continue
		}
		copies := &stored.instances
		if len(copies.regular)+len(copies.mirrored) == 0 {
			r.copied = append(r.copied, stored)
		}
		rows := rowsOf(&o.Place, o.Place.Origin.Sub(r.pass.view.Eye()))
		if o.Place.Det() < 0 {
			copies.mirrored = append(copies.mirrored, rows)
		} else {
			copies.regular = append(copies.regular, rows)
		}
	}
	for _, stored := range r.copied {
		copies := &stored.instances
		r.addCopies(stored, copies.regular, false)
		r.addCopies(stored, copies.mirrored, true)
		copies.regular = copies.regular[:0]
		copies.mirrored = copies.mirrored[:0]
	}
	r.copied = emptied(r.copied)
	return &r.list
}

// addAlone adds a whole object without instancing.
func (r *recorder) addAlone(stored *storedMesh, object int32) {
	whole := queuedDraw{stored: stored, Draw: &cull.Draw{Object: object}}
	var first uint32
	for _, run := range stored.mesh.Runs {
		if r.pass.draws(run.Material) {
			r.add(r.resources.material(run.Material), &whole, first, run.End-first)
		}
		first = run.End
	}
}

// addCopies adds the instances of one mesh that wind one way.
func (r *recorder) addCopies(stored *storedMesh, rows []gpu.Rows, mirrored bool) {
	if len(rows) == 0 {
		return
	}
	l := &r.list
	part := freelist.Span{First: len(l.instances), Size: len(rows)}
	l.instances = append(l.instances, rows...)
	l.commands = append(l.commands, command{operation: setInstances, part: part, stored: stored})
	first := 0
	for _, run := range stored.mesh.Runs {
		if r.pass.draws(run.Material) {
			b := batch{material: r.resources.material(run.Material), stored: stored, tint: mesh.White}
			r.record(drawInstanced, freelist.Span{First: first, Size: int(run.End) - first}, &b, mirrored).copies = len(rows)
		}
		first = int(run.End)
	}
	r.countDrawn(first * len(rows))
}
