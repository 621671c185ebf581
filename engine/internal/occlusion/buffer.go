// Package occlusion finds out what is hidden behind a world's own surfaces.
//
// The method is a beam tree: a binary space partition of the view, by planes
// through the eye and the edges of occluders. It is used in place of a depth buffer.
//
//   - Finder.Find merges a mesh's nearly coplanar triangles into large convex occluders.
//   - Buffer.Add pushes one down the tree. It splits each leaf that it covers in part, along
//     its own edges, and the leaf inside keeps the occluder's plane. Occluders come roughly
//     from front to back, and one that is clearly nearer replaces the plane that was there.
//   - Buffer.Hides pushes a box down the tree. The box is hidden if it is behind the plane
//     of every leaf that it touches. Each node keeps the greatest depth of the planes below
//     it, as a hierarchical depth buffer does, which often ends the search early.
//
// With no pixels, a slit stays open however thin it is, neighbours leave no
// seam, and the cost does not depend on the resolution or on antialiasing.
package occlusion

import (
	"math"

	"github.com/warren/warren/engine/geom"
)

// Buffer holds what is known to be covered in one view. Everything in it is
// relative to the eye. The zero value needs a Reset.
type Buffer struct {
	// Version changes whenever more becomes hidden.
	Version int

	nodes   []node
	corners []geom.Vec // of the leaves' cells: directions with depth 1
	ahead   geom.Vec
	bounds  []geom.Plane // nothing is drawn behind any of these
	near    []geom.Plane // those of them that do not pass through the eye
	slack   float64
	widest  float64 // the length of the longest direction

	// The occluder that is being added.
	shape   []geom.Vec
	spare   []geom.Vec
	edges   []geom.Vec
	wall    geom.Vec
	nearest float64
}

// node is a branch, cut by a plane through the eye, or a leaf.
type node struct {
	// plane is a branch's normal. In a leaf, point p is hidden if plane·p > 1.
	plane geom.Vec
	size  geom.Vec // plane.Abs()
	far   float64  // anything deeper is hidden, all over the node
	front int32    // a branch's front child, which its back child follows; 0 in a leaf
	first int32    // a leaf's corners
	count int32
}

const (
	// subpixel is the width in pixels under which a gap counts as closed.
	// Rasterisers round each vertex to this, so they cannot tell either.
	subpixel = 1.0 / 256
	// depthBias is how much deeper than an occluder, as a ratio, a thing must be.
	// Any less, and it might win the depth test by rounding.
	depthBias = 1 + 2e-4
	// replaceRatio is how much nearer an occluder must be to replace another.
	replaceRatio = 1.02
	// edgeOn is the distance from an occluder's plane within which the eye sees no area of it.
	edgeOn = 1e-9
)

// Reset starts a view, in which nothing is hidden. Window is its outline, as
// directions whose component along ahead is 1. Bounds are its planes, and
// pixel is the width of a pixel at depth 1.
func (b *Buffer) Reset(ahead geom.Vec, window []geom.Vec, bounds []geom.Plane, pixel float64) {
	b.Version = 0
	b.ahead = ahead
	b.bounds = bounds
	b.slack = pixel * subpixel
	b.corners = append(b.corners[:0], window...)
	b.nodes = append(b.nodes[:0], node{far: math.Inf(1), count: int32(len(window))})
	b.widest = 0
	b.near = b.near[:0]
	for _, d := range window {
		b.widest = max(b.widest, d.Len())
	}
	for _, plane := range bounds {
		if plane.Offset != 0 {
			b.near = append(b.near, plane)
		}
	}
}

// Cells returns the number of cells that the view has been cut into.
func (b *Buffer) Cells() int { return len(b.nodes)/2 + 1 }

// Hides reports whether no part of a box can be seen.
func (b *Buffer) Hides(center, half geom.Vec) bool {
	nearest := b.ahead.Dot(center) - b.ahead.Abs().Dot(half)
	var stack [64]int32
	nodes := b.nodes
	for i, waiting := int32(0), 0; ; {
		if n := &nodes[i]; nearest <= n.far {
			middle, reach := n.plane.Dot(center), n.size.Dot(half)
			switch {
			case n.front == 0 && middle-reach <= 1:
				return false
			case n.front == 0: // a leaf that hides its part of the box
			case middle > reach:
				i = n.front
				continue
			case middle < -reach:
				i = n.front + 1
				continue
			case waiting == len(stack):
				return false
			default: // the back is outside an occluder, and so the likelier to be open
				stack[waiting] = n.front
				waiting++
				i = n.front + 1
				continue
			}
		}
		if waiting == 0 {
			return true
		}
		waiting--
		i = stack[waiting]
	}
}

// Add covers the part of the view that an occluder does. Place takes its mesh
// to the eye's space, and stretches nothing by more than stretch.
func (b *Buffer) Add(o *Occluder, place *geom.Affine, stretch float64) {
	normal := place.Normal(o.Normal).Unit()
	distance := -normal.Dot(place.Point(o.Center)) // positive if the corners run counter-clockwise
	thickness := o.Thickness * stretch
	if math.Abs(distance) <= 2*thickness+edgeOn || o.OneSided && (distance > 0) != (place.Det() > 0) {
		return
	}
	winding := math.Copysign(1, distance)
	away := normal.Mul(-winding)
	b.wall = away.Mul(1 / ((math.Abs(distance) + thickness) * depthBias))

	b.shape, b.edges = b.shape[:0], b.edges[:0]
	for i := range o.Corners {
		b.shape = append(b.shape, place.Point(o.Corners[i].At))
	}
	for i, from := range b.shape {
		to := b.shape[(i+1)%len(b.shape)]
		inward := to.Cross(from).Mul(winding)
		if slack := o.Corners[i].Slack; slack != 0 {
			inward = inward.AddScaled(b.ahead, -slack*stretch*to.Sub(from).Len()*b.widest)
		}
		b.edges = append(b.edges, inward.Unit())
	}
	// What the near plane cuts off is not drawn, and hides nothing.
	for _, plane := range b.near {
		if lowest(b.shape, plane) <= 2*thickness {
			b.edges = append(b.edges, plane.Normal.AddScaled(away, plane.Offset/(math.Abs(distance)-thickness)).Unit())
		}
	}
	for _, plane := range b.bounds {
		if lowest(b.shape, plane) < 0 {
			b.shape, b.spare = geom.Clip(b.spare[:0], b.shape, plane, 0), b.shape
		}
	}
	if len(b.shape) > 0 {
		b.nearest = lowest(b.shape, geom.Plane{Normal: b.ahead})
		b.descend(0)
	}
}

func lowest(points []geom.Vec, plane geom.Plane) float64 {
	low := math.Inf(1)
	for _, p := range points {
		if h := plane.Height(p); h < low {
			low = h
		}
	}
	return low
}

// descend pushes the occluder that is being added down from a node, to each leaf that it may cover.
func (b *Buffer) descend(i int32) {
	n := &b.nodes[i]
	if b.nearest*replaceRatio >= n.far {
		return
	}
	front := n.front
	if front == 0 {
		b.cover(i)
		return
	}
	low, high := span(b.shape, n.plane)
	if high > 0 {
		b.descend(front)
	}
	if low < 0 {
		b.descend(front + 1)
	}
	b.nodes[i].far = max(b.nodes[front].far, b.nodes[front+1].far)
}

// cover cuts the occluder's share out of a leaf. The rest becomes a chain of
// new leaves, one for each edge that crosses the cell.
func (b *Buffer) cover(leaf int32) {
	old := b.nodes[leaf]
	edges := b.edges
	if old.plane != (geom.Vec{}) {
		edges = append(edges, b.wall.AddScaled(old.plane, -replaceRatio).Unit())
		b.edges = edges[:len(edges)-1]
	}
	cell := b.corners[old.first : old.first+old.count]
	for _, edge := range edges {
		if low, high := span(cell, edge); low < -b.slack && high <= b.slack {
			return
		}
	}

	nodes, corners, at := len(b.nodes), len(b.corners), leaf
	for _, edge := range edges {
		low, high := span(cell, edge)
		if low >= -b.slack {
			continue
		}
		if high <= b.slack {
			// The occluder misses the cell after all, so the cuts are undone.
			b.nodes[leaf] = old
			b.nodes = b.nodes[:nodes]
			b.corners = b.corners[:corners]
			return
		}
		outside := b.leaf(cell, edge.Mul(-1), old.plane)
		inside := b.leaf(cell, edge, old.plane)
		b.nodes[at] = node{plane: edge, size: edge.Abs(), far: old.far, front: int32(len(b.nodes))}
		at = int32(len(b.nodes))
		b.nodes = append(b.nodes, inside, outside)
		cell = b.corners[inside.first : inside.first+inside.count]
	}
	covered := &b.nodes[at]
	covered.plane = b.wall
	covered.size = b.wall.Abs()
	covered.far = depth(cell, b.wall)
	b.Version++
}

// leaf returns a leaf for the part of a cell that is in front of an edge.
func (b *Buffer) leaf(cell []geom.Vec, edge, wall geom.Vec) node {
	first := len(b.corners)
	b.corners = geom.Clip(b.corners, cell, geom.Plane{Normal: edge}, b.slack)
	corners := b.corners[first:]
	return node{plane: wall, size: wall.Abs(), far: depth(corners, wall), first: int32(first), count: int32(len(corners))}
}

// depth returns how far away a wall is at its furthest in a cell.
func depth(cell []geom.Vec, wall geom.Vec) float64 {
	if low, _ := span(cell, wall); low > 0 {
		return 1 / low
	}
	return math.Inf(1)
}

// span returns the range of some points' projections on a direction.
func span(points []geom.Vec, along geom.Vec) (low, high float64) {
	low, negatedHigh := math.Inf(1), math.Inf(1)
	for _, p := range points { // min is cheaper than max
		h := along.Dot(p)
		low, negatedHigh = min(low, h), min(negatedHigh, -h)
	}
	return low, -negatedHigh
}
