package portal_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/systems/playtest"
)

var seeds = flag.Int("seeds", 6, "how many random games to play for each pair of portals")

// The room is closed, and has its floor at 0. Sizes are in eye heights.
const roomHalf, roomHeight = 3.0, 4.0

func closedRoom(t *testing.T) *playtest.Game {
	var world strings.Builder
	world.WriteString("PLAYER at=2.5,0,2.5 eye=1\nPOLYGON 4\n")
	plan := [][2]float64{{-roomHalf, -roomHalf}, {-roomHalf, roomHalf}, {roomHalf, roomHalf}, {roomHalf, -roomHalf}}
	for _, height := range []float64{0, roomHeight} {
		for _, p := range plan {
			fmt.Fprintln(&world, p[0], height, p[1])
		}
	}
	for i, p := range plan {
		q := plan[(i+1)%len(plan)]
		fmt.Fprintf(&world, "%v 0 %v\n%[1]v %[5]v %[2]v\n%[3]v %[5]v %[4]v\n%[3]v 0 %[4]v\n",
			p[0], p[1], q[0], q[1], roomHeight)
	}
	return playtest.New(t, playtest.World(world.String()))
}

// placePortal puts a square portal on a surface, in the half of the room where x has the sign of side.
func placePortal(e *ecs.Entry, r *rand.Rand, surface string, size, side float64) {
	center := vec{side * 1.5, 0, 2*r.Float64() - 1}
	transform := c.At(vec{0, -size / 2, 0})
	spin := float64(r.IntN(4)) * 90
	if r.IntN(2) == 0 {
		spin = 360 * r.Float64()
	}
	switch surface {
	case "floor":
		transform.RotateAround(vec{}, -90, right)
		transform.RotateAround(vec{}, spin, up)
	case "ceiling":
		transform.RotateAround(vec{}, 90, right)
		transform.RotateAround(vec{}, spin, up)
		center[1] = roomHeight
	case "wall":
		transform.RotateAround(vec{}, -90*side, up)
		center[0] = side * roomHalf
		center[1] = size/2 + []float64{0, 0, 0.3, 1.5}[r.IntN(4)]
		if r.IntN(4) == 0 { // against the corner
			center[2] = size/2 - roomHalf
		}
	case "air":
		transform.RotateAround(vec{}, 360*r.Float64(), vec{r.NormFloat64(), r.NormFloat64(), r.NormFloat64()})
		center[1] = 1.5
	}
	transform.Translate(center)
	c.Transform.SetValue(e, transform)
}

func randomScript(r *rand.Rand, lines int) string {
	var script strings.Builder
	for range lines {
		fmt.Fprintf(&script, "1 look=%d,%d\n%d", r.IntN(360), r.IntN(61)-30, 1+r.IntN(40))
		for _, action := range []string{"forward", "forward", "left", "run", "jump", "crouch"} {
			if r.IntN(3) == 0 {
				script.WriteString(" " + action)
			}
		}
		if r.IntN(30) == 0 {
			script.WriteString(" fly")
		}
		script.WriteString("\n")
	}
	return script.String()
}

// playAtRandom requires the player's eye to stay in the room, and returns how many portals it went through.
func playAtRandom(t *testing.T, surfaces [2]string, seed uint64) (crossings int) {
	const tolerance = 1e-9
	g := closedRoom(t)
	r := rand.New(rand.NewPCG(seed, 1))
	size := []float64{0.8, 1.3, 2}[r.IntN(3)]
	portals := [2]*ecs.Entry{g.World.Spawn(), g.World.Spawn()}
	for i, e := range portals {
		c.Opening.SetValue(e, c.NewPortal(size, size, portals[1-i].Entity()))
		placePortal(e, r, surfaces[i], size, float64(2*i-1))
	}
	c.Crossed.Subscribe(g.World, func(ecs.World, c.Contact) { crossings++ })
	room := geom.Box{Min: geom.Vec{X: -roomHalf, Z: -roomHalf}, Max: geom.Vec{X: roomHalf, Y: roomHeight, Z: roomHalf}}
	body := c.Body.Get(g.Player())
	g.Watch(randomScript(r, 120), func() {
		eye := geom.V(g.Feet()).Add(geom.Up(body.Eye - body.CrouchOffset))
		if eye.Sub(room.Nearest(eye)).Len() > tolerance {
			t.Fatalf("seed %d, tick %d: the eye is at %v, want it within %v", seed, g.Clock.Tick, eye, room)
		}
	})
	return crossings
}

// In these games the eye comes out just above the floor, where the nearest room for the body is under it.
func TestAnExitAtTheFloorDoesNotPutTheBodyBelowIt(t *testing.T) {
	for _, seed := range []uint64{736, 915} {
		playAtRandom(t, [2]string{"wall", "air"}, seed)
	}
}

func TestRandomPlayNeverLeavesARoomWithPortals(t *testing.T) {
	for _, surfaces := range [][2]string{
		{"floor", "wall"}, {"floor", "ceiling"}, {"floor", "floor"}, {"floor", "air"},
		{"wall", "wall"}, {"wall", "ceiling"}, {"wall", "air"},
	} {
		t.Run(surfaces[0]+" to "+surfaces[1], func(t *testing.T) {
			crossings := 0
			for seed := range uint64(*seeds) {
				t.Run(fmt.Sprint(seed), func(t *testing.T) { crossings += playAtRandom(t, surfaces, seed) })
			}
			if crossings == 0 {
				t.Error("the player never went through a portal")
			}
		})
	}
}
