package mesh

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/geom"
)

// worstAngle returns how many degrees any normal is off the wanted line.
func worstAngle(t *testing.T, m *Mesh, want func(at, face geom.Vec) geom.Vec) (worst float64) {
	normals, sources, faces := m.Normals()
	for i, f := range faces {
		a, b, c := m.Corners(uint32(i))
		face := geom.AreaNormal([]geom.Vec{a, b, c})
		for _, p := range f {
			n := normals[p]
			got := geom.Vec{X: float64(n[0]), Y: float64(n[1]), Z: float64(n[2])}.Unit()
			if got.Len() == 0 || got.Dot(face) < 0 {
				t.Fatalf("the normal %v is not on the front of its face", got)
			}
			if face.Len() > 1e-4 {
				worst = max(worst, mgl64.RadToDeg(math.Asin(got.Cross(want(m.Position(sources[p]), face).Unit()).Len())))
			}
		}
	}
	return worst
}

// scramble winds triangles either way, and moves their corners in the last digit.
func scramble(m *Mesh, crease float32) *Mesh {
	r, all := rand.New(rand.NewPCG(1, 1)), m.Triangles()
	for i := range all {
		c := &all[i].Corners
		if r.IntN(2) == 0 {
			c[0], c[1] = c[1], c[0]
		}
		for k := range c {
			c[k].Position[r.IntN(3)] += 1e-5 * float64(r.IntN(3)-1)
			c[k].Crease = crease
		}
	}
	return New(all)
}

func TestACubeStaysSharpUnlessToldOtherwise(t *testing.T) {
	var b Builder
	b.Box(nil, mgl64.Vec3{-1, -1, -1}, mgl64.Vec3{1, 1, 1})
	cube := b.Mesh()
	if worst := worstAngle(t, scramble(cube, 0), func(_, face geom.Vec) geom.Vec { return face }); worst > 0.01 {
		t.Errorf("sharp: off by %v degrees", worst)
	}
	// A corner has one triangle of some faces and two of others, and must not lean towards those.
	if worst := worstAngle(t, scramble(cube, 100), func(at, _ geom.Vec) geom.Vec { return at }); worst > 0.01 {
		t.Errorf("smooth: off by %v degrees", worst)
	}
}

func TestCreasedShareForetellsTheCopiesOfPoints(t *testing.T) {
	for _, c := range []struct{ height, crease float64 }{{0.01, 0}, {1, 0}, {30, 0}, {0.01, Flat}} {
		r := rand.New(rand.NewPCG(1, 1))
		const side = 50
		var grid [side * side]Vertex
		for i := range grid {
			grid[i].Position = mgl64.Vec3{float64(i % side), r.Float64() * c.height, float64(i / side)}
			grid[i].Crease = float32(c.crease)
		}
		var b Builder
		for i := range side*(side-1) - 1 {
			if i%side < side-1 {
				b.Polygon(nil, grid[i], grid[i+side], grid[i+side+1], grid[i+1])
			}
		}
		m := b.Mesh()
		points, _, _ := m.Normals()
		want := float64(len(points)-len(m.Points)) / float64(3*m.Len()-len(m.Points))
		if got := m.CreasedShare(); math.Abs(got-want) > 0.3 {
			t.Errorf("%+v: got %.2f, want about %.2f", c, got, want)
		}
	}
}

func TestASphereLooksRound(t *testing.T) {
	var b Builder
	at := func(around, up int) mgl64.Vec3 {
		return mgl64.SphericalToCartesian(1, math.Pi*float64(up)/12, 2*math.Pi*float64(around)/24)
	}
	for i := range 24 * 12 { // with degenerate triangles at the poles
		b.Flat(nil, at(i/12, i%12), at(i/12+1, i%12), at(i/12+1, i%12+1), at(i/12, i%12+1))
	}
	sphere, outwards := b.Mesh(), func(at, _ geom.Vec) geom.Vec { return at }
	round := worstAngle(t, scramble(sphere, 0), outwards)
	flat := worstAngle(t, scramble(sphere, Flat), outwards)
	if round > 1.5 || flat < 7 {
		t.Errorf("off by %v degrees, and by %v when flat", round, flat)
	}
}
