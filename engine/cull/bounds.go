package cull

import (
	"math"

	"github.com/warren/warren/engine/bvh"
	"github.com/warren/warren/engine/geom"
)

// exactBounds returns the box around an index's items. The boxes of its trees
// will not do, since they may still make room for items that have left, and a
// sun's shadow maps are fitted to this box.
func exactBounds(index *bvh.Index) geom.Box {
	var bounds bvh.Bounds
	for axis := range 3 {
		bounds.Min[axis] = -direction{axis: axis, negative: true}.furthest(index)
		bounds.Max[axis] = direction{axis: axis}.furthest(index)
	}
	return bounds.Box()
}

// direction is one of the six along the axes.
type direction struct {
	axis     int
	negative bool
}

// reach returns how far a box goes in the direction.
func (d direction) reach(b *bvh.Bounds) float32 {
	if d.negative {
		return -b.Min[d.axis]
	}
	return b.Max[d.axis]
}

// furthest returns the greatest reach of any item.
func (d direction) furthest(index *bvh.Index) float32 {
	best := float32(-math.MaxFloat32)
	for i := range index.Tiers {
		if tier := &index.Tiers[i]; len(tier.Tree) > 0 {
			best = d.search(tier, 0, best)
		}
	}
	return best
}

// search improves on best with the items below a node. It tries the more
// promising child first, so it seldom has to enter the other.
func (d direction) search(tier *bvh.Tier, i uint32, best float32) float32 {
	node := &tier.Tree[i]
	if d.reach(&node.Bounds) <= best {
		return best
	}
	if node.Skip == 0 {
		for _, item := range tier.Items[node.First : node.First+node.Count] {
			if reach := d.reach(&item.Bounds); item.ID != bvh.Gone && reach > best {
				best = reach
			}
		}
		return best
	}
	first, second := i+1, i+node.Skip
	if d.reach(&tier.Tree[second].Bounds) > d.reach(&tier.Tree[first].Bounds) {
		first, second = second, first
	}
	return d.search(tier, second, d.search(tier, first, best))
}
