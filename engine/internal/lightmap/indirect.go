package lightmap

import (
	"image"
	"math"

	"github.com/warren/warren/engine/geom"
)

// gathered is what paths from one point have found.
type gathered struct {
	linear rgb     // bounced light
	quake  rgb     // bounced light and sky light, in stored values
	open   float32 // the share of the ambient light that gets there
	dirt   float32 // see quakelight.Dirt
}

// nothingGathered is what a surface shows until its paths have been traced.
var nothingGathered = gathered{open: 1, dirt: 1}

func lerp(a, b *gathered, t float32) gathered {
	mix := func(a, b float32) float32 { return a + (b-a)*t }
	return gathered{
		linear: rgb{mix(a.linear[0], b.linear[0]), mix(a.linear[1], b.linear[1]), mix(a.linear[2], b.linear[2])},
		quake:  rgb{mix(a.quake[0], b.quake[0]), mix(a.quake[1], b.quake[1]), mix(a.quake[2], b.quake[2])},
		open:   mix(a.open, b.open),
		dirt:   mix(a.dirt, b.dirt),
	}
}

// indirectLight is a surface's gathered light. It changes slowly from place to place, so it is
// kept on a coarser grid, whose corners are those of the surface.
type indirectLight struct {
	size    image.Point
	spacing int        // the most texels from one point to the next
	density [2]float32 // points for each texel

	shown    []gathered // nil stands for nothingGathered
	target   []gathered // what is being gathered, or faded to
	traced   int        // how many of target's points have been handed out
	fadeLeft int        // frames

	startedAt int         // the frame in which the last gathering began, or 0
	finished  bool        // some gathering has ended
	from      geom.Affine // where the surface was
	reach     geom.Box    // around its paths
}

// fit lays the grid over a surface.
func (l *indirectLight) fit(s *surface, level uint8) {
	l.spacing = 4
	if s.quake || level > 0 { // whose texels are large
		l.spacing = 2
	}
	const maxPoints = 64 // along a side, which bounds the work for a very large surface
	l.spacing = max(l.spacing, max(s.size.X, s.size.Y)/maxPoints)
	points := func(texels int) int {
		if texels == 2 { // a strip that is narrower than a texel
			return 1
		}
		return (texels-1+l.spacing-1)/l.spacing + 1
	}
	l.size = image.Pt(points(s.size.X), points(s.size.Y))
	l.density[0] = float32(l.size.X-1) / float32(max(1, s.size.X-1))
	l.density[1] = float32(l.size.Y-1) / float32(max(1, s.size.Y-1))
}

func (l *indirectLight) len() int { return l.size.X * l.size.Y }

// texel returns the one that is nearest to a point of the grid.
func (l *indirectLight) texel(point int) image.Point {
	along := func(i int, density float32) int {
		if i == 0 {
			return 0
		}
		return int(float32(i)/density + 0.5)
	}
	return image.Pt(along(point%l.size.X, l.density[0]), along(point/l.size.X, l.density[1]))
}

// between returns the two points around a texel along one axis, and how far it is from the first to the second.
func between(texel int, density float32, points int) (first, second int, t float32) {
	at := float32(texel) * density
	first = min(int(at), points-1)
	return first, min(first+1, points-1), at - float32(first)
}

// row returns the shown light at each of the grid's columns, along a row of texels, in the storage of buffer.
func (l *indirectLight) row(buffer []gathered, y int) []gathered {
	buffer = resized(buffer, l.size.X)
	below, above, t := between(y, l.density[1], l.size.Y)
	for x := range buffer {
		buffer[x] = lerp(&l.shown[below*l.size.X+x], &l.shown[above*l.size.X+x], t)
	}
	return buffer
}

// along returns the light at a texel of a row.
func (l *indirectLight) along(row []gathered, x int) gathered {
	left, right, t := between(x, l.density[0], l.size.X)
	return lerp(&row[left], &row[right], t)
}

func (l *indirectLight) showNothing() {
	l.shown = make([]gathered, l.len())
	for i := range l.shown {
		l.shown[i] = nothingGathered
	}
}

// fade takes a step toward the target.
func (l *indirectLight) fade() {
	if l.shown == nil {
		l.showNothing()
	}
	if l.fadeLeft == 1 {
		l.shown, l.target = l.target, nil
	}
	for i := range l.target {
		l.shown[i] = lerp(&l.shown[i], &l.target[i], 1/float32(l.fadeLeft))
	}
	l.fadeLeft--
}

// inherit starts a new surface off with the gathered light of others that lie in its plane, so
// that nothing pops when it takes their place.
func (s *surface) inherit(others []*surface) {
	l := &s.indirect
	var row []gathered
	for _, other := range others {
		if other.indirect.shown == nil || !other.bounds.Grown(other.toWorld.X.Len()).Overlaps(s.bounds) {
			continue
		}
		for point := range l.len() {
			own := l.texel(point)
			at := other.fromWorld.Point(s.toWorld.Point(geom.Vec{X: float64(own.X), Y: float64(own.Y)}))
			texel, found := other.nearestOpenTexel(image.Pt(int(math.Round(at.X)), int(math.Round(at.Y))), borrowReach)
			if !found {
				continue
			}
			if l.shown == nil {
				l.showNothing()
			}
			row = other.indirect.row(row, texel.Y)
			l.shown[point] = other.indirect.along(row, texel.X)
		}
	}
}
