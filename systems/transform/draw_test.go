package transform_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/systems/playtest"
)

// quarter is a frame that shows a quarter of a tick.
const quarter = engine.TickLength / 4

// everyTick returns a plugin that calls a function in the Tick stage.
func everyTick(run func()) engine.Plugin {
	return engine.Func("every-tick", func(app *engine.App) error {
		app.Add(engine.System{Name: "every-tick", Stage: engine.Tick, Run: func(*engine.App) error {
			run()
			return nil
		}})
		return nil
	})
}

func step(t *testing.T, g *playtest.Game) {
	t.Helper()
	if err := g.Step(quarter); err != nil {
		t.Fatal(err)
	}
}

func drawn(e *ecs.Entry) mgl64.Mat4 { return c.RenderTransform.Peek(e).Mat4() }

func wantMatrix(t *testing.T, what string, got, want mgl64.Mat4) {
	t.Helper()
	const tolerance = 1e-6
	for i := range got {
		if !(mgl64.Abs(got[i]-want[i]) < tolerance) {
			t.Fatalf("%s: got\n%vwant\n%v", what, got, want)
		}
	}
}

func TestAFastSpinIsDrawnAtAnEvenRateAndAtFullSize(t *testing.T) {
	axis := mgl64.Vec3{1, 2, 3}.Normalize()
	for _, degrees := range []float64{5, 25, 90, 170, -170} {
		for _, scale := range []mgl64.Vec3{{1, 1, 1}, {2, 3, 0.5}, {-1, 1, 2}} {
			var wheel *ecs.Entry
			g := playtest.New(t, everyTick(func() { c.Transform.Get(wheel).Rotate(degrees, axis) }))
			wheel = g.World.Spawn(c.Transform)
			c.Transform.Get(wheel).SetScaling(scale)
			spoke := g.World.Spawn()
			c.Transform.SetValue(spoke, c.TransformData{Matrix: mgl64.Translate3D(4, 0, 0), Parent: wheel.Entity()})
			g.Play("2")
			for range 20 {
				step(t, g)
				ticks := float64(g.Clock.Tick-1) + g.Clock.Alpha
				turn := mgl64.HomogRotate3D(mgl64.DegToRad(degrees*ticks), axis)
				want := turn.Mul4(mgl64.Scale3D(scale.Elem()))
				wantMatrix(t, "the wheel", drawn(wheel), want)
				wantMatrix(t, "its spoke", drawn(spoke), want.Mul4(mgl64.Translate3D(4, 0, 0)))
			}
		}
	}
}

// drawnHalfway changes a transform in one tick, and returns how it is drawn halfway through that change.
func drawnHalfway(t *testing.T, from, to mgl64.Mat4) mgl64.Mat4 {
	t.Helper()
	change := func() {}
	g := playtest.New(t, everyTick(func() { change() }))
	e := g.World.Spawn()
	c.Transform.SetValue(e, c.TransformData{Matrix: from})
	g.Play("2")
	change = func() { c.Transform.Get(e).Matrix = to }
	step(t, g)
	step(t, g)
	return drawn(e)
}

func yawed(degrees float64) mgl64.Mat4 { return mgl64.HomogRotate3DY(mgl64.DegToRad(degrees)) }

func TestASlowTurnIsBlendedBetweenTicks(t *testing.T) {
	wantMatrix(t, "halfway", drawnHalfway(t, yawed(0), yawed(0.1)), yawed(0.05))
}

func TestScaleIsBlendedAlongWithAFastTurn(t *testing.T) {
	to := yawed(90).Mul4(mgl64.Scale3D(3, 1, 5))
	wantMatrix(t, "halfway", drawnHalfway(t, yawed(0), to), yawed(45).Mul4(mgl64.Scale3D(2, 1, 3)))
}

func TestATurnIsBlendedTheShorterWayRound(t *testing.T) {
	for from := 0.0; from < 360; from += 30 {
		wantMatrix(t, "halfway", drawnHalfway(t, yawed(from), yawed(from+40)), yawed(from+20))
	}
}

func TestAChangeThatIsNoRotationIsDrawnAtOnce(t *testing.T) {
	for what, factor := range map[string]float64{"mirrored": -1, "flattened": 0} {
		change := func() {}
		g := playtest.New(t, everyTick(func() { change() }))
		e := g.World.Spawn(c.Transform)
		g.Play("2")
		change = func() { c.Transform.Get(e).Scale(factor, 1, 1) }
		step(t, g)
		wantMatrix(t, what, drawn(e), mgl64.Scale3D(factor, 1, 1))
	}
}
