package portal_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/collide"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/systems/playtest"
)

type vec = mgl64.Vec3

const floor = "PLAYER at=0,0,0 eye=1\nPOLYGON 4\n-30 0 30\n30 0 30\n30 0 -30\n-30 0 -30\n"

// yard has a wall at z = -5, and another at x = 20.
func yard(t *testing.T) *playtest.Game {
	return playtest.New(t, playtest.World(floor+"-9 0 -5\n9 0 -5\n9 9 -5\n-9 9 -5\n20 0 -9\n20 0 9\n20 9 9\n20 9 -9"))
}

// pair adds two portals, each at a place and turned about an axis.
func pair(w ecs.World, places [2]vec, degrees [2]float64, axes [2]vec) [2]*ecs.Entry {
	both := [2]*ecs.Entry{w.Spawn(), w.Spawn()}
	for i, e := range both {
		c.Opening.SetValue(e, c.NewPortal(2, 2, both[1-i].Entity()))
		c.Transform.SetValue(e, c.At(places[i]))
		c.Transform.Get(e).Rotate(degrees[i], axes[i])
	}
	return both
}

var up, right = vec{0, 1, 0}, vec{1, 0, 0}

func TestABodyKeepsItsSpeedAndTurnsWithThePortal(t *testing.T) {
	const tolerance = 1e-6
	for _, speed := range []float64{16, 200} {
		g := yard(t)
		portals := pair(g.World, [2]vec{{3, 0, -5}, {20, 0, 0}}, [2]float64{0, -90}, [2]vec{up, up})
		ball := g.World.Spawn()
		body := collide.NewBody(1)
		body.Velocity = vec{0, 0, -speed}
		body.Acceleration = 0
		c.Body.SetValue(ball, body)
		c.Transform.SetValue(ball, c.At(vec{3.5, 0, -4.9 + speed/30}))
		g.Play("4")
		at := c.WorldOf(ball)
		velocityError := c.Body.Get(ball).Velocity.Sub(vec{-speed, 0, 0}).Len()
		if velocityError > tolerance || math.Abs(at.Origin.Z+0.5)+math.Abs(at.Yaw()-90) > tolerance {
			t.Errorf("at %v: it is at %v, going %v", speed, at, c.Body.Get(ball).Velocity)
		}
		portals[1].Remove()
		g.Play("30 right\n1 look=-17,0\n200 forward")
		if g.Feet()[2] < -4.8 {
			t.Errorf("a portal with no exit let the player get to %v", g.Feet())
		}
	}
}

func TestFallingIntoTheFloorAndOutOfAWall(t *testing.T) {
	g := yard(t)
	pair(g.World, [2]vec{{0, 0, 1}, {20, 4, 0}}, [2]float64{-90, -90}, [2]vec{right, up})
	g.Play("200")
	if g.Feet()[0] > 19 || g.Feet()[0] < 12 || g.Feet()[1] != 0 || c.Camera.Get(g.Player()).Roll != 0 {
		t.Errorf("at %v, with %+v", g.Feet(), c.Camera.Get(g.Player()))
	}
}

func TestAJambStopsWhoeverIsNotWhollyInTheDoorway(t *testing.T) {
	g := yard(t)
	pair(g.World, [2]vec{{1.1, 0, -5}, {20, 0, 0}}, [2]float64{0, -90}, [2]vec{up, up})
	g.Play("200 forward")
	if g.Feet().Sub(vec{0, 0, -4.8}).Len() > 0.01 {
		t.Errorf("at %v", g.Feet())
	}
}

func TestAMirrorLetsNoRayThrough(t *testing.T) {
	g := playtest.New(t, playtest.World(floor+"MIRROR\n-1 0 -5\n1 0 -5\n1 2 -5\n-1 2 -5\n"))
	g.Play("1")
	hit, _ := c.Solids.Get(g.World).Ray(up, vec{0, 0, -1}, 99, g.Player().Entity())
	if got, want := hit.Distance, 5.0; math.Abs(got-want) > 0.01 {
		t.Errorf("the ray went %v, want %v", got, want)
	}
}

func TestCrouchingWhileFallingIntoAPortalGoesThroughIt(t *testing.T) {
	const tolerance = 1e-6
	const world = "PLAYER at=0,0,1 eye=1.6\nPOLYGON 4\n-9 0 -9\n-9 0 9\n29 0 9\n29 0 -9\n" +
		"PORTAL a to=b\n-1 0 -1\n1 0 -1\n1 0 -3\n-1 0 -3\nPORTAL b to=a\n19 5 -1\n21 5 -1\n21 5 1\n19 5 1\n"
	for wait := 1; wait < 30; wait++ {
		g := playtest.New(t, playtest.World(world))
		g.Play(fmt.Sprintf("35 forward\n%d\n90 crouch", wait))
		if got := g.Feet(); math.Abs(got[0]-20) > tolerance || got[1] != 0 {
			t.Errorf("crouching after %d ticks: at %v, want x = 20 and y = 0", wait, got)
		}
	}
}

func TestStandingUpIntoAPortalGoesThroughIt(t *testing.T) {
	const tolerance = 1e-6
	g := yard(t)
	g.Play("20 crouch")
	pair(g.World, [2]vec{{0, 0.8, -1}, {10, 0, 1}}, [2]float64{90, -90}, [2]vec{right, right})
	g.Play("1 crouch\n10")
	if got, want := g.Feet()[0], 10.0; math.Abs(got-want) > tolerance {
		t.Errorf("x is %v, want %v", got, want)
	}
}

func TestAPlayerCanGetOutOfAPairOfFloorPortals(t *testing.T) {
	g := yard(t)
	pair(g.World, [2]vec{{0, 0, 1}, {10, 0, 1}}, [2]float64{-90, -90}, [2]vec{right, right})
	c.SendTo(g.Player(), c.HomeData{Feet: vec{0, -0.8, 0}}) // too low to gain much speed
	g.Play("600 right")
	if got := g.Feet(); got[1] != 0 || !c.Body.Get(g.Player()).Grounded {
		t.Errorf("at %v, want to stand on the floor", got)
	}
}

func TestAPlatformCarriesItsRiderThroughAPortal(t *testing.T) {
	const tolerance = 1e-6
	var g *playtest.Game
	conveyor := engine.Func("conveyor", func(app *engine.App) error {
		app.Add(engine.System{Name: "conveyor", Stage: engine.Tick, Run: func(*engine.App) error {
			c.Transform.Get(g.Find("belt")).Translate(vec{0, 0, -0.07})
			return nil
		}})
		return nil
	})
	g = playtest.New(t, playtest.World("SECTOR belt\n"+floor), conveyor)
	pair(g.World, [2]vec{{0, 0, -2}, {20, 0, 0}}, [2]float64{0, 180}, [2]vec{up, up})
	g.Play("50")
	if got, want := g.Feet(), (vec{20, 0, -1.5}); got.Sub(want).Len() > tolerance {
		t.Errorf("at %v, want %v", got, want)
	}
}

func TestAPortalOpensUnderASleepingBody(t *testing.T) {
	const tolerance = 1e-6
	g := yard(t)
	g.Play("30")
	pair(g.World, [2]vec{{0, 0, 1}, {10, 5, -1}}, [2]float64{-90, 90}, [2]vec{right, right})
	g.Play("120")
	if got, want := g.Feet(), (vec{10, 0, 0}); got.Sub(want).Len() > tolerance {
		t.Errorf("at %v, want %v", got, want)
	}
}

func TestAPortalTurnsTheViewAlikeUnderATurnedParent(t *testing.T) {
	const tolerance = 1e-9
	facing := func(parentYaw float64) vec {
		g := yard(t)
		parent := g.World.Spawn(c.Transform)
		c.Transform.Get(parent).Rotate(parentYaw, up)
		c.Transform.Get(g.Player()).Parent = parent.Entity()
		c.SendTo(g.Player(), c.HomeData{Yaw: 30})
		pair(g.World, [2]vec{{0, 0, 1}, {20, 4, 0}}, [2]float64{-90, -90}, [2]vec{right, up})
		g.Play("100")
		return c.Eye(g.Player()).Z.Mgl()
	}
	if got, want := facing(70), facing(0); got.Sub(want).Len() > tolerance {
		t.Errorf("the view's back is %v, want %v", got, want)
	}
}
