// Package bvh builds bounding volume hierarchies: a Tree over things that never
// change, such as a mesh's triangles, and an Index over things that come, go
// and move.
package bvh

import (
	"math"
	"math/bits"
	"runtime"
	"sync"

	"github.com/warren/warren/engine/geom"
)

// Bounds is a box in single precision.
type Bounds struct{ Min, Max [3]float32 }

// Enclose returns bounds that hold the box, despite rounding.
func Enclose(box geom.Box) (b Bounds) {
	b.set(box.Centre(), box.Half())
	return b
}

// Around is Enclose for a box that is given by its center and half its size.
func Around(center, half geom.Vec) (b Bounds) {
	b.set(center, half)
	return b
}

// set encloses a box, padded by one unit in the last place so that rounding to float32 cannot shrink it.
// It has no loop because it runs for everything that moves.
func (b *Bounds) set(center, half geom.Vec) {
	const ulp = 1.0 / (1 << 23)
	half = half.AddScaled(center.Abs().Add(half), ulp)
	b.Min[0], b.Min[1], b.Min[2] = float32(center.X-half.X), float32(center.Y-half.Y), float32(center.Z-half.Z)
	b.Max[0], b.Max[1], b.Max[2] = float32(center.X+half.X), float32(center.Y+half.Y), float32(center.Z+half.Z)
}

// Box returns the bounds in double precision.
func (b *Bounds) Box() geom.Box { return geom.Box{Min: geom.Widen(&b.Min), Max: geom.Widen(&b.Max)} }

// Grow makes the bounds hold others too.
func (b *Bounds) Grow(o *Bounds) {
	for axis := range 3 {
		b.Min[axis] = lesser(b.Min[axis], o.Min[axis])
		b.Max[axis] = greater(b.Max[axis], o.Max[axis])
	}
}

// Overlaps reports whether the bounds share a point.
func (b *Bounds) Overlaps(o *Bounds) bool {
	return b.Min[0] <= o.Max[0] && o.Min[0] <= b.Max[0] && b.Min[2] <= o.Max[2] && o.Min[2] <= b.Max[2] &&
		b.Min[1] <= o.Max[1] && o.Min[1] <= b.Max[1]
}

const maxFloat = math.MaxFloat32

var emptyBounds = Bounds{[3]float32{maxFloat, maxFloat, maxFloat}, [3]float32{-maxFloat, -maxFloat, -maxFloat}}

// union returns the bounds of the items. It uses plain comparisons, whose branches
// are easy to predict here. The built-in min and max are slower, as they handle NaN.
func union(items []Item) Bounds {
	var x0, y0, z0, x1, y1, z1 float32 = maxFloat, maxFloat, maxFloat, -maxFloat, -maxFloat, -maxFloat
	for i := range items {
		b := &items[i].Bounds
		x0 = lesser(x0, b.Min[0])
		y0 = lesser(y0, b.Min[1])
		z0 = lesser(z0, b.Min[2])
		x1 = greater(x1, b.Max[0])
		y1 = greater(y1, b.Max[1])
		z1 = greater(z1, b.Max[2])
	}
	return Bounds{[3]float32{x0, y0, z0}, [3]float32{x1, y1, z1}}
}

func lesser(a, b float32) float32 {
	if b < a {
		return b
	}
	return a
}

func greater(a, b float32) float32 {
	if b > a {
		return b
	}
	return a
}

// Item is something to put in a tree.
type Item struct {
	Bounds
	ID   uint32
	Kind uint32 // items of different kinds never share a leaf
}

// Node is a branch or a leaf. It holds Count items, starting at First.
type Node struct {
	Bounds
	First, Count uint32
	// Skip leads to a branch's second child: it is at this node's index plus
	// Skip, and the first child is at the next index. A leaf has 0.
	Skip uint32
	// Axis is the one along which the first child precedes the second, or
	// Unordered if the items were split by size or by kind.
	Axis uint8
	// Mixed is set if the items are of more than one kind.
	Mixed bool
}

// Unordered is the Axis of a node that was not split by position. After a split by size, the large items come first.
const Unordered = 3

// Tree is a hierarchy in depth-first order. It is empty if it holds nothing.
type Tree []Node

// Children returns a branch's children, the one nearer to the eye first.
func (t Tree) Children(i uint32, eye geom.Vec) (near, far uint32) {
	near, far = i+1, i+t[i].Skip
	axis := t[i].Axis
	// Both sides are doubled: this compares the eye with the midpoint between the children.
	if axis < Unordered && 2*eye.Axis(int(axis)) > float64(t[near].Max[axis]+t[far].Min[axis]) {
		return far, near
	}
	return near, far
}

// Overlapping calls visit for each leaf below node i that touches the bounds.
func (t Tree) Overlapping(i uint32, b *Bounds, visit func(leaf *Node)) {
	for n := &t[i]; n.Overlaps(b); n = &t[i] {
		if n.Skip == 0 {
			visit(n)
			return
		}
		t.Overlapping(i+1, b, visit)
		i += n.Skip
	}
}

// Shape says what tree to build.
type Shape struct {
	Leaf  int // the most items in a leaf
	Group int // a node of up to this many items is split by kind before position
	// BySurfaceArea makes a tree that is quicker for rays, and takes several times as long to build.
	BySurfaceArea bool

	forks int // how many more times the work may be halved among goroutines
}

// parallelItems is about the size from which a node's children are built in parallel.
const parallelItems = 1 << 16

// Build sorts the items so that every node holds a run of them, and appends
// their tree to dst.
func (s Shape) Build(dst Tree, items []Item) Tree {
	if len(items) == 0 {
		return dst
	}
	s.forks = bits.Len(uint(runtime.GOMAXPROCS(0) - 1))
	return s.build(dst, items, 0, true)
}

func (s Shape) build(t Tree, items []Item, first uint32, maybeMixed bool) Tree {
	node := Node{Bounds: union(items), First: first, Count: uint32(len(items)), Axis: Unordered}
	for i := 1; maybeMixed && !node.Mixed && i < len(items); i++ {
		node.Mixed = items[i].Kind != items[0].Kind
	}
	var cut int
	switch {
	case node.Mixed && len(items) <= max(s.Group, s.Leaf):
		kind := items[0].Kind
		cut = partition(items, func(item *Item) bool { return item.Kind == kind })
	case len(items) <= s.Leaf:
		return append(t, node)
	case s.BySurfaceArea:
		cut, node.Axis = splitBySurfaceArea(items, &node.Bounds)
	default:
		cut, node.Axis = split(items, &node.Bounds)
	}

	at := len(t)
	t = append(t, node)
	if min(cut, len(items)-cut) < parallelItems/4 || s.forks <= 0 {
		t = s.build(t, items[:cut], first, node.Mixed)
		t[at].Skip = uint32(len(t) - at)
		return s.build(t, items[cut:], first+uint32(cut), node.Mixed)
	}
	return s.buildBoth(t, items, cut)
}

// buildBoth builds the children of the tree's last node on two goroutines.
func (s Shape) buildBoth(t Tree, items []Item, cut int) Tree {
	at := len(t) - 1
	node := t[at]
	usualLeaf := max(1, s.Leaf-3) // leaves are seldom full; this only sizes the allocation
	second := make(Tree, 0, 2*(len(items)-cut)/usualLeaf)
	s.forks--
	var done sync.WaitGroup
	done.Go(func() { second = s.build(second, items[cut:], node.First+uint32(cut), node.Mixed) })
	t = s.build(t, items[:cut], node.First, node.Mixed)
	t[at].Skip = uint32(len(t) - at)
	done.Wait()
	return append(t, second...)
}

// split divides items at the middle of their bounds' longest side. Long items are first separated
// from the others: a floor, for example, would otherwise enlarge every box that it was put in.
func split(items []Item, b *Bounds) (cut int, axis uint8) {
	for i := uint8(1); i < 3; i++ {
		if b.Max[i]-b.Min[i] > b.Max[axis]-b.Min[axis] {
			axis = i
		}
	}
	const longShare = 0.55 // an item is long if it spans this share of the side
	a := axis % 3          // the remainder lets the compiler drop bounds checks
	longItem := (b.Max[a] - b.Min[a]) * longShare
	cut = partition(items, func(item *Item) bool { return item.Max[a]-item.Min[a] > longItem })
	if cut > 0 && cut < len(items) {
		return cut, Unordered
	}
	middle := b.Min[a] + b.Max[a] // doubled, like the centres that it is compared with
	if cut > 0 {                  // every item is long on that axis, so choose one by the spread of their centres
		axis, middle = widestAxis(items)
		a = axis % 3
	}
	cut = partition(items, func(item *Item) bool { return item.Min[a]+item.Max[a] < middle })
	if cut == 0 || cut == len(items) {
		return len(items) / 2, Unordered
	}
	return cut, axis
}

// widestAxis returns the axis along which the items' centres lie widest, and twice their middle on it.
func widestAxis(items []Item) (axis uint8, middle float32) {
	widest := float32(-1)
	for a := range uint8(3) {
		var low, high float32 = maxFloat, -maxFloat
		for i := range items {
			center := items[i].Min[a] + items[i].Max[a]
			low = lesser(low, center)
			high = greater(high, center)
		}
		if high-low > widest {
			widest = high - low
			axis = a
			middle = (low + high) / 2
		}
	}
	return axis, middle
}

// partition moves the items that pass to the front, and counts them.
func partition(items []Item, test func(*Item) bool) (n int) {
	for i := range items {
		if test(&items[i]) {
			if i != n {
				items[i], items[n] = items[n], items[i]
			}
			n++
		}
	}
	return n
}
