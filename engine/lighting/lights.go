// Package lighting plans how a frame is lit: which lights reach what is
// visible, which shadow maps must be drawn, and which lights each part of space
// needs. It keeps what it has worked out until something moves, and leaves the
// drawing to a renderer.
package lighting

import (
	"maps"
	"math"
	"slices"

	"github.com/warren/warren/engine/bvh"
	"github.com/warren/warren/engine/cull"
	"github.com/warren/warren/engine/geom"
)

// Light is a light in the world.
type Light struct {
	At, Toward geom.Vec   // Toward has length 1
	Color      [3]float32 // in linear light, times its intensity
	Range      float64
	Cone       float64 // a spot's whole opening in degrees, or 0
	Sun        bool
}

// Planner holds the lights, each named by a small number. The zero value is empty.
type Planner struct {
	// Jobs are the shadow maps to draw before this frame.
	Jobs []Job
	// Suns are the first MostSuns suns.
	Suns []*Sun
	// Atlas says where lamps' shadow maps lie.
	Atlas Atlas
	// Cells and Table are read by shaders: see Grid.
	Cells []float32
	Table [][4]float32

	lamps  map[int]*lamp
	suns   map[int]*Sun
	spots  int
	index  bvh.Index
	culler cull.Culler
	scene  *cull.Scene
	world  geom.Box // beyond which light is not followed
	frame  int
	wanted []*lamp // in this frame
	links  []link
}

// lamp is a point light or a spot.
type lamp struct {
	Light
	id         int
	faces      [6]face
	seen       int // the last frame that wanted it
	importance float64
	slot       *slot
	band       []slot // while slots are being shared out
}

// face is what a lamp shines on in one of six directions.
type face struct {
	known   bool
	version int
	list    cull.List
	lit     []geom.Box // which hold everything that the light reaches
	bounds  geom.Box   // around those
}

// Len returns the number of lights.
func (p *Planner) Len() int { return len(p.lamps) + len(p.suns) }

// HasLamps reports whether there is any light but the sun.
func (p *Planner) HasLamps() bool { return len(p.lamps) > 0 }

// HasSpots reports whether any light is a spot.
func (p *Planner) HasSpots() bool { return p.spots > 0 }

// Set adds or changes a light. Nil removes it.
func (p *Planner) Set(id int, light *Light) {
	if p.lamps == nil {
		p.lamps, p.suns = map[int]*lamp{}, map[int]*Sun{}
	}
	l := p.lamps[id]
	if l != nil && l.Cone > 0 {
		p.spots--
	}
	if light == nil || light.Sun || light.Range <= 0 {
		if delete(p.lamps, id); l != nil {
			p.Atlas.release(l)
		}
		p.index.Remove(id)
		p.setSun(id, light)
		return
	}
	if p.setSun(id, nil); l == nil {
		l = &lamp{id: id}
		p.lamps[id] = l
	}
	if light.Cone > 0 {
		p.spots++
	}
	if l.Color = light.Color; l.Light != *light { // a flicker keeps its shadows
		l.Light = *light
		l.forget()
		p.index.Set(id, l.At, geom.Vec{X: l.Range, Y: l.Range, Z: l.Range})
	}
}

func (p *Planner) setSun(id int, light *Light) {
	switch old := p.suns[id]; {
	case light == nil || !light.Sun:
		if delete(p.suns, id); old == nil {
			return
		}
	case old != nil:
		old.Light = *light
		return
	default:
		p.suns[id] = &Sun{Light: *light}
	}
	p.Suns = p.Suns[:0]
	for _, id := range slices.Sorted(maps.Keys(p.suns))[:min(len(p.suns), MostSuns)] {
		*p.suns[id] = Sun{Light: p.suns[id].Light} // its place in the texture may have changed
		p.Suns = append(p.Suns, p.suns[id])
	}
}

// Begin starts a frame, and forgets the shadows that the scene's changes have spoilt.
func (p *Planner) Begin(scene *cull.Scene) {
	p.index.Commit()
	clear(p.wanted)
	p.scene, p.frame, p.wanted, p.Jobs = scene, p.frame+1, p.wanted[:0], p.Jobs[:0]
	if bounds := scene.Bounds(); p.Len() > 0 && !bounds.Empty() && p.world.Union(bounds) != p.world {
		if p.world != (geom.Box{}) { // it is growing, and may grow again
			bounds = bounds.Grown(bounds.Half().Len() / 16)
		}
		p.world = bounds.Grown(1e-6 * bounds.Half().Len())
		for _, l := range p.lamps {
			l.forget()
		}
	}
	for _, box := range scene.Changed {
		p.index.Overlapping(box, func(id int) { p.lamps[id].spoil(box) })
		for _, sun := range p.Suns {
			sun.spoil(box)
		}
	}
}

func (l *lamp) forget() {
	for i := range l.faces {
		l.faces[i].known = false
	}
}

func (l *lamp) spoil(box geom.Box) {
	for i := range l.faces {
		if f := &l.faces[i]; f.known && f.bounds.Overlaps(box) && l.facing(i, box) {
			f.known = false
		}
	}
}

// The six faces look along +X, -X, +Y, -Y, +Z and -Z. In each, right and up
// are the next two axes, whatever the sign, which is the cheapest for a shader to undo.
func faceFrame(i int, at geom.Vec) geom.Affine {
	axes := [3]geom.Vec{{X: 1}, {Y: 1}, {Z: 1}}
	return geom.Affine{X: axes[(i/2+1)%3], Y: axes[(i/2+2)%3], Z: axes[i/2].Mul(float64(i%2*2 - 1)), Origin: at}
}

const (
	// faceWidth is enough to see a texel past the edge of the coarsest map.
	faceWidth = 1.15
	// NearShare is a shadow map's near plane, as a share of its light's range. Nearer things cast too.
	NearShare = 1.0 / 128
)

// facing reports whether any of a box is within a face's view.
func (l *lamp) facing(i int, box geom.Box) bool {
	frame, near := faceFrame(i, l.At), box.Nearest(l.At).Sub(l.At)
	depth := math.Abs(frame.Z.Dot(box.Half())) - frame.Z.Dot(box.Centre().Sub(l.At))
	return near.Len() <= l.Range && max(math.Abs(near.Dot(frame.X)), math.Abs(near.Dot(frame.Y))) <= depth*faceWidth
}

func (l *lamp) view(i int, width float64) cull.View {
	return cull.View{Frame: faceFrame(i, l.At), Width: width, Height: width, Near: l.Range * NearShare, Far: l.Range, Window: cull.Whole(), Pixel: 1.0 / 256}
}

// survey finds what casts a face's shadows, and where its light can get to.
func (p *Planner) survey(l *lamp, i int) {
	f, view := &l.faces[i], l.view(i, faceWidth)
	view.Near /= 1000
	p.culler.Cull(p.scene, &view, cull.All, &f.list)
	f.known, f.version, f.lit, f.bounds = true, f.version+1, f.lit[:0], geom.NoBox()

	cell := l.cell()
	step := 8 * cell
	low := func(x float64) float64 { return math.Floor((x-l.Range)/step) * step }
	for x := low(l.At.X); x < l.At.X+l.Range; x += step {
		for y := low(l.At.Y); y < l.At.Y+l.Range; y += step {
			for z := low(l.At.Z); z < l.At.Z+l.Range; z += step {
				p.carve(l, i, geom.Vec{X: x, Y: y, Z: z}, step, cell)
			}
		}
	}
	for _, box := range f.lit {
		f.bounds = f.bounds.Union(box)
	}
}

// cell returns the side of the cubes in which a lamp's reach is measured. It is
// a power of two, so that all lamps' cubes line up.
func (l *lamp) cell() float64 { return math.Exp2(math.Floor(math.Log2(l.Range / 4.01))) }

// carve lists the parts of a cube that the light reaches, and reports whether that is all of it.
func (p *Planner) carve(l *lamp, i int, corner geom.Vec, side, cell float64) bool {
	f, box := &l.faces[i], geom.Box{Min: corner.Max(p.world.Min), Max: corner.Add(geom.Vec{X: side, Y: side, Z: side}).Min(p.world.Max)}
	if box.Empty() {
		return true
	}
	if !l.facing(i, box) || !l.shinesOn(box) || !p.culler.Shows(box) {
		return false
	}
	before, whole := len(f.lit), true
	for k := 0; k < 8 && side > cell; k++ {
		offset := geom.Vec{X: float64(k & 1), Y: float64(k >> 1 & 1), Z: float64(k >> 2)}
		whole = p.carve(l, i, corner.AddScaled(offset, side/2), side/2, cell) && whole
	}
	if whole {
		f.lit = append(f.lit[:before], box)
	}
	return whole
}

// shinesOn reports whether a box may be within a spot's cone.
func (l *lamp) shinesOn(box geom.Box) bool {
	way, radius := box.Centre().Sub(l.At), box.Half().Len()
	if l.Cone <= 0 || way.Len() <= radius {
		return true
	}
	return math.Atan2(way.Cross(l.Toward).Len(), way.Dot(l.Toward))-math.Asin(radius/way.Len()) <= l.Cone*math.Pi/360
}

// Look finds the lamps that shine on what a culler has just found visible.
func (p *Planner) Look(shown *cull.Culler, view *cull.View, grid *Grid) {
	clear(grid.lamps)
	grid.lamps = grid.lamps[:0]
	p.index.Search(shown.Shows, func(id int) {
		l, shines := p.lamps[id], false
		for i := range l.faces {
			f := &l.faces[i]
			if !f.known {
				p.survey(l, i)
			}
			shines = shines || len(f.lit) > 0 && shown.Shows(f.bounds) && slices.ContainsFunc(f.lit, shown.Shows)
		}
		if !shines {
			return
		}
		if grid.lamps = append(grid.lamps, l); l.seen != p.frame {
			l.seen, l.importance, p.wanted = p.frame, 0, append(p.wanted, l)
		}
		l.importance = max(l.importance, l.Range/l.At.Sub(view.Eye()).Len())
	})
}
