package bvh

import (
	"github.com/warren/warren/engine/geom"
)

// Index is a hierarchy over items that are added, moved and removed. They are
// named by small numbers. The zero value is empty.
//
// What stands still lies in one tier and what has changed lately in another,
// so that the cost of Commit follows the changes and not the size of the world.
type Index struct {
	// Tiers are the still items and the restless ones, as of the last Commit.
	Tiers   [2]Tier
	places  []place // by ID
	commits uint32
	settled uint32   // the commit at which resting items last went to the still tier
	vacated []uint32 // positions in the still tier that were emptied since the last Commit
}

// Tier is a tree and its items. An item that has left has Gone as its ID.
type Tier struct {
	Tree  Tree
	Items []Item

	gone  int
	stale bool    // boxes have changed
	built float32 // the tree's cost when it was new
}

// Gone is the ID of a vacant place in a Tier.
const Gone = ^uint32(0)

type place struct {
	at, changed uint32 // where in the tier, and at which commit it last moved
	tier        uint8
	present     bool
}

const (
	still, restless = 0, 1
	restCommits     = 120 // how long an item must stay put to count as still
	fewItems        = 64  // so many resting items are not worth a new still tree
)

var indexShape = Shape{Leaf: 2}

// Set adds or moves an item, given the centre and half the size of its box.
func (x *Index) Set(id int, centre, half geom.Vec) {
	if id >= len(x.places) {
		x.places = append(x.places, make([]place, id+1-len(x.places))...)
	}
	p, t := &x.places[id], &x.Tiers[restless]
	if !p.present || p.tier == still {
		x.Remove(id)
		*p = place{at: uint32(len(t.Items)), tier: restless, present: true}
		t.Items = append(t.Items, Item{ID: uint32(id)})
	}
	t.Items[p.at].set(centre, half)
	t.stale, p.changed = true, x.commits
}

// Remove takes an item out, if it is there.
func (x *Index) Remove(id int) {
	if id >= len(x.places) || !x.places[id].present {
		return
	}
	p := &x.places[id]
	p.present = false
	t := &x.Tiers[p.tier]
	t.Items[p.at] = Item{Bounds: nothing, ID: Gone}
	t.gone++
	if p.tier == still {
		x.vacated = append(x.vacated, p.at)
	} else {
		t.stale = true
	}
}

// Commit brings the tiers up to date. Call it once a frame or tick.
func (x *Index) Commit() {
	s, r := &x.Tiers[still], &x.Tiers[restless]
	if x.commits == 0 || x.commits-x.settled >= restCommits {
		x.settle()
	}
	x.commits++
	if s.gone*2 > len(s.Items) {
		x.rebuild(still)
	}
	for _, at := range x.vacated {
		s.refitAbove(0, at)
	}
	x.vacated = x.vacated[:0]
	built := 0
	if len(r.Tree) > 0 {
		built = int(r.Tree[0].Count)
	}
	if len(r.Items) != built || r.gone*2 > len(r.Items) || r.stale && r.refit() > 3*r.built {
		x.rebuild(restless)
	}
}

// settle moves resting items to the still tier, if there are enough of them.
func (x *Index) settle() {
	x.settled = x.commits
	s, r := &x.Tiers[still], &x.Tiers[restless]
	resting := func(it Item) bool {
		return it.ID != Gone && (x.commits == 0 || x.commits-x.places[it.ID].changed >= restCommits)
	}
	n := 0
	for _, it := range r.Items {
		if resting(it) {
			n++
		}
	}
	if n == 0 || x.commits > 0 && n < max(fewItems, len(s.Items)/16) {
		return
	}
	for i, it := range r.Items {
		if resting(it) {
			s.Items, r.Items[i].ID = append(s.Items, it), Gone
		}
	}
	x.rebuild(still)
	x.rebuild(restless)
}

func (x *Index) rebuild(tier uint8) {
	if tier == still {
		x.vacated = x.vacated[:0]
	}
	t := &x.Tiers[tier]
	t.Items = t.Items[:partition(t.Items, func(it *Item) bool { return it.ID != Gone })]
	t.Tree, t.gone = indexShape.Build(t.Tree[:0], t.Items), 0
	for i, it := range t.Items {
		p := &x.places[it.ID]
		p.tier, p.at = tier, uint32(i)
	}
	t.built = t.refit()
}

// refit fits the tree's boxes to its items, and returns the sum of their
// sides: a measure of how much a search will cost.
func (t *Tier) refit() (cost float32) {
	t.stale = false
	for i := len(t.Tree) - 1; i >= 0; i-- {
		n := &t.Tree[i]
		var a, b *Bounds
		if n.Skip == 0 {
			a, b = &t.Items[n.First].Bounds, &t.Items[n.First+n.Count-1].Bounds
		} else {
			a, b = &t.Tree[i+1].Bounds, &t.Tree[i+int(n.Skip)].Bounds
		}
		n.Min[0], n.Min[1], n.Min[2] = min(a.Min[0], b.Min[0]), min(a.Min[1], b.Min[1]), min(a.Min[2], b.Min[2])
		n.Max[0], n.Max[1], n.Max[2] = max(a.Max[0], b.Max[0]), max(a.Max[1], b.Max[1]), max(a.Max[2], b.Max[2])
		if n.Min[0] <= n.Max[0] {
			cost += n.Max[0] - n.Min[0] + n.Max[1] - n.Min[1] + n.Max[2] - n.Min[2]
		}
	}
	return cost
}

// refitAbove fits the boxes on the way from node i down to the item at a position.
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
					if it := &t.Items[j]; it.ID != Gone && it.Overlaps(&b) {
						visit(int(it.ID))
					}
				}
			})
		}
	}
}

// Search calls visit for each item whose box passes a test. The test must also pass any box around one that does.
func (x *Index) Search(passes func(geom.Box) bool, visit func(id int)) {
	for i := range x.Tiers {
		t := &x.Tiers[i]
		for at := 0; at < len(t.Tree); at++ {
			n := &t.Tree[at]
			if !passes(n.Box()) {
				for t.Tree[at].Skip != 0 { // on to its last leaf
					at += int(t.Tree[at].Skip)
				}
				continue
			}
			for j := n.First; n.Skip == 0 && j < n.First+n.Count; j++ {
				if it := &t.Items[j]; it.ID != Gone && passes(it.Box()) {
					visit(int(it.ID))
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
	if id >= len(x.places) || !x.places[id].present {
		return nil
	}
	p := &x.places[id]
	return &x.Tiers[p.tier].Items[p.at].Bounds
}
