package physics_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/systems/playtest"
	"github.com/warren/warren/systems/scene"
)

// wander plays random input. The player's middle must never pass through a
// triangle, nor its eye come near one, and it must keep getting somewhere.
func wander(t *testing.T, g *playtest.Game, ticks int) {
	r := rand.New(rand.NewPCG(uint64(ticks), 7))
	eye := c.Level.Get(g.World).Eye
	solids := c.Solids.Get(g.World)
	body := c.Body.Get(g.Player())
	id := g.Player().Entity()
	last := g.Feet()
	fell := false
	c.Fell.Subscribe(g.World, func(ecs.World, ecs.Entity) { fell = true })
	for g.Clock.Tick < ticks {
		var script strings.Builder
		for range 40 {
			fmt.Fprintf(&script, "1 look=%d,0\n%d", r.IntN(360), 1+r.IntN(50))
			for _, action := range []string{"forward", "forward", "left", "run", "jump", "crouch"} {
				if r.IntN(3) == 0 {
					script.WriteString(" " + action)
				}
			}
			script.WriteString("\n")
		}
		roamed := geom.NoBox()
		g.Watch(script.String(), func() {
			move := g.Feet().Sub(last)
			if hit, ok := solids.Ray(last.Add(vec{0, 0.5 * eye, 0}), move, move.Len(), id); ok && !fell {
				t.Fatalf("tick %d: went through %v on the way from %v to %v", g.Clock.Tick, hit.Point, last, g.Feet())
			}
			hits := solids.Overlap(nil, c.Eye(g.Player()).Origin.Mgl(), 0.06*eye)
			if len(hits) > 1 || len(hits) == 1 && hits[0].Entity != id {
				t.Fatalf("tick %d: the eye touches %v; %+v", g.Clock.Tick, hits, body)
			}
			last = g.Feet()
			roamed = roamed.With(geom.V(g.Feet()))
			fell = false
		})
		if roamed.Half().Horizontal().Len() < eye/4 {
			t.Fatalf("stuck at %v: %+v", last, body)
		}
	}
}

// rubble is a closed room strewn with sheets at every angle.
func rubble(r *rand.Rand, sheets int) string {
	world := profile(-5, 0, 5, 0, 5, 4, -5, 4, -5, 0) +
		"POLYGON 3\n-5 -9 20\n-5 -9 -20\n-5 20 0\n5 -9 20\n5 -9 -20\n5 20 0\n"
	for range sheets {
		centre := vec{r.Float64()*10 - 5, r.Float64() * r.Float64() * 2, r.Float64()*10 - 5}
		for range 3 {
			p := centre.Add(vec{r.NormFloat64(), r.NormFloat64() * 0.6, r.NormFloat64()}.Mul(0.5))
			world += fmt.Sprintln(p[0], p[1], p[2])
		}
	}
	return world
}

func TestRandomInputNeverLeavesOrSticks(t *testing.T) {
	for seed := range uint64(4) {
		k := start(t, rubble(rand.New(rand.NewPCG(seed, 1)), 70))
		c.Fell.Subscribe(k.World, func(ecs.World, ecs.Entity) { t.Fatal("fell out") })
		wander(t, k.Game, 100_000)
	}
}

func TestRandomInputInTheCorpus(t *testing.T) {
	for _, name := range []string{
		"nehe/nehe-opengl/vc-World.txt", "nehe/BadTombs/world.txt", "nehe/Escape-room/world.txt",
		"obj/wayverb/vault.obj", "map/nzp/source/maps/Loop/Loop.map",
	} {
		name = filepath.Join("../../../shared/corpus", name)
		if _, err := os.Stat(name); err != nil {
			t.Skip("no corpus beside the project")
		}
		t.Run(name, func(t *testing.T) { wander(t, playtest.New(t, scene.Plugin{Files: []string{name}}), 100_000) })
	}
}

func TestMovingAllocatesNothing(t *testing.T) {
	k := start(t, rubble(rand.New(rand.NewPCG(1, 1)), 70))
	c.Trigger.SetValue(k.World.Spawn(), geom.Box{Max: geom.Vec{X: 2, Y: 2, Z: 2}})
	c.Devices.Get(k.World).Keys = []c.KeyEvent{{Key: "w", Amount: 1}, {Key: "left", Amount: 1}}
	tick := func() {
		_ = k.Step(engine.TickLength)
		c.Solids.Get(k.World).Ray(vec{0, 3, 0}, vec{1, -1, 0}, 9, ecs.Null)
		c.Solids.Get(k.World).Sweep(vec{0, 3, 0}, vec{1, -1, 0}, 9, 0.3, ecs.Null)
	}
	if n := testing.AllocsPerRun(2000, tick); n != 0 {
		t.Errorf("%v allocations a tick", n)
	}
}

// BenchmarkWorld times the world whose folder of sectors is named by
// WARREN_WORLD, or else a room of rubble.
func BenchmarkWorld(b *testing.B) {
	world := playtest.World("PLAYER eye=1\nPOLYGON 4\n" + rubble(rand.New(rand.NewPCG(1, 1)), 70))
	if name := os.Getenv("WARREN_WORLD"); name != "" {
		world = scene.Plugin{Files: []string{name}}
	}
	g := playtest.New(b, world)
	r := rand.New(rand.NewPCG(2, 2))
	solids := c.Solids.Get(g.World)
	eye := c.Level.Get(g.World).Eye
	bounds := solids.Bounds()
	g.Play("300")
	runtime.GC()
	spot := func() vec {
		at := bounds.Centre().Add(geom.Vec{
			X: bounds.Half().X * (r.Float64() - 0.5) * 1.9,
			Z: bounds.Half().Z * (r.Float64() - 0.5) * 1.9,
		})
		return vec{at.X, bounds.Min.Y, at.Z}
	}
	way := func() vec {
		sin, cos := math.Sincos(r.Float64() * 2 * math.Pi)
		return vec{sin, 0, cos}
	}
	b.Run("player", func(b *testing.B) {
		b.ReportAllocs()
		c.Devices.Get(g.World).Keys = []c.KeyEvent{{Key: "w", Amount: 1}, {Key: "left-shift", Amount: 1}}
		for b.Loop() {
			if g.Clock.Tick%300 == 0 {
				c.SendTo(g.Player(), c.HomeData{Feet: spot(), Yaw: r.Float64() * 360})
			}
			_ = g.Step(engine.TickLength)
		}
	})
	for _, fan := range []int{64, 1} { // one ray from each place is bound by the memory, not by the search
		b.Run(fmt.Sprint("ray/", fan, " from each place"), func(b *testing.B) {
			b.ReportAllocs()
			var from vec
			for i := 0; b.Loop(); i++ {
				if i%fan == 0 {
					from = spot().Add(vec{0, eye, 0})
				}
				solids.Ray(from, way().Add(vec{0, 0.4 * (r.Float64() - 0.5), 0}), 1000, ecs.Null)
			}
		})
	}
	var crowd []*ecs.Entry
	for range 1000 {
		crowd = append(crowd, spawnBody(g.World, eye, spot()))
	}
	b.Run("1000 bodies", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			for i := g.Clock.Tick % 100; i < len(crowd); i += 100 {
				c.Body.Get(crowd[i]).Wish = way().Mul(3 * eye)
			}
			_ = g.Step(engine.TickLength)
		}
	})
}
