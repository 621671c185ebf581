package geom

import "math"

// Package math's trigonometry differs in the last digit from one processor to
// another. These functions do not, and are accurate to about 1e-15.

const radiansPerDegree = math.Pi / 180

// Taylor series in x², long enough for full precision on the reduced arguments below.
var (
	sinSeries = []float64{1, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880, -1.0 / 39916800,
		1.0 / 6227020800, -1.0 / 1307674368000}
	cosSeries = []float64{1, -1.0 / 2, 1.0 / 24, -1.0 / 720, 1.0 / 40320, -1.0 / 3628800,
		1.0 / 479001600, -1.0 / 87178291200, 1.0 / 20922789888000}
	atanSeries = []float64{1, -1.0 / 3, 1.0 / 5, -1.0 / 7, 1.0 / 9, -1.0 / 11,
		1.0 / 13, -1.0 / 15, 1.0 / 17, -1.0 / 19, 1.0 / 21}
)

// polynomial evaluates by Horner's rule. The constant term comes first.
func polynomial(coefficients []float64, x float64) float64 {
	sum := 0.0
	for i := len(coefficients) - 1; i >= 0; i-- {
		sum = float64(sum*x) + coefficients[i]
	}
	return sum
}

// Sincos returns the sine and cosine of an angle in degrees. Quarter turns are exact.
func Sincos(degrees float64) (sin, cos float64) {
	if degrees == 0 {
		return 0, 1
	}
	if math.Abs(degrees) > 360 {
		degrees = math.Mod(degrees, 360)
	}
	quarters := math.Round(degrees / 90)
	x := (degrees - float64(90*quarters)) * radiansPerDegree
	sin = float64(x * polynomial(sinSeries, x*x))
	cos = polynomial(cosSeries, x*x)
	// Subtracting from 0, unlike negating, never gives -0.
	switch int(quarters) & 3 {
	case 1:
		return cos, 0 - sin
	case 2:
		return 0 - sin, -cos
	case 3:
		return -cos, sin
	}
	return sin, cos
}

// Atan2 returns the angle from the X axis to the point x, y, in degrees from -180 to 180.
func Atan2(y, x float64) float64 {
	var degrees float64
	switch across, up := math.Abs(x), math.Abs(y); {
	case up == 0:
		degrees = 0
	case up <= across:
		degrees = atan(up / across)
	default:
		degrees = 90 - atan(across/up)
	}
	if x < 0 {
		degrees = 180 - degrees
	}
	if y < 0 {
		return -degrees
	}
	return degrees
}

// atan returns the angle, in degrees, whose tangent is from 0 to 1.
func atan(tangent float64) float64 {
	// Halving the angle twice brings it to where the series converges quickly.
	for range 2 {
		tangent /= 1 + math.Sqrt(1+float64(tangent*tangent))
	}
	return float64(tangent * polynomial(atanSeries, tangent*tangent) * (4 / radiansPerDegree))
}
