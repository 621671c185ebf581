package lightmap

import (
	"image"
	"math"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/bvh"
	"github.com/warren/warren/engine/internal/cull"
	"github.com/warren/warren/engine/mesh"
)

// Shadows are not traced ray by ray. Each triangle between a lamp and a surface is projected from the lamp onto the
// surface's plane, and erases the samples that it covers. The projection is in homogeneous coordinates, after Olano and
// Greer, so one formula serves lamps and suns, and no triangle needs clipping.

// tracer finds which of a surface's samples a lamp shines on.
type tracer struct {
	search
	rasterizer

	// lit has the result, within the area that was traced.
	lit mask
	// litCount is the number of its samples.
	litCount int
	// blockedByMover is set if something that moves has erased a sample.
	blockedByMover bool

	// extraWork is what the last trace took beside its area: see worker.work.
	extraWork int

	// skipsMovers makes what moves cast no shadow.
	skipsMovers bool

	surface *surface
	lamp    *lamp
	area    image.Rectangle
	world   projection
	// lastBlockers has, for each lamp's slot, the leaf that last put a whole area in shadow. It often does so again.
	lastBlockers []blocker

	// The object that is being searched.
	objectID  int32
	object    *cull.Object
	local     projection
	localLamp geom.Vec // its place or, for a sun, the direction to it
}

type blocker struct {
	object int32
	leaf   uint32
}

// projection takes a point to its shadow on a surface, which lies at x/w, y/w. Each is the height above a plane.
type projection struct {
	x, y, w geom.Plane
	height  geom.Plane // the surface's own plane
}

// projectionFrom returns the projection onto a surface from a lamp, and false if the lamp is behind the surface.
func projectionFrom(l *lamp, s *surface) (p projection, ok bool) {
	x, y, z := coordinatePlanes(&s.fromWorld)
	from, weight := s.fromWorld.Point(l.At), 1.0
	if l.Sun {
		from, weight = s.fromWorld.Direction(l.Toward.Mul(-1)), 0
	}
	p = projection{
		x:      combine(x, from.Z, z, -from.X),
		y:      combine(y, from.Z, z, -from.Y),
		w:      combine(geom.Plane{Offset: 1}, from.Z, z, -weight),
		height: z,
	}
	return p, from.Z > 0
}

// project returns x, y and w for a point.
func (p *projection) project(point geom.Vec) geom.Vec {
	return geom.Vec{X: p.x.Height(point), Y: p.y.Height(point), Z: p.w.Height(point)}
}

// shaft returns the planes around all that may cast a shadow on an area.
func (p *projection) shaft(area image.Rectangle) [maxPlanes]geom.Plane {
	box := areaBox(area)
	return [maxPlanes]geom.Plane{
		p.height, p.w,
		combine(p.x, 1, p.w, -box.Min.X), combine(p.x, -1, p.w, box.Max.X),
		combine(p.y, 1, p.w, -box.Min.Y), combine(p.y, -1, p.w, box.Max.Y),
	}
}

// areaBox returns the flat box that holds an area's samples.
func areaBox(area image.Rectangle) geom.Box {
	return geom.Box{
		Min: geom.Vec{X: float64(area.Min.X) - 0.5, Y: float64(area.Min.Y) - 0.5},
		Max: geom.Vec{X: float64(area.Max.X) - 0.5, Y: float64(area.Max.Y) - 0.5},
	}
}

// shadowOf returns the texels of an area that the shadow of a box may touch.
func (p *projection) shadowOf(box geom.Box, area image.Rectangle) image.Rectangle {
	center, half := box.Centre(), box.Half()
	for _, plane := range p.shaft(area) {
		if plane.Height(center) < -plane.Normal.Abs().Dot(half) {
			return image.Rectangle{}
		}
	}
	shadow := geom.NoBox()
	for corner := range 8 {
		sign := func(bit int) float64 { return float64(corner>>bit&1)*2 - 1 }
		h := p.project(center.Add(geom.Vec{X: sign(0) * half.X, Y: sign(1) * half.Y, Z: sign(2) * half.Z}))
		if !(h.Z > 0) { // it reaches past the lamp, so its shadow has no end
			return area
		}
		shadow = shadow.With(h.Mul(1 / h.Z))
	}
	return texelsAround(shadow.Grown(shadowOverlap), area)
}

// trace works out lit for an area of a surface.
func (t *tracer) trace(s *surface, l *lamp, p *projection, area image.Rectangle) {
	t.surface, t.lamp, t.area, t.world = s, l, area, *p
	t.blockedByMover, t.extraWork = false, 0
	t.litCount = t.lit.copyArea(&s.open, area)
	t.volume.planes = p.shaft(area)
	t.tryLastBlocker()
	if t.litCount > 0 {
		t.searchShaft()
	}
	t.surface, t.lamp, t.object = nil, nil, nil
}

func (t *tracer) tryLastBlocker() {
	if t.lamp.slot >= len(t.lastBlockers) {
		t.lastBlockers = resized(t.lastBlockers, t.lamp.slot+1)
	}
	last := t.lastBlockers[t.lamp.slot]
	if last.object < 0 || int(last.object) >= len(t.baker.scene.Objects) {
		return
	}
	// The object may be another one by now. Whatever it is, its shadow is a true one.
	object := &t.baker.scene.Objects[last.object]
	if object.Mesh == nil || object.IsRigged() {
		return
	}
	t.tree = t.baker.trees.of(object.Mesh)
	if int(last.leaf) < len(t.tree.Tree) && t.tree.Tree[last.leaf].Skip == 0 {
		if t.enter(last.object, object) {
			t.visit(last.leaf)
		}
	}
	t.tree = casterTree{}
}

func (t *tracer) searchShaft() {
	receiver := t.surface.toWorld.Box(areaBox(t.area))
	t.from = t.lamp.At
	bounds := receiver.With(t.from)
	if t.lamp.Sun {
		pastScene := t.lamp.Toward.Mul(-2 * t.baker.scene.Bounds().Union(receiver).Half().Len())
		t.from = receiver.Centre()
		bounds = receiver.With(receiver.Min.Add(pastScene)).With(receiver.Max.Add(pastScene))
	}
	t.volume.bounds = bvh.Enclose(bounds)
	t.visitor = t
	t.run()
}

func (t *tracer) enter(id int32, object *cull.Object) bool {
	if t.surface.ignoresObject(id) {
		return false
	}
	place := &object.Place
	t.objectID, t.object = id, object
	t.local = projection{
		x: planeIn(place, t.world.x), y: planeIn(place, t.world.y), w: planeIn(place, t.world.w),
		height: planeIn(place, t.world.height),
	}
	toLocal := place.Inverse()
	t.localLamp = toLocal.Point(t.lamp.At)
	if t.lamp.Sun {
		t.localLamp = toLocal.Direction(t.lamp.Toward).Unit()
	}
	if object.IsRigged() {
		t.castPosedShadow()
	}
	return !object.IsRigged()
}

// castPosedShadow goes through all the triangles of a rigged object, since it has no tree that fits its pose.
func (t *tracer) castPosedShadow() {
	const workPerTriangle = 4 // it takes as long as so many texels
	if t.skipsMovers || t.litCount == 0 {
		return
	}
	posed := t.baker.scene.Deformed(t.objectID)
	for face := range uint32(posed.Len()) {
		t.castShadow(posed, face)
	}
	t.extraWork += workPerTriangle * posed.Len()
}

func (t *tracer) visit(index uint32) bool {
	leaf := &t.tree.Tree[index]
	for item := leaf.First; item < leaf.First+leaf.Count && t.litCount > 0; item++ {
		t.castShadow(t.object.Mesh, t.tree.face(item))
	}
	if t.litCount == 0 {
		t.lastBlockers[t.lamp.slot] = blocker{t.objectID, index}
	}
	return t.litCount > 0
}

// shadowOverlap is how many texels each shadow is widened by. Without it, light
// would get through the rounding errors between triangles that only touch.
const shadowOverlap = 1.0 / 256

// castShadow erases the samples that a triangle hides from the lamp.
func (t *tracer) castShadow(m *mesh.Mesh, face uint32) {
	a, b, c := m.Corners(face)
	heightA, heightB, heightC := t.local.height.Height(a), t.local.height.Height(b), t.local.height.Height(c)
	if heightA <= 0 && heightB <= 0 && heightC <= 0 {
		return
	}
	ha, hb, hc := t.local.project(a), t.local.project(b), t.local.project(c)
	area := t.area
	if ha.Z > 0 && hb.Z > 0 && hc.Z > 0 {
		pa, pb, pc := ha.Mul(1/ha.Z), hb.Mul(1/hb.Z), hc.Mul(1/hc.Z)
		area = texelsAround(geom.Box{Min: pa.Min(pb).Min(pc), Max: pa.Max(pb).Max(pc)}, area)
	}
	if area.Empty() || !t.lit.hasAny(area) || t.isEdgeOn(a, b, c) || t.surface.ignores(t.objectID, face) {
		return
	}

	// At a sample, these are in proportion to the weights of the corners where the way to the lamp meets the triangle.
	weightA, weightB, weightC := hb.Cross(hc), hc.Cross(ha), ha.Cross(hb)
	if ha.Dot(weightA) < 0 {
		weightA, weightB, weightC = weightA.Mul(-1), weightB.Mul(-1), weightC.Mul(-1)
	}
	aboveSurface := weightA.Mul(heightA).AddScaled(weightB, heightB).AddScaled(weightC, heightC)
	edges := [...]edge{
		widened(weightA, shadowOverlap), widened(weightB, shadowOverlap), widened(weightC, shadowOverlap), aboveSurface,
	}
	t.begin(edges[:], area)
	material, erased := m.Material(face), 0
	moves := t.baker.motion.isMoving(t.objectID) || material.HasAnimatedShadow()
	switch {
	case !material.Casts() || moves && t.skipsMovers:
	case !material.Masked():
		erased = t.erase(&t.lit)
	default:
		erased = t.eraseIf(&t.lit, func(sample geom.Vec) bool {
			sample.Z = 1
			atB, atC := weightB.Dot(sample), weightC.Dot(sample)
			sum := weightA.Dot(sample) + atB + atC
			return isSolidAt(m, material, face, atB/sum, atC/sum, t.baker.scene.Seconds)
		})
	}
	t.litCount -= erased
	if erased > 0 && moves {
		t.blockedByMover = true
	}
}

// isEdgeOn reports whether the lamp lies in a triangle's plane, but for rounding. People put
// lamps right on ceilings, and rounding must not decide which side of the ceiling they light.
func (t *tracer) isEdgeOn(a, b, c geom.Vec) bool {
	normal := b.Sub(a).Cross(c.Sub(a))
	height, tolerance := normal.Dot(t.localLamp), singlePrecision
	if !t.lamp.Sun {
		height -= normal.Dot(a)
		tolerance *= math.Abs(a.X) + math.Abs(a.Y) + math.Abs(a.Z)
	}
	return height*height <= tolerance*tolerance*normal.Dot(normal)
}

// singlePrecision is a few times the relative error of a mesh's coordinates.
const singlePrecision = 4e-7

// isSolidAt reports whether a cut-out has no hole at a point of a face, given by the weights of its last two corners.
func isSolidAt(m *mesh.Mesh, material *mesh.Material, face uint32, u, v, seconds float64) bool {
	texture := material.Texture
	picture := texture.Frames[texture.FrameAt(seconds)]
	corners := &m.Faces[face]
	a, b, c := m.Points[corners[0]].UV, m.Points[corners[1]].UV, m.Points[corners[2]].UV
	texel := func(axis, size int, how mesh.Wrap) int {
		at := float64(a[axis]) + u*float64(b[axis]-a[axis]) + v*float64(c[axis]-a[axis])
		return max(0, min(int(wrap(at, how)*float64(size)), size-1))
	}
	size := picture.Rect.Size()
	x, y := texel(0, size.X, texture.WrapU), size.Y-1-texel(1, size.Y, texture.WrapV)
	return float32(picture.Pix[y*picture.Stride+4*x+3]) >= material.Cutoff()*math.MaxUint8
}

// wrap takes a texture coordinate to the range from 0 to 1.
func wrap(at float64, how mesh.Wrap) float64 {
	switch how {
	case mesh.WrapClamp:
		return max(0, min(at, 1))
	case mesh.WrapMirror:
		return math.Abs(at - 2*math.Round(at/2))
	}
	return at - math.Floor(at)
}
