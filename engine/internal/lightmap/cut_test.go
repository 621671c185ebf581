package lightmap

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/warren/warren/engine/geom"
)

// crosses reports whether a segment passes through a convex polygon, by more than rounding.
func crosses(s segment, polygon []geom.Vec) bool {
	const steps, depth = 200, 0.05
	winding := math.Copysign(1, geom.AreaNormal(polygon).Z)
	for step := range steps {
		point := s.from.Lerp(s.to, (float64(step)+0.5)/steps)
		point.Z = 1
		inside := true
		for i, from := range polygon {
			to := polygon[(i+1)%len(polygon)]
			inside = inside && winding*edgeThrough(from, to).Dot(point) > depth*flatDistance(from, to)
		}
		if inside {
			return true
		}
	}
	return false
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
		if math.Abs(area-side*side) > 1e-3 {
			t.Fatalf("seed %d: the fragments have an area of %v, want %v", seed, area, side*side)
		}
	}
}
