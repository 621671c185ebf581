package physics_test

import (
	"fmt"
	"testing"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
)

// everyTick runs a function in the Tick stage.
func everyTick(run func(app *engine.App)) engine.Plugin {
	return engine.Func("every-tick", func(app *engine.App) error {
		app.Add(engine.System{Name: "every-tick", Stage: engine.Tick, Run: func(app *engine.App) error {
			run(app)
			return nil
		}})
		return nil
	})
}

// sector is geometry that moves by the same amount in every tick.
type sector struct {
	name, polygons string
	step           vec
}

// inBothOrders moves two sectors for 20 ticks, with each first in the file, and fails if either is blocked.
func inBothOrders(t *testing.T, a, b sector, check func(*testing.T, course)) {
	for _, sectors := range [][2]sector{{a, b}, {b, a}} {
		t.Run(sectors[0].name+" first", func(t *testing.T) {
			var k course
			world := ""
			for _, s := range sectors {
				world += "SECTOR " + s.name + "\n" + s.polygons
			}
			k = start(t, world, everyTick(func(*engine.App) {
				for _, s := range sectors {
					c.Transform.Get(k.Find(s.name)).Translate(s.step)
				}
			}))
			c.Blocked.Subscribe(k.World, func(w ecs.World, contact c.Contact) {
				t.Fatalf("tick %d: %s is blocked, want it free",
					k.Clock.Tick, c.Name.Peek(w.Entry(contact.Entity)).Name)
			})
			k.Play("20")
			check(t, k)
		})
	}
}

func TestARiderDoesNotBlockADoorNearby(t *testing.T) {
	for _, speed := range []float64{0.05, -0.05} {
		lift := sector{"lift", profile(-3, 0, 3, 0), vec{0, speed, 0}}
		door := sector{"door", wall(-9, -0.6, 9, -0.6), vec{0.05, 0, 0}}
		inBothOrders(t, lift, door, func(t *testing.T, k course) {
			near(t, "the rider's miss", k.feet().Sub(vec{0, 20 * speed, 0}).Len(), 0, exact)
		})
	}
}

func TestADoorPushesARider(t *testing.T) {
	for _, speed := range []float64{0.05, 0.002, -0.05} {
		t.Run(fmt.Sprint(speed), func(t *testing.T) {
			lift := sector{"lift", profile(-3, 0, 3, 0), vec{0, speed, 0}}
			door := sector{"door", wall(-9, -0.3, 9, -0.3), vec{0, 0, 0.05}}
			inBothOrders(t, lift, door, func(t *testing.T, k course) {
				near(t, "the rider's miss", k.feet().Sub(vec{0, 20 * speed, 0.9}).Len(), 0, 0.003)
			})
		})
	}
}

func TestTwoHalvesOfAPlatformCarryAsOne(t *testing.T) {
	for _, step := range []vec{{0, 0.05, 0}, {0, -0.05, 0}, {0.02, 0.05, 0.03}} {
		t.Run(fmt.Sprint(step), func(t *testing.T) {
			front := sector{"front", profile(0, 0, 3, 0), step}
			back := sector{"back", profile(-3, 0, 0, 0), step}
			inBothOrders(t, front, back, func(t *testing.T, k course) {
				near(t, "the rider's miss", k.feet().Sub(step.Mul(20)).Len(), 0, exact)
			})
		})
	}
}

func TestAMoveBetweenStepsCarries(t *testing.T) {
	k := start(t, "SECTOR platform\n"+profile(-3, 0, 3, 0))
	k.Play("5")
	c.Transform.Get(k.Find("platform")).Translate(vec{1, 0, 0})
	k.Play("5")
	near(t, "how far the player was carried", k.feet()[0], 1, exact)
}

func TestAMoveFromBeforeTheClockWasSetBackIsNotMadeAgain(t *testing.T) {
	var k course
	k = start(t, "SECTOR platform\n"+profile(-3, 0, 3, 0), everyTick(func(app *engine.App) {
		if app.Clock.Frame == 10 {
			c.Transform.Get(k.Find("platform")).Translate(vec{1, 0, 0})
		}
		c.Triangles.Get(k.Find("platform")) // as an animation might
	}))
	k.Play("12")
	k.Clock.Tick = 3
	k.Play("12")
	near(t, "how far the player was carried", k.feet()[0], 1, exact)
}
