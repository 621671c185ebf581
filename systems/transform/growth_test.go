package transform

import (
	"testing"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
)

func TestAChainInWhichEveryLinkMovesIsPlacedOnce(t *testing.T) {
	const links = 100
	app := &engine.App{World: ecs.NewWorld()}
	h := newHierarchy()
	var chain []*ecs.Entry
	for i := range links {
		chain = append(chain, app.World.Spawn(c.Transform))
		if i > 0 {
			c.Transform.Get(chain[i]).Parent = chain[i-1].Entity()
		}
	}
	for range 2 { // the first time builds the hierarchy
		h.placements = 0
		for _, e := range chain {
			c.Transform.Get(e).Translate([3]float64{1, 0, 0})
		}
		if err := h.update(app, false); err != nil {
			t.Fatal(err)
		}
	}
	if want := links + 1; h.placements > want { // the last link does not wait for its ancestors
		t.Errorf("got %d placements, want at most %d", h.placements, want)
	}
}
