package quake

import (
	"fmt"
	"math"
	"slices"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/level/internal/desc"
	"github.com/warren/warren/engine/mesh"
)

// brush is a convex solid: the space behind all of its faces' planes.
//
// As in the editors, a patch is kept as a brush too. It has one face, of
// which only the texture and the material count.
type brush struct {
	line   int
	entity *mapEntity
	faces  []brushFace
	patch  *patch // nil for a solid
	local  bool   // it was written relative to its entity's origin

	bounds   geom.Box // set by buildWindings
	contents contents // set by assignMaterials
}

type brushFace struct {
	plane      geom.Plane // faces out of the brush
	texture    string
	projection projection
	bits       quake2Bits

	winding     winding // set by buildWindings; empty if the plane does not touch the brush
	material    *mesh.Material
	textureSize [2]float64 // in texels
	crease      float32    // see creaseOf
}

// winding is a convex polygon, counter-clockwise as seen from its front.
type winding []geom.Vec

func (w winding) bounds() geom.Box {
	box := geom.NoBox()
	for _, p := range w {
		box = box.With(p)
	}
	return box
}

// heightRange returns how far in front of a plane the lowest and the highest corner are.
func (w winding) heightRange(plane geom.Plane) (lowest, highest float64) {
	lowest = math.Inf(1)
	highest = math.Inf(-1)
	for _, p := range w {
		height := plane.Height(p)
		lowest = min(lowest, height)
		highest = max(highest, height)
	}
	return lowest, highest
}

const (
	// planeEpsilon is how near a plane, in Quake's units, a point counts as on it.
	// Without it, rounding would leave slivers wherever two brushes meet.
	planeEpsilon = 0.01
	// windingEpsilon is finer, for clipping a brush's own faces, so that their error stays well within planeEpsilon.
	windingEpsilon = planeEpsilon / 10
	// maxBrushFaces bounds the work on one brush, which grows as the square of its faces.
	maxBrushFaces = 2048
	// baseWindingRadius is far past any corner that a closed brush can have.
	baseWindingRadius = 4 * desc.MaxCoordinate
)

// buildWindings works out the brush's windings and bounds, or says why its planes make no solid.
// Each face starts as a huge square on its plane, and the other planes clip it.
func (b *brush) buildWindings() (reason string) {
	b.bounds = geom.NoBox()
	if b.patch != nil {
		b.bounds = b.patch.bounds()
		return ""
	}
	if len(b.faces) > maxBrushFaces {
		return fmt.Sprintf("it has more than %d faces", maxBrushFaces)
	}
	const usualCorners = 16
	current := make(winding, 0, usualCorners)
	spare := make(winding, 0, usualCorners)
	sides := 0
	for i := range b.faces {
		face := &b.faces[i]
		current = appendBaseWinding(current[:0], face.plane)
		for j := range b.faces {
			other := b.faces[j].plane
			// A plane clips its own copy away whole. Of several copies, the first must stay.
			if j >= i && samePlane(other, face.plane) {
				continue
			}
			spare = geom.Clip(spare[:0], current, other.Flipped(), windingEpsilon)
			current, spare = spare, current
		}
		if len(current) > 0 {
			face.winding = slices.Clone(current)
			b.bounds = b.bounds.Union(current.bounds())
			sides++
		}
	}
	reach := b.bounds.Max.Abs().Max(b.bounds.Min.Abs())
	if sides > 0 && max(reach.X, reach.Y, reach.Z) > baseWindingRadius/2 {
		return "its faces do not close it on every side"
	}
	if sides < 4 {
		return "its faces enclose nothing"
	}
	return ""
}

func appendBaseWinding(dst winding, plane geom.Plane) winding {
	center := plane.Normal.Mul(-plane.Offset)
	u, v := plane.Normal.Tangents()
	for _, corner := range [4][2]float64{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}} {
		dst = append(dst, center.AddScaled(u, corner[0]*baseWindingRadius).AddScaled(v, corner[1]*baseWindingRadius))
	}
	return dst
}

func samePlane(a, b geom.Plane) bool {
	const parallel = 1 - 1e-12 // the cosine of an angle that is only rounding
	return a.Normal.Dot(b.Normal) > parallel && math.Abs(a.Offset-b.Offset) < planeEpsilon
}

// translate moves a brush that has no windings yet, and its textures with it.
func (b *brush) translate(by geom.Vec) {
	for i := range b.faces {
		face := &b.faces[i]
		for _, plane := range []*geom.Plane{&face.plane, &face.projection.axes[0], &face.projection.axes[1]} {
			plane.Offset -= plane.Normal.Dot(by)
		}
	}
}

// projection lays a texture on a face.
type projection struct {
	axes      [2]geom.Plane // a point's heights over them are its s, to the right, and its t, downward
	inRepeats bool          // s and t count whole textures, and not texels
}

// standardProjection is that of Quake's own format. It projects along the world
// axis that is nearest to the face's normal; ties go to Z, and then to X.
func standardProjection(normal geom.Vec, sOffset, tOffset, degrees float64) projection {
	const tie = 1e-9 // so that rounding does not decide for a face at 45 degrees
	var s, t geom.Vec
	switch n := normal.Abs(); {
	case n.Z+tie >= max(n.X, n.Y):
		s = geom.Vec{X: 1}
		t = geom.Vec{Y: -1}
	case n.X+tie >= n.Y:
		s = geom.Vec{Y: 1}
		t = geom.Vec{Z: -1}
	default:
		s = geom.Vec{X: 1}
		t = geom.Vec{Z: -1}
	}
	sin, cos := geom.Sincos(degrees)
	return projection{axes: [2]geom.Plane{
		{Normal: s.Mul(cos).AddScaled(t, -sin), Offset: sOffset},
		{Normal: s.Mul(sin).AddScaled(t, cos), Offset: tOffset},
	}}
}

// matrixProjection is that of brush primitives. Their matrix acts on coordinates
// in the face's own plane: x runs horizontally and to the right, and y runs downhill.
// On a floor or a ceiling, which has no downhill, x runs along +Y.
func matrixProjection(normal geom.Vec, matrix [2][3]float64) projection {
	const horizontalTolerance = 1e-6 // the editors' tolerance, which decides how a texture is turned
	right := geom.Vec{Y: 1}
	if math.Abs(normal.X) >= horizontalTolerance || math.Abs(normal.Y) >= horizontalTolerance {
		right = geom.Vec{Z: 1}.Cross(normal).Unit()
	}
	down := right.Cross(normal)
	result := projection{inRepeats: true}
	for i, row := range matrix {
		result.axes[i] = geom.Plane{Normal: right.Mul(row[0]).AddScaled(down, row[1]), Offset: row[2]}
	}
	return result
}

// scale enlarges the texture. As in Quake, a scale of 0 means 1.
func (p *projection) scale(s, t float64) {
	const smallest = 1e-6 // a smaller scale counts as 0, since dividing by it would give huge coordinates
	for i, factor := range [2]float64{s, t} {
		if math.Abs(factor) > smallest {
			p.axes[i].Normal = p.axes[i].Normal.Mul(1 / factor)
		}
	}
}

// uvAt returns a point's s and t as X and Y, in repeats of the texture.
func (f *brushFace) uvAt(p geom.Vec) geom.Vec {
	s, t := f.projection.axes[0].Height(p), f.projection.axes[1].Height(p)
	if f.projection.inRepeats {
		return geom.Vec{X: s, Y: t}
	}
	return geom.Vec{X: s / f.textureSize[0], Y: t / f.textureSize[1]}
}
