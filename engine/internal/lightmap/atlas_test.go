package lightmap

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTheAtlasGivesNoTexelTwiceAndGetsThemAllBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	a := newAtlas(atlasWidth)
	dark := image.Rect(0, 0, 1, 1)
	var taken []image.Rectangle
	refusals := 0
	for range 3000 {
		if len(taken) > 0 && random.IntN(3) == 0 {
			i := random.IntN(len(taken))
			a.release(taken[i].Min, taken[i].Size())
			taken = slices.Delete(taken, i, i+1)
			continue
		}
		size := image.Pt(1+random.IntN(150), 1+random.IntN(80))
		at, ok := a.allocate(size)
		if !ok {
			refusals++
			continue
		}
		got := image.Rectangle{Min: at, Max: at.Add(size)}
		if !got.In(image.Rectangle{Max: a.Size}) || got.Overlaps(dark) || slices.ContainsFunc(taken, got.Overlaps) {
			t.Fatalf("got %v, want a free part of %v", got, a.Size)
		}
		taken = append(taken, got)
	}
	if refusals == 0 {
		t.Fatal("the atlas never filled up")
	}
	for _, r := range taken {
		a.release(r.Min, r.Size())
	}
	if _, ok := a.allocate(image.Pt(atlasWidth, atlasWidth*3/4)); !ok {
		t.Error("the emptied atlas has no room for most of itself")
	}
}
