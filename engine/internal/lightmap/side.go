package lightmap

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/warren/warren/engine/geom"
)

// sideKey tells a chart's sides apart.
type sideKey struct {
	back bool
	// complete is set if its texels hold all light but that of unbakeable lamps. If not, they lack
	// the direct light of all ordinary lamps. Shaders add the rest.
	complete bool
	// sealable is set if it is not complete, but tells shaders where no lamp reaches as if it were: see reach.go.
	sealable bool
	level    uint8 // its texels are 2^level times as wide as the finest
}

// side is one side of an object's chart, as it is drawn. A probe is a side with no chart.
type side struct {
	sideKey
	block *placedBlock
	chart *chart

	surfaces []*surface
	vertices []Vertex
	starts   []int32 // where each face's vertices start, and then where the last one's end
	// slides says how each corner that cutting has made may move. A vertex has its index here, plus 1, as the last
	// number of its normal.
	slides []slide

	builtAt, checkedAt, wantedAt, failedAt int // frames
	// built holds new surfaces until they have their places in the atlas, and parts says which of them each vertex is in.
	built []*surface
	parts []int32
}

// noPart is the part of a vertex that takes no light from a lightmap.
const noPart = -1

// sideBuilder makes the surfaces and vertices of sides.
type sideBuilder struct {
	walls  wallFinder
	cutter cutter
	rasterizer

	side    *side
	lattice geom.Affine // to the object's space
	corners []geom.Vec  // the chart's, on the lattice
	origins []image.Point
	polygon []geom.Vec
	edges   []edge
	scratch mask
	rings   []uint8
}

func (b *sideBuilder) build(s *side) {
	b.side = s
	b.fitLattice()
	fromObject := b.lattice.Inverse()
	bounds := geom.NoBox()
	b.corners = b.corners[:0]
	for i := range s.chart.corners {
		corner := fromObject.Point(s.chart.corners[i].position())
		b.corners = append(b.corners, corner)
		bounds = bounds.With(corner)
	}
	toWorld := s.block.place.Mul(&b.lattice)
	b.walls.find(s.block.object, &toWorld, bounds)
	b.cutter.cut(b.corners, b.walls.walls)

	s.built = make([]*surface, 0, b.cutter.parts)
	b.origins = b.origins[:0]
	for rest := b.cutter.fragments; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].part == rest[0].part {
			n++
		}
		s.built = append(s.built, b.makeSurface(rest[:n]))
		rest = rest[n:]
	}
	b.makeVertices()
	b.side = nil
}

// fitLattice lays a grid of texels on the chart, a little above it. Charts in one plane get the
// same grid, so that no seam shows between them.
func (b *sideBuilder) fitLattice() {
	const liftPerTexel = 1.0 / 1024 // without a lift, a surface would shadow itself
	s, place := b.side, &b.side.block.place
	plane := s.chart.plane
	u, v := plane.Normal.Tangents()
	if s.back {
		plane = plane.Flipped()
	}
	texel := math.Ldexp(s.block.texelSize(s.chart), int(s.level))
	oneTexel := func(direction geom.Vec) geom.Vec { return direction.Mul(texel / place.Direction(direction).Len()) }
	b.lattice = geom.Affine{X: oneTexel(u), Y: oneTexel(v), Z: oneTexel(plane.Normal)}
	lift := liftPerTexel*b.lattice.Z.Len() + 2*s.chart.thickness + singlePrecision*s.chart.bounds.Centre().Len()
	b.lattice.Origin = plane.Normal.Mul(lift - plane.Offset)
}

// makeSurface gives texels to the fragments of one part.
func (b *sideBuilder) makeSurface(fragments []fragment) *surface {
	const rounding = 1e-4 // a corner that is so near a texel's center needs no texel beyond that
	bounds := geom.NoBox()
	for i := range fragments {
		bounds = bounds.Union(fragments[i].bounds())
	}
	first := image.Pt(int(math.Floor(bounds.Min.X+rounding)), int(math.Floor(bounds.Min.Y+rounding)))
	last := image.Pt(int(math.Ceil(bounds.Max.X-rounding)), int(math.Ceil(bounds.Max.Y-rounding)))
	b.origins = append(b.origins, first)

	origin := geom.Vec{X: float64(first.X), Y: float64(first.Y)}
	lattice := b.lattice
	lattice.Origin = lattice.Point(origin)
	s := newSurface(b.side, lattice, last.Sub(first).Add(image.Pt(1, 1)))
	b.scratch.reset(s.size)
	for i := range fragments {
		b.markOpen(s, &fragments[i], origin)
	}
	b.rings = s.findBorrowers(b.rings)
	if b.side.chart.curved {
		b.interpolateNormals(s, fragments, origin)
	}
	s.key = s.fingerprint()
	return s
}

// openMargin is how many texels beyond a fragment's edges its samples go on, where no wall is in the way.
// The texels along an edge then get the same light as those of the surface on its other side.
const openMargin = 1.5

// texels returns those of a surface that lie within the margin of a fragment.
func (f *fragment) texels(s *surface, origin geom.Vec) image.Rectangle {
	around := f.bounds().Grown(openMargin)
	return texelsAround(geom.Box{Min: around.Min.Sub(origin), Max: around.Max.Sub(origin)}, s.area())
}

// markOpen sets the samples that belong to a fragment. Origin is where the surface's first texel is on the lattice.
func (b *sideBuilder) markOpen(s *surface, f *fragment, origin geom.Vec) {
	const minArea = 1e-4 // the center of a sliver may lie within a wall
	b.polygon = b.polygon[:0]
	for _, corner := range f.corners {
		b.polygon = append(b.polygon, corner.Sub(origin))
	}
	winding := geom.AreaNormal(b.polygon).Z
	if math.Abs(winding) < minArea {
		return
	}
	if winding < 0 {
		slices.Reverse(b.polygon)
	}
	area := f.texels(s, origin)

	b.beginPolygon(openMargin, area)
	b.fill(&b.scratch)
	center := f.center().Sub(origin)
	around := f.bounds().Grown(openMargin + 1) // the area is rounded up to whole texels
	for _, wall := range b.walls.segments {
		if wall.bounds().Overlaps(around) {
			b.beginBehind(segment{wall.from.Sub(origin), wall.to.Sub(origin)}, center, area)
			b.erase(&b.scratch)
		}
	}
	b.beginPolygon(-2*lineTolerance, area)
	b.fill(&b.scratch)
	s.open.takeArea(&b.scratch, area)
}

// beginPolygon starts to rasterize the polygon, grown by a margin.
func (b *sideBuilder) beginPolygon(margin float64, area image.Rectangle) {
	b.edges = b.edges[:0]
	for i, from := range b.polygon {
		b.edges = append(b.edges, widened(edgeThrough(from, b.polygon[(i+1)%len(b.polygon)]), margin))
	}
	b.begin(b.edges, area)
}

// beginBehind starts to rasterize what a segment hides from a point.
func (b *sideBuilder) beginBehind(wall segment, from geom.Vec, area image.Rectangle) {
	const margin = 2 * lineTolerance // closes the joints between segments
	if edgeThrough(wall.from, wall.to).Dot(geom.Vec{X: from.X, Y: from.Y, Z: 1}) < 0 {
		wall.from, wall.to = wall.to, wall.from
	}
	b.edges = append(b.edges[:0],
		widened(edgeThrough(wall.to, wall.from), margin),
		widened(edgeThrough(from, wall.from), margin),
		widened(edgeThrough(wall.to, from), margin))
	b.begin(b.edges, area)
}

// weights returns those of a face's corners at a point of the lattice.
func (b *sideBuilder) weights(slot int, point geom.Vec) geom.Vec {
	c := b.corners[3*slot:]
	point.Z = 1
	weights := geom.Vec{
		X: edgeThrough(c[1], c[2]).Dot(point), Y: edgeThrough(c[2], c[0]).Dot(point), Z: edgeThrough(c[0], c[1]).Dot(point),
	}
	weights = weights.Mul(1 / (weights.X + weights.Y + weights.Z))
	if !weights.Finite() { // the face has no area
		return geom.Vec{X: 1}
	}
	return weights
}

// interpolateNormals gives each texel the normal of the face that it is in, or is least far outside.
func (b *sideBuilder) interpolateNormals(s *surface, fragments []fragment, origin geom.Vec) {
	s.normals = slices.Repeat([][3]float32{b.lattice.Z.Unit().Narrow()}, s.size.X*s.size.Y)
	insideness := slices.Repeat([]float64{math.Inf(-1)}, len(s.normals))
	for i := range fragments {
		slot := fragments[i].slot
		area := fragments[i].texels(s, origin)
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				weights := b.weights(slot, origin.Add(geom.Vec{X: float64(x), Y: float64(y)}))
				texel := y*s.size.X + x
				if least := min(weights.X, weights.Y, weights.Z); least > insideness[texel] {
					insideness[texel] = least
					between := b.interpolate(slot, weights.Max(geom.Vec{}))
					s.normals[texel] = between.normal().Narrow()
				}
			}
		}
	}
}

// interpolate returns the vertex within a face whose corners have some weights, but for its position.
func (b *sideBuilder) interpolate(slot int, weights geom.Vec) (v Vertex) {
	var normal geom.Vec
	var uv, secondUV [2]float64
	var color [4]float64
	for k, corner := range b.side.chart.corners[3*slot : 3*slot+3] {
		weight := weights.Axis(k)
		normal = normal.AddScaled(corner.normal(), weight)
		for i := range uv {
			uv[i] += weight * float64(corner.UV[i])
			secondUV[i] += weight * float64(corner.SecondUV[i])
		}
		for i := range color {
			color[i] += weight * float64(corner.Color[i])
		}
	}
	normal = normal.Unit().Mul(math.MaxInt16)
	v.Normal = [4]int16{int16(normal.X), int16(normal.Y), int16(normal.Z)}
	if b.side.back {
		v.Normal = negated(v.Normal)
	}
	v.UV = [2]float32{float32(uv[0]), float32(uv[1])}
	v.SecondUV = [2]float32{float32(secondUV[0]), float32(secondUV[1])}
	for i := range color {
		v.Color[i] = uint8(max(0, min(math.Round(color[i]), math.MaxUint8)))
	}
	return v
}

// makeVertices lists the triangles of each face in turn. Their LightUV counts from the corner of their surface.
func (b *sideBuilder) makeVertices() {
	s, fragments := b.side, b.cutter.fragments
	slices.SortStableFunc(fragments, func(a, b fragment) int { return cmp.Compare(a.slot, b.slot) })
	s.vertices = make([]Vertex, 0, 3*len(fragments))
	s.parts = make([]int32, 0, 3*len(fragments))
	s.starts = make([]int32, 0, len(b.corners)/3+1)
	s.slides = make([]slide, len(b.cutter.cuts))
	for i := range fragments {
		f := &fragments[i]
		if f.slot == len(s.starts) {
			s.starts = append(s.starts, int32(len(s.vertices)))
			b.sealBorder(f.slot)
		}
		b.polygon = b.polygon[:0]
		for k, from := range f.corners {
			b.polygon = b.cutter.appendCutsAlong(append(b.polygon, from), from, f.corners[(k+1)%len(f.corners)])
		}
		if len(b.polygon) > len(f.corners) {
			// A fan from a corner would have slivers along its edges, whose depth is so inexact that they show through walls.
			b.polygon = slices.Insert(append(b.polygon, b.polygon[0]), 0, f.center())
		}
		b.addFan(f.slot, f.part)
	}
	s.starts = append(s.starts, int32(len(s.vertices)))
}

// sealBorder closes the T-junctions that cuts have made along the chart's border, where the triangles on
// the other side know nothing of them. It adds slivers, which show in no more than the odd pixel of a crack.
func (b *sideBuilder) sealBorder(slot int) {
	for k := range 3 {
		from, to := b.corners[3*slot+k], b.corners[3*slot+(k+1)%3]
		b.polygon = b.cutter.appendCutsAlong(append(b.polygon[:0], from), from, to)
		if len(b.polygon) == 1 || b.isShared(slot, from, to) {
			continue
		}
		for _, cut := range b.polygon[1:] {
			index := slices.Index(b.cutter.cuts, cut)
			b.side.slides[index] = slide{
				border: b.lattice.Direction(to.Sub(from)).Unit(),
				cut:    b.lattice.Direction(b.cutter.cutLines[index]).Unit(),
			}
		}
		b.polygon = append(b.polygon, to)
		b.addFan(slot, noPart)
	}
}

// isShared reports whether another face has both ends of one of a face's edges.
func (b *sideBuilder) isShared(slot int, from, to geom.Vec) bool {
	for other := range len(b.corners) / 3 {
		corners := b.corners[3*other : 3*other+3]
		if other != slot && slices.Contains(corners, from) && slices.Contains(corners, to) {
			return true
		}
	}
	return false
}

// addFan adds the polygon, which lies within a face.
func (b *sideBuilder) addFan(slot, part int) {
	s := b.side
	first, previous := b.vertexAt(slot, part, b.polygon[0]), b.vertexAt(slot, part, b.polygon[1])
	for _, point := range b.polygon[2:] {
		next := b.vertexAt(slot, part, point)
		s.vertices = append(s.vertices, first, previous, next)
		s.parts = append(s.parts, int32(part), int32(part), int32(part))
		previous = next
	}
}

func (b *sideBuilder) vertexAt(slot, part int, point geom.Vec) (v Vertex) {
	if k := slices.Index(b.corners[3*slot:3*slot+3], point); k >= 0 {
		v = b.side.chart.corners[3*slot+k]
		if b.side.back {
			v.Normal = negated(v.Normal)
		}
	} else {
		v = b.interpolate(slot, b.weights(slot, point))
		v.Position = b.lattice.Point(point).Narrow()
		if index := slices.Index(b.cutter.cuts, point); index < math.MaxInt16 {
			v.Normal[3] = int16(index + 1)
		}
	}
	v.LightUV = [2]float32{0.5, 0.5} // the center of the first texel
	if part != noPart {
		v.LightUV[0] += float32(point.X - float64(b.origins[part].X))
		v.LightUV[1] += float32(point.Y - float64(b.origins[part].Y))
	}
	return v
}
