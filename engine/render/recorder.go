package render

import (
	"cmp"
	"slices"

	"github.com/warren/warren/engine/internal/cull"
	"github.com/warren/warren/engine/internal/freelist"
	"github.com/warren/warren/engine/internal/lightmap"
	"github.com/warren/warren/engine/mesh"
)

// recorder turns what culling has found in a view into sorted commands, with as few calls as it can.
// Each of opaque, instanced and translucent returns a list that is good until the next.
type recorder struct {
	pass      pass
	resources resources
	objects   []cull.Object
	poseOf    func(object int32) *mesh.Pose // of one that is rigged
	tints     map[int32]mesh.RGB
	giantSize float64 // beyond which a triangle is clipped before it is drawn

	list      commandList
	unflushed int // triangles since the last flush
	flushAt   int

	// Scratch space.
	active       []*material   // with something queued, the nearest first
	copied       []*storedMesh // with instances queued
	faces        []translucentFace
	clipper      clipper
	lastMesh     *storedMesh // that was queued
	lastMaterial *material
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
	baked *lightmap.Draw // nil if shaders light it alone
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
// Those with lightmaps come first, since they hide others that cost more to shade.
func (r *recorder) opaque(draws []cull.Draw, baked []lightmap.Draw) *commandList {
	r.list.reset()
	for source := lightmap.FromLightmap; source < lightmap.Sources; source++ {
		for i := range baked {
			if baked[i].Source == source {
				r.queueOpaque(&baked[i].Draw, &baked[i])
			}
		}
		r.addQueued()
	}
	for i := range draws {
		r.queueOpaque(&draws[i], nil)
	}
	r.addQueued()
	return &r.list
}

func (r *recorder) queueOpaque(d *cull.Draw, baked *lightmap.Draw) {
	if !r.pass.draws(d.Material) || d.Material.Translucent() {
		return
	}
	if source := r.objects[d.Object].Mesh; r.lastMesh == nil || r.lastMesh.mesh != source {
		r.lastMesh = r.resources.mesh(source)
	}
	if r.lastMaterial == nil || r.lastMaterial.Material != d.Material {
		r.lastMaterial = r.resources.material(d.Material)
	}
	m := r.lastMaterial
	if len(m.queue) == 0 {
		r.active = append(r.active, m)
	}
	m.queue = append(m.queue, queuedDraw{r.lastMesh, d, baked})
}

// addQueued adds what each material has in its queue.
func (r *recorder) addQueued() {
	for _, m := range r.active {
		for i := range m.queue {
			q := &m.queue[i]
			r.add(m, q, q.First, q.Count)
		}
		m.queue = emptied(m.queue)
	}
	r.active = emptied(r.active)
	r.lastMesh, r.lastMaterial = nil, nil
}

// translucent records translucent triangles one by one, from back to front.
func (r *recorder) translucent(draws []cull.Draw, baked []lightmap.Draw) *commandList {
	r.list.reset()
	for i := range draws {
		r.queueTranslucent(&draws[i], nil)
	}
	for i := range baked {
		r.queueTranslucent(&baked[i].Draw, &baked[i])
	}
	slices.SortFunc(r.faces, func(a, b translucentFace) int {
		return cmp.Or(cmp.Compare(b.distance, a.distance), cmp.Compare(a.Object, b.Object), cmp.Compare(a.face, b.face))
	})
	for i := range r.faces {
		f := &r.faces[i]
		r.add(r.resources.material(f.Material), &f.queuedDraw, f.face, 1)
	}
	r.faces = emptied(r.faces)
	return &r.list
}

func (r *recorder) queueTranslucent(d *cull.Draw, baked *lightmap.Draw) {
	if !d.Material.Translucent() || !r.pass.draws(d.Material) {
		return
	}
	o := &r.objects[d.Object]
	queued := queuedDraw{r.resources.mesh(o.Mesh), d, baked}
	for face := d.First; face < d.First+d.Count; face++ {
		a, b, c := o.Mesh.Corners(face)
		low, high := a.Min(b).Min(c), a.Max(b).Max(c)
		toCenter := o.Place.Point(low.Add(high).Mul(0.5)).Sub(r.pass.view.Eye())
		r.faces = append(r.faces, translucentFace{queued, face, toCenter.Dot(toCenter)})
	}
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

// add has some of a draw's triangles drawn, after those that were added before.
func (r *recorder) add(m *material, q *queuedDraw, first, count uint32) {
	b := batch{material: m, stored: q.stored, place: &r.objects[q.Object].Place, tint: r.tintOf(q.Object), baked: q.baked}
	switch {
	case q.stored.mesh.Rig != nil:
		b.pose = r.poseOf(q.Object)
		r.addRange(&b, first, count)
	case b.light().HasLightmap():
		r.addLightmapped(&b, first, count)
	case r.hasGiants(q.stored, b.place):
		r.addWithGiants(&b, first, count)
	default:
		r.addRange(&b, first, count)
	}
}

// addLightmapped is addRange for triangles whose vertices come from the baker, afresh for each view.
func (r *recorder) addLightmapped(b *batch, first, count uint32) {
	l := &r.list
	start := len(l.lightmapped)
	l.lightmapped = b.baked.AppendVertices(l.lightmapped, first, count)
	added := len(l.lightmapped) - start
	last := len(l.commands) - 1
	if last >= 0 && l.commands[last].operation == drawLightmapped && b.sharesCall(&l.commands[last].batch) {
		l.commands[last].part.Size += added
	} else {
		r.record(drawLightmapped, freelist.Span{First: start, Size: added}, b, false)
	}
	r.countDrawn(added / 3)
}

// addRange puts triangles in the last command or, if they cannot share its call, in a new one.
func (r *recorder) addRange(b *batch, first, count uint32) {
	l := &r.list
	last := len(l.commands) - 1
	if last >= 0 && l.commands[last].operation == drawRanges && b.sharesCall(&l.commands[last].batch) {
		l.commands[last].part.Size++
	} else {
		r.record(drawRanges, freelist.Span{First: l.ranges.Len(), Size: 1}, b, (b.place.Det() < 0) != isMirrored(b.pose))
	}
	l.ranges.Add(b.stored.vertices.First, b.stored.triangles.First+int(first), int(count))
	r.countDrawn(int(count))
}

// record appends a command that draws.
func (r *recorder) record(op operation, part freelist.Span, b *batch, mirrored bool) *command {
	m := b.material.Material
	v := r.pass.variant(m, b.stored.page.streams, b.tint, b.light())
	v.features |= instanced.when(op == drawInstanced)
	state := r.pass.state(m, v, mirrored)
	l := &r.list
	l.commands = append(l.commands, command{operation: op, part: part, batch: *b, variant: v, state: state})
	added := &l.commands[len(l.commands)-1]
	if b.pose != nil {
		added.poseRow = l.poses.add(b.stored, b.pose)
	}
	return added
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
