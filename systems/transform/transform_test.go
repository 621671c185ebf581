package transform_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/systems/playtest"
)

// product is the judge: the matrices multiplied out by mathgl.
func product(e *ecs.Entry) mgl64.Mat4 {
	t := c.Transform.GetValue(e)
	if t.Parent == ecs.Null {
		return t.Matrix
	}
	return product(e.World.Entry(t.Parent)).Mul4(t.Matrix)
}

func TestHierarchyAgreesWithMultiplyingOut(t *testing.T) {
	const tolerance = 1e-8
	r := rand.New(rand.NewPCG(1, 1))
	g := playtest.New(t)
	vec := func() mgl64.Vec3 { return mgl64.Vec3{r.NormFloat64(), r.NormFloat64(), r.NormFloat64()} }
	all := []*ecs.Entry{g.World.Spawn(c.Transform)}
	for range 400 {
		for range 6 {
			i := r.IntN(len(all))
			switch e := all[i]; {
			case r.IntN(3) == 0:
				all = append(all, g.World.Spawn(c.Transform))
			case !e.Valid() || i == 0:
			case r.IntN(12) == 0:
				e.Remove()
			case r.IntN(2) == 0:
				c.Transform.Get(e).Parent = all[r.IntN(i)].Entity()
			default:
				c.Transform.Get(e).Translate(vec())
				c.Transform.Get(e).Rotate(360*r.Float64(), vec())
				c.Transform.Get(e).Scale(-1, 0.8+0.4*r.Float64(), 1)
			}
		}
		g.Play("1")
		all = slices.DeleteFunc(all, func(e *ecs.Entry) bool { return !e.Valid() })
		for _, e := range all {
			if parent := c.Transform.Peek(e).Parent; parent != ecs.Null && !g.World.Valid(parent) {
				t.Fatalf("%v has outlived its parent", e.Entity())
			}
			p := vec()
			want := mgl64.TransformCoordinate(p, product(e))
			drawn := mgl64.TransformCoordinate(p, c.RenderTransform.Peek(e).Mat4())
			if drawn.Sub(want).Len()+c.ToWorld(e, p).Sub(want).Len()+c.ToLocal(e, want).Sub(p).Len() > tolerance {
				t.Fatalf("%v is drawn at %v, want %v", p, drawn, want)
			}
		}
	}
}

func TestFramesFallBetweenTicksAndStillThingsAreLeftAlone(t *testing.T) {
	const tolerance = 1e-3
	var mover *ecs.Entry
	g := playtest.New(t, engine.Func("mover", func(app *engine.App) error {
		mover = app.World.Spawn(c.Transform)
		app.World.CreateMany(100, c.Transform)
		app.Add(engine.System{Name: "mover", Stage: engine.Tick, Run: func(*engine.App) error {
			c.Transform.Get(mover).Translate(mgl64.Vec3{1, 0, 0})
			return nil
		}})
		return nil
	}))
	changes := ecs.NewChanges(c.RenderTransform, c.WorldTransform)
	for quarter := 1; quarter <= 20; quarter++ {
		_ = g.Step(engine.TickLength / 4)
		changed := len(slices.Collect(changes.Drain(g.World)))
		x := c.RenderTransform.Peek(mover).Origin.X
		if quarter > 4 && (mgl64.Abs(x-float64(quarter)/4) > tolerance || changed != 1) {
			t.Fatalf("after %d quarter ticks: drawn at %v, with %d entities changed", quarter, x, changed)
		}
	}
}

func TestACycleIsAnError(t *testing.T) {
	g := playtest.New(t)
	a, b := g.World.Spawn(c.Transform), g.World.Spawn(c.Transform)
	c.Transform.Get(a).Parent = b.Entity()
	c.Transform.Get(b).Parent = a.Entity()
	if g.Step(0) == nil {
		t.Error("no error")
	}
}
