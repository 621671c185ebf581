//go:build cgo

package main

import (
	"os"
	"runtime"
	"strconv"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/systems/playtest"
	"github.com/warren/warren/systems/scene"
)

// TestNothingGrows runs down the road while crates come and go. WARREN_FRAMES makes it a soak.
func TestNothingGrows(t *testing.T) {
	frames, _ := strconv.Atoi(os.Getenv("WARREN_FRAMES"))
	g := playtest.NewDrawn(t, 32, 18, road, scene.Plugin{FS: files, Files: []string{"start.txt"}})
	components.Devices.Get(g.World).Keys = []components.KeyEvent{{Key: "w", Amount: 1}, {Key: "left-shift", Amount: 1}}
	var crates [20]ecs.Entity
	run := func(frames int) (objects, entities, goroutines int, heap uint64) {
		for range frames {
			if i := g.Clock.Frame; i%4 == 0 {
				var b mesh.Builder
				b.Box(mesh.Plain(1, 0, float32(i%7)/7), mgl64.Vec3{}, mgl64.Vec3{0.05, 0.05, 0.05})
				e := g.World.Spawn(components.Body)
				components.Transform.SetValue(e, components.At(g.Feet().Add(mgl64.Vec3{-0.4, 0.5, -2})))
				components.Triangles.SetValue(e, components.TrianglesData{Mesh: b.Mesh()})
				g.World.Remove(crates[i/4%len(crates)])
				crates[i/4%len(crates)] = e.Entity()
			}
			if err := g.Step(engine.TickLength); err != nil {
				t.Fatal(err)
			}
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return components.Frame.Get(g.World).Objects(), g.World.Len(), runtime.NumGoroutine(), stats.HeapAlloc
	}
	// Light is followed only to the world's bounds, so each lamp holds more until
	// those have outgrown its range. Measuring starts far enough along for that.
	const start = -1000
	run(1)
	components.Transform.Get(components.Player.MustFirst(g.World)).SetPosition(mgl64.Vec3{0, 0.01, start})
	objects, entities, goroutines, heap := run(800)
	o, e, r, h := run(max(frames, 2400))
	t.Logf("objects %d to %d, entities %d to %d, goroutines %d to %d, heap %d to %d", objects, o, entities, e, goroutines, r, heap, h)
	// The lamps' lists swing by most of a megabyte from moment to moment.
	if o > objects || e > entities || r > goroutines || h > heap+1<<20 || g.Feet().Z() > start-39 {
		t.Error("something has grown, or the road has ended at", g.Feet())
	}
}
