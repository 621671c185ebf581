package lighting

import (
	"cmp"
	"image"
	"maps"
	"math"
	"slices"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/cull"
)

// The suns' texture has a row for each sun, of a map for each cascade.
const (
	MaxSuns  = 8
	Cascades = 4
)

// Sun is a light from far away. Its shadow maps lie around the eye, each four
// times as wide as the last, and the last holds the whole world. They move in
// whole steps, so that their texels stay put and are seldom drawn again.
type Sun struct {
	Light
	Maps  [Cascades]SunMap
	Count int // of Maps in use

	id int
}

// SunMap is one of a sun's shadow maps.
type SunMap struct {
	View cull.View
	// Serves is how far from the eye, across the light, the map is used.
	Serves float64

	casters cull.List
	stale   []cull.Window // the parts that are out of date
}

const (
	// firstCascade is what the first map serves, in units of the scene's scale.
	firstCascade = 8
	// cascadeMargin is a map's width over what it serves, which leaves room for it to move in steps.
	cascadeMargin = 1.25
	// maxDepthRatio is a map's depth over its width. In a deeper one, a step of
	// depth would be larger than a texel, and small things would cast no shadow.
	maxDepthRatio = 256
	// staleMargin is how many texels around the part to redraw are searched for casters.
	staleMargin = 4
)

func (p *Planner) setSun(id int, light *Light) {
	if p.suns == nil {
		p.suns = map[int]*Sun{}
	}
	if p.suns[id] == nil {
		p.suns[id] = &Sun{id: id}
		p.sunsChanged = true
	}
	p.suns[id].Light = *light
	p.sunsChanged = p.sunsChanged || len(p.suns) > MaxSuns
}

func (p *Planner) removeSun(id int) {
	if p.suns[id] != nil {
		delete(p.suns, id)
		p.sunsChanged = true
	}
}

// chooseSuns fills Suns with the brightest, in the order of their numbers.
func (p *Planner) chooseSuns() {
	if !p.sunsChanged {
		return
	}
	p.sunsChanged = false
	brightness := func(s *Sun) float32 { return s.Color[0] + s.Color[1] + s.Color[2] }
	chosen := slices.SortedFunc(maps.Values(p.suns), func(a, b *Sun) int {
		return cmp.Or(cmp.Compare(brightness(b), brightness(a)), a.id-b.id)
	})
	chosen = chosen[:min(len(chosen), MaxSuns)]
	slices.SortFunc(chosen, func(a, b *Sun) int { return a.id - b.id })
	if !slices.Equal(chosen, p.Suns) {
		for _, sun := range chosen {
			sun.invalidate() // its row, or the size of the texture, may have changed
		}
	}
	p.Suns, p.DroppedSuns = chosen, len(p.suns)-len(chosen)
}

func (s *Sun) invalidate() {
	for i := range s.Maps {
		s.Maps[i].invalidate(cull.Whole())
	}
}

// invalidateBox marks the part of each map that a box covers.
func (s *Sun) invalidateBox(box geom.Box) {
	for i := range s.Maps[:s.Count] {
		s.Maps[i].invalidate(s.Maps[i].covered(box))
	}
}

// covered returns the part of the map that a box covers.
func (m *SunMap) covered(box geom.Box) cull.Window {
	frame, scale := &m.View.Frame, 1/m.View.Width
	center, half := box.Centre().Sub(frame.Origin).Mul(scale), box.Half().Mul(scale)
	x, y := frame.X.Dot(center), frame.Y.Dot(center)
	across, up := frame.X.Abs().Dot(half), frame.Y.Abs().Dot(half)
	return cull.Window{Left: x - across, Bottom: y - up, Right: x + across, Top: y + up}.Within(cull.Whole())
}

// invalidate adds a stale part. Parts that overlap are merged, and so is any beyond a few.
func (m *SunMap) invalidate(part cull.Window) {
	const maxParts = 16
	if part.Area() == 0 {
		return
	}
	m.stale = slices.DeleteFunc(m.stale, func(other cull.Window) bool {
		overlaps := other.Within(part).Area() > 0
		if overlaps {
			part = part.Union(other)
		}
		return overlaps
	})
	if len(m.stale) == maxParts {
		m.stale[maxParts-1] = m.stale[maxParts-1].Union(part)
		return
	}
	m.stale = append(m.stale, part)
}

// takeNeeded returns the window around those of a map's stale parts that shaders may read, which
// are then no longer stale. Something that moves where only lightmaps show thus costs nothing here.
func (p *Planner) takeNeeded(m *SunMap) (needed cull.Window) {
	margin := staleMargin * 2 * m.View.Width / float64(p.Atlas.SunSize)
	isRead := func(part cull.Window) bool {
		overlaps := func(box geom.Box) bool { return m.covered(box.Grown(margin)).Within(part).Area() > 0 }
		reads := func(g *Grid) bool { return !g.OnlyUnbakeable && slices.ContainsFunc(g.within, overlaps) }
		return slices.ContainsFunc(p.grids, reads)
	}
	m.stale = slices.DeleteFunc(m.stale, func(part cull.Window) bool {
		read := isRead(part)
		if read {
			needed = needed.Union(part)
		}
		return read
	})
	return needed
}

// planSun fits a sun's maps around the eye, and adds jobs for their stale parts.
func (p *Planner) planSun(s *Sun, row int, eye geom.Vec) {
	s.Count = 0
	world := p.scene.Bounds()
	last := world.Empty()
	for serves := firstCascade * p.scene.Scale; !last; serves *= 4 {
		m := &s.Maps[s.Count]
		var view cull.View
		view, last = s.cascadeView(world, eye, cascadeMargin*serves)
		m.Serves = serves
		if last {
			m.Serves = math.Inf(1)
		}
		if m.View != view {
			m.View = view
			m.invalidate(cull.Whole())
		}
		p.planSunMap(m, image.Pt(s.Count, row))
		s.Count++
	}
	clear(s.Maps[s.Count:]) // nothing keeps the unused ones up to date
}

// cascadeView returns the view of the next map, which has that half width around the eye.
// If it is the last, as it is when it would cover most of the world, it covers all of it.
func (s *Sun) cascadeView(world geom.Box, eye geom.Vec, width float64) (view cull.View, last bool) {
	frame := geom.Affine{Z: s.Toward.Mul(-1)}
	frame.X, frame.Y = frame.Z.Tangents()
	// The world's size is rounded, so that things moving at its edge do not move the maps.
	const leastStep = 1e-9 // for a world that is a point
	worldStep := math.Exp2(math.Ceil(math.Log2(world.Half().Len()/8 + leastStep)))
	halfSize := func(axis geom.Vec) float64 { return snap(axis.Abs().Dot(world.Half()), worldStep) + worldStep }
	worldWidth := max(halfSize(frame.X), halfSize(frame.Y))

	center, step := eye, width/4
	last = width*1.5 >= worldWidth || s.Count == Cascades-1
	if last {
		center, width, step = world.Centre(), worldWidth, worldStep
	}
	halfDepth := halfSize(frame.Z)
	middle := snap(frame.Z.Dot(world.Centre()), worldStep)
	if !last && halfDepth > maxDepthRatio*width {
		halfDepth = maxDepthRatio * width
		middle = snap(frame.Z.Dot(eye), halfDepth/4)
	}
	frame.Origin = frame.Z.Mul(middle+halfDepth).
		AddScaled(frame.X, snap(frame.X.Dot(center), step)).
		AddScaled(frame.Y, snap(frame.Y.Dot(center), step))
	view = cull.View{Frame: frame, Width: width, Height: width, Far: 2 * halfDepth, Window: cull.Whole(), Parallel: true}
	return view, last
}

func snap(x, step float64) float64 { return math.Round(x/step) * step }

// planSunMap adds a job for the stale part of the map that lies in a column and row of the texture.
func (p *Planner) planSunMap(m *SunMap, place image.Point) {
	stale := p.takeNeeded(m)
	if stale.Area() == 0 {
		return
	}
	side := p.Atlas.SunSize
	tile := image.Rect(0, 0, side, side).Add(place.Mul(side))
	pixels := stale.Pixels(tile)
	job := Job{View: m.View, List: &p.allCasters, Sun: true, Tile: tile, Scissor: pixels}
	if p.mode != cull.None {
		margin := staleMargin * 2 / float64(side)
		search := m.View
		search.Window = cull.Window{
			Left: stale.Left - margin, Bottom: stale.Bottom - margin,
			Right: stale.Right + margin, Top: stale.Top + margin,
		}
		search.Near = -math.MaxFloat32 // what lies before the map casts too
		p.culler.Cull(p.scene, &search, cull.Frustum, &m.casters)
		job.List = &m.casters
	}
	p.Jobs = append(p.Jobs, job)
}
