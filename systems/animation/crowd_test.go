package animation_test

import (
	"os"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/systems/internal/drawing"
	"github.com/warren/warren/systems/playtest"
	"github.com/warren/warren/systems/scene"
)

// benchmarkCrowd times whole frames of one tick each, with every system that needs no OpenGL.
func benchmarkCrowd(b *testing.B, file string, copies int, motion c.Motion, posed bool) {
	file = "../../../shared/corpus/gltf/" + file
	if _, err := os.Stat(file); err != nil {
		b.Skip("there is no corpus")
	}
	g := playtest.New(b, playtest.World(ground))
	for i := range copies {
		e, err := scene.Load(g.World, nil, file)
		succeed(b, err)
		c.MoveTo(e, mgl64.Vec3{float64(10 + 2*(i%50)), 0, float64(2 * (i / 50))})
		motion.Skip = float64(i) / 97
		succeed(b, c.Animator.Get(e).Start(motion))
	}
	g.Play("3")
	b.ReportAllocs()
	for b.Loop() {
		succeed(b, g.Step(engine.TickLength))
		if posed {
			poseAll(g)
		}
	}
}

// poseAll does what the renderer does for meshes in view.
func poseAll(g *playtest.Game) {
	for e := range drawing.Posed.Iter(g.World) {
		drawing.Posed.Peek(e).Poser.Pose()
	}
}

const runner = "godot-platformer/player.glb"

func Benchmark200Running(b *testing.B) { benchmarkCrowd(b, runner, 200, c.Motion{Clip: "run"}, true) }

func Benchmark200Blending(b *testing.B) {
	gaits := []c.BlendClip{{Clip: "walk", Value: 0}, {Clip: "run", Value: 1}}
	benchmarkCrowd(b, runner, 200, c.Motion{Blend: gaits, Parameter: 0.5}, true)
}

func Benchmark2000Unseen(b *testing.B) { benchmarkCrowd(b, runner, 2000, c.Motion{Clip: "run"}, false) }

// Benchmark200Armed is for a model whose weapons are sectors below joints, which makes each copy cost a pose in every tick.
func Benchmark200Armed(b *testing.B) {
	benchmarkCrowd(b, "kaykit-adventurers/Knight.glb", 200, c.Motion{Clip: "Running_A"}, true)
}
