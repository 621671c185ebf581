package bvh

import (
	"math"

	"github.com/warren/warren/engine/geom"
)

// EdgeTolerance keeps a ray that runs exactly along a box's side, or between two triangles, from slipping through.
const EdgeTolerance = 1e-9

// Ray is a half line, with the inverse of its direction for slab tests against boxes.
// Distances along it are in lengths of its direction.
type Ray struct{ From, Direction, Inverse geom.Vec }

// Aim sets the ray.
func (r *Ray) Aim(from, direction geom.Vec) {
	r.From = from
	r.Direction = direction
	r.Inverse = geom.Vec{X: invert(direction.X), Y: invert(direction.Y), Z: invert(direction.Z)}
}

func invert(x float64) float64 {
	const tiny = 1e-150 // stands in for 0, whose infinite inverse would make NaN in a slab test
	if math.Abs(x) < tiny {
		x = math.Copysign(tiny, x)
	}
	return 1 / x
}

// Crosses reports whether the first reach of the ray touches a box that is grown by a margin.
func (r *Ray) Crosses(b *Bounds, reach, margin float64) bool {
	// Distances are compared by their bits, as integers, which needs no branches. The order is
	// wrong only among negative ones, and it is enough to know that those are below 0.
	near, far := int64(0), int64(math.Float64bits(reach))
	slab := func(low, high float32, from, inverse float64) {
		t0 := int64(math.Float64bits(float64((float64(low)-margin-from)*inverse) + 0))
		t1 := int64(math.Float64bits(float64((float64(high)+margin-from)*inverse) + 0)) // adding 0 makes -0 into 0
		near, far = max(near, min(t0, t1)), min(far, max(t0, t1))
	}
	slab(b.Min[0], b.Max[0], r.From.X, r.Inverse.X)
	slab(b.Min[1], b.Max[1], r.From.Y, r.Inverse.Y)
	slab(b.Min[2], b.Max[2], r.From.Z, r.Inverse.Z)
	return near <= far
}

// IntersectTriangle returns how far along the ray a triangle is, which is negative for a miss, and the weights
// of b and c at that point. It is the Möller–Trumbore test.
func (r *Ray) IntersectTriangle(a, b, c geom.Vec) (distance, u, v float64) {
	ab, ac := b.Sub(a), c.Sub(a)
	offset := r.From.Sub(a)
	p := r.Direction.Cross(ac)
	scale := 1 / ab.Dot(p)
	u = float64(offset.Dot(p) * scale)
	if !(u >= -EdgeTolerance && u <= 1+EdgeTolerance) {
		return -1, 0, 0
	}
	q := offset.Cross(ab)
	v = float64(r.Direction.Dot(q) * scale)
	if !(v >= -EdgeTolerance && u+v <= 1+EdgeTolerance) {
		return -1, 0, 0
	}
	return float64(ac.Dot(q) * scale), u, v
}
