package physics_test

import (
	"fmt"
	"testing"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
)

// depot has a row of platforms with a body on each. The first few platforms go up and down.
func depot(t testing.TB, platforms, moving int) course {
	var all []*ecs.Entry
	k := start(t, ground, everyTick(func(app *engine.App) {
		for _, e := range all[:moving] {
			c.Transform.Get(e).SetPosition(vec{c.Transform.Peek(e).Position()[0], float64(app.Clock.Tick%2) / 50, 50})
		}
	}))
	platform := boxMesh(vec{-1, -0.2, -1}, vec{1, 0, 1})
	for i := range platforms {
		at := vec{4 * float64(i), 0, 50}
		all = append(all, spawnSolid(k.World, platform, at))
		spawnBody(k.World, 1, at)
	}
	k.Play("20")
	return k
}

// chain has solids that are each the child of the last. The first few move.
func chain(t testing.TB, links, moving int) course {
	var all []*ecs.Entry
	k := start(t, ground, everyTick(func(app *engine.App) {
		for _, e := range all[:moving] {
			c.Transform.Get(e).SetPosition(vec{1, float64(app.Clock.Tick%2) / 50, 1})
		}
	}))
	link := boxMesh(vec{}, vec{0.5, 0.5, 0.5})
	for i := range links {
		all = append(all, spawnSolid(k.World, link, vec{1, 0, 1}))
		if i > 0 {
			c.Transform.Get(all[i]).Parent = all[i-1].Entity()
		}
	}
	k.Play("20")
	return k
}

// flock has solids that all move, far from the player.
func flock(t testing.TB, count int) course {
	var all []*ecs.Entry
	k := start(t, ground, everyTick(func(*engine.App) {
		for _, e := range all {
			c.Transform.Get(e).Translate(vec{0, 0.01, 0})
		}
	}))
	bird := boxMesh(vec{}, vec{0.5, 0.5, 0.5})
	for i := range count {
		all = append(all, spawnSolid(k.World, bird, vec{float64(i % 100), 9, float64(i / 100)}))
	}
	k.Play("20")
	return k
}

// parade has bodies that walk to and fro, clear of each other.
func parade(t testing.TB, count int) course {
	var all []*ecs.Entry
	k := start(t, ground, everyTick(func(app *engine.App) {
		for _, e := range all {
			c.Body.Get(e).Wish = vec{0, 0, float64(app.Clock.Tick/30%2)*2 - 1}
		}
	}))
	for i := range count {
		all = append(all, spawnBody(k.World, 1, vec{float64(1 + i%32), 0, float64(i / 32)}))
	}
	k.Play("20")
	return k
}

func TestOnlyBodiesNearWhatMovesAreAwake(t *testing.T) {
	const moving = 3
	if got := c.Solids.Get(depot(t, 100, moving).World).Awake(); got > moving {
		t.Errorf("%d bodies are awake, want at most %d", got, moving)
	}
}

func TestCarryingAllocatesNothing(t *testing.T) {
	k := depot(t, 10, 10)
	if got := testing.AllocsPerRun(200, func() { _ = k.Step(engine.TickLength) }); got != 0 {
		t.Errorf("%v allocations a tick, want 0", got)
	}
}

// BenchmarkGrowth times a tick of each case at two sizes. The larger should take about ten times as long.
func BenchmarkGrowth(b *testing.B) {
	for _, test := range []struct {
		name  string
		size  int
		build func(b *testing.B, size int) course
	}{
		{"idle lifts and bodies", 100, func(b *testing.B, n int) course { return depot(b, n, 0) }},
		{"one lift moves", 100, func(b *testing.B, n int) course { return depot(b, n, 1) }},
		{"every lift moves", 100, func(b *testing.B, n int) course { return depot(b, n, n) }},
		{"bodies walk", 100, func(b *testing.B, n int) course { return parade(b, n) }},
		{"far solids move", 1000, func(b *testing.B, n int) course { return flock(b, n) }},
		{"a chain's root moves", 200, func(b *testing.B, n int) course { return chain(b, n, 1) }},
		{"every link moves", 200, func(b *testing.B, n int) course { return chain(b, n, n) }},
	} {
		for _, size := range []int{test.size, 10 * test.size} {
			b.Run(fmt.Sprint(test.name, "/", size), func(b *testing.B) {
				k := test.build(b, size)
				b.ReportAllocs()
				for b.Loop() {
					if err := k.Step(engine.TickLength); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
