package render

import (
	"math"
	"slices"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/cull"
	"github.com/warren/warren/engine/internal/lighting"
	"github.com/warren/warren/engine/internal/lightmap"
	"github.com/warren/warren/engine/mesh"
)

// The budget for mirrors and portals. The deepest views fade, so that its end is not a hard edge.
const (
	maxOpenViews = 32
	maxViews     = 128 // with those that are closed
	maxDepth     = 8
	fadedDepths  = 3
)

// openingDepthScale is what an opening's distance is multiplied by when it is
// drawn, so that it wins against a wall that it is flush with.
const openingDepthScale = 0.999

// plannedView is one view of a frame, and what culling found in it.
type plannedView struct {
	view  View
	list  cull.List // of what shaders light alone
	baked lightmap.View
	grid  lighting.Grid
	// unbakeableGrid serves the surfaces whose lightmaps hold the other lamps.
	unbakeableGrid lighting.Grid
	children       []plannedView // the views through the openings in this one

	depth   int        // how many openings it is seen through
	outline []geom.Vec // of the last of them, relative to the eye of the parent view
	tint    mesh.RGB
	closed  bool // the budget has run out, so it shows nothing
	// clipSlack is how far view.Clip lies in front of the opening, so that it cuts away a wall that is flush with it.
	clipSlack float64

	// lightingEye is the eye that shadow maps are sized for. A mirror keeps that of its parent, whose
	// maps are sharp enough and already drawn. A portal looks at other lamps, and has its own.
	lightingEye geom.Vec
	// occluded marks a view that only exists because occlusion culling is off.
	occluded bool
}

// viewPlanner finds a frame's views, breadth first, and culls each.
type viewPlanner struct {
	views      []plannedView // the camera's is the first
	culledFrom View          // the camera's view, or what it was when culling was frozen
	culler     cull.Culler

	visibleViews, occludedViews int         // how much of each budget is spent
	budgetCuller                cull.Culler // finds the occluded openings while occlusion culling is off
	budgetList                  cull.List

	// Scratch space.
	found, unoccluded []int
	outline, spare    []geom.Vec
	planes            []geom.Plane
}

// Cull finds what a frame shows: the triangles and lights of the camera's view and of each mirror
// and portal in it, and the shadow maps that are out of date. Call it after Commit. It needs no OpenGL.
func (s *Scene) Cull(frame *Frame) Stats {
	p := &s.planner
	p.views = p.views[:0]
	if frame.View != nil && frame.hasPixels() {
		environment, lit := s.lighting(&frame.Environment)
		s.baker.BeginFrame(environment, lit, frame.Settings.Settle)
		s.followPoses(frame.View)
		p.plan(s, frame.View, &frame.Settings)
		s.baker.EndFrame(frame.View.Eye())
	}
	return s.stats()
}

func (s *Scene) stats() Stats {
	sum := Stats{Views: len(s.planner.views), SceneTriangles: s.meshes.Triangles(), RetiredMeshes: len(s.meshes.Retired)}
	for i := range s.planner.views {
		v := &s.planner.views[i]
		if v.closed {
			continue
		}
		sum.Triangles += v.list.Stats.Triangles
		sum.Ranges += len(v.list.Draws) + len(v.baked.Draws)
		sum.Instances += len(v.list.Instances)
		sum.Tested += v.list.Stats.Tested
		sum.Hidden += v.list.Stats.Hidden
		sum.Occluders += v.list.Stats.Occluders
	}
	if main := s.planner.mainView(); main != nil {
		sum.Lamps = max(main.grid.Len(), main.unbakeableGrid.Len())
		baked := &s.baker.Stats
		sum.Texels, sum.LightWork, sum.LightPaths, sum.Unsettled = baked.Texels, baked.Work, baked.Gathered, baked.Unsettled
	}
	return sum
}

// mainView returns the camera's view, or nil if the frame has none.
func (p *viewPlanner) mainView() *plannedView {
	if len(p.views) == 0 {
		return nil
	}
	return &p.views[0]
}

// plan culls each view in turn, and queues those of the openings that it shows.
func (p *viewPlanner) plan(scene *Scene, camera *View, settings *Settings) {
	if !settings.Frozen || p.culledFrom.Near == 0 {
		p.culledFrom = *camera
	}
	mode := settings.Cull
	if settings.Additive { // nothing hides anything
		mode = max(mode, cull.Frustum)
	}
	someOccluded := !settings.Additive && mode != cull.All

	// Each view's children point into this slice, so it must not move as it grows. There are two budgets.
	p.views = slices.Grow(p.views, 2*maxViews)[:1]
	main := p.mainView()
	main.view = p.culledFrom
	main.lightingEye = main.view.Eye()
	p.visibleViews, p.occludedViews = 1, 0
	for i := 0; i < len(p.views); i++ {
		v := &p.views[i]
		v.children = nil
		if v.closed {
			continue
		}
		p.culler.Cull(&scene.meshes, &v.view, mode, &v.list)
		eye := v.view.Eye()
		if v == main {
			eye = camera.Eye()
		}
		scene.baker.Split(&v.list, eye, v.lightingEye, &v.baked)
		scene.lights.Look(&p.culler, v.baked.PerPixel, v.lightingEye, &v.grid)
		v.unbakeableGrid.OnlyUnbakeable = true
		scene.lights.Look(&p.culler, v.baked.Unbakeable, v.lightingEye, &v.unbakeableGrid)
		if len(scene.openings) > 0 {
			p.queueOpenings(scene, v, someOccluded)
		}
	}
	main.view = *camera // which differs while culling is frozen
	p.planLights(&scene.lights)
}

// planLights lists the shadow maps to draw, and fills each view's grid of lamps.
func (p *viewPlanner) planLights(lights *lighting.Planner) {
	lights.Finish(p.mainView().view.Eye())
	if !lights.HasLamps() {
		return
	}
	for i := range p.views {
		if v := &p.views[i]; !v.closed {
			lights.Fill(&v.grid, v.view.Eye())
			lights.Fill(&v.unbakeableGrid, v.view.Eye())
		}
	}
}

// queueOpenings appends a view for each opening in the view that was just culled.
//
// If that was done without occlusion, some of them are occluded. They are drawn all the same, but
// from a budget of their own, since they would otherwise close openings that can be seen.
func (p *viewPlanner) queueOpenings(scene *Scene, parent *plannedView, someOccluded bool) {
	first := len(p.views)
	p.found = scene.findOpenings(p.found, &p.culler, &parent.view)
	if someOccluded {
		p.budgetCuller.Cull(&scene.meshes, &parent.view, cull.All, &p.budgetList)
		p.unoccluded = scene.findOpenings(p.unoccluded, &p.budgetCuller, &parent.view)
	}
	for _, id := range p.found {
		_, unoccluded := slices.BinarySearch(p.unoccluded, id)
		occluded := parent.occluded || someOccluded && !unoccluded
		spent := &p.visibleViews
		if occluded {
			spent = &p.occludedViews
		}
		if *spent == maxViews {
			continue
		}
		grown := p.views[:len(p.views)+1]
		child := &grown[len(grown)-1] // which keeps its buffers from earlier frames
		opening := scene.openings[id]
		if !p.lookInto(scene, &opening, parent, child) {
			continue
		}
		child.occluded = occluded
		child.closed = *spent >= maxOpenViews || parent.depth >= maxDepth
		*spent++
		p.views = grown
	}
	parent.children = p.views[first:]
}

// findOpenings returns the sorted indices of the openings that a culler shows, in the storage of found.
func (s *Scene) findOpenings(found []int, culler *cull.Culler, view *View) []int {
	found = found[:0]
	add := func(id int) { found = append(found, id) }
	eye := view.Eye()
	showsAsDrawn := func(box geom.Box) bool {
		nearer := geom.Box{Min: eye.Lerp(box.Min, openingDepthScale), Max: eye.Lerp(box.Max, openingDepthScale)}
		return culler.Shows(box.Union(nearer))
	}
	s.openingIndex.Search(showsAsDrawn, add)
	// The culler leaves out those that are nearer than the near plane.
	reach := view.Near * view.Direction(1, 1).Len()
	s.openingIndex.Overlapping(geom.Box{Min: eye, Max: eye}.Grown(reach), add)
	slices.Sort(found)
	return slices.Compact(found)
}

// Tolerances for an eye that is passing through an opening, as shares of the near plane's distance.
const (
	minEyeHeight = 1e-3 // an eye exactly in the plane is treated as this far in front of it
	outlineNear  = 1e-6 // the outline is cut off here, and not at the near plane
)

// minWindowArea is the share of the picture under which an opening is seen edge on, and gets no view.
const minWindowArea = 1e-12

// lookInto fills in the view through an opening, and reports whether any of its front is in the parent view.
func (p *viewPlanner) lookInto(scene *Scene, opening *Opening, parent, child *plannedView) bool {
	entry := &opening.Shape
	exit, ok := scene.exitOf(opening)
	if !ok || entry.Plane().Height(parent.view.Eye()) < 0 {
		return false
	}
	window := p.clipOutline(entry, &parent.view)
	if window.Area() < minWindowArea {
		return false
	}

	through := entry.Reflection()
	if opening.Portal {
		through = entry.Passage(&exit)
	}
	child.view = parent.view
	child.view.Frame = through.Mul(&parent.view.Frame)
	child.view.Window = window
	child.clipSlack = exit.Slack()
	child.view.Clip = exit.Plane()
	child.view.Clip.Offset -= child.clipSlack
	child.outline = append(child.outline[:0], p.outline...)
	child.depth = parent.depth + 1
	child.lightingEye = parent.lightingEye
	if opening.Portal {
		child.lightingEye = child.view.Eye()
	}

	depthsLeft := float32(maxDepth + 1 - child.depth)
	fade := min(1, depthsLeft/min(depthsLeft+1, fadedDepths+1))
	child.tint = mesh.RGB{opening.Tint[0] * fade, opening.Tint[1] * fade, opening.Tint[2] * fade}
	return true
}

// clipOutline leaves the part of an opening that is in view in p.outline, and returns the window around it.
func (p *viewPlanner) clipOutline(opening *geom.Opening, view *cull.View) cull.Window {
	height := opening.Plane().Height(view.Eye())
	eye := view.Eye().AddScaled(opening.Frame.Z, max(0, view.Near*minEyeHeight-height))
	p.outline = p.outline[:0]
	for _, corner := range opening.Corners() {
		p.outline = append(p.outline, corner.Sub(eye))
	}
	const nearPlane = 4 // after the four sides
	p.planes = view.Planes(p.planes[:0])
	p.planes[nearPlane].Offset = -view.Near * outlineNear
	for _, plane := range p.planes {
		p.outline, p.spare = geom.Clip(p.spare[:0], p.outline, plane, 0), p.outline
	}

	window := cull.Window{Left: math.Inf(1), Bottom: math.Inf(1), Right: math.Inf(-1), Top: math.Inf(-1)}
	for _, corner := range p.outline {
		depth := corner.Dot(view.Ahead())
		x := corner.Dot(view.Frame.X) / depth / view.Width
		y := corner.Dot(view.Frame.Y) / depth / view.Height
		window.Left, window.Right = min(window.Left, x), max(window.Right, x)
		window.Bottom, window.Top = min(window.Bottom, y), max(window.Top, y)
	}
	return window
}
