package desc

import (
	"fmt"
	"math"
)

// The limits that all formats share. See docs/sector-files.md.
const (
	MaxCorners    = 10_000 // of one polygon
	MaxCoordinate = 1e7
)

// RectangleTolerance is how far from true, as a share of its size, a mirror or a
// portal may be: enough for coordinates typed to three figures.
const RectangleTolerance = 0.01

// CheckCoordinates returns an error if a number is past MaxCoordinate, or is NaN.
func CheckCoordinates(list []float64) error {
	for _, x := range list {
		if !(math.Abs(x) <= MaxCoordinate) {
			return fmt.Errorf("%g is past the limit of 1e7", x)
		}
	}
	return nil
}

// Plural returns "1 thing" or "n things", for messages.
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
