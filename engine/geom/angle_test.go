package geom

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

func TestSincosAgreesWithPackageMath(t *testing.T) {
	const tolerance = 1e-15
	for degrees := -800.0; degrees < 800; degrees += 0.37 {
		sin, cos := Sincos(degrees)
		wantSin, wantCos := math.Sincos(math.Remainder(degrees, 360) * math.Pi / 180)
		if !(math.Abs(sin-wantSin) < tolerance && math.Abs(cos-wantCos) < tolerance) {
			t.Fatalf("at %v degrees: got %v, %v; want %v, %v", degrees, sin, cos, wantSin, wantCos)
		}
	}
}

func TestQuarterTurnsGoToCoordinatesAndBackExactly(t *testing.T) {
	for degrees, want := range map[float64][2]float64{0: {0, 1}, 90: {1, 0}, 180: {0, -1}, -90: {-1, 0}} {
		if sin, cos := Sincos(degrees); [2]float64{sin, cos} != want {
			t.Errorf("Sincos(%v) is %v, %v; want %v", degrees, sin, cos, want)
		}
		if got := Atan2(want[0], want[1]); got != degrees {
			t.Errorf("Atan2 of %v is %v, want %v", want, got, degrees)
		}
	}
}

func TestAtan2AgreesWithPackageMath(t *testing.T) {
	const tolerance = 1e-13
	r := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		y, x := r.NormFloat64(), r.NormFloat64()
		if got, want := Atan2(y, x), math.Atan2(y, x)*180/math.Pi; !(math.Abs(got-want) < tolerance) {
			t.Fatalf("Atan2(%v, %v) is %v, want %v", y, x, got, want)
		}
	}
}

func TestRotationAgreesWithMathgl(t *testing.T) {
	const tolerance = 1e-14
	r := rand.New(rand.NewPCG(2, 2))
	for range 500 {
		degrees := 720*r.Float64() - 360
		axis := Vec{r.NormFloat64(), r.NormFloat64(), r.NormFloat64()}
		got := Rotation(degrees, axis)
		want := mgl64.HomogRotate3D(mgl64.DegToRad(degrees), axis.Unit().Mgl())
		if !got.ApproxFuncEqual(want, func(a, b float64) bool { return math.Abs(a-b) < tolerance }) {
			t.Fatalf("%v degrees about %v: got\n%v\nwant\n%v", degrees, axis, got, want)
		}
	}
}
