package lightmap

import (
	"math"
	"math/bits"

	"github.com/warren/warren/engine/geom"
)

// The first directions of a point's paths, about +Z.
var bounceDirections, quakeDirections = spiral(bouncePaths), spiral(quakePaths)

// spiral spreads directions evenly, as a sunflower does its seeds.
func spiral(count int) []geom.Vec {
	directions := make([]geom.Vec, count)
	for i := range directions {
		directions[i] = cosineDirection((float64(i)+0.5)/float64(count), float64(i)*math.Phi)
	}
	return directions
}

// cosineDirection maps two numbers from 0 to 1 to a direction, so that directions are as likely as their Z.
func cosineDirection(height, turn float64) geom.Vec {
	sin, cos := math.Sincos(2 * math.Pi * turn)
	radius := math.Sqrt(height)
	return geom.Vec{X: radius * cos, Y: radius * sin, Z: math.Sqrt(1 - height)}
}

// frameAround returns a rotation that takes +Z to a normal.
func frameAround(normal geom.Vec) geom.Affine {
	u, v := normal.Tangents()
	return geom.Affine{X: u, Y: v, Z: normal}
}

// A bounce takes three numbers: whether to go on, and two for the direction.
var primes = [3 * maxBounces]float64{2, 3, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97}

// pathNumber returns one of a path's numbers, from 0 to 1. They form a Kronecker sequence, by the roots of primes.
func pathNumber(path, dimension int) float64 {
	x := float64(path)*math.Sqrt(primes[dimension]) + 0.5
	return x - math.Floor(x)
}

// inverseExponential has evenly spread quantiles of one over an exponentially distributed number.
var inverseExponential = func() (table [256]float32) {
	for i := range table {
		table[i] = float32(-1 / math.Log((float64(i)+0.5)/float64(len(table))))
	}
	return table
}()

// selectionKey returns one of those, which depends on the light's place and on the path.
func selectionKey(light *emitter, path, bounce int) float32 {
	const golden = 0x9e3779b97f4a7c15
	place := light.At.Add(light.Toward).Dot(geom.Vec{X: 1, Y: math.Sqrt2, Z: math.Pi})
	high, low := bits.Mul64(math.Float64bits(place)^golden, uint64(path*maxBounces+bounce+1)*golden)
	return inverseExponential[((high^low)*golden)>>56]
}
