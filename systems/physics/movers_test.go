package physics_test

import (
	"fmt"
	"slices"
	"testing"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/collide"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
)

// moving changes the sector called "mover" on every tick.
func moving(change func(t *c.TransformData, tick int)) engine.Plugin {
	return engine.Func("moving", func(app *engine.App) error {
		app.Add(engine.System{Name: "moving", Stage: engine.Tick, Run: func(app *engine.App) error {
			e, err := c.Find(app.World, "mover")
			change(c.Transform.Get(e), app.Clock.Tick)
			return err
		}})
		return nil
	})
}

func TestAPlatformCarriesWithoutDrift(t *testing.T) {
	k := start(t, "SECTOR mover\nTRANSLATE 1 0 0\n"+profile(-3, 0, 3, 0), moving(func(t *c.TransformData, tick int) {
		t.Translate(vec{0.05, float64(tick/50%2)*1.4 - 0.7, 0})
		t.Rotate(1, vec{0, 1, 0})
	}))
	k.Watch("450", func() {
		if on := c.ToLocal(k.Find("mover"), k.Feet()); on.Sub(vec{-1, 0, 0}).Len() > exact || !k.body().Grounded {
			t.Fatalf("tick %d: at %v on the platform", k.Clock.Tick, on)
		}
	})
	near(t, "the yaw", c.Camera.Get(k.Player()).Yaw, 90, nearlyExact)
}

func TestAJumpOnAPlatformComesDownOnTheSameSpot(t *testing.T) {
	k := start(t, "SECTOR mover\n"+profile(-1, 0, 1, 0),
		moving(func(t *c.TransformData, _ int) { t.Translate(vec{0, 0.02, 0.1}) }))
	k.Play("5\n1 jump\n80")
	near(t, "the drift", c.ToLocal(k.Find("mover"), k.Feet()).Len(), 0, 0.11)
}

func TestADoorPushesThenStops(t *testing.T) {
	for _, speed := range []float64{0.01, 0.3, 1.5} {
		k := start(t, ground+wall(-9, 4, 9, 4)+"SECTOR mover\n"+wall(-9, -1, 9, -1),
			moving(func(t *c.TransformData, _ int) { t.Translate(vec{0, 0, speed}) }))
		blocked := 0
		c.Blocked.Subscribe(k.World, func(ecs.World, c.Contact) { blocked++ })
		k.Watch("600", func() {
			z := k.feet()[2]
			door := c.Position(k.Find("mover"))[2] - 1
			if z > 3.8 || z < door+0.2 {
				t.Fatalf("the player is at %v and the door at %v", z, door)
			}
		})
		if blocked == 0 || k.feet()[2] < 3.7-speed {
			t.Errorf("at %v a tick: blocked %d times, at %v", speed, blocked, k.feet())
		}
	}
}

func TestLiftsAndSwingingDoorsNeverForceABodyOut(t *testing.T) {
	room := ground + profile(-9, 3, 9, 3) + wall(-2, -9, -2, 9)
	for mover, change := range map[string]func(*c.TransformData, int){
		profile(-1, 0.1, 1, 0.1): func(t *c.TransformData, _ int) { t.Translate(vec{0, 0.07, 0}) },
		profile(-1, 2, 1, 2):     func(t *c.TransformData, _ int) { t.Translate(vec{0, -0.07, 0}) },
		wall(-2, -1, 3, -1):      func(t *c.TransformData, _ int) { t.RotateAround(vec{-2, 0, -1}, -2, vec{0, 1, 0}) },
	} {
		k := start(t, room+"SECTOR mover\n"+mover, moving(change))
		k.Watch("200", func() {
			p := c.ToLocal(k.Find("mover"), k.Feet())
			if k.feet()[0] < -1.8 || k.feet()[1] < 0 || k.feet()[1] > 1.91 || p[2] < -0.8 && k.Clock.Tick < 40 {
				t.Fatalf("tick %d: at %v", k.Clock.Tick, k.feet())
			}
		})
	}
}

func spawnBody(w ecs.World, eye float64, at vec) *ecs.Entry {
	e := w.Spawn()
	c.Transform.SetValue(e, c.At(at))
	c.Body.SetValue(e, collide.NewBody(eye))
	return e
}

func TestBodiesBlockEachOther(t *testing.T) {
	k := start(t, ground)
	other := spawnBody(k.World, 1, vec{0, 2, -3})
	twin := spawnBody(k.World, 1, vec{5, 0, 0})
	spawnBody(k.World, 1, vec{5, 0, 0})
	c.Body.Get(other).Wish = vec{0, 0, 1}
	k.Play("40\n120 forward")
	near(t, "the gap", c.Position(other).Sub(k.Feet()).Len(), 0.4, 0.003)
	near(t, "the way that a twin has made", c.Position(twin).Sub(vec{5, 0, 0}).Len(), 0.2, 0.06)
}

func TestAFastBodyCannotSkipATrigger(t *testing.T) {
	for _, speed := range []float64{9, 200} {
		k := start(t, ground)
		events := []string{}
		c.Trigger.SetValue(k.World.Spawn(), geom.Box{Min: geom.Vec{X: -1, Z: -1.01}, Max: geom.Vec{X: 1, Y: 1, Z: -1}})
		c.Entered.Subscribe(k.World, func(ecs.World, c.Contact) { events = append(events, "in") })
		c.Exited.Subscribe(k.World, func(ecs.World, c.Contact) { events = append(events, "out") })
		k.body().Velocity = vec{0, 0, -speed}
		k.Play("9\n1 forward")
		if speed < 100 {
			k.Play("30 forward")
		}
		if !slices.Equal(events, []string{"in", "out"}) {
			t.Errorf("at %v: %v", speed, events)
		}
	}
}

func TestUseReachesWhatIsLookedAt(t *testing.T) {
	k := start(t, ground+"SECTOR lever\n"+wall(-1, -3, 1, -3))
	used := ""
	c.Used.Subscribe(k.World, func(w ecs.World, u c.Usage) {
		used += fmt.Sprint(c.Sector.Get(w.Entry(u.Entity)).Name, u.Normal[2])
	})
	k.Play("1 use\n40 forward\n9 use")
	if used != "lever1" {
		t.Errorf("used %q", used)
	}
}
