package bvh

import "math"

// bins is how many places along each axis are tried for a split.
const bins = 16

// splitBySurfaceArea divides items where the surface area heuristic expects
// a ray to test the fewest: each part's count, times the area of its box.
func splitBySurfaceArea(items []Item, b *Bounds) (cut int, axis uint8) {
	leastCost, lastBin := float32(math.MaxFloat32), -1
	for a := range uint8(3) {
		if cost, bin := cheapestSplit(items, b, a); cost < leastCost {
			leastCost, lastBin, axis = cost, bin, a
		}
	}
	if lastBin < 0 {
		return split(items, b)
	}
	return partition(items, func(item *Item) bool { return binOf(item, b, axis) <= lastBin }), axis
}

// cheapestSplit returns the cost of the best split along an axis, and the last bin before it.
func cheapestSplit(items []Item, b *Bounds, axis uint8) (leastCost float32, lastBin int) {
	type group struct {
		bounds Bounds
		count  int
	}
	empty := group{bounds: emptyBounds}
	add := func(to, other *group) {
		to.bounds.Grow(&other.bounds)
		to.count += other.count
	}
	var groups, after [bins]group
	for i := range groups {
		groups[i] = empty
	}
	for i := range items {
		add(&groups[binOf(&items[i], b, axis)], &group{items[i].Bounds, 1})
	}
	after[bins-1] = empty
	for i := bins - 2; i >= 0; i-- {
		after[i] = after[i+1]
		add(&after[i], &groups[i+1])
	}

	leastCost = math.MaxFloat32
	before := empty
	for i := range groups {
		add(&before, &groups[i])
		if groups[i].count == 0 || after[i].count == 0 {
			continue
		}
		cost := before.bounds.halfArea()*float32(before.count) + after[i].bounds.halfArea()*float32(after[i].count)
		if cost < leastCost {
			leastCost, lastBin = cost, i
		}
	}
	return leastCost, lastBin
}

// binOf returns which slice of some bounds an item's center is in.
func binOf(item *Item, b *Bounds, axis uint8) int {
	share := ((item.Min[axis]+item.Max[axis])/2 - b.Min[axis]) / (b.Max[axis] - b.Min[axis])
	if !(share > 0) {
		return 0
	}
	return min(int(share*bins), bins-1)
}

func (b *Bounds) halfArea() float32 {
	x, y, z := b.Max[0]-b.Min[0], b.Max[1]-b.Min[1], b.Max[2]-b.Min[2]
	return x*y + y*z + z*x
}
