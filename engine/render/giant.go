package render

import (
	"math"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/freelist"
	"github.com/warren/warren/engine/internal/vertex"
	"github.com/warren/warren/engine/mesh"
)

// A driver clips in single precision. Where a triangle's corners are millions of units away, as
// those of an endless floor are, its error is larger than a person, and the floor wobbles or
// vanishes. Such giant triangles are clipped to the view here, in double precision.

// clipper holds the buffers for that.
type clipper struct {
	planes         []geom.Plane
	polygon, spare []geom.Vec // as X and Y, the weights of the triangle's second and third corners
	vertices       []byte
}

// maxClippedCorners leaves room to spare for a triangle that has been cut by all of a view's planes.
const maxClippedCorners = 16

// hasGiants reports whether some of a mesh's triangles may be giants, when it is placed so.
func (r *recorder) hasGiants(stored *storedMesh, place *geom.Affine) bool {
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
func (r *recorder) addWithGiants(source *batch, first, count uint32) {
	stored := source.stored
	relative := *source.place
	relative.Origin = relative.Origin.Sub(r.pass.view.Eye())
	for face := first; face < first+count; face++ {
		a, b, c := stored.mesh.Corners(face)
		a, b, c = relative.Point(a), relative.Point(b), relative.Point(c)
		// From further away than its own size, the error is too small to see.
		size := diagonal(a, b, c)
		if size <= r.giantSize || !r.pass.view.Parallel && a.Len() > 2*size {
			r.addRange(source, face, 1)
			continue
		}
		r.clipToView([3]geom.Vec{a, b, c})
		if corners := len(r.clipper.polygon); corners >= 3 && corners <= maxClippedCorners {
			r.addPolygon(source, &vertex.Cut{
				Face: face, Weights: r.clipper.polygon, Place: &relative, Period: texturePeriod(source.material.Material),
			})
		}
	}
}

// inset is the share by which the view is narrowed, so that the driver finds nothing left to clip.
const inset = 1e-5

// clipToView leaves the part of a triangle, relative to the eye, that is in view in the clipper's polygon.
func (r *recorder) clipToView(corners [3]geom.Vec) {
	view := *r.pass.view
	view.Window.Left, view.Window.Bottom = inset-1, inset-1
	view.Window.Right, view.Window.Top = 1-inset, 1-inset
	view.Clip.Offset += r.pass.clipSlack
	switch {
	case view.Parallel: // what is before the near plane of a shadow map casts too
		view.Near = -math.MaxFloat32
	case r.pass.casting:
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

// addPolygon adds a command that draws a part of a triangle.
func (r *recorder) addPolygon(b *batch, cut *vertex.Cut) {
	k, l := &r.clipper, &r.list
	k.vertices = b.stored.vertexData().Interpolate(k.vertices, cut)
	r.record(drawPolygon, freelist.Span{First: len(l.vertices), Size: len(k.vertices)}, b, b.place.Det() < 0)
	l.vertices = append(l.vertices, k.vertices...)
}

// texturePeriod returns the distance in texture coordinates after which all of a material's textures repeat,
// or 0 if one of them does not.
func texturePeriod(m *mesh.Material) float64 {
	period := 1.0
	for _, t := range m.Textures() {
		switch {
		case t == nil:
		case t.WrapU == mesh.WrapClamp || t.WrapV == mesh.WrapClamp:
			return 0
		case t.WrapU == mesh.WrapMirror || t.WrapV == mesh.WrapMirror:
			period = 2
		}
	}
	return period
}
