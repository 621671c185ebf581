package quake

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/warren/warren/engine/geom"
)

// turnedBox returns a solid box that is turned about the vertical.
func turnedBox(center, half geom.Vec, radians float64) *brush {
	sin, cos := math.Sincos(radians)
	b := &brush{}
	for axis, normal := range []geom.Vec{{X: cos, Y: sin}, {X: -sin, Y: cos}, {Z: 1}} {
		for _, side := range []geom.Vec{normal, normal.Mul(-1)} {
			b.faces = append(b.faces, brushFace{plane: geom.PlaneAt(center.AddScaled(side, half.Axis(axis)), side)})
		}
	}
	b.buildWindings()
	return b
}

// crowds are arrangements of n brushes that are slow to clip naively.
var crowds = map[string]func(n int, random *rand.Rand) []*brush{
	"crates on a floor": func(n int, random *rand.Rand) []*brush {
		side := int(math.Ceil(math.Sqrt(float64(n))))
		reach := 32 * float64(side)
		brushes := []*brush{turnedBox(geom.Vec{X: reach, Y: reach, Z: -16},
			geom.Vec{X: reach + 64, Y: reach + 64, Z: 16}, 0)}
		for i := range n {
			center := geom.Vec{X: float64(i % side * 64), Y: float64(i / side * 64), Z: 8}
			brushes = append(brushes, turnedBox(center, geom.Vec{X: 8, Y: 8, Z: 8}, random.Float64()))
		}
		return brushes
	},
	"planks across a floor": func(n int, _ *rand.Rand) []*brush {
		reach := 8 * float64(n)
		brushes := []*brush{turnedBox(geom.Vec{Y: reach, Z: -16}, geom.Vec{X: reach + 64, Y: reach + 64, Z: 16}, 0)}
		for i := range n {
			brushes = append(brushes, turnedBox(geom.Vec{Y: float64(16 * i), Z: 4}, geom.Vec{X: reach, Y: 4, Z: 4}, 0))
		}
		return brushes
	},
	"overlapping stacks of copies": func(n int, _ *rand.Rand) (brushes []*brush) {
		for i := range n {
			brushes = append(brushes, turnedBox(geom.Vec{X: float64(i % 3 * 40)}, geom.Vec{X: 32, Y: 32, Z: 32}, 0.3))
		}
		return brushes
	},
	"each inside the last": func(n int, _ *rand.Rand) (brushes []*brush) {
		for i := range n {
			half := float64(8 + n - i)
			brushes = append(brushes, turnedBox(geom.Vec{}, geom.Vec{X: half, Y: half, Z: half}, 0))
		}
		return brushes
	},
}

func TestClippingGrowsLinearly(t *testing.T) {
	for name, crowd := range crowds {
		work := func(n int) int {
			c := clipper{brushes: crowd(n, rand.New(rand.NewPCG(1, 2)))}
			c.clipAll()
			return c.tests + n
		}
		few := work(300)
		many := work(3000)
		if many > 15*few {
			t.Errorf("%s: ten times the brushes took %d tests after %d, want at most 15 times as many", name, many, few)
		}
	}
}

// The judge is the set of unit cells that boxes on a grid fill:
// their union's surface is where a full cell meets an empty one.
func TestClippedAreaIsThatOfTheUnion(t *testing.T) {
	const cell = 8
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		c := clipper{}
		full := map[geom.Vec]bool{}
		add := func(low, size geom.Vec) {
			c.brushes = append(c.brushes, turnedBox(low.AddScaled(size, 0.5).Mul(cell), size.Mul(cell/2), 0))
			for x := range int(size.X) {
				for y := range int(size.Y) {
					for z := range int(size.Z) {
						full[low.Add(geom.Vec{X: float64(x), Y: float64(y), Z: float64(z)})] = true
					}
				}
			}
		}
		upTo := func(x, y, z int) geom.Vec {
			return geom.Vec{X: float64(random.IntN(x)), Y: float64(random.IntN(y)), Z: float64(random.IntN(z))}
		}
		// The floor has enough on it to be divided, and the smaller the spread, the more boxes coincide.
		spread := 2 + 2*int(seed)
		add(geom.Vec{}, geom.Vec{X: 40, Y: 40, Z: 1})
		for range 400 {
			add(upTo(spread, spread, 3), upTo(4, 4, 2).Add(geom.Vec{X: 1, Y: 1, Z: 1}))
		}

		var got, want float64
		for _, f := range c.clipAll() {
			got += geom.AreaNormal(f.winding).Len()
		}
		for p := range full {
			for _, step := range []geom.Vec{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {Z: 1}, {Z: -1}} {
				if !full[p.Add(step)] {
					want += cell * cell
				}
			}
		}
		if math.Abs(got-want) > 0.01 {
			t.Errorf("seed %d: got an area of %v, want %v", seed, got, want)
		}
	}
}

func TestPatchesAreCutMoreCoarselyPastTheLimit(t *testing.T) {
	patches := make([]*patch, 20)
	for i := range patches {
		patches[i] = &patch{columns: maxPatchSide, rows: maxPatchSide}
	}
	limitSubdivision(patches)
	side := maxPatchSide / 2 * patches[0].segmentLimit
	if got := len(patches) * 2 * side * side; got > maxPatchTriangles || got < maxPatchTriangles/4 {
		t.Errorf("got room for %d triangles, want a little under %d", got, maxPatchTriangles)
	}
}

func BenchmarkClipping(b *testing.B) {
	for name, crowd := range crowds {
		brushes := crowd(3000, rand.New(rand.NewPCG(1, 2)))
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				c := clipper{brushes: brushes}
				c.clipAll()
			}
		})
	}
}
