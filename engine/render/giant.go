//go:build cgo

package render

import (
	"math"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/gpu"
)

// A driver clips in single precision. Where a triangle's corners are millions of units away, as
// those of an endless floor are, its error is larger than a person, and the floor wobbles or
// vanishes. Such giant triangles are clipped to the view here, in double precision.

// clipper holds the buffers for that.
type clipper struct {
	geometry       *gpu.Geometry
	planes         []geom.Plane
	polygon, spare []geom.Vec // as X and Y, the weights of the triangle's second and third corners
	points         []gpu.Point
	shading        []gpu.Shading
}

// vertices is a mesh in the form that is uploaded.
type vertices struct {
	points  []gpu.Point
	shading []gpu.Shading
	faces   [][3]uint32
}

// maxClippedCorners leaves room to spare for a triangle that has been cut by all of a view's planes.
const maxClippedCorners = 16

// hasGiants reports whether some of a mesh's triangles may be giants, when it is placed so.
func (r *Renderer) hasGiants(stored *storedMesh, place *geom.Affine) bool {
	stretch := place.Stretch()
	if stored.diagonal*stretch <= r.giantSize {
		return false
	}
	if stored.largestFace == 0 {
		for face := range uint32(stored.mesh.Len()) {
			a, b, c := stored.mesh.Corners(face)
			stored.largestFace = max(stored.largestFace, diagonal(a, b, c))
		}
	}
	return stored.largestFace*stretch > r.giantSize
}

// diagonal returns that of the box around a triangle.
func diagonal(a, b, c geom.Vec) float64 { return a.Max(b).Max(c).Sub(a.Min(b).Min(c)).Len() }

// addWithGiants is add for triangles of which some may be giants.
func (r *Renderer) addWithGiants(source *batch, first, count uint32) {
	stored := source.stored
	relative := *source.place
	relative.Origin = relative.Origin.Sub(r.view.Eye())
	for face := first; face < first+count; face++ {
		a, b, c := stored.mesh.Corners(face)
		a, b, c = relative.Point(a), relative.Point(b), relative.Point(c)
		// From further away than its own size, the error is too small to see.
		size := diagonal(a, b, c)
		if size <= r.giantSize || !r.view.Parallel && a.Len() > 2*size {
			r.addRange(source, face, 1)
			continue
		}
		r.drawPending() // what is waiting comes first
		r.clipToView([3]geom.Vec{a, b, c})
		if corners := len(r.clipper.polygon); corners >= 3 && corners <= maxClippedCorners {
			r.clipper.interpolate(stored, &relative, face)
			r.drawClipped(source)
		}
	}
}

// inset is the share by which the view is narrowed, so that the driver finds nothing left to clip.
const inset = 1e-5

// clipToView leaves the part of a triangle, relative to the eye, that is in view in the clipper's polygon.
func (r *Renderer) clipToView(corners [3]geom.Vec) {
	view := *r.view
	view.Window.Left, view.Window.Bottom = inset-1, inset-1
	view.Window.Right, view.Window.Top = 1-inset, 1-inset
	view.Clip.Offset += r.clipSlack
	switch {
	case view.Parallel: // what is before the near plane of a shadow map casts too
		view.Near = -math.MaxFloat32
	case r.casting:
		view.Near *= inset
	default:
		view.Near *= 1 + inset
	}
	k := &r.clipper
	k.planes = append(view.Planes(k.planes[:0]), geom.Plane{Normal: view.Frame.Z, Offset: view.Far})
	k.polygon = append(k.polygon[:0], geom.Vec{}, geom.Vec{X: 1}, geom.Vec{Y: 1})
	for _, plane := range k.planes {
		base := plane.Height(corners[0])
		slope := geom.Vec{X: plane.Height(corners[1]) - base, Y: plane.Height(corners[2]) - base}
		k.polygon, k.spare = geom.Clip(k.spare[:0], k.polygon, geom.Plane{Normal: slope, Offset: base}, 0), k.polygon
	}
}

// interpolate makes the polygon's vertices from those of a face, in the space that place leads to.
func (k *clipper) interpolate(stored *storedMesh, place *geom.Affine, face uint32) {
	if stored.vertices == nil {
		stored.vertices = &vertices{}
		stored.vertices.points, stored.vertices.shading, stored.vertices.faces = stored.mesh.Shaded()
	}
	var position, uv, normal, color [3]geom.Vec
	for i, index := range stored.vertices.faces[face] {
		point, shading := stored.vertices.points[index], stored.vertices.shading[index]
		position[i] = place.Point(geom.Widen(&point.Position))
		uv[i] = geom.Vec{X: float64(point.UV[0]), Y: float64(point.UV[1])}
		normal[i] = place.Normal(firstThree(shading.Normal)).Mul(place.Det()).Unit()
		color[i] = firstThree(shading.Color)
	}

	// Whole repeats of the texture are dropped, so that coordinates are precise where they are nearest.
	var repeats geom.Vec
	nearest := math.Inf(1)
	for _, weights := range k.polygon {
		if distance := mix(position, weights).Len(); distance < nearest {
			nearest, repeats = distance, mix(uv, weights)
		}
	}
	repeats = geom.Vec{X: math.Floor(repeats.X), Y: math.Floor(repeats.Y)}

	k.points, k.shading = k.points[:0], k.shading[:0]
	for _, weights := range k.polygon {
		texel := mix(uv, weights).Sub(repeats)
		k.points = append(k.points, gpu.Point{
			Position: mix(position, weights).Narrow(),
			UV:       [2]float32{float32(texel.X), float32(texel.Y)},
		})
		k.shading = append(k.shading, gpu.Shading{
			Normal: rounded[int16](mix(normal, weights).Mul(math.MaxInt16)),
			Color:  rounded[uint8](mix(color, weights)),
		})
	}
}

func mix(values [3]geom.Vec, weights geom.Vec) geom.Vec {
	return values[0].AddScaled(values[1].Sub(values[0]), weights.X).AddScaled(values[2].Sub(values[0]), weights.Y)
}

func firstThree[T int16 | uint8](v [4]T) geom.Vec {
	return geom.Vec{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2])}
}

func rounded[T int16 | uint8](v geom.Vec) [4]T {
	return [4]T{T(math.Round(v.X)), T(math.Round(v.Y)), T(math.Round(v.Z))}
}

// drawClipped draws the clipper's vertices as a fan.
func (r *Renderer) drawClipped(b *batch) {
	k := &r.clipper
	if k.geometry == nil {
		var fan [][3]uint32
		for corner := uint32(2); corner < maxClippedCorners; corner++ {
			fan = append(fan, [3]uint32{0, corner - 1, corner})
		}
		k.geometry = r.device.NewGeometry(maxClippedCorners, len(fan), true)
		k.geometry.Write(0, 0, nil, nil, fan)
	}
	p := r.useMaterial(b, 0, b.place.Det() < 0)
	if p == nil {
		return
	}
	identity := geom.Identity()
	rows := rowsOf(&identity, geom.Vec{})
	p.SetRows(p.model, &rows)
	p.Set(p.origin, [3]float32{}, 0)
	k.geometry.Write(0, 0, k.points, k.shading, nil)
	r.ranges.Add(0, 0, len(k.points)-2)
	k.geometry.Draw(&r.ranges)
	r.ranges.Reset()
}
