package lightmap

import (
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/warren/warren/engine/geom"
)

func (m *mask) has(x, y int) bool { return m.row(y)[x/64]>>(x%64)&1 == 1 }

func TestTheRasterizerFindsTheSamplesWithinItsEdges(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for trial := range 300 {
		size := image.Pt(1+random.IntN(50), 1+random.IntN(12))
		area := image.Rect(random.IntN(size.X), random.IntN(size.Y), size.X, size.Y)
		var edges []edge
		for range 1 + random.IntN(4) {
			through := geom.Vec{X: float64(size.X) * random.Float64(), Y: float64(size.Y) * random.Float64()}
			along := geom.Vec{X: random.NormFloat64(), Y: random.NormFloat64()}
			along = [...]geom.Vec{along, along, {X: along.X}, {Y: along.Y}, {X: along.X, Y: 1e-7}}[random.IntN(5)]
			edges = append(edges, edgeThrough(through, through.Add(along.Unit())))
		}
		var m mask
		var r rasterizer
		m.reset(size)
		r.begin(edges, area)
		r.fill(&m)

		filled := 0
		for i := range size.X * size.Y * samplesPerTexel {
			x, y := i%(size.X*samplesPerSide), i/(size.X*samplesPerSide)
			point, least := samplePoint(x, y), math.Inf(1)
			for _, e := range edges {
				least = min(least, e.X*point.X+e.Y*point.Y+e.Z)
			}
			want := least > 0 && image.Pt(x, y).Div(samplesPerSide).In(area)
			if got := m.has(x, y); got != want && math.Abs(least) > 1e-4 {
				t.Fatalf("trial %d, sample %d, %d: got %v, want %v", trial, x, y, got, want)
			}
			if m.has(x, y) {
				filled++
			}
		}
		if erased := r.erase(&m); erased != filled || m.hasAny(area) {
			t.Fatalf("trial %d: %d samples were erased, want all %d", trial, erased, filled)
		}
	}
}
