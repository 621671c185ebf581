package animation

import (
	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/engine/render"
)

// sweepInterval is how many drawn frames pass between searches for meshes that
// no flip-book has any more. A search visits every frame of every flip-book.
const sweepInterval = 60

// flipBooks shows the mesh that is due in each flip-book. It holds the others in
// the scene, or else they would be uploaded again each time that their turn came.
type flipBooks struct {
	scene      *render.Scene
	held       map[*mesh.Mesh]bool // true only during a sweep, for those still in use
	sinceSweep int
}

func newFlipBooks(scene *render.Scene) flipBooks {
	return flipBooks{scene: scene, held: map[*mesh.Mesh]bool{}}
}

// showAll covers the flip-books that were set or changed since the tick began.
func (f *flipBooks) showAll(w ecs.World) {
	playing := false
	for e := range c.Animation.Iter(w) {
		a := c.Animation.Get(e)
		f.show(e, a)
		playing = playing || len(a.Frames) > 0
	}
	f.sinceSweep++
	if len(f.held) > 0 && (!playing || f.sinceSweep >= sweepInterval) {
		f.sweep(w)
	}
}

func (f *flipBooks) show(e *ecs.Entry, a *c.AnimationData) {
	if len(a.Frames) == 0 {
		return
	}
	due := a.Frames[frameIndex(a)]
	if e.HasComponent(c.Triangles) {
		shown := c.Triangles.Peek(e).Mesh
		if shown == due {
			return
		}
		if _, held := f.held[shown]; !held && f.scene.Hold(shown) {
			f.held[shown] = false
		}
	}
	c.Triangles.SetValue(e, c.TrianglesData{Mesh: due})
}

func frameIndex(a *c.AnimationData) int {
	count := uint64(len(a.Frames))
	flips := uint64(periods(a, a.Ticks) * float64(count))
	if a.Once {
		return int(min(flips, count-1))
	}
	return int(flips % count)
}

// sweep lets go of the meshes that no flip-book has.
func (f *flipBooks) sweep(w ecs.World) {
	f.sinceSweep = 0
	for e := range c.Animation.Iter(w) {
		for _, frame := range c.Animation.Get(e).Frames {
			if _, held := f.held[frame]; held {
				f.held[frame] = true
			}
		}
	}
	for frame, inUse := range f.held {
		if inUse {
			f.held[frame] = false
		} else {
			f.scene.Release(frame)
			delete(f.held, frame)
		}
	}
}
