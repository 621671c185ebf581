package quake_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/level/internal/leveltest"
	"github.com/warren/warren/engine/mesh"
)

func toQuake(p mgl64.Vec3) mgl64.Vec3 { return mgl64.Vec3{32 * p[0], -32 * p[2], 32 * p[1]} }

func normalInQuake(v mesh.Vertex) mgl64.Vec3 {
	return toQuake(geom.Widen(&v.Normal).Mgl()).Mul(1.0 / 32)
}

// sameUV reports whether a vertex has Quake's s and t, give or take whole repeats.
func sameUV(v mesh.Vertex, s, t float64) bool {
	const tolerance = 1e-4
	return math.Abs(math.Remainder(float64(v.UV[0])-s, 1))+math.Abs(math.Remainder(float64(v.UV[1])+t, 1)) < tolerance
}

// brushDef returns cube as a brush primitive.
func brushDef(face string) string { return "{\nbrushDef\n" + cube(face) + "}\n" }

// doom3Wall reaches from 64, 0, 0 to 96, 32, 32.
var doom3Wall = "{\n\"classname\" \"func_group\"\n\"origin\" \"64 0 0\"\n{\nbrushDef3\n{\n" +
	strings.ReplaceAll(`( -1 0 0 0 ) @
( 0 -1 0 0 ) @
( 0 0 -1 0 ) @
( 1 0 0 -32 ) @
( 0 2 0 -64 ) @
( 0 0 1 -32 ) @
`, "@", `( ( 0.01 0 0 ) ( 0 0.01 0 ) ) "textures/loose/star" 0 0 0`) + "}\n}\n}\n"

func TestBrushPrimitivesFollowTheirTextureMatrix(t *testing.T) {
	const face = "( ( 0.01 0.003 0.25 ) ( -0.002 0.02 0.6 ) ) wall 0 4 0"
	bevel := "( 32 32 8 ) ( 32 16 32 ) ( 8 32 32 ) " + face + "\n"
	triangles := worldTriangles(leveltest.LoadClean(t,
		mapFiles(leveltest.QuakeMap(strings.Replace(brushDef(face), "}", bevel+"}", 1)))...))
	if len(triangles) != 16 {
		t.Fatalf("got %d triangles, want the 16 of a cube with one corner cut off", len(triangles))
	}
	for _, triangle := range triangles {
		for _, v := range triangle.Corners {
			// The face's axes are Y and -Z, turned by the pitch and yaw that take X to its normal.
			n := normalInQuake(v)
			yaw := 0.0
			if math.Hypot(n[0], n[1]) > 0 {
				yaw = math.Atan2(n[1], n[0])
			}
			turn := mgl64.Rotate3DZ(yaw).Mul3(mgl64.Rotate3DY(-math.Asin(n[2])))
			local := turn.Transpose().Mul3x1(toQuake(v.Position))
			x, y := local[1], -local[2]
			s := 0.01*x + 0.003*y + 0.25
			tt := -0.002*x + 0.02*y + 0.6
			if !sameUV(v, s, tt) {
				t.Errorf("at %v, facing %v: got %v, want %v, %v", toQuake(v.Position), n, v.UV, s, -tt)
			}
		}
	}
}

func TestDoom3BrushesStandAtTheirEntitysOrigin(t *testing.T) {
	l := leveltest.LoadClean(t, mapFiles("Version 2\n"+leveltest.QuakeMap("", doom3Wall))...)
	leveltest.WantBounds(t, l, mgl64.Vec3{2, 0, -1}, mgl64.Vec3{3, 1, 0})
}

// controlGrid is a patch's control points, by column and then by row.
type controlGrid [][]mgl64.Vec3

// patchDef2 gives the patch's texture coordinates as u and v over 4, so that a vertex tells its own parameters.
func patchDef2(texture string, grid controlGrid) string {
	var b strings.Builder
	fmt.Fprintf(&b, "{\npatchDef2\n{\n%s\n( %d %d 0 0 0 )\n(\n", texture, len(grid), len(grid[0]))
	for i, column := range grid {
		b.WriteString("( ")
		for j, p := range column {
			fmt.Fprintf(&b, "( %v %v %v %v %v ) ", p[0], p[1], p[2], float64(i)/8, float64(j)/8)
		}
		b.WriteString(")\n")
	}
	return b.String() + ")\n}\n}\n"
}

// arch is a quarter turn about the Y axis, from X to Z, between two values of Y.
func arch(radius, fromY, toY float64) controlGrid {
	var grid controlGrid
	for _, y := range []float64{fromY, (fromY + toY) / 2, toY} {
		grid = append(grid, []mgl64.Vec3{{radius, y, 0}, {radius, y, radius}, {0, y, radius}})
	}
	return grid
}

// at evaluates the surface with mathgl's Bézier curves. Each span adds 1 to u or v.
func (g controlGrid) at(u, v float64) mgl64.Vec3 {
	column := min(int(u), len(g)/2-1)
	row := min(int(v), len(g[0])/2-1)
	var across [3]mgl64.Vec3
	for i := range across {
		points := g[2*column+i][2*row:]
		across[i] = mgl64.QuadraticBezierCurve3D(v-float64(row), points[0], points[1], points[2])
	}
	return mgl64.QuadraticBezierCurve3D(u-float64(column), across[0], across[1], across[2])
}

func parameters(v mesh.Vertex) mgl64.Vec2 {
	return mgl64.Vec2{4 * float64(v.UV[0]), -4 * float64(v.UV[1])}
}

func randomHills(random *rand.Rand, columns, rows int) controlGrid {
	grid := make(controlGrid, columns)
	for i := range grid {
		for j := range rows {
			grid[i] = append(grid[i], mgl64.Vec3{float64(64 * i), float64(64 * j),
				float64(random.IntN(1 << random.IntN(8)))})
		}
	}
	return grid
}

func patchTriangles(t *testing.T, patches string) []mesh.Triangle {
	t.Helper()
	return worldTriangles(leveltest.LoadClean(t, mapFiles(leveltest.QuakeMap(patches))...))
}

func TestPatchesStayNearTheirSurface(t *testing.T) {
	saddle := controlGrid{
		{{0, 0, 0}, {0, 64, 32}, {0, 128, 64}},
		{{64, 0, 32}, {64, 64, 32}, {64, 128, 32}},
		{{128, 0, 64}, {128, 64, 32}, {128, 128, 0}},
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, grid := range []controlGrid{arch(256, 0, 64), saddle, randomHills(random, 5, 3), randomHills(random, 7, 9)} {
		worst := 0.0
		for _, triangle := range patchTriangles(t, patchDef2("wall", grid)) {
			for k, from := range triangle.Corners {
				to := triangle.Corners[(k+1)%3]
				middle := parameters(from).Add(parameters(to)).Mul(0.5)
				worst = max(worst, toQuake(from.Position.Add(to.Position).Mul(0.5)).Sub(grid.at(middle[0],
					middle[1])).Len())
			}
		}
		if worst > 1.5 { // half a unit for each way, and half for twist
			t.Errorf("an edge is %v units from the surface, want at most 1.5", worst)
		}
	}
}

func TestPatchNormalsAreSmoothAndInFront(t *testing.T) {
	const tolerance = 1e-5
	for _, triangle := range patchTriangles(t, patchDef2("wall", arch(64, 0, 64))) {
		c := triangle.Corners
		front := toQuake(c[1].Position.Sub(c[0].Position).Cross(c[2].Position.Sub(c[0].Position)))
		for _, v := range c {
			along := parameters(v)[1]
			want := mgl64.Vec3{1 - along, 0, along}.Normalize()
			if got := normalInQuake(v); got.Sub(want).Len() > tolerance || got.Dot(front) <= 0 {
				t.Errorf("got the normal %v on a triangle that faces %v, want %v", got, front, want)
			}
		}
	}
}

func TestPatchesAreCutByCurvature(t *testing.T) {
	flat := controlGrid{
		{{0, 0, 0}, {0, 500, 0}, {0, 1000, 0}},
		{{8, 0, 0}, {8, 500, 0}, {8, 1000, 0}},
		{{16, 0, 0}, {16, 500, 0}, {16, 1000, 0}},
	}
	asDoom3 := strings.NewReplacer("patchDef2", "patchDef3", "( 3 3 0", "( 3 3 2 3 0", "wall", `"textures/wall"`)
	for name, c := range map[string]struct {
		patch string
		want  int
	}{
		"flat":       {patchDef2("wall", flat), 2},
		"small arch": {patchDef2("wall", arch(8, 0, 512)), 2 * 4},
		"large arch": {patchDef2("wall", arch(256, 0, 512)), 2 * 16},
		"vast arch":  {patchDef2("wall", arch(1e6, 0, 512)), 2 * 32},
		"given":      {asDoom3.Replace(patchDef2("wall", flat)), 2 * 2 * 3},
		"one line":   {strings.ReplaceAll(patchDef2("wall", flat), "\n", " "), 2},
	} {
		if got := len(patchTriangles(t, c.patch)); got != c.want {
			t.Errorf("%s: got %d triangles, want %d", name, got, c.want)
		}
	}
}

func TestPatchesMeetWithoutCracks(t *testing.T) {
	for seed := range uint64(20) {
		hills := randomHills(rand.New(rand.NewPCG(seed, 0)), 7, 5)
		for j := range hills[2] {
			hills[2][j][2] = 0 // a straight seam, beside the curved ones
		}
		// The last patch is written from its far corner, so that it runs along their seam the other way.
		var turned controlGrid
		for i := 6; i >= 4; i-- {
			turned = append(turned, []mgl64.Vec3{hills[i][4], hills[i][3], hills[i][2], hills[i][1], hills[i][0]})
		}
		patches := patchDef2("wall", hills[:3]) + patchDef2("wall", hills[2:5]) + patchDef2("wall", turned)
		for _, edge := range openEdges(patchTriangles(t, patches)) {
			middle := toQuake(edge[0].Add(edge[1]).Mul(0.5))
			if middle[0] != 0 && middle[0] != 6*64 && middle[1] != 0 && middle[1] != 4*64 {
				t.Fatalf("seed %d: the edge at %v is open, want only the rim to be", seed, middle)
			}
		}
	}
}

func TestAConesTipHasANormal(t *testing.T) {
	cone := arch(64, 0, 64)
	cone[1] = arch(32, 0, 64)[1]
	cone[2] = arch(0, 0, 64)[2]
	for _, triangle := range patchTriangles(t, patchDef2("wall", cone)) {
		for _, v := range triangle.Corners {
			if got := normalInQuake(v); got[1] < 0.5 {
				t.Errorf("at %v: got the normal %v, want one that leans toward the tip", toQuake(v.Position), got)
			}
		}
	}
}
