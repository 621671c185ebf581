package geom

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func polar(radius, angle float64) Vec {
	return Vec{X: radius * math.Cos(angle), Y: radius * math.Sin(angle)}
}

// shapes make polygons of n corners that are hard on ear clipping.
var shapes = map[string]func(i, n int) Vec{
	"circle": func(i, n int) Vec { return polar(1, 2*math.Pi*float64(i)/float64(n)) },
	"star":   func(i, n int) Vec { return polar(float64(1+99*(i%2)), 2*math.Pi*float64(i)/float64(n)) },
	"spiral": func(i, n int) Vec {
		if i < n/2 {
			return polar(1+0.003*float64(i), 0.05*float64(i))
		}
		return polar(0.8+0.003*float64(n-1-i), 0.05*float64(n-1-i))
	},
	"comb": func(i, n int) Vec {
		if i < 2 {
			return Vec{X: float64(i * (n - 3))}
		}
		return Vec{X: float64(n - 1 - i), Y: float64(100 + 400*(i%2))}
	},
	"zigzag strip": func(i, n int) Vec {
		along := min(i, n-1-i)
		return Vec{X: float64(along), Y: float64(10*(along%2) + i/(n/2))}
	},
	"square with corners in line": func(i, n int) Vec {
		side := n / 4
		along, end := float64(i%side), float64(side)
		return [4]Vec{{X: along}, {X: end, Y: along}, {X: end - along, Y: end}, {Y: end - along}}[i/side]
	},
}

func shape(name string, n int) (polygon []Vec) {
	for i := range n {
		polygon = append(polygon, shapes[name](i, n))
	}
	return polygon
}

func side(a, b, c Vec) float64 { return b.Sub(a).Cross(c.Sub(a)).Z }

// encloses is the even-odd rule, for a polygon in the plane z = 0.
func encloses(polygon []Vec, p Vec) (inside bool) {
	for i, a := range polygon {
		b := polygon[(i+1)%len(polygon)]
		if (a.Y > p.Y) != (b.Y > p.Y) && (side(a, b, p) > 0) == (b.Y > a.Y) {
			inside = !inside
		}
	}
	return inside
}

// checkCoverage wants points in the polygon to lie in one triangle, and others in none.
func checkCoverage(t *testing.T, r *rand.Rand, polygon []Vec) {
	t.Helper()
	checkCut(t, polygon)
	box := NoBox()
	for _, p := range polygon {
		box = box.With(p)
	}
	triangles := new(Triangulator).Cut(polygon)
	for range 50 {
		p := Vec{X: box.Min.Lerp(box.Max, r.Float64()).X, Y: box.Min.Lerp(box.Max, r.Float64()).Y}
		got, want := 0, 0
		if encloses(polygon, p) {
			want = 1
		}
		for _, c := range triangles {
			if encloses([]Vec{polygon[c[0]], polygon[c[1]], polygon[c[2]]}, p) {
				got++
			}
		}
		if got != want {
			t.Fatalf("%v is in %d triangles, want %d: %v", p, got, want, polygon)
		}
	}
}

// randomSimplePolygon joins random points, and uncrosses edges until none cross.
func randomSimplePolygon(r *rand.Rand, n int) []Vec {
	polygon := make([]Vec, n)
	for i := range polygon {
		polygon[i] = Vec{X: r.Float64(), Y: r.Float64()}
	}
	for crossed := true; crossed; {
		crossed = false
		for i := range n {
			for j := i + 2; j < n; j++ {
				a := polygon[i]
				b := polygon[i+1]
				c := polygon[j]
				d := polygon[(j+1)%n]
				if side(a, b, c)*side(a, b, d) < 0 && side(c, d, a)*side(c, d, b) < 0 {
					slices.Reverse(polygon[i+1 : j+1])
					crossed = true
				}
			}
		}
	}
	return polygon
}

// randomMaze returns the outline of a random tree on a grid: corridors with many
// corners in line. Where they fill their cells, the outline touches itself.
func randomMaze(r *rand.Rand, size int, halfWidth float64) (outline []Vec) {
	steps := [4]Vec{{X: 1}, {Y: 1}, {X: -1}, {Y: -1}}
	visited := map[Vec]bool{}
	var visit func(cell Vec, facing int)
	visit = func(cell Vec, facing int) {
		visited[cell] = true
		for turn := 3; turn <= 6; turn++ { // right, ahead, left and back
			direction := (facing + turn) % 4
			step, right := steps[direction], steps[(direction+3)%4]
			outline = append(outline, cell.AddScaled(step.Add(right), halfWidth))
			next := cell.Add(step)
			if !visited[next] && max(next.Abs().X, next.Abs().Y) <= float64(size) && r.IntN(4) > 0 && turn < 6 {
				visit(next, direction)
			}
		}
	}
	visit(Vec{}, 0)
	return outline
}

func TestCutCoversRandomSimplePolygons(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for range 300 {
		checkCoverage(t, r, randomSimplePolygon(r, 4+r.IntN(100)))
	}
}

func TestCutCoversRandomMazes(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	for range 200 {
		checkCoverage(t, r, randomMaze(r, 1+r.IntN(5), 0.25))
		checkCoverage(t, r, randomMaze(r, 1+r.IntN(5), 0.5))
	}
}

func TestCutCoversHardShapes(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	for name := range shapes {
		t.Run(name, func(t *testing.T) { checkCoverage(t, r, shape(name, 1000)) })
	}
}

func TestCutGrowsAsNLogN(t *testing.T) {
	for name := range shapes {
		var small, large Triangulator
		small.Cut(shape(name, 1000))
		large.Cut(shape(name, 10000))
		if growth := float64(large.tests) / float64(small.tests); growth > 20 {
			t.Errorf("%s: ten times the corners take %.0f times the tests, want at most 20", name, growth)
		}
	}
}

func TestCutEndsOnAPolygonThatCrossesItself(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	for n := 3; n < 3000; n += 1 + n/2 {
		scribble := make([]Vec, n)
		for i := range scribble {
			scribble[i] = randomVec(r)
		}
		if got := len(new(Triangulator).Cut(scribble)); got != n-2 {
			t.Errorf("got %d triangles, want %d", got, n-2)
		}
	}
}

func BenchmarkCut(b *testing.B) {
	polygons := map[string][]Vec{"quad": shape("circle", 4)}
	for name := range shapes {
		polygons[name] = shape(name, 10000)
	}
	for name, polygon := range polygons {
		b.Run(name, func(b *testing.B) {
			var cutter Triangulator
			for b.Loop() {
				cutter.Cut(polygon)
			}
		})
	}
}
