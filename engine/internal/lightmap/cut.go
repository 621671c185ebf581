package lightmap

import (
	"cmp"
	"math"
	"slices"

	"github.com/warren/warren/engine/geom"
)

// A texel that lay under a wall would carry light from one side of it to the other. So a chart is divided along its
// walls by binary space partitioning, and each part gets texels of its own. A triangle is cut only if a wall crosses it.

// fragment is a convex part of one of a chart's faces, on the lattice.
type fragment struct {
	slot    int // of the face
	part    int
	corners []geom.Vec
}

func (f *fragment) center() (sum geom.Vec) {
	for _, corner := range f.corners {
		sum = sum.Add(corner)
	}
	return sum.Mul(1 / float64(len(f.corners)))
}

func (f *fragment) bounds() geom.Box {
	box := geom.NoBox()
	for _, corner := range f.corners {
		box = box.With(corner)
	}
	return box
}

const (
	// sharedReach is the distance, in texels, within which two fragments could share a texel.
	sharedReach = 2.5
	// weldDistance is how near two points are that differ only by rounding.
	weldDistance = 1e-6
)

// cutter divides charts.
type cutter struct {
	fragments []fragment // the result, part by part
	parts     int
	cuts      []geom.Vec // the corners that cutting has made
	cutLines  []geom.Vec // for each, the direction of the line that made it

	polygon, spare []geom.Vec
}

// cut divides triangles, given by three corners each.
func (k *cutter) cut(corners []geom.Vec, walls []wall) {
	k.fragments = emptied(k.fragments)
	k.cuts = k.cuts[:0]
	k.cutLines = k.cutLines[:0]
	k.parts = 0
	whole := make([]fragment, len(corners)/3)
	for slot := range whole {
		whole[slot] = fragment{slot: slot, corners: corners[3*slot : 3*slot+3]}
	}
	k.divide(whole, walls)
}

func (k *cutter) divide(fragments []fragment, walls []wall) {
	for i := range walls {
		if w := &walls[i]; k.separates(w, fragments) {
			front, back := k.partition(w, fragments)
			if len(front) > 0 && len(back) > 0 {
				k.divide(front, walls[i+1:])
				k.divide(back, walls[i+1:])
				return
			}
		}
	}
	for _, f := range fragments {
		f.part = k.parts
		k.fragments = append(k.fragments, f)
	}
	k.parts++
}

// separates reports whether there are fragments close to both faces of a wall.
func (k *cutter) separates(w *wall, fragments []fragment) bool {
	var anyFront, anyBack bool
	for i := range fragments {
		low, high := heightRange(w.line, fragments[i].corners)
		mayBeNew := !anyFront && high > lineTolerance || !anyBack && low < -lineTolerance
		if !mayBeNew || low > sharedReach || high < -sharedReach {
			continue
		}
		front, back := k.touches(w, &fragments[i])
		anyFront, anyBack = anyFront || front, anyBack || back
	}
	return anyFront && anyBack
}

// touches reports whether a fragment comes close to the front of a wall, and whether it does to the back.
func (k *cutter) touches(w *wall, f *fragment) (front, back bool) {
	for _, s := range w.segments {
		start := min(w.along.Dot(s.from), w.along.Dot(s.to)) + lineTolerance
		end := max(w.along.Dot(s.from), w.along.Dot(s.to)) - lineTolerance
		k.spare = geom.Clip(k.spare[:0], f.corners, geom.Plane{Normal: w.along, Offset: -start}, 0)
		k.polygon = geom.Clip(k.polygon[:0], k.spare, geom.Plane{Normal: w.along.Mul(-1), Offset: end}, 0)
		low, high := heightRange(w.line, k.polygon)
		front = front || high > lineTolerance && low < sharedReach
		back = back || low < -lineTolerance && high > -sharedReach
	}
	return front, back
}

func heightRange(line geom.Plane, points []geom.Vec) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, p := range points {
		height := line.Height(p)
		low, high = min(low, height), max(high, height)
	}
	return low, high
}

// partition sorts fragments to the two sides of a wall, and cuts those that it crosses.
func (k *cutter) partition(w *wall, fragments []fragment) (front, back []fragment) {
	for _, f := range fragments {
		nearFront, nearBack := k.touches(w, &f)
		switch {
		case nearFront && nearBack:
			front = append(front, k.clip(&f, w.line))
			back = append(back, k.clip(&f, w.line.Flipped()))
		case nearFront || !nearBack && w.line.Height(f.center()) > 0:
			front = append(front, f)
		default:
			back = append(back, f)
		}
	}
	return front, back
}

// clip returns the part of a fragment in front of a line. A new corner is the very point that its neighbors have.
func (k *cutter) clip(f *fragment, line geom.Plane) fragment {
	corners := geom.Clip(nil, f.corners, line, weldDistance)
	for i, corner := range corners {
		if slices.Contains(f.corners, corner) {
			continue
		}
		known := slices.IndexFunc(k.cuts, func(p geom.Vec) bool { return flatDistance(p, corner) < weldDistance })
		if known < 0 {
			k.cuts = append(k.cuts, corner)
			k.cutLines = append(k.cutLines, geom.Vec{X: -line.Normal.Y, Y: line.Normal.X})
		} else {
			corners[i] = k.cuts[known]
		}
	}
	return fragment{slot: f.slot, corners: corners}
}

// flatDistance returns the distance between two points, but for their heights above the lattice.
func flatDistance(a, b geom.Vec) float64 { return geom.Vec{X: a.X - b.X, Y: a.Y - b.Y}.Len() }

// appendCutsAlong appends, in order, the cuts that lie between two points. A polygon
// that lacked a corner there would form a T-junction, and a crack, with its neighbor.
func (k *cutter) appendCutsAlong(points []geom.Vec, from, to geom.Vec) []geom.Vec {
	start := len(points)
	length := flatDistance(from, to)
	for _, p := range k.cuts {
		before, after := flatDistance(from, p), flatDistance(p, to)
		aside := math.Abs(edgeThrough(from, to).Dot(geom.Vec{X: p.X, Y: p.Y, Z: 1}))
		if aside < weldDistance*length && min(before, after) > weldDistance && max(before, after) < length {
			points = append(points, p)
		}
	}
	slices.SortFunc(points[start:], func(a, b geom.Vec) int {
		return cmp.Compare(flatDistance(from, a), flatDistance(from, b))
	})
	return points
}
