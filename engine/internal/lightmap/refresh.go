package lightmap

import (
	"image"
	"math"
	"math/bits"
	"slices"

	"github.com/warren/warren/engine/geom"
)

// shadow is how much of one lamp gets to each texel of a surface. A fully occluded
// lamp has none, unless a moving object is what occludes it.
type shadow struct {
	lamp       *lamp
	area       image.Rectangle // within the lamp's range
	visibility []uint8         // for each texel of the area, from 0 to fullyLit
}

const fullyLit = math.MaxUint8

func (s *shadow) row(y int) []uint8 {
	return s.visibility[(y-s.area.Min.Y)*s.area.Dx():][:s.area.Dx()]
}

// refresh brings a surface's shadows and texels up to date. Its block has the lamps that may reach it.
func (w *worker) refresh(s *surface, block *placedBlock) {
	since := s.checkedAt
	s.checkedAt = w.baker.now
	if !s.place.Equal(&block.place) {
		s.setPlace(&block.place)
		since = 0
	}
	if since == 0 || w.baker.ambientAt > since {
		s.stale = s.area()
	}

	kept := 0
	for i := range s.shadows {
		shadow := &s.shadows[i]
		if max(shadow.lamp.placedAt, shadow.lamp.coloredAt) > since {
			s.stale = s.stale.Union(shadow.area)
		}
		if shadow.lamp.placedAt > since {
			shadow.lamp = nil // its buffer serves the next
			continue
		}
		s.shadows[kept], s.shadows[i] = s.shadows[i], s.shadows[kept]
		kept++
	}
	s.shadows = s.shadows[:kept]

	for _, l := range block.lamps {
		if l.changedAt > since && w.baker.bakes(l, s) && l.bounds.Overlaps(s.bounds) {
			w.refreshShadow(s, l, since)
		}
	}
	if s.complete || s.sealable {
		w.refreshSealed(s, block.lamps, since)
	}
	w.compose(s)
}

// bakes reports whether a surface's texels hold a lamp's direct light. If not, shaders add it.
func (b *Baker) bakes(l *lamp, s *surface) bool {
	return l.IsQuake() || s.complete && !l.Unbakeable(b.scale)
}

// refreshShadow traces those texels again whose light from a lamp may have changed after a frame.
func (w *worker) refreshShadow(s *surface, l *lamp, since int) {
	index := slices.IndexFunc(s.shadows, func(shadow shadow) bool { return shadow.lamp == l })
	changes := l.changes.since(since)
	if index < 0 && l.placedAt <= since && !slices.ContainsFunc(changes, isLasting) {
		return // something at rest is in the way
	}
	p, inFront := projectionFrom(l, s)
	if !inFront {
		return
	}
	reached := s.areaInRange(l)
	area := reached
	if l.placedAt <= since {
		area = image.Rectangle{}
		for _, c := range changes {
			area = area.Union(p.shadowOf(c.box, reached))
		}
	}
	if area.Empty() {
		return
	}
	if index < 0 {
		area = reached
	}

	w.tracer.trace(s, l, &p, area)
	if index < 0 {
		if w.tracer.litCount == 0 && !w.tracer.blockedByMover {
			return
		}
		index = len(s.shadows)
		s.shadows = slices.Grow(s.shadows, 1)[:index+1]
		buffer := resized(s.shadows[index].visibility, area.Dx()*area.Dy())
		s.shadows[index] = shadow{lamp: l, area: area, visibility: buffer}
		clear(buffer)
	}
	s.stale = s.stale.Union(s.shadows[index].take(&w.tracer.lit, s, area))
	w.work += area.Dx()*area.Dy() + w.tracer.extraWork
}

// areaInRange returns the texels that a lamp's range may reach, and those that they may borrow from.
func (s *surface) areaInRange(l *lamp) image.Rectangle {
	if l.Sun {
		return s.area()
	}
	height := s.normal.Dot(l.At.Sub(s.toWorld.Origin))
	if height >= l.Range {
		return image.Rectangle{}
	}
	radius := math.Sqrt(l.Range*l.Range - height*height)
	x, y, _ := coordinatePlanes(&s.fromWorld)
	foot := s.fromWorld.Point(l.At.AddScaled(s.normal, -height))
	half := geom.Vec{X: radius * x.Normal.Len(), Y: radius * y.Normal.Len()}
	inRange := texelsAround(geom.Around(foot, half).Grown(borrowReach), s.area())
	return texelsAround(s.fromWorld.Box(l.bounds).Grown(borrowReach), inRange)
}

// shareOf has n/d in units of fullyLit, for each count of samples d and n.
var shareOf = func() (table [samplesPerTexel + 1][samplesPerTexel + 1]uint8) {
	for d := 1; d <= samplesPerTexel; d++ {
		for n := range d + 1 {
			table[d][n] = uint8((n*fullyLit + d/2) / d)
		}
	}
	return table
}()

// take counts the lit samples of an area, and returns the texels whose visibility has changed.
func (s *shadow) take(lit *mask, of *surface, area image.Rectangle) (changed image.Rectangle) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		row := s.row(y)
		first, last := -1, -1
		for x := area.Min.X; x < area.Max.X; x++ {
			var visibility uint8
			switch samples := lit.texel(x, y); samples {
			case 0:
			case math.MaxUint16:
				visibility = fullyLit
			default:
				visibility = shareOf[bits.OnesCount16(of.open.texel(x, y))][bits.OnesCount16(samples)]
			}
			if old := &row[x-s.area.Min.X]; *old != visibility {
				*old = visibility
				last = x
				if first < 0 {
					first = x
				}
			}
		}
		if first >= 0 {
			changed = changed.Union(image.Rect(first, y, last+1, y+1))
		}
	}
	if changed.Empty() {
		return changed
	}
	for _, b := range of.borrowers {
		texel, lender := b.texel.point(), b.lender.point()
		if texel.In(s.area) && lender.In(s.area) {
			s.row(texel.Y)[texel.X-s.area.Min.X] = s.row(lender.Y)[lender.X-s.area.Min.X]
		}
	}
	return changed.Inset(-borrowReach).Intersect(s.area)
}
