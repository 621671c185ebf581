//go:build cgo

package render

import (
	"math"
	"slices"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/cull"
)

// The budget for uploading meshes, with their textures, before they are seen. Without one, a
// world of ten million triangles would take twice the memory, and seconds longer to load.
const (
	// preloadTriangles is how many of the triangles nearest to the eye are kept ready.
	preloadTriangles = 1 << 17
	// preloadBytesPerFrame is the upload after which a frame that loads nothing leaves the rest to the next.
	preloadBytesPerFrame = 128 << 10
	// staleShare is by how much of its radius the eye may move, or how much of its triangles may come
	// and go, before the neighbourhood is found again.
	staleShare = 1.0 / 4
)

// preloader keeps the meshes around the eye uploaded.
type preloader struct {
	neighborhood cull.Neighborhood
	valid        bool  // it has been found since the store was emptied
	changed      int   // triangles that have come or gone since then
	queue        []int // objects whose meshes are to be uploaded, the first last
	loading      bool  // the queue holds meshes that are new, and not just newly near
}

// noteChanges is told of each Commit.
func (p *preloader) noteChanges(scene *cull.Scene) {
	for _, m := range scene.Retired {
		p.changed += m.Len()
	}
	for _, id := range scene.Added {
		m := scene.Objects[id].Mesh
		if m == nil {
			continue
		}
		p.changed += m.Len()
		p.valid = p.valid && p.changed < staleShare*preloadTriangles
		p.loading = p.loading || !p.valid
		if p.valid && scene.Distance(id, p.neighborhood.Center) <= p.neighborhood.Radius {
			p.queue = append(p.queue, id)
			p.loading = true
		}
	}
}

// invalidate starts afresh, as for a new level.
func (p *preloader) invalidate() {
	p.valid = false
	p.loading = true
}

// follow finds the neighbourhood again if it is stale, and queues its meshes.
func (p *preloader) follow(scene *cull.Scene, eye geom.Vec) {
	n := &p.neighborhood
	// The radius is 0 inside a mesh that fills the budget alone. A step is then enough.
	slack := max(staleShare*n.Radius, scene.Scale)
	if p.valid && eye.Sub(n.Center).Len() <= slack {
		return
	}
	n.Find(scene, eye, preloadTriangles)
	p.valid = true
	p.changed = 0
	p.queue = p.queue[:0]
	for _, neighbor := range slices.Backward(n.Objects) {
		p.queue = append(p.queue, neighbor.Object)
	}
}

// preload uploads meshes and textures, and compiles shaders, that are not in view yet.
// It leaves the canvas bound, and in need of clearing.
func (r *Renderer) preload(main *plannedView, amount Preload) {
	if main == nil || amount == PreloadNone {
		return
	}
	r.preloadMeshes(main.view.Eye(), amount)
	r.warmUpShaders(main, amount)
}

func (r *Renderer) preloadMeshes(eye geom.Vec, amount Preload) {
	p, scene := &r.preloader, &r.scene.meshes
	p.follow(scene, eye)
	limit := r.store.uploaded + preloadBytesPerFrame
	if p.loading && amount == PreloadAll {
		limit = math.MaxInt
	}
	for len(p.queue) > 0 && r.store.uploaded < limit {
		last := len(p.queue) - 1
		if m := scene.Objects[p.queue[last]].Mesh; m != nil {
			r.store.mesh(m)
		}
		p.queue = p.queue[:last]
	}
	p.loading = p.loading && len(p.queue) > 0
}
