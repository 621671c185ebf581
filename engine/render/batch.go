//go:build cgo

package render

import (
	"cmp"
	"slices"

	"github.com/warren/warren/engine/mesh"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/cull"
	"github.com/warren/warren/engine/internal/gpu"
	"github.com/warren/warren/engine/internal/lighting"
)

// batcher turns one view's list into as few draw calls as it can.
type batcher struct {
	// For the frame.
	seconds   float64
	objects   []cull.Object
	tints     map[int32]mesh.RGB
	giantSize float64 // beyond which a triangle is clipped before it is drawn
	additive  bool
	wireframe bool
	casting   bool // shadow maps are being drawn

	// For the view.
	view         *View
	viewNumber   int // counts views, so that a program can tell whether its uniforms are for this one
	grid         *lighting.Grid
	clipSlack    float64 // see plannedView
	viewFeatures features
	projection   [16]float32
	base         gpu.State
	unflushed    int // triangles drawn since the last flush
	flushAt      int

	// The draw call that is being gathered.
	pending          batch
	ranges           gpu.Ranges
	pendingTriangles int

	// Scratch space.
	active      []*material // with something queued, the nearest first
	instanced   []*storedMesh
	translucent []translucentFace
	corners     [][4]float32
}

// batch is what a draw call needs besides its triangles.
type batch struct {
	material *material
	stored   *storedMesh
	place    *geom.Affine
	tint     mesh.RGB
}

// sharesCall reports whether the triangles of two batches can be drawn together.
func (b *batch) sharesCall(other *batch) bool {
	return b.material == other.material && b.tint == other.tint &&
		b.stored.page == other.stored.page && b.stored.hasVertexColor == other.stored.hasVertexColor &&
		(b.place == other.place || b.place.Equal(other.place))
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

func (r *Renderer) flushes() bool { return r.quality.flushes && !r.casting }

// beginView starts a view. Its plan is nil for a shadow map.
func (r *Renderer) beginView(view *View, plan *plannedView, base gpu.State) {
	r.view = view
	r.base = base
	r.viewFeatures = clipped.when(base.Clip)
	r.grid, r.clipSlack = nil, 0
	if plan != nil {
		r.grid, r.clipSlack = &plan.grid, plan.clipSlack
	}
	r.unflushed, r.flushAt = 0, firstFlush
	r.viewNumber++
	for i, x := range view.Matrix() {
		r.projection[i] = float32(x)
	}
}

// drawOpaque draws a list's opaque triangles, material by material, and each material's from front to back.
func (r *Renderer) drawOpaque(list *cull.List) {
	var stored *storedMesh
	var m *material
	for i := range list.Draws {
		d := &list.Draws[i]
		if !r.draws(d.Material) || d.Material.Translucent() {
			continue
		}
		if source := r.objects[d.Object].Mesh; stored == nil || stored.mesh != source {
			stored = r.store.mesh(source)
		}
		if m == nil || m.Material != d.Material {
			m = r.store.materials[d.Material]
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
	r.drawPending()
	r.drawInstances(list.Instances)
}

// emptied returns a slice with no length, that keeps nothing alive.
func emptied[T any](s []T) []T {
	clear(s)
	return s[:0]
}

// drawTranslucent draws triangles one by one, from back to front.
func (r *Renderer) drawTranslucent(list *cull.List) {
	for i := range list.Draws {
		d := &list.Draws[i]
		if d.Material.Invisible || !d.Material.Translucent() {
			continue
		}
		o := &r.objects[d.Object]
		stored := r.store.mesh(o.Mesh)
		for f := d.First; f < d.First+d.Count; f++ {
			a, b, c := o.Mesh.Corners(f)
			center := o.Place.Point(a.Min(b).Min(c).Add(a.Max(b).Max(c)).Mul(0.5)).Sub(r.view.Eye())
			r.translucent = append(r.translucent, translucentFace{queuedDraw{stored, d}, f, center.Dot(center)})
		}
	}
	slices.SortFunc(r.translucent, func(a, b translucentFace) int {
		return cmp.Or(cmp.Compare(b.distance, a.distance), cmp.Compare(a.Object, b.Object), cmp.Compare(a.face, b.face))
	})
	for _, p := range r.translucent {
		r.add(r.store.materials[p.Material], p.stored, p.Object, p.face, 1)
	}
	r.drawPending()
	r.translucent = emptied(r.translucent)
}

// tintOf returns an object's tint in the view that is being drawn.
func (r *Renderer) tintOf(object int32) mesh.RGB {
	if len(r.tints) > 0 && !r.casting {
		if tint, ok := r.tints[object]; ok {
			return tint
		}
	}
	return mesh.White
}

// add has some of an object's triangles drawn, after those that were added before.
func (r *Renderer) add(m *material, stored *storedMesh, object int32, first, count uint32) {
	b := batch{material: m, stored: stored, place: &r.objects[object].Place, tint: r.tintOf(object)}
	if r.hasGiants(stored, b.place) {
		r.addWithGiants(&b, first, count)
	} else {
		r.addRange(&b, first, count)
	}
}

// addRange puts triangles in the pending call, which is drawn first if they cannot share it.
func (r *Renderer) addRange(b *batch, first, count uint32) {
	if r.pendingTriangles > 0 && !b.sharesCall(&r.pending) {
		r.drawPending()
	}
	r.pending = *b
	r.ranges.Add(b.stored.points.first, b.stored.triangles.first+int(first), int(count))
	r.pendingTriangles += int(count)
	if r.flushes() && r.unflushed+r.pendingTriangles >= r.flushAt {
		r.drawPending()
	}
}

// drawPending makes the call that has been gathered, if there is one.
func (r *Renderer) drawPending() {
	if r.pendingTriangles == 0 {
		return
	}
	b := &r.pending
	if p := r.useMaterial(b, 0, b.place.Det() < 0); p != nil {
		r.setTransform(p, b.place)
		b.stored.page.Draw(&r.ranges)
	}
	r.countDrawn(r.pendingTriangles)
	r.ranges.Reset()
	r.pending = batch{}
	r.pendingTriangles = 0
}

// maxShrink bounds how much further the eye may be in a mesh's own space than in the world's. Beyond
// it the transform is all but singular, and subtracting the eye there would lose the vertices.
const maxShrink = 1e5

// setTransform sets the uniforms that take a mesh's vertices to a space with the eye at its origin.
func (r *Renderer) setTransform(p *program, place *geom.Affine) {
	relative := *place
	relative.Origin = relative.Origin.Sub(r.view.Eye())
	// The eye, rounded as the vertices are, can be subtracted from them exactly.
	var origin [3]float32
	if localEye := relative.Inverse().Origin; localEye.Len() < maxShrink*relative.Origin.Len() {
		origin = localEye.Narrow()
	}
	rows := rowsOf(&relative, relative.Point(geom.Widen(&origin)))
	p.SetRows(p.model, &rows)
	p.Set(p.origin, origin, 0)
}

// countDrawn flushes a software rasteriser once it has enough to do.
func (r *Renderer) countDrawn(triangles int) {
	r.unflushed += triangles
	if r.flushes() && r.unflushed >= r.flushAt {
		r.device.Flush()
		r.unflushed = 0
		r.flushAt = min(flushGrowth*r.flushAt, lastFlush)
	}
}

// rowsOf returns a transform, with another origin, as shaders take it.
func rowsOf(a *geom.Affine, origin geom.Vec) gpu.Rows {
	x, y, z, o := a.X.Narrow(), a.Y.Narrow(), a.Z.Narrow(), origin.Narrow()
	return gpu.Rows{x[0], y[0], z[0], o[0], x[1], y[1], z[1], o[1], x[2], y[2], z[2], o[2]}
}
