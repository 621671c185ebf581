package quake

import (
	"cmp"
	"math"
	"slices"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/bvh"
)

// welder closes the seams between a model's polygons, through which pixels would
// otherwise sparkle. It welds corners that nearly coincide, and finds T-junctions:
// corners of one polygon that lie on an edge of another, which must get them too.
type welder struct {
	cells   map[[3]int64]geom.Vec // the corner that stands for each cell of a grid
	corners []geom.Vec
	index   bvh.Index // of corners
}

const (
	// weldDistance is the side of the grid's cells, and how far from an edge a T-junction may be.
	weldDistance = 2 * planeEpsilon
	// snapsPerUnit sets the steps that corners are rounded to, so that whole coordinates come out whole.
	snapsPerUnit = 4096
)

// weld returns the corner that stands for a point.
func (w *welder) weld(p geom.Vec) geom.Vec {
	cellOf := func(x float64) int64 { return int64(math.Round(x / weldDistance)) }
	cell := [3]int64{cellOf(p.X), cellOf(p.Y), cellOf(p.Z)}
	if corner, known := w.cells[cell]; known {
		return corner
	}
	snap := func(x float64) float64 { return math.Round(x*snapsPerUnit) / snapsPerUnit }
	corner := geom.Vec{X: snap(p.X), Y: snap(p.Y), Z: snap(p.Z)}
	if w.cells == nil {
		w.cells = map[[3]int64]geom.Vec{}
	}
	w.cells[cell] = corner
	w.corners = append(w.corners, corner)
	return corner
}

// indexCorners must be called between the last weld and the first appendJunctions.
func (w *welder) indexCorners() {
	for i, p := range w.corners {
		w.index.Set(i, p, geom.Vec{})
	}
	w.index.Commit()
}

// appendJunctions appends the corners that lie along an edge, in order, without its ends.
func (w *welder) appendJunctions(dst []geom.Vec, from, to geom.Vec) []geom.Vec {
	first := len(dst)
	direction := to.Sub(from).Unit()
	bounds := geom.NoBox().With(from).With(to).Grown(weldDistance)
	w.index.Overlapping(bounds, func(i int) {
		p := w.corners[i]
		betweenEnds := p.Sub(from).Dot(direction) > planeEpsilon && to.Sub(p).Dot(direction) > planeEpsilon
		if betweenEnds && p.Sub(from).Cross(direction).Len() < weldDistance {
			dst = append(dst, p)
		}
	})
	slices.SortFunc(dst[first:], func(a, b geom.Vec) int { return cmp.Compare(a.Dot(direction), b.Dot(direction)) })
	return dst
}
