//go:build cgo

package render

import (
	"image"
	"math/bits"
	"slices"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/cull"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/gfx"
	"github.com/warren/warren/engine/mesh"
)

// warmUp has the driver compile shaders before they are needed. It does so when
// one is first drawn with, which would be a stall in the middle of play. So as
// meshes come into the scene, each new kind of material is drawn out of sight,
// in every way that it may be needed.
type warmUp struct {
	setting warmUpSetting
	done    map[materialKind]bool // in that setting
	pending []int                 // objects whose meshes have not been looked at
	rescan  bool                  // pending is not complete
}

// warmUpSetting is what shaders depend on besides their material.
type warmUpSetting struct {
	quality     quality
	features    features
	skyFeatures features
	suns        int
	hasOpenings bool
}

// materialKind stands for the materials that a driver draws with the same code.
type materialKind struct {
	variant
	translucent, casts, mayBeInstanced bool
	powerOfTwo                         [2]bool // the sizes of its textures, for which Mesa has special code
}

// maxPending bounds the list of objects in an app that never warms up. Past it, the scene is searched afresh.
const maxPending = 128

// notice is told of the objects that have brought new meshes.
func (w *warmUp) notice(added []int) {
	if len(added) > 0 && len(w.pending)+len(added) > maxPending {
		w.rescan = true
	}
	if !w.rescan {
		w.pending = append(w.pending, added...)
	}
}

// listMeshes makes pending hold one object for each mesh.
func (w *warmUp) listMeshes(objects []cull.Object) {
	w.pending, w.rescan = w.pending[:0], false
	listed := map[*mesh.Mesh]bool{nil: true}
	for id := range objects {
		if m := objects[id].Mesh; !listed[m] {
			listed[m] = true
			w.pending = append(w.pending, id)
		}
	}
}

// warmUpShaders leaves the canvas bound, and in need of clearing.
//
// A paused game, as behind its title, takes one kind of material a frame, so that its menus go on
// answering. One that is running takes all at once, as a part of loading. Without a window there is
// nobody to see a stall, and pictures are wanted soon, so only a pause is used.
func (r *renderer) warmUpShaders(app *engine.App) {
	paused := app.Clock.Paused
	if paused && app.Clock.Frame == 1 || !paused && !c.Display.Get(app.World).Windowed {
		return
	}
	w, e := &r.warmUp, &r.environment
	_, hasOpenings := c.Opening.First(app.World)
	setting := warmUpSetting{r.quality, e.features, e.skyFeatures().when(e.sky != nil), len(e.suns), hasOpenings}
	if setting != w.setting {
		w.setting, w.done, w.rescan = setting, map[materialKind]bool{}, true
	}
	if w.rescan {
		w.listMeshes(r.objects)
	}
	main := &c.Frame.Get(app.World).Passes[0]
	for len(w.pending) > 0 {
		last := len(w.pending) - 1
		if !r.warmUpNextKind(main, r.objects[w.pending[last]].Mesh) {
			w.pending = w.pending[:last]
		} else if paused {
			return
		}
	}
}

// warmUpNextKind draws the first of a mesh's materials that is of a new kind, and reports whether there was one.
func (r *renderer) warmUpNextKind(main *c.Pass, m *mesh.Mesh) bool {
	if m == nil {
		return false
	}
	vertexColor := hasVertexColor.when(hasVertexColors(m))
	isTranslucent := func(run mesh.Run) bool { return run.Material.Translucent() }
	mayBeInstanced := m.Len() <= cull.MaxInstanceTriangles && !slices.ContainsFunc(m.Runs, isTranslucent)
	r.viewFeatures = 0
	for _, run := range m.Runs {
		material := run.Material
		kind := materialKind{
			variant:        r.variant(material, vertexColor),
			translucent:    material.Translucent(),
			casts:          material.Casts(),
			mayBeInstanced: mayBeInstanced,
			powerOfTwo:     [2]bool{hasPowerOfTwoSize(material.Texture), hasPowerOfTwoSize(material.Glow)},
		}
		if material.Invisible || r.warmUp.done[kind] {
			continue
		}
		r.warmUp.done[kind] = true
		list := cull.List{Draws: []cull.Draw{{Material: material, First: run.End - 1, Count: 1}}}
		if mayBeInstanced {
			list.Instances = []int32{0}
		}
		r.drawOutOfSight(main, m, list)
		return true
	}
	return false
}

func hasPowerOfTwoSize(t *mesh.Texture) bool {
	return t != nil && bits.OnesCount(uint(t.Frames[0].Rect.Dx()*t.Frames[0].Rect.Dy())) == 1
}

// drawOutOfSight draws a list, whose only object has that mesh, into each kind of target and view.
func (r *renderer) drawOutOfSight(main *c.Pass, m *mesh.Mesh, list cull.List) {
	// The mesh is shrunk to a point far to one side, so that it leaves no mark on a shadow map.
	const farAside = 1e12
	scene := r.objects
	place := geom.Affine{Origin: main.View.Eye().AddScaled(main.View.Frame.X, farAside)}
	r.objects = []cull.Object{{Mesh: m, Place: place}}
	defer func() { r.objects = scene }()

	r.casting = true
	for _, target := range []*gfx.Target{r.shadows.atlas, r.shadows.suns} {
		if target != nil {
			target.Bind()
			r.begin(&main.View, nil, gfx.State{Scissor: image.Rect(0, 0, 1, 1), Clamp: true})
			r.drawOpaque(&list)
		}
	}
	r.casting = false
	r.screen.canvas.Bind()

	const corner = 1e-3 // of the picture, to keep an opening's fill cheap
	outer := c.Pass{View: main.View, Grid: main.Grid, List: list, Tint: mesh.RGB{0.5, 0.5, 0.5}}
	view := &outer.View
	view.Window = cull.Window{Right: corner, Top: corner}
	outer.Outline = []geom.Vec{view.Direction(0, 0), view.Direction(corner, 0), view.Direction(0, corner)}
	if r.warmUp.setting.hasOpenings { // also through a tinted opening, and through a clear one within that
		inner, innermost := outer, outer
		inner.Level = 1
		innermost.Level, innermost.Tint = 2, mesh.White
		inner.Beyond = []c.Pass{innermost}
		outer.Beyond = []c.Pass{inner}
	}
	r.drawPass(&outer)
}
