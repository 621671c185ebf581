package render

import (
	"cmp"
	"slices"

	"github.com/warren/warren/engine/internal/cull"
	"github.com/warren/warren/engine/internal/freelist"
	"github.com/warren/warren/engine/mesh"
)

// recorder turns what culling has found in a view into sorted commands, with as few calls as it can.
// Each of opaque, instanced and translucent returns a list that is good until the next.
type recorder struct {
	pass      pass
	resources resources
	objects   []cull.Object
	tints     map[int32]mesh.RGB
	giantSize float64 // beyond which a triangle is clipped before it is drawn

	list      commandList
	unflushed int // triangles since the last flush
	flushAt   int

	// Scratch space.
	active  []*material   // with something queued, the nearest first
	copied  []*storedMesh // with instances queued
	faces   []translucentFace
	clipper clipper
}

// resources says where meshes and materials are on the GPU.
type resources interface {
	// mesh uploads a mesh, with its materials, unless that has been done.
	mesh(*mesh.Mesh) *storedMesh
	// material returns a material of an uploaded mesh.
	material(*mesh.Material) *material
}

type queuedDraw struct {
	stored *storedMesh
	*cull.Draw
}

type translucentFace struct {
	queuedDraw
	face     uint32
	distance float64
}

// A software rasteriser fills pixels on other threads, but only once it is
// flushed. The nearest triangles cover most of the picture, so the first flush
// comes early, and the rest are set up while those are filled.
const (
	firstFlush  = 1024
	lastFlush   = 4096
	flushGrowth = 4
)

// begin starts a view, whose part of the pass has been filled in.
func (r *recorder) begin() {
	r.unflushed = 0
	r.flushAt = firstFlush
}

// opaque records opaque triangles, material by material, and each material's from front to back.
func (r *recorder) opaque(draws []cull.Draw) *commandList {
	r.list.reset()
	var stored *storedMesh
	var m *material
	for i := range draws {
		d := &draws[i]
		if !r.pass.draws(d.Material) || d.Material.Translucent() {
			continue
		}
		if source := r.objects[d.Object].Mesh; stored == nil || stored.mesh != source {
			stored = r.resources.mesh(source)
		}
		if m == nil || m.Material != d.Material {
			m = r.resources.material(d.Material)
		}
		if len(m.queue) == 0 {
			r.active = append(r.active, m)
		}
		m.queue = append(m.queue, queuedDraw{stored, d})
	}
	for _, m := range r.active {
		for _, q := range m.queue {
			r.add(m, q.stored, q.Object, q.First, q.Count)
		}
		m.queue = emptied(m.queue)
	}
	r.active = emptied(r.active)
	return &r.list
}

// translucent records translucent triangles one by one, from back to front.
func (r *recorder) translucent(draws []cull.Draw) *commandList {
	r.list.reset()
	for i := range draws {
		d := &draws[i]
		if !d.Material.Translucent() || !r.pass.draws(d.Material) {
			continue
		}
		o := &r.objects[d.Object]
		queued := queuedDraw{r.resources.mesh(o.Mesh), d}
		for face := d.First; face < d.First+d.Count; face++ {
			a, b, c := o.Mesh.Corners(face)
			low, high := a.Min(b).Min(c), a.Max(b).Max(c)
			toCenter := o.Place.Point(low.Add(high).Mul(0.5)).Sub(r.pass.view.Eye())
			r.faces = append(r.faces, translucentFace{queued, face, toCenter.Dot(toCenter)})
		}
	}
	slices.SortFunc(r.faces, func(a, b translucentFace) int {
		return cmp.Or(cmp.Compare(b.distance, a.distance), cmp.Compare(a.Object, b.Object), cmp.Compare(a.face, b.face))
	})
	for _, f := range r.faces {
		r.add(r.resources.material(f.Material), f.stored, f.Object, f.face, 1)
	}
	r.faces = emptied(r.faces)
	return &r.list
}

// tintOf returns an object's tint in the view that is being drawn.
func (r *recorder) tintOf(object int32) mesh.RGB {
	if len(r.tints) > 0 && !r.pass.casting {
		if tint, ok := r.tints[object]; ok {
			return tint
		}
	}
	return mesh.White
}

// add has some of an object's triangles drawn, after those that were added before.
func (r *recorder) add(m *material, stored *storedMesh, object int32, first, count uint32) {
	b := batch{material: m, stored: stored, place: &r.objects[object].Place, tint: r.tintOf(object)}
	if r.hasGiants(stored, b.place) {
		r.addWithGiants(&b, first, count)
	} else {
		r.addRange(&b, first, count)
	}
}

// addRange puts triangles in the last command or, if they cannot share its call, in a new one.
func (r *recorder) addRange(b *batch, first, count uint32) {
	l := &r.list
	last := len(l.commands) - 1
	if last >= 0 && l.commands[last].operation == drawRanges && b.sharesCall(&l.commands[last].batch) {
		l.commands[last].part.Size++
	} else {
		r.record(drawRanges, freelist.Span{First: l.ranges.Len(), Size: 1}, b, b.place.Det() < 0)
	}
	l.ranges.Add(b.stored.vertices.First, b.stored.triangles.First+int(first), int(count))
	r.countDrawn(int(count))
}

// record appends a command that draws.
func (r *recorder) record(op operation, part freelist.Span, b *batch, mirrored bool) *command {
	m := b.material.Material
	v := r.pass.variant(m, b.stored.page.streams, b.tint)
	v.features |= instanced.when(op == drawInstanced)
	state := r.pass.state(m, v, mirrored)
	l := &r.list
	l.commands = append(l.commands, command{operation: op, part: part, batch: *b, variant: v, state: state})
	return &l.commands[len(l.commands)-1]
}

// countDrawn flushes a software rasteriser once it has enough to do.
func (r *recorder) countDrawn(triangles int) {
	r.unflushed += triangles
	if r.unflushed >= r.flushAt && r.pass.quality.flushes && !r.pass.casting {
		r.list.commands = append(r.list.commands, command{operation: flush})
		r.unflushed = 0
		r.flushAt = min(flushGrowth*r.flushAt, lastFlush)
	}
}
