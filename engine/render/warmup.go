//go:build cgo

package render

import (
	"image"
	"math/bits"
	"slices"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/cull"
	"github.com/warren/warren/engine/internal/gpu"
	"github.com/warren/warren/engine/internal/lightmap"
	"github.com/warren/warren/engine/internal/vertex"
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
	shadowTile  int
	features    features
	skyFeatures features
	suns        int
	hasOpenings bool
	mayProbe    bool
}

// materialKind stands for the materials that a driver draws with the same code.
type materialKind struct {
	variant
	translucent, casts, mayBeInstanced bool
	streams                            vertex.Set
	textures                           [mesh.TextureCount]textureKind
}

// textureKind is what Mesa has special code for in a texture.
type textureKind struct {
	powerOfTwo bool // its size
	colorSpace mesh.ColorSpace
	wraps      [2]mesh.Wrap
	filter     mesh.Filter
}

// maxPending bounds the list of objects in an app that never warms up. Past it, the scene is searched afresh.
const maxPending = 128

// noteAdded is told of the objects that have brought new meshes.
func (w *warmUp) noteAdded(added []int) {
	if len(added) > 0 && len(w.pending)+len(added) > maxPending {
		w.rescan = true
	}
	if !w.rescan {
		w.pending = append(w.pending, added...)
	}
}

// listMeshes makes pending hold one object for each mesh.
func (w *warmUp) listMeshes(objects []cull.Object) {
	w.pending = w.pending[:0]
	w.rescan = false
	listed := map[*mesh.Mesh]bool{nil: true}
	for id := range objects {
		if m := objects[id].Mesh; !listed[m] {
			listed[m] = true
			w.pending = append(w.pending, id)
		}
	}
}

// warmUpShaders draws the kinds of material that are new, or with PreloadSome the first of them.
func (r *Renderer) warmUpShaders(main *plannedView, amount Preload) {
	w, e := &r.warmUp, &r.environment
	setting := warmUpSetting{
		quality:     r.pass.quality,
		shadowTile:  r.scene.shadowSizes.largestTile,
		features:    r.pass.features,
		skyFeatures: r.pass.skyFeatures.when(e.sky != nil),
		suns:        len(e.suns),
		hasOpenings: len(r.scene.openings) > 0,
		mayProbe:    r.scene.baker.MayUse(mesh.Default(), r.scene.meshes.Bounds(), lightmap.FromProbe),
	}
	if setting != w.setting {
		w.setting = setting
		w.done = map[materialKind]bool{}
		w.rescan = true
	}
	if w.rescan {
		w.listMeshes(r.recorder.objects)
		// The nearest go first. They are needed soonest, and drawing them uploads nothing beyond the budget.
		for _, neighbor := range slices.Backward(r.preloader.neighborhood.Objects) {
			w.pending = append(w.pending, neighbor.Object)
		}
	}
	for len(w.pending) > 0 {
		last := len(w.pending) - 1
		if !r.warmUpNextKind(main, w.pending[last]) {
			w.pending = w.pending[:last]
		} else if amount == PreloadSome {
			return
		}
	}
}

// warmUpNextKind draws the first of an object's materials that is of a new kind, and reports whether there was one.
func (r *Renderer) warmUpNextKind(main *plannedView, object int) bool {
	m := r.recorder.objects[object].Mesh
	if m == nil {
		return false
	}
	box := r.scene.meshes.Box(object)
	streams := vertex.Needed(m, r.store.lit)
	isTranslucent := func(run mesh.Run) bool { return run.Material.Translucent() }
	mayBeInstanced := m.Rig == nil && m.Len() <= cull.MaxInstanceTriangles && !slices.ContainsFunc(m.Runs, isTranslucent)
	direct := *r.pass // the camera's own view
	direct.base, direct.casting = gpu.State{}, false
	for _, run := range m.Runs {
		material := run.Material
		for light := range lightmap.Sources {
			kind := materialKind{
				variant:        direct.variant(material, streams, mesh.White, light),
				streams:        streams,
				translucent:    material.Translucent(),
				casts:          material.Casts(),
				mayBeInstanced: mayBeInstanced && light == lightmap.FromShaders,
				textures:       textureKinds(material),
			}
			mayBeUsed := r.scene.baker.MayUse(material, box, light) && (m.Rig == nil || !light.HasLightmap())
			if material.Invisible || !mayBeUsed || r.warmUp.done[kind] {
				continue
			}
			r.warmUp.done[kind] = true
			list := cull.List{Draws: []cull.Draw{{Material: material, First: run.End - 1, Count: 1}}}
			if mayBeInstanced {
				list.Instances = []int32{0}
			}
			r.drawOutOfSight(main, m, list, light)
			return true
		}
	}
	return false
}

func textureKinds(m *mesh.Material) (kinds [mesh.TextureCount]textureKind) {
	for i, t := range m.Textures() {
		kinds[i] = kindOf(t)
	}
	return kinds
}

func kindOf(t *mesh.Texture) textureKind {
	if t == nil {
		return textureKind{}
	}
	texels := t.Frames[0].Rect.Dx() * t.Frames[0].Rect.Dy()
	return textureKind{
		powerOfTwo: bits.OnesCount(uint(texels)) == 1,
		colorSpace: t.ColorSpace, wraps: [2]mesh.Wrap{t.WrapU, t.WrapV}, filter: t.Filter,
	}
}

// drawOutOfSight draws a list, whose only object has that mesh, into each kind of target and view.
func (r *Renderer) drawOutOfSight(main *plannedView, m *mesh.Mesh, list cull.List, light lightmap.Source) {
	// The mesh is shrunk to a point far to one side, so that it leaves no mark on a shadow map.
	const farAside = 1e12
	scene, poseOf := r.recorder.objects, r.recorder.poseOf
	place := geom.Affine{Origin: main.view.Eye().AddScaled(main.view.Frame.X, farAside)}
	r.recorder.objects = []cull.Object{{Mesh: m, Place: place}}
	r.recorder.poseOf = func(int32) *mesh.Pose { return m.Rig.BindPose() }
	defer func() { r.recorder.objects, r.recorder.poseOf = scene, poseOf }()

	for _, target := range []*gpu.Target{r.shadows.atlas, r.shadows.suns} {
		if target != nil {
			target.Bind()
			r.beginView(&main.view, nil, gpu.State{Scissor: image.Rect(0, 0, 1, 1), Clamp: true})
			r.drawOpaque(&list, nil)
		}
	}
	r.screen.canvas.Bind()

	const corner = 1e-3 // of the picture, to keep an opening's fill cheap
	outer := plannedView{view: main.view, list: list, tint: mesh.RGB{0.5, 0.5, 0.5}}
	outer.grid, outer.unbakeableGrid = main.grid, main.unbakeableGrid
	if light != lightmap.FromShaders {
		outer.list = cull.List{}
		outer.baked.Draws = []lightmap.Draw{{Draw: list.Draws[0], Source: light}}
	}
	view := &outer.view
	view.Window = cull.Window{Right: corner, Top: corner}
	outer.outline = []geom.Vec{view.Direction(0, 0), view.Direction(corner, 0), view.Direction(0, corner)}
	if r.warmUp.setting.hasOpenings { // also through a tinted opening, and through a clear one within that
		inner, innermost := outer, outer
		inner.depth = 1
		innermost.depth = 2
		innermost.tint = mesh.White
		inner.children = []plannedView{innermost}
		outer.children = []plannedView{inner}
	}
	r.drawView(&outer)
}
