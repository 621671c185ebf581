package portal_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/collide"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/systems/playtest"
)

type vec = mgl64.Vec3

// yard has a wall at z = -5, and another at x = 20.
func yard(t *testing.T) *playtest.Game {
	return playtest.New(t, playtest.World("PLAYER at=0,0,0 eye=1\nPOLYGON 4\n-30 0 30\n30 0 30\n30 0 -30\n-30 0 -30\n"+
		"-9 0 -5\n9 0 -5\n9 9 -5\n-9 9 -5\n20 0 -9\n20 0 9\n20 9 9\n20 9 -9"))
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
	for _, speed := range []float64{16, 200} {
		g := yard(t)
		portals := pair(g.World, [2]vec{{3, 0, -5}, {20, 0, 0}}, [2]float64{0, -90}, [2]vec{up, up})
		ball, body := g.World.Spawn(), collide.NewBody(1)
		body.Velocity, body.Acceleration = vec{0, 0, -speed}, 0
		c.Body.SetValue(ball, body)
		c.Transform.SetValue(ball, c.At(vec{3.5, 0, -4.9 + speed/30}))
		g.Play("4")
		if at := c.WorldOf(ball); c.Body.Get(ball).Velocity.Sub(vec{-speed, 0, 0}).Len() > 1e-6 || math.Abs(at.Origin.Z+0.5)+math.Abs(at.Yaw()-90) > 1e-6 {
			t.Errorf("at %v: it is at %v, going %v", speed, at, c.Body.Get(ball).Velocity)
		}
		portals[1].Remove()
		if g.Play("30 right\n1 look=-17,0\n200 forward"); g.Feet()[2] < -4.8 {
			t.Errorf("a portal with no exit let the player get to %v", g.Feet())
		}
	}
}

func TestFallingIntoTheFloorAndOutOfAWall(t *testing.T) {
	g := yard(t)
	pair(g.World, [2]vec{{0, 0, 1}, {20, 4, 0}}, [2]float64{-90, -90}, [2]vec{right, up})
	if g.Play("200"); g.Feet()[0] > 19 || g.Feet()[0] < 12 || g.Feet()[1] != 0 || c.Camera.Get(g.Player()).Roll != 0 {
		t.Errorf("at %v, with %+v", g.Feet(), c.Camera.Get(g.Player()))
	}
}

func TestAJambStopsWhoeverIsNotWhollyInTheDoorway(t *testing.T) {
	g := yard(t)
	pair(g.World, [2]vec{{1.1, 0, -5}, {20, 0, 0}}, [2]float64{0, -90}, [2]vec{up, up})
	if g.Play("200 forward"); g.Feet().Sub(vec{0, 0, -4.8}).Len() > 0.01 {
		t.Errorf("at %v", g.Feet())
	}
}

func TestAMirrorLetsNoRayThrough(t *testing.T) {
	g := yard(t)
	mirror := g.World.Spawn()
	c.Opening.SetValue(mirror, c.NewMirror(2, 2))
	c.Transform.SetValue(mirror, c.At(vec{0, 0, -5}))
	g.Play("1")
	if hit, _ := c.Solids.Get(g.World).Ray(up, vec{0, 0, -1}, 99, g.Player().Entity()); hit.Distance != 5 {
		t.Errorf("got %+v", hit)
	}
}
