//go:build cgo

package render

import (
	"image"
	"slices"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/cull"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/mesh"
)

// A driver compiles a shader when it is first drawn with, which would be a
// stall in the middle of play. So while a game is paused, as behind its title,
// each frame begins by drawing one new material in every way that it may be needed.
type rehearsal struct {
	next int // object
	done map[*material]bool
}

func (r *renderer) rehearse(frame *c.FrameData) {
	h := &r.rehearsal
	if h.done == nil {
		h.done = map[*material]bool{}
	}
	fresh := func(run mesh.Run) bool { return !h.done[r.store.materials[run.Material]] }
	for ; h.next < len(r.objects); h.next++ {
		if m := r.objects[h.next].Mesh; m != nil && slices.ContainsFunc(m.Runs, fresh) {
			r.store.mesh(m)
			run := m.Runs[slices.IndexFunc(m.Runs, fresh)]
			h.done[r.store.materials[run.Material]] = true
			r.rehearseDraw(&frame.Passes[0], cull.Draw{Material: run.Material, Object: int32(h.next), First: run.End - 1, Count: 1})
			return
		}
	}
	h.done = nil // which would keep materials alive
}

func (r *renderer) rehearseDraw(main *c.Pass, d cull.Draw) {
	pass := c.Pass{View: main.View, Grid: main.Grid, List: cull.List{Draws: []cull.Draw{d}}, Tint: mesh.RGB{0.5, 0.5, 0.5}}
	pass.View.Window = cull.Window{Right: 1e-3, Top: 1e-3}
	pass.Outline = []geom.Vec{pass.View.Direction(0, 0), pass.View.Direction(1e-3, 0), pass.View.Direction(0, 1e-3)}
	if !slices.ContainsFunc(r.objects[d.Object].Mesh.Runs, func(run mesh.Run) bool { return run.Material.Translucent() }) && r.objects[d.Object].Mesh.Len() <= 1024 {
		pass.List.Instances = []int32{d.Object}
	}
	// As the main view, in an opening, and in one within that.
	outer, inner, innermost := pass, pass, pass
	inner.Level, innermost.Level, innermost.Tint = 1, 2, mesh.White
	inner.Beyond = []c.Pass{innermost}
	outer.Beyond = []c.Pass{inner}
	r.drawPass(&outer)
	r.device.Clear(r.air.background, image.Rectangle{})
}
