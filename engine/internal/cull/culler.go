package cull

import (
	"math/bits"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/bvh"
	"github.com/warren/warren/engine/internal/occlusion"
)

const (
	clusterSize = 32   // triangles that cost less to draw than to look into
	blockSize   = 1024 // triangles whose occluders are found together
	// A shared mesh is an instance if it is a cluster or two, or if it has up
	// to MaxInstanceTriangles and is this many times as far away as it is wide.
	instanceDistance = 4
	largeDistance    = 2.5 // in widths, within which a node is large
	orderDistance    = 10  // in widths, beyond which the order within a node matters little
)

// MaxInstanceTriangles is the size of the largest mesh that is ever listed as an instance.
const MaxInstanceTriangles = blockSize

// Culler lists what views show. Its zero value is ready, and keeps its buffers.
type Culler struct {
	scene     *Scene
	list      *List
	eye       geom.Vec
	planes    []geom.Plane
	mode      Mode
	occluding bool
	buffer    occlusion.Buffer
	found     []candidate
	chosen    []choice
	world     geom.Box // around everything, relative to the eye
	giantSize float64
	credit    int // occluders that may yet be tried

	drawKeys, instanceKeys, spareKeys []uint64 // for sorting what was found
	listed                            []Draw

	// The object that is being walked.
	object   *Object
	id       int32
	place    geom.Affine // to the eye's space
	shifted  bool        // place is only a translation
	localEye geom.Vec
}

// Cull fills a list with what a view may show.
//
// In mode None, the list begins as it would in mode All and goes on with all
// the rest. Surfaces that tie in depth then look the same in both, and any
// difference between the pictures is something that was wrongly culled.
func (c *Culler) Cull(s *Scene, v *View, mode Mode, list *List) {
	list.reset()
	c.begin(s, v, mode, list)
	for i := range s.index.Tiers {
		if tier := &s.index.Tiers[i]; len(tier.Tree) > 0 {
			c.walkTier(tier, 0, c.allPlanes())
		}
	}
	c.listFound()
	clear(c.found) // which would keep materials alive
	if mode == None {
		list.Stats = Stats{Triangles: list.Stats.Triangles}
		c.listRest(s, list)
	}
}

func (c *Culler) begin(s *Scene, v *View, mode Mode, list *List) {
	c.scene = s
	c.list = list
	c.mode = mode
	c.eye = v.Eye()
	c.giantSize = s.GiantSize()
	c.occluding = mode != Frustum && !v.Parallel
	c.found = c.found[:0]
	c.credit = firstCredit + s.triangles/trianglesForCredit
	bounds := s.Bounds()
	c.world = geom.Box{Min: bounds.Min.Sub(c.eye), Max: bounds.Max.Sub(c.eye)}

	w := v.Window
	window := [...]geom.Vec{
		v.Direction(w.Left, w.Bottom), v.Direction(w.Right, w.Bottom),
		v.Direction(w.Right, w.Top), v.Direction(w.Left, w.Top),
	}
	c.planes = v.Planes(c.planes[:0])
	c.buffer.Reset(v.Ahead(), window[:], c.planes, v.Pixel)
	c.planes = append(c.planes, geom.Plane{Normal: v.Frame.Z, Offset: v.Far})
}

// Shows reports whether any of a box may be visible in the view that was last culled.
func (c *Culler) Shows(box geom.Box) bool {
	if c.mode == None {
		return true
	}
	_, visible := c.test(box.Centre().Sub(c.eye), box.Half(), c.allPlanes())
	return visible
}

// planeSet has a bit for each of the view's planes that a box may cross.
type planeSet uint8

func (c *Culler) allPlanes() planeSet { return 1<<len(c.planes) - 1 }

// test reports whether a box may be visible, and which planes it crosses.
func (c *Culler) test(center, half geom.Vec, planes planeSet) (planeSet, bool) {
	for rest := planes; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros8(uint8(rest))
		p := &c.planes[i]
		middle, reach := p.Height(center), p.Normal.Abs().Dot(half)
		if middle < -reach {
			return 0, false
		}
		if middle > reach {
			planes &^= 1 << i
		}
	}
	c.list.Stats.Tested++
	if c.buffer.Version > 0 && c.buffer.Hides(center, half) {
		c.list.Stats.Hidden++
		c.credit++
		return 0, false
	}
	return planes, true
}

func centerAndHalf(b *bvh.Bounds) (center, half geom.Vec) {
	low, high := geom.Widen(&b.Min), geom.Widen(&b.Max)
	return low.Add(high).Mul(0.5), high.Sub(low).Mul(0.5)
}

func (c *Culler) walkTier(t *bvh.Tier, i uint32, planes planeSet) {
	n := &t.Tree[i]
	if n.Skip == 0 {
		c.walkItems(t.Items[n.First:n.First+n.Count], planes)
		return
	}
	center, half := centerAndHalf(&n.Bounds)
	if planes, visible := c.test(center.Sub(c.eye), half, planes); visible {
		near, far := t.Tree.Children(i, c.eye)
		c.walkTier(t, near, planes)
		c.walkTier(t, far, planes)
	}
}

// walkItems walks a leaf's one or two objects, the nearer first.
func (c *Culler) walkItems(items []bvh.Item, planes planeSet) {
	center, half := centerAndHalf(&items[0].Bounds)
	center = center.Sub(c.eye)
	if len(items) == 1 {
		c.walkObject(items[0].ID, center, half, planes)
		return
	}
	other, otherHalf := centerAndHalf(&items[1].Bounds)
	other = other.Sub(c.eye)
	if other.Dot(other) < center.Dot(center) {
		c.walkObject(items[1].ID, other, otherHalf, planes)
		c.walkObject(items[0].ID, center, half, planes)
	} else {
		c.walkObject(items[0].ID, center, half, planes)
		c.walkObject(items[1].ID, other, otherHalf, planes)
	}
}

func (c *Culler) walkObject(id uint32, center, half geom.Vec, planes planeSet) {
	if id == bvh.Gone {
		return
	}
	planes, visible := c.test(center, half, planes)
	if !visible {
		return
	}
	shape := c.scene.shapeOf[id]
	if shape.bindPose != nil { // its tree is that of no pose but this one
		c.acceptWhole(id, center, half)
		return
	}
	triangles, width2, distance2 := shape.triangles, 4*half.Dot(half), center.Dot(center)
	small := triangles <= 2*clusterSize ||
		triangles <= MaxInstanceTriangles && distance2 > instanceDistance*instanceDistance*width2
	instance := small && shape.users > 1 && shape.opaque && width2 < c.giantSize*c.giantSize
	if instance {
		c.accept(Draw{Object: int32(id), Count: triangles}, center, half)
		if !c.occluding || width2 < distance2*8*minSolidAngle {
			return
		}
	}
	o := &c.scene.Objects[id]
	c.object = o
	c.id = int32(id)
	c.place = o.Place
	c.shifted = o.Place.IsShift()
	c.place.Origin = c.place.Origin.Sub(c.eye)
	c.localEye = c.place.Origin.Mul(-1)
	if !c.shifted {
		c.localEye = c.place.Inverse().Origin
	}
	if instance {
		c.occlude(0, center, half)
	} else {
		c.walkVisible(0, center, half, planes, c.occluding)
	}
}

// walkVisible goes into a node of the object's tree that has passed its test.
func (c *Culler) walkVisible(i uint32, center, half geom.Vec, planes planeSet, aboveBlocks bool) {
	m := c.object.Mesh
	n := &m.Tree[i]
	if aboveBlocks && n.Count <= blockSize {
		c.occlude(i, center, half)
		aboveBlocks = false
	}
	// With nothing more to cull inside a node, only its order is worth going in for.
	settled := planes == 0 && !aboveBlocks && c.buffer.Version == 0 && n.Count <= blockSize &&
		orderDistance*orderDistance*4*half.Dot(half) < center.Dot(center)
	// Triangles that fill much of the picture cost more to draw than to test one by one.
	large := c.occluding && largeDistance*largeDistance*4*half.Dot(half) > center.Dot(center)
	if large && n.Skip == 0 {
		c.walkTriangles(n, planes)
		return
	}
	if !n.Mixed && !large && (n.Count <= clusterSize || settled) {
		c.accept(Draw{Material: m.Material(n.First), Object: c.id, First: n.First, Count: n.Count}, center, half)
		return
	}
	near, far := m.Tree.Children(i, c.localEye)
	for _, child := range [2]uint32{near, far} {
		center, half := c.fromObject(centerAndHalf(&m.Tree[child].Bounds))
		if planes, visible := c.test(center, half, planes); visible {
			c.walkVisible(child, center, half, planes, aboveBlocks)
		}
	}
}

func (c *Culler) walkTriangles(leaf *bvh.Node, planes planeSet) {
	m := c.object.Mesh
	for face := leaf.First; face < leaf.First+leaf.Count; face++ {
		p, q, r := m.Corners(face)
		low, high := p.Min(q).Min(r), p.Max(q).Max(r)
		center, half := c.fromObject(low.Lerp(high, 0.5), high.Sub(low).Mul(0.5))
		if _, visible := c.test(center, half, planes); visible {
			c.accept(Draw{Material: m.Material(face), Object: c.id, First: face, Count: 1}, center, half)
		}
	}
}

// fromObject takes a box of the object's mesh to the eye's space.
func (c *Culler) fromObject(center, half geom.Vec) (_, _ geom.Vec) {
	reach := geom.Vec{X: 1, Y: 1, Z: 1}.Mul(c.object.Mesh.Reach)
	if c.shifted {
		return center.Add(c.place.Origin), half.Add(reach)
	}
	return c.place.Point(center), c.place.Half(half).Add(reach)
}

func (c *Culler) acceptWhole(id uint32, center, half geom.Vec) {
	var first uint32
	for _, run := range c.scene.Objects[id].Mesh.Runs {
		c.accept(Draw{Material: run.Material, Object: int32(id), First: first, Count: run.End - first}, center, half)
		first = run.End
	}
}

func (c *Culler) accept(d Draw, center, half geom.Vec) {
	c.found = append(c.found, candidate{})
	f := &c.found[len(c.found)-1]
	f.Draw = d
	f.center, f.half = center, half
	f.version = c.buffer.Version
}
