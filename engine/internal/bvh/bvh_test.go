package bvh

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/warren/warren/engine/geom"
)

func randomBox(r *rand.Rand) geom.Box {
	vec := func() geom.Vec { return geom.Vec{X: r.Float64(), Y: r.Float64(), Z: r.Float64()} }
	return geom.Around(vec().Mul(50), vec().Mul(3*r.ExpFloat64()))
}

func TestIndexAgreesWithBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var index Index
	boxes := map[int]geom.Box{}
	for step := range 1000 {
		for range []int{0, 3, 0, 40, 0}[step/200] {
			if id := r.IntN(600); r.IntN(4) == 0 {
				index.Remove(id)
				delete(boxes, id)
			} else {
				boxes[id] = randomBox(r)
				index.Set(id, boxes[id].Centre(), boxes[id].Half())
			}
		}
		index.Commit()
		var got, want []int
		probe := randomBox(r)
		index.Overlapping(probe, func(id int) { got = append(got, id) })
		for id, box := range boxes {
			if box.Overlaps(probe) {
				want = append(want, id)
			}
		}
		slices.Sort(got)
		slices.Sort(want)
		if !slices.Equal(got, want) {
			t.Fatalf("step %d: got %v, want %v", step, got, want)
		}
	}
	if n := len(index.Tiers[static].Items); n < len(boxes)-minSettled {
		t.Errorf("only %d of %d resting items are in the static tier", n, len(boxes))
	}
}

func TestEveryNodeHoldsItsItems(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	items := make([]Item, parallelItems+100)
	for i := range items {
		items[i] = Item{Bounds: Enclose(randomBox(r)), Kind: r.Uint32N(3)}
	}
	held := 0
	for _, n := range (Shape{Leaf: 4, Group: 32}).Build(nil, items) {
		run := items[n.First : n.First+n.Count]
		mixed := slices.ContainsFunc(run, func(it Item) bool { return it.Kind != run[0].Kind })
		if union(run) != n.Bounds || mixed != n.Mixed || n.Skip == 0 && (mixed || n.Count > 4) {
			t.Fatalf("bad node %+v", n)
		}
		if n.Skip == 0 {
			held += len(run)
		}
	}
	if held != len(items) {
		t.Errorf("the leaves hold %d of %d items", held, len(items))
	}
}

func TestBoundsKeepNoTraceOfWhatHasGone(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	var index Index
	boxes := map[int]geom.Box{}
	set := func(id int) {
		box := randomBox(r)
		index.Set(id, box.Centre(), box.Half())
		boxes[id] = index.BoundsOf(id).Box()
	}
	for id := range 200 {
		set(id)
	}
	for step := range 1000 {
		index.Commit()
		want := geom.NoBox()
		for _, box := range boxes {
			want = want.Union(box)
		}
		if got := index.Bounds(); got != want {
			t.Fatalf("step %d: got %v, want %v", step, got, want)
		}
		if id := r.IntN(200); r.IntN(4) == 0 {
			set(id)
		} else {
			index.Remove(id)
			delete(boxes, id)
		}
	}
}
