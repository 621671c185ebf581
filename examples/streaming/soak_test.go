//go:build cgo

package main

import (
	"math"
	"os"
	"runtime"
	"strconv"
	"sync"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/systems/playtest"
	"github.com/warren/warren/systems/scene"
)

// usage is what a running game holds.
type usage struct{ glObjects, entities, goroutines, heap int }

// soak runs down the road while crates come and go.
type soak struct {
	*playtest.Game
	t      *testing.T
	crates [20]ecs.Entity
}

const framesPerCrate = 4

func (s *soak) run(frames int) {
	for range frames {
		if s.Clock.Frame%framesPerCrate == 0 {
			s.replaceCrate(s.Clock.Frame / framesPerCrate)
		}
		if err := s.Step(engine.TickLength); err != nil {
			s.t.Fatal(err)
		}
	}
}

func (s *soak) replaceCrate(number int) {
	var b mesh.Builder
	b.Box(mesh.Plain(1, 0, float32(number%7)/7), mgl64.Vec3{}, mgl64.Vec3{0.05, 0.05, 0.05})
	e := s.World.Spawn(components.Body)
	// In one row, the crates would just touch. Rounding would then decide, differently from place to place,
	// whether they come to rest. One that does cuts the road's lightmap, which takes memory.
	row := -0.4 - 0.3*float64(number%2)
	components.Transform.SetValue(e, components.At(s.Feet().Add(mgl64.Vec3{row, 0.5, -2})))
	components.Triangles.SetValue(e, components.TrianglesData{Mesh: b.Mesh()})
	oldest := &s.crates[number%len(s.crates)]
	s.World.Remove(*oldest)
	*oldest = e.Entity()
}

// measure goes on for a few stretches of road, and takes the least heap that it sees.
// Entities are allocated in blocks, so the heap rises and falls by one or two of those.
func (s *soak) measure() usage {
	heap := math.MaxInt
	for range 8 {
		s.run(40)
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // for what the first one left in pools
		runtime.ReadMemStats(&stats)
		heap = min(heap, int(stats.HeapAlloc))
	}
	return usage{components.Frame.Get(s.World).Objects(), s.World.Len(), runtime.NumGoroutine(), heap}
}

// stockGoroutines fills the Go runtime's list of spare goroutines, which is on
// the heap. Otherwise it would fill bit by bit as the game runs, and look like a leak.
func stockGoroutines() {
	const count = 1024
	release := make(chan struct{})
	var group sync.WaitGroup
	for range count {
		group.Go(func() { <-release })
	}
	close(release)
	group.Wait()
}

// heapAllowance is how far the heap may grow in all, which in the shortest run is 12 bytes a frame.
// It leaves room for a block of entities that a long-lived one keeps alive.
const heapAllowance = 32 << 10

// TestNothingGrows becomes a soak if WARREN_FRAMES is set.
func TestNothingGrows(t *testing.T) {
	frames, _ := strconv.Atoi(os.Getenv("WARREN_FRAMES"))
	s := &soak{Game: playtest.NewDrawn(t, 32, 18, road, scene.Plugin{FS: files, Files: []string{"start.txt"}}), t: t}
	components.Devices.Get(s.World).Keys = []components.KeyEvent{{Key: "w", Amount: 1}, {Key: "left-shift", Amount: 1}}
	stockGoroutines()
	s.run(1200) // until every stretch and crate has been replaced, and the buffers have their sizes
	before := s.measure()
	s.run(max(frames, 2400))
	after := s.measure()
	t.Logf("from %+v to %+v", before, after)

	if z := s.Feet().Z(); z > -100 {
		t.Fatalf("the road ended at z = %v, want the player beyond -100", z)
	}
	if after.glObjects > before.glObjects || after.entities > before.entities ||
		after.goroutines > before.goroutines || after.heap > before.heap+heapAllowance {
		t.Errorf("got %+v, want no more than %+v", after, before)
	}
}
