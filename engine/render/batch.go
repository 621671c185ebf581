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

// batcher is the state of drawing one view's list.
type batcher struct {
	seconds   float64
	objects   []cull.Object
	tints     map[int32]mesh.RGB
	giantSize float64 // beyond which a triangle is clipped before it is drawn
	additive  bool
	wireframe bool
	casting   bool // shadow maps are being drawn

	view         *cull.View
	grid         *lighting.Grid
	clipSlack    float64 // see plannedView
	viewFeatures features
	corners      [][4]float32
	views        int
	projection   [16]float32
	base         gpu.State

	active      []*material // with something queued, the nearest first
	instanced   []*storedMesh
	translucent []translucentFace

	// What the ranges are waiting to be drawn with.
	ranges    gpu.Ranges
	material  *material
	stored    *storedMesh // the last of them
	place     *geom.Affine
	waiting   int // triangles in the ranges
	unflushed int // triangles drawn since the last flush
	flushAt   int
}

type queued struct {
	stored *storedMesh
	*cull.Draw
}

type translucentFace struct {
	queued
	face     uint32
	distance float64
}

// A software rasteriser fills pixels on other threads, but only once it is
// flushed. The nearest triangles cover most of the picture, so the first flush
// comes early, and the rest are set up while those are filled.
const (
	firstFlush = 1024
	lastFlush  = 4096
)

func (r *Renderer) flushes() bool { return r.quality.flushes && !r.casting }

// beginView starts a view. Its plan is nil for a shadow map.
func (r *Renderer) beginView(view *cull.View, plan *plannedView, base gpu.State) {
	r.view, r.base = view, base
	r.viewFeatures = clipped.when(base.Clip)
	r.grid, r.clipSlack = nil, 0
	if plan != nil {
		r.grid, r.clipSlack = &plan.grid, plan.clipSlack
	}
	r.unflushed, r.flushAt = 0, firstFlush
	r.views++
	for i, x := range view.Matrix() {
		r.projection[i] = float32(x)
	}
}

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
		m.queue = append(m.queue, queued{stored, d})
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
			r.translucent = append(r.translucent, translucentFace{queued{stored, d}, f, center.Dot(center)})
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

// add has some of an object's triangles drawn, after those that were added before.
func (r *Renderer) add(m *material, stored *storedMesh, object int32, first, count uint32) {
	place := &r.objects[object].Place
	if r.hasGiants(stored, place) {
		r.addWithGiants(m, stored, place, first, count)
	} else {
		r.addRange(m, stored, place, first, count)
	}
}

// addRange puts triangles in the ranges, first drawing those that cannot share a call with them.
func (r *Renderer) addRange(m *material, stored *storedMesh, place *geom.Affine, first, count uint32) {
	if r.waiting > 0 && !r.sharesCall(m, stored, place) {
		r.drawPending()
	}
	r.material, r.stored, r.place = m, stored, place
	r.ranges.Add(stored.points.first, stored.triangles.first+int(first), int(count))
	r.waiting += int(count)
	if r.flushes() && r.unflushed+r.waiting >= r.flushAt {
		r.drawPending()
	}
}

func (r *Renderer) sharesCall(m *material, stored *storedMesh, place *geom.Affine) bool {
	return m == r.material && stored.page == r.stored.page && stored.hasVertexColor == r.stored.hasVertexColor &&
		(place == r.place || place.Equal(r.place))
}

// drawPending draws the ranges that are waiting.
func (r *Renderer) drawPending() {
	if r.waiting == 0 {
		return
	}
	if p := r.useMaterial(r.material, r.stored, 0, r.place.Det() < 0); p != nil {
		// The eye, rounded as the vertices are, can be subtracted from them exactly.
		relative := *r.place
		relative.Origin = relative.Origin.Sub(r.view.Eye())
		var origin [3]float32
		if near := relative.Inverse().Origin; near.Len() < 1e5*relative.Origin.Len() {
			origin = near.Narrow()
		}
		relative.Origin = relative.Point(geom.Widen(&origin))
		rows := rowsOf(&relative, relative.Origin)
		p.SetRows(p.model, &rows)
		p.Set(p.origin, origin, 0)
		r.stored.page.Draw(&r.ranges)
	}
	r.countDrawn(r.waiting)
	r.ranges.Reset()
	r.waiting, r.material, r.stored = 0, nil, nil
}

func (r *Renderer) countDrawn(triangles int) {
	r.unflushed += triangles
	if r.flushes() && r.unflushed >= r.flushAt {
		r.device.Flush()
		r.unflushed, r.flushAt = 0, min(4*r.flushAt, lastFlush)
	}
}

func rowsOf(a *geom.Affine, origin geom.Vec) gpu.Rows {
	x, y, z, o := a.X.Narrow(), a.Y.Narrow(), a.Z.Narrow(), origin.Narrow()
	return gpu.Rows{x[0], y[0], z[0], o[0], x[1], y[1], z[1], o[1], x[2], y[2], z[2], o[2]}
}

func (r *Renderer) drawInstances(objects []int32) {
	var stored *storedMesh
	for _, id := range objects {
		o := &r.objects[id]
		if stored == nil || stored.mesh != o.Mesh {
			stored = r.store.mesh(o.Mesh)
			if len(stored.instances[0])+len(stored.instances[1]) == 0 {
				r.instanced = append(r.instanced, stored)
			}
		}
		rows := &stored.instances[0]
		if o.Place.Det() < 0 {
			rows = &stored.instances[1]
		}
		*rows = append(*rows, rowsOf(&o.Place, o.Place.Origin.Sub(r.view.Eye())))
	}
	for _, stored := range r.instanced {
		for hand, rows := range stored.instances {
			if len(rows) > 0 {
				r.drawCopies(stored, rows, hand == 1)
			}
			stored.instances[hand] = rows[:0]
		}
	}
	r.instanced = emptied(r.instanced)
}

func (r *Renderer) drawCopies(stored *storedMesh, rows []gpu.Rows, mirrored bool) {
	stored.page.SetInstances(rows)
	first := 0
	for _, run := range stored.mesh.Runs {
		if r.draws(run.Material) && r.useMaterial(r.store.materials[run.Material], stored, instanced, mirrored) != nil {
			stored.page.DrawInstances(stored.points.first, stored.triangles.first+first, int(run.End)-first, len(rows))
		}
		first = int(run.End)
	}
	r.countDrawn(first * len(rows))
}
