package lighting

import (
	"cmp"
	"image"
	"math/bits"
	"slices"

	"github.com/warren/warren/engine/cull"
	"github.com/warren/warren/engine/geom"
)

// Job is a shadow map, or a part of one, to draw.
type Job struct {
	View    cull.View
	List    *cull.List
	Sun     bool            // it lies in the suns' texture, and not in the atlas
	Tile    image.Rectangle // the whole map
	Scissor image.Rectangle // the part to draw
	Clear   image.Rectangle // the part to clear first, which may be for the jobs that follow too
}

// Atlas divides one texture among the lamps that matter now. A lamp has six
// tiles, three across and two up. Each halving of their size has a band of the
// texture, which holds four times as many lamps.
type Atlas struct {
	Size    image.Point
	SunSize int // the side of one of a sun's maps
	bands   [][]slot
}

type slot struct {
	at       image.Point
	side     int
	owner    *lamp
	versions [6]int // of the owner's faces, as drawn
	used     int    // the last frame
}

const smallestTile = 16

// Lay plans the atlas for tiles of up to that side, in a texture no larger than limit.
func (a *Atlas) Lay(largest, limit int) {
	unit := min(1024, 1<<(bits.Len(uint(limit))-4))
	*a = Atlas{Size: image.Pt(6*unit, 0), SunSize: min(4*largest, limit/Cascades)}
	for side := min(largest, unit/2); side >= smallestTile; side /= 2 {
		height := min(max(unit, 4*side), 24*side)
		var band []slot
		for y := 0; y+2*side <= height; y += 2 * side {
			for x := 0; x+3*side <= a.Size.X; x += 3 * side {
				band = append(band, slot{at: image.Pt(x, a.Size.Y+y), side: side})
			}
		}
		a.bands, a.Size.Y = append(a.bands, band), a.Size.Y+height
	}
}

// release frees the slots of a lamp that has gone.
func (a *Atlas) release(l *lamp) {
	for _, band := range a.bands {
		for i := 0; l.seen > 0 && i < len(band); i++ {
			if band[i].owner == l {
				band[i].owner, band[i].used = nil, 0
			}
		}
	}
}

// claim returns the slot of a band that a lamp has, or else the one longest unused.
func claim(band []slot, l *lamp, frame int) (best *slot) {
	if s := l.slot; s != nil && s.owner == l && s.side == band[0].side {
		return s
	}
	for i := range band {
		s := &band[i]
		if s.owner == l {
			return s
		}
		if s.used != frame && (best == nil || s.used < best.used) {
			best = s
		}
	}
	if best != nil {
		best.owner, best.versions = l, [6]int{}
	}
	return best
}

// Finish gives each lamp that was found its shadow maps, and lists those to be drawn.
//
// A lamp's tiles are about as large as its range looks from the eye, so that
// their texels stay a few pixels wide, and a change of size is hard to see.
// They depend only on the view, so the same view always gives the same picture.
func (p *Planner) Finish(eye geom.Vec) {
	p.Cells, p.Table = p.Cells[:0], p.Table[:0]
	if p.Atlas.bands == nil {
		return
	}
	slices.SortFunc(p.wanted, func(a, b *lamp) int { return cmp.Or(cmp.Compare(b.importance, a.importance), a.id-b.id) })
	bands, taken := p.Atlas.bands, 0
	for _, l := range p.wanted {
		for len(bands) > 0 && (taken == len(bands[0]) || len(bands) > 1 && l.importance*sharpness*float64(p.Atlas.bands[0][0].side) < float64(bands[0][0].side)) {
			bands, taken = bands[1:], 0
		}
		if len(bands) == 0 { // thousands are in view, and this is among the faintest
			l.slot = nil
			continue
		}
		if taken++; l.slot != nil && l.slot.owner == l && l.slot.side == bands[0][0].side {
			l.slot.used = p.frame
		}
		l.band = bands[0]
	}
	for _, l := range p.wanted {
		if l.band != nil {
			l.slot, l.band = claim(l.band, l, p.frame), nil
			l.slot.used = p.frame
			p.planFaces(l)
		}
	}
	for i, sun := range p.Suns {
		p.planSun(sun, i, eye)
	}
}

// sharpness is from how many ranges away a lamp still has the largest tiles.
const sharpness = 1.5

func (p *Planner) planFaces(l *lamp) {
	s, first := l.slot, len(p.Jobs)
	for i := range l.faces {
		if f := &l.faces[i]; s.versions[i] != f.version {
			s.versions[i] = f.version
			tile := image.Rect(0, 0, s.side, s.side).Add(s.at).Add(image.Pt(i/2, i%2).Mul(s.side))
			// A texel's margin all round lets the shader filter without straying into the next tile.
			p.Jobs = append(p.Jobs, Job{View: l.view(i, float64(s.side)/float64(s.side-2)), List: &f.list, Tile: tile, Scissor: tile, Clear: tile})
		}
	}
	if jobs := p.Jobs[first:]; len(jobs) == len(l.faces) { // one clear costs less than six
		for i := range jobs[1:] {
			jobs[0].Clear, jobs[i+1].Clear = jobs[0].Clear.Union(jobs[i+1].Clear), image.Rectangle{}
		}
	}
}
