package collide

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/mesh"
)

// soup is a World, and the same as a plain list to search by brute force.
type soup struct {
	World
	*rand.Rand
	triangles [][3]geom.Vec
}

func (s *soup) vec(size float64) geom.Vec {
	return geom.Vec{X: s.NormFloat64(), Y: s.NormFloat64(), Z: s.NormFloat64()}.Mul(size)
}

func newSoup() *soup {
	s := &soup{Rand: rand.New(rand.NewPCG(1, 1))}
	for _, e := range ecs.NewWorld().CreateMany(12) {
		var b mesh.Builder
		for range 40 {
			at := s.vec(1)
			b.Flat(nil, at.Mgl(), at.Add(s.vec(0.4)).Mgl(), at.Add(s.vec(0.4)).Mgl())
		}
		m := b.Mesh()
		place := geom.Affine{X: s.vec(1), Y: s.vec(1), Z: s.vec(1), Origin: s.vec(3)}
		s.SetSolid(e, m, &place)
		for face := range uint32(m.Len()) {
			p, q, r := m.Corners(face)
			s.triangles = append(s.triangles, [3]geom.Vec{place.Point(p), place.Point(q), place.Point(r)})
		}
	}
	s.Commit()
	return s
}

func (s *soup) distance(p geom.Vec) float64 {
	least := math.Inf(1)
	for _, t := range s.triangles {
		least = min(least, nearestOnTriangle(p, t[0], t[1], t[2]).Sub(p).Len())
	}
	return least
}

func TestRaysAgreeWithBruteForce(t *testing.T) {
	const tightTolerance = 1e-9
	const looseTolerance = 1e-6
	s := newSoup()
	hits := 0
	for range 2000 {
		from := s.vec(3)
		way := s.vec(1).Unit()
		want := 9.0
		for _, c := range s.triangles {
			plane := geom.PlaneAt(c[0], geom.AreaNormal(c[:]))
			if t := -plane.Height(from) / plane.Normal.Dot(way); t >= 0 && t < want {
				if p := from.AddScaled(way, t); nearestOnTriangle(p, c[0], c[1], c[2]).Sub(p).Len() < tightTolerance {
					want = t
				}
			}
		}
		hit, ok := s.Ray(from.Mgl(), way.Mgl(), 9, ecs.Null)
		if ok != (want < 9) || ok && (math.Abs(hit.Distance-want) > looseTolerance || geom.V(hit.Normal).Dot(way) > 0) {
			t.Fatalf("got %+v, %v; want %v", hit, ok, want)
		} else if ok {
			hits++
		}
	}
	if hits < 200 {
		t.Errorf("only %d hits", hits)
	}
}

func TestSweepsAndOverlapsAgreeWithBruteForce(t *testing.T) {
	const (
		overlapTolerance = 1e-9
		touching         = 1e-7 // the gap at which the judge stops advancing
		sweepTolerance   = 1e-4 // the judge closes in slowly on a surface that it grazes
	)
	s := newSoup()
	for range 150 {
		from := s.vec(3)
		way := s.vec(1).Unit()
		radius := 0.05 + 0.5*s.Float64()
		want := 0.0
		nearest := math.Inf(1)
		for _, hit := range s.Overlap(nil, from.Mgl(), 1) {
			nearest = min(nearest, hit.Distance)
		}
		if truth := s.distance(from); (truth <= 1 || nearest <= 1) && math.Abs(nearest-truth) > overlapTolerance {
			t.Fatalf("the nearest overlap is %v, want %v", nearest, truth)
		}
		for gap := 1.0; gap > touching && want < 5; want += max(gap, 0) {
			gap = s.distance(from.AddScaled(way, want)) - radius
		}
		hit, ok := s.Sweep(from.Mgl(), way.Mgl(), 5, radius, ecs.Null)
		if ok != (want < 5) || ok && math.Abs(hit.Distance-want) > sweepTolerance {
			t.Fatalf("got %+v, %v; want %v", hit, ok, want)
		}
	}
}

func TestARayHitsABodyFromTheSideAndFromAbove(t *testing.T) {
	const tolerance = 1e-9
	var w World
	e := ecs.NewWorld().Create()
	body := NewBody(1)
	if err := w.PlaceBody(e, &body, geom.Vec{}); err != nil {
		t.Fatal(err)
	}
	w.Commit()
	side, _ := w.Ray([3]float64{2, 1, 0}, [3]float64{-1, 0, 0}, 9, ecs.Null)
	top, _ := w.Ray([3]float64{0.1, 2, 0}, [3]float64{0, -1, 0}, 9, ecs.Null)
	_, hitIgnored := w.Ray([3]float64{2, 1, 0}, [3]float64{-1, 0, 0}, 9, e)
	if hitIgnored || math.Abs(side.Distance-1.8)+math.Abs(top.Distance-0.9) > tolerance ||
		side.Normal[0] != 1 || top.Normal[1] != 1 {
		t.Errorf("got %+v and %+v", side, top)
	}
}
