package geom

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

func randomVec(r *rand.Rand) Vec { return Vec{r.NormFloat64(), r.NormFloat64(), r.NormFloat64()} }

func TestAffineAgreesWithMathgl(t *testing.T) {
	const tightTolerance = 1e-9
	const looseTolerance = 1e-6
	r := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		a := Affine{randomVec(r), randomVec(r), randomVec(r), randomVec(r)}
		turn := Rotation(r.Float64()*720, randomVec(r))
		b := FromMat4(&turn)
		p := randomVec(r)
		both := a.Mul(&b)
		want := V(mgl64.TransformCoordinate(p.Mgl(), a.Mat4().Mul4(turn)))
		back := both.Inverse()
		if both.Point(p).Sub(want).Len() > tightTolerance || back.Point(want).Sub(p).Len() > looseTolerance {
			t.Fatalf("%v of %v is %v, want %v", both, p, both.Point(p), want)
		}
	}
}

func checkCut(t *testing.T, polygon []Vec) {
	t.Helper()
	const tolerance = 1e-9
	var cutter Triangulator
	area := 0.0
	triangles := cutter.Cut(polygon)
	for _, c := range triangles {
		area += AreaNormal([]Vec{polygon[c[0]], polygon[c[1]], polygon[c[2]]}).Len()
	}
	if want := AreaNormal(polygon).Len(); len(triangles) != len(polygon)-2 || math.Abs(area-want) > tolerance*want {
		t.Fatalf("%d triangles of area %v, want %d of %v: %v", len(triangles), area, len(polygon)-2, want, polygon)
	}
}

func TestCutKeepsTheArea(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 500 {
		u, v := randomVec(r).Unit().Tangents()
		star := []Vec{}
		n := 3 + r.IntN(40)
		for i := range n {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(n))
			star = append(star, u.Mul(cos).AddScaled(v, sin).Mul(0.1+r.Float64()))
		}
		checkCut(t, star)

		// A skyline has corners in line, and repeated ones.
		skyline := []Vec{u.Mul(float64(n)), {}}
		for i := range n {
			height := v.Mul(float64(1 + r.IntN(3)))
			skyline = append(skyline, height.AddScaled(u, float64(i)), height.AddScaled(u, float64(i+1)))
		}
		checkCut(t, skyline)
	}
}

func TestCutAroundAHole(t *testing.T) {
	frame := []Vec{
		{0, 0, 0}, {4, 0, 0}, {4, 4, 0}, {0, 4, 0}, {0, 0, 0}, {1, 1, 0}, {1, 3, 0}, {3, 3, 0}, {3, 1, 0}, {1, 1, 0},
	}
	for range frame {
		frame = append(frame[1:], frame[0])
		checkCut(t, frame)
	}
}
