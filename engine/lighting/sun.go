package lighting

import (
	"image"
	"math"

	"github.com/warren/warren/engine/cull"
	"github.com/warren/warren/engine/geom"
)

// The suns' texture has a row for each sun, of a map for each cascade.
const (
	MostSuns = 4
	Cascades = 4
)

// Sun is a light from far away. Its shadow maps lie around the eye, each four
// times as wide as the last, and the last holds the whole world. They move in
// whole steps, so that their texels stay put and are seldom drawn again.
type Sun struct {
	Light
	Maps  [Cascades]SunMap
	Count int // of Maps in use
}

// SunMap is one of a sun's shadow maps.
type SunMap struct {
	View cull.View
	// Serves is how far from the eye, across the light, the map is used.
	Serves float64

	list  cull.List
	stale cull.Window
}

// firstCascade is what the first map serves, in units of the scene's scale.
const firstCascade = 8

func (s *Sun) spoil(box geom.Box) {
	for i := range s.Maps[:s.Count] {
		m := &s.Maps[i]
		centre, frame := box.Centre().Sub(m.View.Eye()), &m.View.Frame
		x, y := frame.X.Dot(centre)/m.View.Width, frame.Y.Dot(centre)/m.View.Width
		across, up := frame.X.Abs().Dot(box.Half())/m.View.Width, frame.Y.Abs().Dot(box.Half())/m.View.Width
		m.stale = m.stale.Union(cull.Window{Left: x - across, Bottom: y - up, Right: x + across, Top: y + up}.Within(cull.Whole()))
	}
}

func (p *Planner) planSun(s *Sun, row int, eye geom.Vec) {
	world := p.scene.Bounds()
	if s.Count = 0; world.Empty() {
		return
	}
	// The world's size is rounded, so that things moving at its edge do not move the maps.
	frame := geom.Affine{Z: s.Toward.Mul(-1)}
	frame.X, frame.Y = frame.Z.Tangents()
	step := math.Exp2(math.Ceil(math.Log2(world.Half().Len()/8 + 1e-9)))
	snap := func(x, step float64) float64 { return math.Round(x/step) * step }
	half := func(axis geom.Vec) float64 { return snap(axis.Abs().Dot(world.Half()), step) + step }
	top := frame.Z.Mul(snap(frame.Z.Dot(world.Centre()), step) + half(frame.Z))
	widest := max(half(frame.X), half(frame.Y))

	for serves, last := firstCascade*p.scene.Scale, false; !last; serves *= 4 {
		centre, width, grid := eye, 1.25*serves, 1.25*serves/4
		if last = width*1.5 >= widest || s.Count == Cascades-1; last {
			centre, width, grid, serves = world.Centre(), widest, step, math.Inf(1)
		}
		frame.Origin = top.AddScaled(frame.X, snap(frame.X.Dot(centre), grid)).AddScaled(frame.Y, snap(frame.Y.Dot(centre), grid))
		m, view := &s.Maps[s.Count], cull.View{Frame: frame, Width: width, Height: width, Far: 2 * half(frame.Z), Window: cull.Whole(), Parallel: true}
		if m.Serves = serves; m.View != view {
			m.View, m.stale = view, cull.Whole()
		}
		p.planSunMap(m, image.Pt(s.Count, row))
		s.Count++
	}
	for i := s.Count; i < Cascades; i++ {
		s.Maps[i].View = cull.View{}
	}
}

func (p *Planner) planSunMap(m *SunMap, place image.Point) {
	if m.stale.Area() == 0 {
		return
	}
	side := p.Atlas.SunSize
	job := Job{View: m.View, List: &m.list, Sun: true, Tile: image.Rect(0, 0, side, side).Add(place.Mul(side))}
	job.Scissor = m.stale.Pixels(job.Tile)
	job.Clear = job.Scissor
	margin := 4 / float64(side)
	job.View.Window = cull.Window{Left: m.stale.Left - margin, Bottom: m.stale.Bottom - margin, Right: m.stale.Right + margin, Top: m.stale.Top + margin}
	p.culler.Cull(p.scene, &job.View, cull.Frustum, &m.list)
	m.stale, p.Jobs = cull.Window{}, append(p.Jobs, job)
}
