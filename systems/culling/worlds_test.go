//go:build cgo

package culling_test

import (
	"math"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/mesh"
)

type vec = mgl64.Vec3

// site builds test worlds. Everything gets a colour of its own, so that anything missing shows.
type site struct {
	mesh.Builder
	*rand.Rand
	world ecs.World
}

func (s *site) between(low, high float64) float64 { return low + (high-low)*s.Float64() }

func (s *site) paint() *mesh.Material {
	return mesh.Plain(s.Float32(), s.Float32(), 0.2+0.8*s.Float32())
}

// finish makes an entity of what has been built.
func (s *site) finish() *ecs.Entry {
	e := s.world.Spawn(c.Transform)
	c.Triangles.SetValue(e, c.TrianglesData{Mesh: s.Mesh()})
	return e
}

// wall stands on the ground from a to b, cut into n by n tiles whose corners are moved by up to bump.
func (s *site) wall(m *mesh.Material, a, b vec, height float64, n int, bump float64) {
	points := make([]vec, (n+1)*(n+1))
	for i := range points {
		along, up := float64(i%(n+1))/float64(n), float64(i/(n+1))/float64(n)
		points[i] = a.Add(b.Sub(a).Mul(along)).Add(vec{s.between(-bump, bump), height * up, s.between(-bump, bump)})
	}
	for i := range points[:n*(n+1)] {
		if i%(n+1) == n {
			continue
		}
		s.Flat(m, points[i], points[i+1], points[i+n+2])
		if m.OneSided || s.IntN(2) == 0 {
			s.Flat(m, points[i], points[i+n+2], points[i+n+1])
		} else {
			s.Flat(m, points[i], points[i+n+1], points[i+n+2])
		}
	}
}

// clutter scatters small boxes, at most 1 high, over a square.
func (s *site) clutter(n int, center vec, half float64) {
	for range n {
		at := center.Add(vec{s.between(-half, half), s.between(0.01, 0.8), s.between(-half, half)})
		s.Box(s.paint(), at, at.Add(vec{0.1, 0.15, 0.1}))
	}
}

// rooms builds a grid of rooms 2 wide, whose walls have doorways and slits.
func (s *site) rooms(n, tiles int, bump float64) {
	s.Flat(s.paint(), vec{-1, 0, -1}, vec{-1, 0, 99}, vec{99, 0, 99}, vec{99, 0, -1})
	for i := range n * n {
		corner := vec{float64(i%n) * 2, 0, float64(i/n) * 2}
		for _, along := range []vec{{2, 0, 0}, {0, 0, 2}} {
			at, gap := s.between(0.2, 0.6), []float64{0, 0.2, math.Pow(10, s.between(-3.5, -1.5))}[s.IntN(3)]
			m := s.paint()
			m.OneSided = s.IntN(8) == 0
			s.wall(m, corner, corner.Add(along.Mul(at)), 1.2, tiles, bump)
			s.wall(m, corner.Add(along.Mul(at+gap)), corner.Add(along), 1.2, tiles, bump)
		}
		s.clutter(6, corner.Add(vec{1, 0, 1}), 0.8)
	}
}
