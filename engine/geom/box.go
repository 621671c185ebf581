package geom

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Box is an axis-aligned box.
type Box struct{ Min, Max Vec }

// NoBox returns the box that holds nothing, to grow from.
func NoBox() Box {
	inf := math.Inf(1)
	return Box{Vec{inf, inf, inf}, Vec{-inf, -inf, -inf}}
}

// Around returns the box with that centre and half size.
func Around(center, half Vec) Box { return Box{center.Sub(half), center.Add(half)} }

// Extent returns the least and the greatest corner, in mathgl's type.
func (b Box) Extent() (low, high mgl64.Vec3) { return b.Min.Mgl(), b.Max.Mgl() }

// Empty reports whether the box holds no point.
func (b Box) Empty() bool { return !(b.Min.X <= b.Max.X && b.Min.Y <= b.Max.Y && b.Min.Z <= b.Max.Z) }

// With returns the box grown to hold p.
func (b Box) With(p Vec) Box { return Box{b.Min.Min(p), b.Max.Max(p)} }

// Union returns the box that holds both.
func (b Box) Union(o Box) Box { return Box{b.Min.Min(o.Min), b.Max.Max(o.Max)} }

// Grown returns the box with a margin on every side.
func (b Box) Grown(margin float64) Box {
	m := Vec{margin, margin, margin}
	return Box{b.Min.Sub(m), b.Max.Add(m)}
}

// Centre returns the middle of the box.
func (b Box) Centre() Vec { return b.Min.Add(b.Max).Mul(0.5) }

// Half returns half of the box's size.
func (b Box) Half() Vec { return b.Max.Sub(b.Min).Mul(0.5) }

// Overlaps reports whether the boxes share a point.
func (b Box) Overlaps(o Box) bool {
	return b.Min.X <= o.Max.X && o.Min.X <= b.Max.X && b.Min.Z <= o.Max.Z && o.Min.Z <= b.Max.Z &&
		b.Min.Y <= o.Max.Y && o.Min.Y <= b.Max.Y
}

// Contains reports whether all of another box lies in this one.
func (b Box) Contains(o Box) bool {
	return b.Min.X <= o.Min.X && o.Max.X <= b.Max.X && b.Min.Z <= o.Min.Z && o.Max.Z <= b.Max.Z &&
		b.Min.Y <= o.Min.Y && o.Max.Y <= b.Max.Y
}

// Nearest returns the point of the box that is nearest to p.
func (b Box) Nearest(p Vec) Vec { return p.Max(b.Min).Min(b.Max) }

// Plane is the points p with Normal·p + Offset = 0. Its front is where that
// sum is positive.
type Plane struct {
	Normal Vec
	Offset float64
}

// PlaneAt returns the plane through a point.
func PlaneAt(point, normal Vec) Plane { return Plane{normal, -normal.Dot(point)} }

// Height returns how far p is in front, in lengths of the normal.
func (pl Plane) Height(p Vec) float64 { return pl.Normal.Dot(p) + pl.Offset }

// Flipped returns the plane facing the other way.
func (pl Plane) Flipped() Plane { return Plane{pl.Normal.Mul(-1), -pl.Offset} }
