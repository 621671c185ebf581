package walkbob_test

import (
	"math"
	"testing"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/systems/player"
	"github.com/warren/warren/systems/playtest"
)

var floor = playtest.World("POLYGON 4\n-20 0 20\n20 0 20\n20 0 -20\n-20 0 -20")

func TestClassicIsTheLesson(t *testing.T) {
	const tolerance = 1e-9
	g := playtest.New(t, floor, player.Plugin{Classic: true})
	g.Play("60 turn-left\n50 forward\n5 back\n30")
	eye := c.Eye(g.Player()).Origin
	want := 0.25 + math.Sin(450*math.Pi/180)/20
	if math.Abs(eye.X+45*0.05)+math.Abs(eye.Y-want)+math.Abs(eye.Z) > tolerance {
		t.Errorf("the eye is at %v", eye)
	}
}

func TestTheBobIsGentleFollowsDistanceAndEasesOut(t *testing.T) {
	g := playtest.New(t, floor)
	steps := 0
	last := 0.0
	c.Footstep.Subscribe(g.World, func(ecs.World, ecs.Entity) { steps++ })
	bob := c.WalkBob.Get(g.Player())
	g.Watch("200 forward\n200 forward run\n40", func() {
		if math.Abs(bob.Offset) > 0.005 || math.Abs(bob.Offset-last) > 0.002 {
			t.Fatalf("tick %d: the bob went from %v to %v", g.Clock.Tick, last, bob.Offset)
		}
		last = bob.Offset
	})
	if strides := g.Feet().Len() / bob.Stride; math.Abs(float64(steps)-strides) > 1 || steps < 10 || bob.Offset != 0 {
		t.Errorf("%d footsteps in %v strides, ending at %v", steps, strides, bob.Offset)
	}
}
