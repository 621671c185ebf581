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
	mostPasses  = 32
	mostLevels  = 8
	fadedLevels = 3
)

// plan culls each view in turn, and queues those of the openings that it shows.
// Which openings and lights count never depends on the mode, so neither does the picture.
func (s *state) plan(frame *c.FrameData, mode cull.Mode, opaque bool) {
	frame.Passes = slices.Grow(frame.Passes[:0], 4*mostPasses)[:1]
	root := &frame.Passes[0]
	root.View = s.view
	effects := frame.Lights.Len() > 0 || len(s.openings) > 0
	for i := 0; i < len(frame.Passes); i++ {
		pass := &frame.Passes[i]
		if pass.Beyond = nil; pass.Closed {
			continue
		}
		if effects && opaque && mode != cull.All {
			s.culler.Cull(&frame.Scene, &pass.View, cull.All, &pass.List)
		} else {
			s.culler.Cull(&frame.Scene, &pass.View, mode, &pass.List)
		}
		frame.Lights.Look(&s.culler, &pass.View, &pass.Grid)
		s.queueOpenings(frame, pass)
		if effects && opaque && mode != cull.All {
			s.culler.Cull(&frame.Scene, &pass.View, mode, &pass.List)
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

func (s *state) queueOpenings(frame *c.FrameData, parent *c.Pass) {
	first := len(frame.Passes)
	s.found = s.found[:0]
	s.openingIndex.Search(s.culler.Shows, func(id int) { s.found = append(s.found, id) })
	s.nearPortals(parent)
	slices.Sort(s.found)
	for _, id := range slices.Compact(s.found) {
		if n := len(frame.Passes); n < cap(frame.Passes) && s.lookInto(s.openings[id], parent, &frame.Passes[:n+1][n]) {
			frame.Passes = frame.Passes[:n+1]
			frame.Passes[n].Closed = n >= mostPasses || parent.Level >= mostLevels
		}
	}
	parent.Beyond = frame.Passes[first:]
}

// nearPortals adds the openings that are nearer than the near plane, which the culler leaves out.
func (s *state) nearPortals(pass *c.Pass) {
	eye := pass.View.Eye()
	reach := pass.View.Near * pass.View.Direction(1, 1).Len()
	s.openingIndex.Overlapping(geom.Box{Min: eye, Max: eye}.Grown(reach), func(id int) { s.found = append(s.found, id) })
}

// lookInto fills in the pass that an opening shows, if any of its front is in view.
func (s *state) lookInto(e *ecs.Entry, parent, pass *c.Pass) bool {
	entry, exit, ok := c.Ends(e, c.Drawn)
	view, data := &parent.View, c.Opening.Peek(e)
	height := entry.Plane().Height(view.Eye())
	if !ok || height < 0 {
		return false
	}
	// An eye exactly in the plane is treated as just in front of it.
	eye, corners := view.Eye().AddScaled(entry.Frame.Z, max(0, view.Near*1e-3-height)), entry.Corners()
	s.outline = s.outline[:0]
	for _, p := range corners {
		s.outline = append(s.outline, p.Sub(eye))
	}
	s.planes = view.Planes(s.planes[:0])
	s.planes[4].Offset = -view.Near * 1e-6
	for _, plane := range s.planes {
		s.outline, s.spare = geom.Clip(s.spare[:0], s.outline, plane, 0), s.outline
	}
	window := cull.Window{Left: math.Inf(1), Bottom: math.Inf(1), Right: math.Inf(-1), Top: math.Inf(-1)}
	for _, p := range s.outline {
		depth := p.Dot(view.Ahead())
		x, y := p.Dot(view.Frame.X)/depth/view.Width, p.Dot(view.Frame.Y)/depth/view.Height
		window = cull.Window{Left: min(window.Left, x), Bottom: min(window.Bottom, y), Right: max(window.Right, x), Top: max(window.Top, y)}
	}
	if window.Area() < 1e-12 {
		return false
	}

	through := entry.Reflection()
	if data.To != ecs.Null {
		through = entry.Passage(&exit)
	}
	pass.View, pass.Outline, pass.Level = *view, append(pass.Outline[:0], s.outline...), parent.Level+1
	pass.View.Frame, pass.View.Window, pass.View.Clip = through.Mul(&view.Frame), window, exit.Plane()
	pass.View.Clip.Offset -= exit.Slack()
	left := float32(mostLevels + 1 - pass.Level)
	fade := min(1, left/min(left+1, fadedLevels+1))
	pass.Tint = mesh.RGB{data.Tint[0] * fade, data.Tint[1] * fade, data.Tint[2] * fade}
	return true
}
