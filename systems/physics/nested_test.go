package physics_test

import (
	"fmt"
	"testing"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
)

// nested moves sectors in every tick. Each is the child of the one before.
func nested(t *testing.T, still string, sectors ...sector) course {
	world := still
	for _, s := range sectors {
		world += "SECTOR " + s.name + "\n" + s.polygons
	}
	var k course
	k = start(t, world, everyTick(func(*engine.App) {
		for i, s := range sectors {
			transform := c.Transform.Get(k.Find(s.name))
			transform.Translate(s.step)
			if i > 0 {
				transform.Parent = k.Find(sectors[i-1].name).Entity()
			}
		}
	}))
	return k
}

// blockedNames collects the names of what is blocked from now on.
func blockedNames(k course) map[string]bool {
	names := map[string]bool{}
	c.Blocked.Subscribe(k.World, func(w ecs.World, contact c.Contact) {
		names[c.Name.Peek(w.Entry(contact.Entity)).Name] = true
	})
	return names
}

var (
	deck = profile(-3, 0, 3, 0)
	keel = profile(-3, -9, 3, -9)
)

func TestALiftInAMovingParentCarriesByBothMoves(t *testing.T) {
	for _, shipStep := range []vec{{0.05, 0, 0}, {2, 0.5, -1}} {
		for _, liftStep := range []vec{{0, 0.05, 0}, {0, -0.2, 0}, {0.02, 0, 0.1}} {
			t.Run(fmt.Sprint(shipStep, liftStep), func(t *testing.T) {
				k := nested(t, "", sector{"ship", keel, shipStep}, sector{"lift", deck, liftStep})
				k.Play("20")
				near(t, "the rider's miss", k.feet().Sub(shipStep.Add(liftStep).Mul(20)).Len(), 0, exact)
			})
		}
	}
}

func TestMoversThreeDeepCarryByEveryMove(t *testing.T) {
	k := nested(t, "",
		sector{"ship", keel, vec{0.1, 0, 0}}, sector{"crane", keel, vec{0, 0, 0.2}},
		sector{"lift", deck, vec{0, 0.3, 0}})
	k.Play("20")
	near(t, "the rider's miss", k.feet().Sub(vec{2, 6, 4}).Len(), 0, exact)
}

func TestAJumpOnAMoverInAMovingParentComesDownOnTheSameSpot(t *testing.T) {
	k := nested(t, "", sector{"ship", keel, vec{0.05, 0, 0}}, sector{"lift", deck, vec{0, 0, 0.05}})
	k.Play("5\n1 jump\n80")
	near(t, "the drift", c.ToLocal(k.Find("lift"), k.Feet()).Len(), 0, 0.11)
}

func TestADoorInAMovingParentPushesWhoeverRidesThat(t *testing.T) {
	k := nested(t, "", sector{"ship", deck, vec{0.05, 0.02, 0}},
		sector{"door", wall(-9, -0.6, 9, -0.6), vec{0, 0, 0.15}})
	k.Play("20")
	near(t, "the rider's miss", k.feet().Sub(vec{1, 0.4, 2.6}).Len(), 0, 0.003)
}

func TestABlockedLiftDoesNotStopItsParent(t *testing.T) {
	cabin := keel + profile(-3, 1.5, 3, 1.5)
	k := nested(t, "", sector{"ship", cabin, vec{0.05, 0.01, 0}}, sector{"lift", deck, vec{0, 0.07, 0}})
	blocked := blockedNames(k)
	k.Play("20")
	if !blocked["lift"] || blocked["ship"] {
		t.Errorf("got %v blocked, want the lift alone", blocked)
	}
	near(t, "the lift's miss", c.Position(k.Find("lift")).Sub(vec{1, 0.2 + 0.35, 0}).Len(), 0, exact)
	near(t, "the rider's miss", c.ToLocal(k.Find("lift"), k.Feet()).Len(), 0, exact)
}

func TestABlockedParentDoesNotStopItsLift(t *testing.T) {
	roof := profile(-9, 1.5, 9, 1.5)
	k := nested(t, roof, sector{"ship", keel, vec{0, 0.07, 0}}, sector{"lift", deck, vec{0, 0, 0.05}})
	blocked := blockedNames(k)
	k.Play("20")
	if !blocked["ship"] || blocked["lift"] {
		t.Errorf("got %v blocked, want the ship alone", blocked)
	}
	near(t, "the rider's miss", k.feet().Sub(vec{0, 0.35, 1}).Len(), 0, exact)
}
