package cull

import (
	"math/bits"
	"slices"

	"github.com/warren/warren/engine/bvh"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/occlusion"
)

const (
	clusterSize = 32   // triangles that cost less to draw than to look into
	blockSize   = 1024 // triangles whose occluders are found together
	// A shared mesh is an instance if it is a cluster or two, or if it is up
	// to a block and this many times as far away as it is wide.
	instanceDistance = 4
)

// Culler lists what views show. Its zero value is ready, and keeps its buffers.
type Culler struct {
	scene     *Scene
	list      *List
	eye       geom.Vec
	planes    []geom.Plane
	occluding bool
	buffer    occlusion.Buffer
	found     []candidate
	chosen    []choice

	// The object that is being walked.
	object   *Object
	id       int32
	place    geom.Affine // to the eye's space
	shifted  bool        // and no more than that
	localEye geom.Vec
}

// Cull fills a list with what a view may show.
func (c *Culler) Cull(s *Scene, v *View, mode Mode, list *List) {
	list.reset()
	c.scene, c.list, c.eye, c.occluding, c.found = s, list, v.Eye(), mode == All, c.found[:0]
	c.planes = v.Planes(c.planes[:0])
	w := v.Window
	window := [...]geom.Vec{v.Direction(w.Left, w.Bottom), v.Direction(w.Right, w.Bottom), v.Direction(w.Right, w.Top), v.Direction(w.Left, w.Top)}
	c.buffer.Reset(v.Ahead(), window[:], c.planes, v.Pixel)
	if c.planes = append(c.planes, geom.Plane{Normal: v.Frame.Z, Offset: v.Far}); mode == None {
		c.planes = c.planes[:0]
	}
	for i := range s.index.Tiers {
		if tier := &s.index.Tiers[i]; len(tier.Tree) > 0 {
			c.walkTier(tier, 0, c.allPlanes())
		}
	}
	for i := range c.found {
		if f := &c.found[i]; f.version == c.buffer.Version || !c.buffer.Hides(f.centre, f.half) {
			list.add(&f.Draw)
		}
	}
}

// Shows reports whether any of a box may be visible in the view that was last culled.
func (c *Culler) Shows(box geom.Box) bool {
	_, visible := c.test(box.Centre().Sub(c.eye), box.Half(), c.allPlanes())
	return visible
}

// planeSet has a bit for each of the view's planes that a box may cross.
type planeSet uint8

func (c *Culler) allPlanes() planeSet { return 1<<len(c.planes) - 1 }

// test reports whether a box may be visible, and which planes it crosses.
func (c *Culler) test(centre, half geom.Vec, planes planeSet) (planeSet, bool) {
	for rest := planes; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros8(uint8(rest))
		p := &c.planes[i]
		if middle, reach := p.Height(centre), p.Normal.Abs().Dot(half); middle < -reach {
			return 0, false
		} else if middle > reach {
			planes &^= 1 << i
		}
	}
	c.list.Stats.Tested++
	if c.buffer.Version > 0 && c.buffer.Hides(centre, half) {
		c.list.Stats.Hidden++
		return 0, false
	}
	return planes, true
}

func centreAndHalf(b *bvh.Bounds) (centre, half geom.Vec) {
	low, high := geom.Widen(&b.Min), geom.Widen(&b.Max)
	return low.Add(high).Mul(0.5), high.Sub(low).Mul(0.5)
}

func (c *Culler) walkTier(t *bvh.Tier, i uint32, planes planeSet) {
	n := &t.Tree[i]
	if n.Skip == 0 {
		c.walkItems(t.Items[n.First:n.First+n.Count], planes)
		return
	}
	centre, half := centreAndHalf(&n.Bounds)
	if planes, visible := c.test(centre.Sub(c.eye), half, planes); visible {
		near, far := t.Tree.Children(i, c.eye)
		c.walkTier(t, near, planes)
		c.walkTier(t, far, planes)
	}
}

// walkItems walks a leaf's one or two objects, the nearer first.
func (c *Culler) walkItems(items []bvh.Item, planes planeSet) {
	centre, half := centreAndHalf(&items[0].Bounds)
	centre = centre.Sub(c.eye)
	if len(items) == 1 {
		c.walkObject(items[0].ID, centre, half, planes)
		return
	}
	other, otherHalf := centreAndHalf(&items[1].Bounds)
	if other = other.Sub(c.eye); other.Dot(other) < centre.Dot(centre) {
		c.walkObject(items[1].ID, other, otherHalf, planes)
		c.walkObject(items[0].ID, centre, half, planes)
	} else {
		c.walkObject(items[0].ID, centre, half, planes)
		c.walkObject(items[1].ID, other, otherHalf, planes)
	}
}

func (c *Culler) walkObject(id uint32, centre, half geom.Vec, planes planeSet) {
	if id == bvh.Gone {
		return
	}
	planes, visible := c.test(centre, half, planes)
	if !visible {
		return
	}
	o := &c.scene.Objects[id]
	triangles, width2, distance2 := uint32(o.Mesh.Len()), 4*half.Dot(half), centre.Dot(centre)
	instance := o.shape.users > 1 && o.shape.opaque &&
		(triangles <= 2*clusterSize || triangles <= blockSize && distance2 > instanceDistance*instanceDistance*width2)
	if instance {
		c.found = append(c.found, candidate{Draw{nil, int32(id), 0, triangles}, centre, half, c.buffer.Version})
		if !c.occluding || width2 < distance2*8*leastAngle {
			return
		}
	}
	c.object, c.id, c.place, c.shifted = o, int32(id), o.Place, o.Place.IsShift()
	c.place.Origin = c.place.Origin.Sub(c.eye)
	if c.localEye = c.place.Origin.Mul(-1); !c.shifted {
		c.localEye = c.place.Inverse().Origin
	}
	if instance {
		c.occlude(0, centre, half)
	} else {
		c.walkVisible(0, centre, half, planes, c.occluding)
	}
}

// walkVisible goes into a node of the object's tree that has passed its test.
func (c *Culler) walkVisible(i uint32, centre, half geom.Vec, planes planeSet, aboveBlocks bool) {
	m := c.object.Mesh
	n := &m.Tree[i]
	if aboveBlocks && n.Count <= blockSize {
		c.occlude(i, centre, half)
		aboveBlocks = false
	}
	// With nothing more to cull inside a node, only its order is worth going in for.
	settled := planes == 0 && !aboveBlocks && c.buffer.Version == 0 && n.Count <= blockSize
	if !n.Mixed && (n.Count <= clusterSize || settled) {
		c.found = append(c.found, candidate{Draw{m.Material(n.First), c.id, n.First, n.Count}, centre, half, c.buffer.Version})
		return
	}
	near, far := m.Tree.Children(i, c.localEye)
	for _, child := range [2]uint32{near, far} {
		centre, half := centreAndHalf(&m.Tree[child].Bounds)
		if c.shifted {
			centre = centre.Add(c.place.Origin)
		} else {
			centre, half = c.place.Point(centre), c.place.Half(half)
		}
		half = half.Add(geom.Vec{X: m.Reach, Y: m.Reach, Z: m.Reach})
		if planes, visible := c.test(centre, half, planes); visible {
			c.walkVisible(child, centre, half, planes, aboveBlocks)
		}
	}
}

const (
	leastAngle = 0.002 // an occluder's area over its distance squared, below which it is not worth adding
	mostCells  = 1500
)

type choice struct {
	occluder *occlusion.Occluder
	distance float64
}

// occlude adds those of a node's occluders that are worth it, the nearest first.
func (c *Culler) occlude(node uint32, centre, half geom.Vec) {
	if c.buffer.Cells() > mostCells {
		return
	}
	stretch := 1.0
	if !c.shifted {
		stretch = c.place.Stretch()
	}
	gap := geom.Around(centre, half).Nearest(geom.Vec{})
	nearest := gap.Dot(gap)
	if 4*half.Dot(half) < leastAngle*nearest {
		return
	}
	c.chosen = c.chosen[:0]
	occluders := c.scene.occluders(c.object, node)
	for i := range occluders {
		o := &occluders[i]
		area := o.Area * stretch * stretch
		if area < leastAngle*nearest {
			break
		}
		at := c.place.Point(o.Centre)
		if distance := at.Dot(at); area >= leastAngle*distance {
			c.chosen = append(c.chosen, choice{o, distance})
		}
	}
	slices.SortFunc(c.chosen, func(a, b choice) int {
		if a.distance < b.distance {
			return -1
		}
		return 1
	})
	for _, chosen := range c.chosen {
		before := c.buffer.Version
		if c.buffer.Add(chosen.occluder, &c.place, stretch); c.buffer.Version != before {
			c.list.Stats.Occluders++
		}
	}
}
