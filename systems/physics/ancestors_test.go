package physics

import (
	"testing"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
)

func TestEachLinkOfAChainIsVisitedOnce(t *testing.T) {
	const links = 100
	w := ecs.NewWorld()
	parent := ecs.Null
	for range links {
		e := w.Spawn(c.Transform)
		c.Transform.Get(e).Parent = parent
		parent = e.Entity()
	}
	var cache ancestorCache
	cache.reset(1)
	for e := range c.Transform.Iter(w) {
		cache.of(e)
	}
	if cache.visits != links {
		t.Errorf("got %d visits, want %d", cache.visits, links)
	}
}
