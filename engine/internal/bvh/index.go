package bvh

import (
	"github.com/warren/warren/engine/geom"
)

// Index is a hierarchy over items that are added, moved and removed. They are
// named by small numbers. The zero value is empty.
//
// It keeps two trees: a static tier for items that have not moved lately, and a
// dynamic tier for the rest. Commit usually refits or rebuilds only the dynamic
// one, so its cost follows the changes and not the size of the world.
type Index struct {
	// Tiers are the static items and the dynamic ones, as of the last Commit.
	Tiers     [2]Tier
	locations []location // by ID
	commits   uint32
	settled   uint32   // the commit at which resting items last went to the static tier
	vacated   []uint32 // positions in the static tier that were emptied since the last Commit
}

// Tier is a tree and its items. An item that has left has Gone as its ID.
type Tier struct {
	Tree  Tree
	Items []Item

	gone      int
	stale     bool    // boxes have changed
	builtCost float32 // the tree's cost when it was new
}

// Gone is the ID of a vacant place in a Tier.
const Gone = ^uint32(0)

// location says where an item is stored.
type location struct {
	at      uint32 // its position in the tier
	changed uint32 // the commit at which it last moved
	tier    uint8
	present bool
}

const (
	static, dynamic = 0, 1 // the indices of the tiers

	restCommits = 120 // how long an item must stay put to count as static

	// The static tree is rebuilt to take in resting items only if there are minSettled
	// of them, and at least one for every settleRatio items that it already holds.
	minSettled  = 64
	settleRatio = 16

	// Refitting makes a tree worse as its items move. It is rebuilt once its cost has grown by this factor.
	maxCostGrowth = 3
)

// indexShape has at most two items in a leaf. Refitting relies on that, and reads only a leaf's first and last.
var indexShape = Shape{Leaf: 2}

// Set adds or moves an item, given the centre and half the size of its box.
func (x *Index) Set(id int, center, half geom.Vec) {
	if id >= len(x.locations) {
		x.locations = append(x.locations, make([]location, id+1-len(x.locations))...)
	}
	loc := &x.locations[id]
	t := &x.Tiers[dynamic]
	if !loc.present || loc.tier == static {
		x.Remove(id)
		*loc = location{at: uint32(len(t.Items)), tier: dynamic, present: true}
		t.Items = append(t.Items, Item{ID: uint32(id)})
	}
	t.Items[loc.at].set(center, half)
	t.stale = true
	loc.changed = x.commits
}

// Remove takes an item out, if it is there.
func (x *Index) Remove(id int) {
	if id >= len(x.locations) || !x.locations[id].present {
		return
	}
	loc := &x.locations[id]
	loc.present = false
	t := &x.Tiers[loc.tier]
	t.Items[loc.at] = Item{Bounds: emptyBounds, ID: Gone}
	t.gone++
	if loc.tier == static {
		x.vacated = append(x.vacated, loc.at)
	} else {
		t.stale = true
	}
}

// Commit brings the tiers up to date. Call it once a frame or tick.
func (x *Index) Commit() {
	staticTier, dynamicTier := &x.Tiers[static], &x.Tiers[dynamic]
	if x.commits == 0 || x.commits-x.settled >= restCommits {
		x.settle()
	}
	x.commits++
	if staticTier.gone*2 > len(staticTier.Items) {
		x.rebuild(static)
	}
	for _, at := range x.vacated {
		staticTier.refitAbove(0, at)
	}
	x.vacated = x.vacated[:0]
	inTree := 0
	if len(dynamicTier.Tree) > 0 {
		inTree = int(dynamicTier.Tree[0].Count)
	}
	hasNewItems := len(dynamicTier.Items) != inTree
	mostlyGone := dynamicTier.gone*2 > len(dynamicTier.Items)
	rebuild := hasNewItems || mostlyGone
	if !rebuild && dynamicTier.stale {
		cost := dynamicTier.refit()
		rebuild = cost > maxCostGrowth*dynamicTier.builtCost
	}
	if rebuild {
		x.rebuild(dynamic)
	}
}

// settle moves resting items to the static tier, if there are enough of them.
func (x *Index) settle() {
	x.settled = x.commits
	staticTier, dynamicTier := &x.Tiers[static], &x.Tiers[dynamic]
	resting := func(item Item) bool {
		return item.ID != Gone && (x.commits == 0 || x.commits-x.locations[item.ID].changed >= restCommits)
	}
	n := 0
	for _, item := range dynamicTier.Items {
		if resting(item) {
			n++
		}
	}
	tooFew := x.commits > 0 && n < max(minSettled, len(staticTier.Items)/settleRatio)
	if n == 0 || tooFew {
		return
	}
	for i, item := range dynamicTier.Items {
		if resting(item) {
			staticTier.Items = append(staticTier.Items, item)
			dynamicTier.Items[i].ID = Gone
		}
	}
	x.rebuild(static)
	x.rebuild(dynamic)
}

func (x *Index) rebuild(tier uint8) {
	if tier == static {
		x.vacated = x.vacated[:0]
	}
	t := &x.Tiers[tier]
	kept := partition(t.Items, func(item *Item) bool { return item.ID != Gone })
	t.Items = t.Items[:kept]
	t.Tree = indexShape.Build(t.Tree[:0], t.Items)
	t.gone = 0
	for i, item := range t.Items {
		loc := &x.locations[item.ID]
		loc.tier = tier
		loc.at = uint32(i)
	}
	t.builtCost = t.refit()
}

// refit fits the tree's boxes to its items, and returns the sum of their
// sides: a measure of how much a search will cost.
func (t *Tier) refit() (cost float32) {
	t.stale = false
	for i := len(t.Tree) - 1; i >= 0; i-- {
		n := &t.Tree[i]
		var a, b *Bounds
		if n.Skip == 0 {
			a = &t.Items[n.First].Bounds
			b = &t.Items[n.First+n.Count-1].Bounds
		} else {
			a, b = &t.Tree[i+1].Bounds, &t.Tree[i+int(n.Skip)].Bounds
		}
		n.Min[0], n.Min[1], n.Min[2] = min(a.Min[0], b.Min[0]), min(a.Min[1], b.Min[1]), min(a.Min[2], b.Min[2])
		n.Max[0], n.Max[1], n.Max[2] = max(a.Max[0], b.Max[0]), max(a.Max[1], b.Max[1]), max(a.Max[2], b.Max[2])
		if n.Min[0] <= n.Max[0] { // the box is not empty
			cost += n.Max[0] - n.Min[0] + n.Max[1] - n.Min[1] + n.Max[2] - n.Min[2]
		}
	}
	return cost
}

// refitAbove fits the boxes on the path from node i down to the item at a position.
func (t *Tier) refitAbove(i, at uint32) {
	n := &t.Tree[i]
	if n.Skip == 0 {
		n.Bounds = union(t.Items[n.First : n.First+n.Count])
		return
	}
	first, second := i+1, i+n.Skip
	if at < t.Tree[second].First {
		t.refitAbove(first, at)
	} else {
		t.refitAbove(second, at)
	}
	n.Bounds = t.Tree[first].Bounds
	n.Grow(&t.Tree[second].Bounds)
}

// Bounds returns the box around the items as of the last Commit. Items that
// have moved or gone leave no trace in it.
func (x *Index) Bounds() geom.Box {
	box := geom.NoBox()
	for i := range x.Tiers {
		if tree := x.Tiers[i].Tree; len(tree) > 0 && tree[0].Min[0] <= tree[0].Max[0] {
			box = box.Union(tree[0].Box())
		}
	}
	return box
}

// Overlapping calls visit for each item that touches the box.
func (x *Index) Overlapping(box geom.Box, visit func(id int)) {
	b := Enclose(box)
	for i := range x.Tiers {
		if t := &x.Tiers[i]; len(t.Tree) > 0 {
			t.Tree.Overlapping(0, &b, func(leaf *Node) {
				for j := leaf.First; j < leaf.First+leaf.Count; j++ {
					if item := &t.Items[j]; item.ID != Gone && item.Overlaps(&b) {
						visit(int(item.ID))
					}
				}
			})
		}
	}
}

// Search calls visit for each item whose box passes a test. The test must also pass any box around one that does.
func (x *Index) Search(test func(geom.Box) bool, visit func(id int)) {
	for i := range x.Tiers {
		t := &x.Tiers[i]
		for at := 0; at < len(t.Tree); at++ {
			n := &t.Tree[at]
			if !test(n.Box()) {
				for t.Tree[at].Skip != 0 { // skip the subtree, by going to its last leaf
					at += int(t.Tree[at].Skip)
				}
				continue
			}
			if n.Skip != 0 { // a branch, whose first child comes next
				continue
			}
			for j := n.First; j < n.First+n.Count; j++ {
				if item := &t.Items[j]; item.ID != Gone && test(item.Box()) {
					visit(int(item.ID))
				}
			}
		}
	}
}

// MayTouch is a quick test against the bounds of all the items.
func (x *Index) MayTouch(b *Bounds) bool {
	for i := range x.Tiers {
		if tree := x.Tiers[i].Tree; len(tree) > 0 && tree[0].Overlaps(b) {
			return true
		}
	}
	return false
}

// BoundsOf returns an item's bounds, or nil if it is not there. They are good until the index changes.
func (x *Index) BoundsOf(id int) *Bounds {
	if id >= len(x.locations) || !x.locations[id].present {
		return nil
	}
	loc := &x.locations[id]
	return &x.Tiers[loc.tier].Items[loc.at].Bounds
}
