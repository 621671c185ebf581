package occlusion

import (
	"cmp"
	"math"
	"slices"

	"github.com/warren/warren/engine/geom"
)

// Tolerances, as shares of a patch's width.
const (
	hairline = 2e-4 // what rounded coordinates put an edge out by
	flat     = 2e-3 // the thickest that a patch with over four corners may be
	ragged   = 0.04 // the most that is trimmed from a rough wall's edge
)

// solidShare lowers the least area for one-sided patches. Those are mostly the faces of
// brushes, where every trim that is left out is a slit through which all that is behind may show.
const solidShare = 1.0 / 32

const (
	maxCorners = 12
	roughEdges = 16 // a patch with fewer edges is cut up, not trimmed
)

// border is an edge of a patch, with the patch on its left.
type border struct{ from, to geom.Vec }

// outline makes an occluder of a patch or, if it is not convex, of its pieces.
func (f *Finder) outline(patch []int32) {
	o := Occluder{Area: f.area(patch), Triangles: len(patch), OneSided: f.triangles[patch[0]].oneSided}
	minArea := f.minArea
	if o.OneSided {
		minArea *= solidShare
	}
	if o.Area < minArea {
		return
	}
	f.fitPlane(patch, &o)
	if f.trace(o.Center) {
		width := math.Sqrt(o.Area)
		o.Corners = simplify(f.loop, hairline*width, hairline*width)
		fits := convex(&o) && (len(o.Corners) <= 4 || o.Thickness <= flat*width)
		if !fits && len(f.loop) >= roughEdges {
			o.Corners = simplify(f.loop, ragged*width, hairline*width)
			fits = convex(&o) && o.Thickness > hairline*width
		}
		if fits {
			f.found = append(f.found, o)
			return
		}
	}
	if len(patch) > 1 {
		cut := f.cut(patch, o.Normal)
		for _, piece := range append(f.patches(patch[:cut]), f.patches(patch[cut:])...) {
			f.outline(piece)
		}
	}
}

// fitPlane finds a patch's plane and its borders.
func (f *Finder) fitPlane(patch []int32, o *Occluder) {
	f.border = f.border[:0]
	for _, i := range patch {
		t := &f.triangles[i]
		o.Center = o.Center.AddScaled(t.center(), t.area/o.Area)
		o.Normal = o.Normal.AddScaled(t.facing(), t.area)
		for k, j := range t.neighbors {
			if j < 0 || f.triangles[j].label != t.label {
				edge := border{t.corners[k], t.corners[(k+1)%3]}
				if t.flipped {
					edge = border{edge.to, edge.from}
				}
				f.border = append(f.border, edge)
			}
		}
	}
	o.Normal = o.Normal.Unit()
	for _, i := range patch {
		for _, p := range f.triangles[i].corners {
			o.Thickness = max(o.Thickness, math.Abs(o.Normal.Dot(p.Sub(o.Center))))
		}
	}
}

// trace reports whether the borders make one loop. That loop starts and ends
// at the point furthest from the centre, which is sure to be a corner.
func (f *Finder) trace(center geom.Vec) bool {
	if len(f.border) < 3 {
		return false
	}
	byDistance := func(a, b border) int { return cmp.Compare(a.from.Sub(center).Len(), b.from.Sub(center).Len()) }
	start := slices.MaxFunc(f.border, byDistance).from
	f.loop = append(f.loop[:0], start)
	for done := range f.border {
		rest := f.border[done:]
		next := slices.IndexFunc(rest, func(b border) bool { return b.from == f.loop[done] })
		if next < 0 {
			return false
		}
		rest[0], rest[next] = rest[next], rest[0]
		f.loop = append(f.loop, rest[0].to)
	}
	return f.loop[len(f.border)] == start
}

// simplify keeps the points of a line that are more than tolerance off the
// straight way between their neighbours, less the last. It is the Douglas-Peucker algorithm.
func simplify(line []geom.Vec, tolerance, rounding float64) []Corner {
	from, direction := line[0], line[len(line)-1].Sub(line[0])
	worst, at := 0.0, 0
	for i, p := range line[1 : len(line)-1] {
		if direction != (geom.Vec{}) {
			p = p.AddScaled(direction, -max(0, min(1, p.Sub(from).Dot(direction)/direction.Dot(direction))))
		}
		if off := p.Sub(from).Len(); off > worst {
			worst, at = off, i+1
		}
	}
	switch {
	case worst > tolerance:
		return append(simplify(line[:at+1], tolerance, rounding), simplify(line[at:], tolerance, rounding)...)
	case worst <= rounding:
		return []Corner{{from, -worst}}
	}
	return []Corner{{from, worst}}
}

func convex(o *Occluder) bool {
	n := len(o.Corners)
	if n < 3 || n > maxCorners {
		return false
	}
	for i, c := range o.Corners {
		inward := o.Normal.Cross(o.Corners[(i+1)%n].At.Sub(c.At)).Unit()
		for _, other := range o.Corners {
			if inward.Dot(other.At.Sub(c.At)) < -hairline*math.Sqrt(o.Area) {
				return false
			}
		}
	}
	return true
}

// cut sorts a patch into two parts and returns the size of the first. It
// carries a border on across the patch, as a door's side is carried up to the
// ceiling, and of the borders that it tries takes the one that cuts most evenly.
func (f *Finder) cut(patch []int32, normal geom.Vec) int {
	const tries = 24
	first, last := f.triangles[patch[0]].center(), f.triangles[patch[len(patch)-1]].center()
	best := geom.Plane{Normal: last.Sub(first)} // in case no border cuts it
	size, evenness := len(patch)/2, 0
	for i := 0; i < len(f.border); i += len(f.border)/tries + 1 {
		edge := f.border[i]
		plane := geom.PlaneAt(edge.from, normal.Cross(edge.to.Sub(edge.from)))
		behind := 0
		for _, t := range patch {
			if plane.Height(f.triangles[t].center()) < 0 {
				behind++
			}
		}
		if even := min(behind, len(patch)-behind); even > evenness {
			best, size, evenness = plane, behind, even
		}
	}
	slices.SortFunc(patch, func(a, b int32) int {
		return cmp.Compare(best.Height(f.triangles[a].center()), best.Height(f.triangles[b].center()))
	})
	return size
}
