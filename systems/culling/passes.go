package culling

import (
	"math"
	"slices"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/cull"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/mesh"
)

// The budget for mirrors and portals. The last levels fade, so that its end is not a hard edge.
const (
	maxOpenPasses = 32
	maxPasses     = 128 // with those that are closed
	maxLevels     = 8
	fadedLevels   = 3
)

// passInfo is what planning knows of a pass, and drawing does not need.
type passInfo struct {
	// lightingEye is the eye that shadow maps are sized for. A mirror keeps that of the view that it is in, whose
	// maps are sharp enough and already drawn. A portal looks at other lamps, and has its own.
	lightingEye geom.Vec
	// hidden marks a pass that only exists because occlusion culling is off.
	hidden bool
}

// plan culls each view in turn, and queues those of the openings that it shows.
// If opaque is not set, surfaces are drawn so that they hide nothing.
func (s *state) plan(frame *c.FrameData, mode cull.Mode, opaque bool) {
	// Pass.Beyond points into this slice, so it must not move as it grows.
	frame.Passes = slices.Grow(frame.Passes[:0], 2*maxPasses)[:1]
	root := &frame.Passes[0]
	root.View = s.view
	s.passes = append(s.passes[:0], passInfo{lightingEye: s.view.Eye()})
	s.shownPasses, s.hiddenPasses = 1, 0
	for i := 0; i < len(frame.Passes); i++ {
		pass := &frame.Passes[i]
		pass.Beyond = nil
		if pass.Closed {
			continue
		}
		s.culler.Cull(&frame.Scene, &pass.View, mode, &pass.List)
		frame.Lights.Look(&s.culler, s.passes[i].lightingEye, &pass.Grid)
		if len(s.openings) > 0 {
			s.queueOpenings(frame, i, opaque && mode != cull.All)
		}
	}
	root.View = frame.View // which differs while the culling is frozen
	frame.Lights.Finish(root.View.Eye())
	for i := range frame.Passes {
		if pass := &frame.Passes[i]; !pass.Closed && frame.Lights.HasLamps() {
			frame.Lights.Fill(&pass.Grid, pass.View.Eye())
		}
	}
}

// queueOpenings appends a pass for each opening in the view that was just culled.
//
// If that was done without occlusion, some of them are hidden. They are drawn all the same, but
// from a budget of their own, since they would otherwise close openings that can be seen.
func (s *state) queueOpenings(frame *c.FrameData, index int, someHidden bool) {
	parent, first := &frame.Passes[index], len(frame.Passes)
	s.found = s.findOpenings(s.found, &s.culler, &parent.View)
	if someHidden {
		s.budgetCuller.Cull(&frame.Scene, &parent.View, cull.All, &s.budgetList)
		s.unoccluded = s.findOpenings(s.unoccluded, &s.budgetCuller, &parent.View)
	}
	for _, id := range s.found {
		info := s.passes[index]
		if _, unoccluded := slices.BinarySearch(s.unoccluded, id); someHidden && !unoccluded {
			info.hidden = true
		}
		spent := &s.shownPasses
		if info.hidden {
			spent = &s.hiddenPasses
		}
		if *spent == maxPasses {
			continue
		}
		n := len(frame.Passes)
		pass := &frame.Passes[:n+1][n]
		if !s.lookInto(s.openings[id], parent, pass) {
			continue
		}
		if c.Opening.Peek(s.openings[id]).To != ecs.Null {
			info.lightingEye = pass.View.Eye()
		}
		pass.Closed = *spent >= maxOpenPasses || parent.Level >= maxLevels
		*spent++
		frame.Passes = frame.Passes[:n+1]
		s.passes = append(s.passes, info)
	}
	parent.Beyond = frame.Passes[first:]
}

// findOpenings returns the sorted numbers of the openings that a culler shows, in the storage of found.
func (s *state) findOpenings(found []int, culler *cull.Culler, view *cull.View) []int {
	found = found[:0]
	add := func(id int) { found = append(found, id) }
	eye := view.Eye()
	showsAsDrawn := func(box geom.Box) bool {
		nearer := geom.Box{Min: eye.Lerp(box.Min, c.OpeningDepthScale), Max: eye.Lerp(box.Max, c.OpeningDepthScale)}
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
	leastEyeHeight = 1e-3 // an eye exactly in the plane is treated as this far in front of it
	outlineNear    = 1e-6 // the outline is cut off here, and not at the near plane
)

// leastWindow is the share of the picture under which an opening is seen edge on, and gets no pass.
const leastWindow = 1e-12

// lookInto fills in the pass that an opening shows, if any of its front is in view.
func (s *state) lookInto(e *ecs.Entry, parent, pass *c.Pass) bool {
	entry, exit, ok := c.Ends(e, c.RenderTransform)
	view := &parent.View
	if !ok || entry.Plane().Height(view.Eye()) < 0 {
		return false
	}
	window := s.clipOutline(&entry, view)
	if window.Area() < leastWindow {
		return false
	}

	opening := c.Opening.Peek(e)
	through := entry.Reflection()
	if opening.To != ecs.Null {
		through = entry.Passage(&exit)
	}
	pass.View = *view
	pass.View.Frame, pass.View.Window = through.Mul(&view.Frame), window
	pass.View.Clip, pass.ClipSlack = exit.Plane(), exit.Slack()
	pass.View.Clip.Offset -= pass.ClipSlack
	pass.Outline = append(pass.Outline[:0], s.outline...)
	pass.Level = parent.Level + 1

	levelsLeft := float32(maxLevels + 1 - pass.Level)
	fade := min(1, levelsLeft/min(levelsLeft+1, fadedLevels+1))
	pass.Tint = mesh.RGB{opening.Tint[0] * fade, opening.Tint[1] * fade, opening.Tint[2] * fade}
	return true
}

// clipOutline leaves the part of an opening that is in view in s.outline, and returns the window around it.
func (s *state) clipOutline(opening *geom.Opening, view *cull.View) cull.Window {
	height := opening.Plane().Height(view.Eye())
	eye := view.Eye().AddScaled(opening.Frame.Z, max(0, view.Near*leastEyeHeight-height))
	s.outline = s.outline[:0]
	for _, corner := range opening.Corners() {
		s.outline = append(s.outline, corner.Sub(eye))
	}
	const nearPlane = 4 // after the four sides
	s.planes = view.Planes(s.planes[:0])
	s.planes[nearPlane].Offset = -view.Near * outlineNear
	for _, plane := range s.planes {
		s.outline, s.spare = geom.Clip(s.spare[:0], s.outline, plane, 0), s.outline
	}

	window := cull.Window{Left: math.Inf(1), Bottom: math.Inf(1), Right: math.Inf(-1), Top: math.Inf(-1)}
	for _, p := range s.outline {
		depth := p.Dot(view.Ahead())
		x, y := p.Dot(view.Frame.X)/depth/view.Width, p.Dot(view.Frame.Y)/depth/view.Height
		window.Left, window.Right = min(window.Left, x), max(window.Right, x)
		window.Bottom, window.Top = min(window.Bottom, y), max(window.Top, y)
	}
	return window
}
