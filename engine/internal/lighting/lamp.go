package lighting

import (
	"math"
	"slices"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/cull"
)

const (
	cubeFaces = 6
	// faceWidth is enough to see a texel past the edge of the coarsest map.
	faceWidth = 1.15
	// NearShare is a shadow map's near plane, as a share of its light's range. Nearer things cast too.
	NearShare = 1.0 / 128
	// voxelsPerRange is the least number of voxels along a lamp's range. It is a
	// little over 4, so that a range that is a power of two gets the finer size.
	voxelsPerRange = 4.01
	// blurAngle is how far from a surface its shadow is looked up, over its depth: two and a
	// half texels of a map of 128. Smaller maps belong to lamps so far off that it is hard to see.
	blurAngle = 2.5 * 2 / 128
	// casterNearRatio is how much nearer the near plane is for culling: what is nearer than a map's casts too.
	casterNearRatio = 1000
	// voxelsPerBlock is the side of the cubes that voxelize starts from.
	voxelsPerBlock = 8
)

// lamp is a point light or a spot.
type lamp struct {
	Light
	id    int
	faces [cubeFaces]face
	slots [maxBands]*slot // its shadow maps of each size, while the atlas keeps them
}

// face is what a lamp shines on in one of six directions.
type face struct {
	valid    bool
	neededAt int        // the last frame in which a view needed its shadow map
	version  int        // counts how often it has been worked out
	casters  cull.List  // only objects whose change would invalidate the face, so it never outlives one
	lit      []geom.Box // which hold everything that the light reaches
	bounds   geom.Box   // around those
}

// lights reports whether the face's light reaches a box that matters.
func (f *face) lights(matters func(geom.Box) bool) bool {
	return len(f.lit) > 0 && matters(f.bounds) && slices.ContainsFunc(f.lit, matters)
}

func (l *lamp) invalidate() {
	for i := range l.faces {
		l.faces[i].valid = false
	}
}

// invalidateBox invalidates the faces to which a change within a box matters.
func (l *lamp) invalidateBox(box geom.Box) {
	for i := range l.faces {
		if l.faces[i].valid && l.mayLight(i, box) {
			l.faces[i].valid = false
		}
	}
}

// mayLight reports whether a face's light may reach a box. What it does not reach casts no shadow from it.
func (l *lamp) mayLight(i int, box geom.Box) bool {
	return l.faces[i].bounds.Overlaps(box) && l.inFace(i, box)
}

// The six faces look along +X, -X, +Y, -Y, +Z and -Z. In each, right and up
// are the next two axes, whatever the sign, which is the cheapest for a shader to undo.
func faceFrame(i int, at geom.Vec) geom.Affine {
	axes := [3]geom.Vec{{X: 1}, {Y: 1}, {Z: 1}}
	return geom.Affine{X: axes[(i/2+1)%3], Y: axes[(i/2+2)%3], Z: axes[i/2].Mul(float64(i%2*2 - 1)), Origin: at}
}

// inFace reports whether any of a box may be within a face's view and the lamp's range.
func (l *lamp) inFace(i int, box geom.Box) bool {
	frame := faceFrame(i, l.At)
	nearest := box.Nearest(l.At).Sub(l.At)
	deepest := math.Abs(frame.Z.Dot(box.Half())) - frame.Z.Dot(box.Centre().Sub(l.At))
	across := max(math.Abs(nearest.Dot(frame.X)), math.Abs(nearest.Dot(frame.Y)))
	return nearest.Len() <= l.Range && across <= deepest*faceWidth
}

// inCone reports whether any of a box may be within a spot's cone.
func (l *lamp) inCone(box geom.Box) bool {
	toBox, radius := box.Centre().Sub(l.At), box.Half().Len()
	if l.Cone <= 0 || toBox.Len() <= radius {
		return true
	}
	angle := math.Atan2(toBox.Cross(l.Toward).Len(), toBox.Dot(l.Toward))
	return angle-math.Asin(radius/toBox.Len()) <= l.halfCone()
}

// halfCone returns the angle from a spot's axis to its edge, in radians.
func (l *lamp) halfCone() float64 { return l.Cone * math.Pi / 360 }

func (l *lamp) view(i int, width float64) cull.View {
	return cull.View{
		Frame: faceFrame(i, l.At), Width: width, Height: width,
		Near: l.Range * NearShare, Far: l.Range, Window: cull.Whole(), Pixel: 1.0 / 256,
	}
}

// voxelSize returns the side of the cubes in which a lamp's reach is measured.
// It is a power of two, so that all lamps' cubes line up.
func (l *lamp) voxelSize() float64 { return math.Exp2(math.Floor(math.Log2(l.Range / voxelsPerRange))) }

// cullFace finds what casts a face's shadows, and where its light can get to.
func (p *Planner) cullFace(l *lamp, i int) {
	f := &l.faces[i]
	f.valid = true
	f.version++
	f.lit, f.bounds = f.lit[:0], geom.NoBox()
	if p.mode == cull.None {
		return
	}
	view := p.faceView(l, i, faceWidth)
	view.Near /= casterNearRatio
	p.culler.Cull(p.scene, &view, p.mode, &f.casters)
	p.voxelizeFace(l, i)

	// The list reaches into the corners beyond the lamp's range, and has things that let light through.
	// Nothing would invalidate the face if one of those were removed.
	unwatched := func(id int32) bool { return !p.scene.Casts(int(id)) || !l.mayLight(i, p.scene.Box(int(id))) }
	f.casters.Instances = slices.DeleteFunc(f.casters.Instances, unwatched)
	f.casters.Draws = slices.DeleteFunc(f.casters.Draws, func(d cull.Draw) bool {
		return !d.Material.Casts() || unwatched(d.Object)
	})
}

// voxelizeFace lists the cubes that a face's light reaches. The culler must have just culled its view.
func (p *Planner) voxelizeFace(l *lamp, i int) {
	voxel := l.voxelSize()
	block := voxelsPerBlock * voxel
	first := floor(l.At.Sub(geom.Vec{X: l.Range, Y: l.Range, Z: l.Range}).Mul(1 / block))
	count := int(math.Ceil(2*l.Range/block)) + 1
	for n := range count * count * count {
		offset := geom.Vec{X: float64(n / count / count), Y: float64(n / count % count), Z: float64(n % count)}
		p.voxelize(l, i, first.Add(offset).Mul(block), block, voxel)
	}
	f := &l.faces[i]
	for _, box := range f.lit {
		f.bounds = f.bounds.Union(box)
	}
}

// withBlur widens a box across a face's view, by as far as the edge of a shadow is blurred there.
// Without it, a cube that lies just within a shadow would cut the soft edge off along its side.
func (p *Planner) withBlur(l *lamp, i int, box geom.Box) geom.Box {
	frame := faceFrame(i, l.At)
	depth := math.Abs(frame.Z.Dot(box.Centre().Sub(l.At)))
	margin := frame.X.Add(frame.Y).Mul(blurAngle * depth)
	return geom.Box{Min: box.Min.Sub(margin).Max(p.world.Min), Max: box.Max.Add(margin).Min(p.world.Max)}
}

func floor(v geom.Vec) geom.Vec {
	return geom.Vec{X: math.Floor(v.X), Y: math.Floor(v.Y), Z: math.Floor(v.Z)}
}

// voxelize lists the parts of a cube that the light reaches, and reports whether that is all of it.
func (p *Planner) voxelize(l *lamp, i int, corner geom.Vec, side, voxel float64) bool {
	opposite := corner.Add(geom.Vec{X: side, Y: side, Z: side})
	box := geom.Box{Min: corner.Max(p.world.Min), Max: opposite.Min(p.world.Max)}
	if box.Empty() {
		return true
	}
	if !l.inFace(i, box) || !l.inCone(box) || !p.culler.Shows(p.withBlur(l, i, box)) {
		return false
	}
	f := &l.faces[i]
	before, whole := len(f.lit), true
	for k := 0; k < 8 && side > voxel; k++ {
		offset := geom.Vec{X: float64(k & 1), Y: float64(k >> 1 & 1), Z: float64(k >> 2)}
		whole = p.voxelize(l, i, corner.AddScaled(offset, side/2), side/2, voxel) && whole
	}
	if whole {
		f.lit = append(f.lit[:before], box)
	}
	return whole
}
