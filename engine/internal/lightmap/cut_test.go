package lightmap

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/warren/warren/engine/geom"
)

// isWithin reports whether a point is at least some depth inside a convex polygon.
func isWithin(point geom.Vec, polygon []geom.Vec, depth float64) bool {
	winding := math.Copysign(1, geom.AreaNormal(polygon).Z)
	point.Z = 1
	for i, from := range polygon {
		to := polygon[(i+1)%len(polygon)]
		if winding*edgeThrough(from, to).Dot(point) <= depth*flatDistance(from, to) {
			return false
		}
	}
	return true
}

// crosses reports whether a segment passes through a convex polygon, by more than rounding.
func crosses(s segment, polygon []geom.Vec) bool {
	const steps, depth = 200, 0.05
	for step := range steps {
		if isWithin(s.from.Lerp(s.to, (float64(step)+0.5)/steps), polygon, depth) {
			return true
		}
	}
	return false
}

func partAt(fragments []fragment, point geom.Vec) int {
	for _, f := range fragments {
		if isWithin(point, f.corners, 0) {
			return f.part
		}
	}
	return noPart
}

func TestCuttingKeepsAllOfAChartAndLeavesNoWallWithinAFragment(t *testing.T) {
	const side = 40
	square := []geom.Vec{{}, {X: side}, {X: side, Y: side}, {}, {X: side, Y: side}, {Y: side}}
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 3))
		point := func() geom.Vec { return geom.Vec{X: side * random.Float64(), Y: side * random.Float64()} }
		var finder wallFinder
		for range 1 + random.IntN(6) {
			finder.segments = append(finder.segments, segment{point(), point()})
		}
		finder.alignSegments()
		var k cutter
		k.cut(square, finder.walls)

		area := 0.0
		for _, f := range k.fragments {
			for i := 2; i < len(f.corners); i++ {
				area += areaNormal(f.corners[0], f.corners[i-1], f.corners[i]).Z
			}
			for _, wall := range finder.segments {
				if crosses(wall, f.corners) {
					t.Fatalf("seed %d: the wall %v passes through %v", seed, wall, f.corners)
				}
			}
		}
		for _, wall := range finder.segments {
			const offset = 0.1
			middle, direction := wall.from.Lerp(wall.to, 0.5), wall.to.Sub(wall.from).Unit()
			aside := geom.Vec{X: -direction.Y, Y: direction.X}.Mul(offset)
			left, right := partAt(k.fragments, middle.Add(aside)), partAt(k.fragments, middle.Sub(aside))
			if left == right && left != noPart {
				t.Fatalf("seed %d: both faces of the wall %v are in part %d", seed, wall, left)
			}
		}
		if math.Abs(area-side*side) > 1e-3 {
			t.Fatalf("seed %d: the fragments have an area of %v, want %v", seed, area, side*side)
		}
	}
}
