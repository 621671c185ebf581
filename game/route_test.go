package main

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/ecs/filter"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/game/rules"
	"github.com/warren/warren/systems/playtest"
)

// pilot plays the game by a route, and writes down what it does.
type pilot struct {
	*playtest.Game
	t      *testing.T
	script strings.Builder
}

func (p *pilot) do(format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	p.script.WriteString(line + "\n")
	p.Play(line)
}

func (p *pilot) face(x, z float64) {
	feet := p.Feet()
	turn := math.Remainder(mgl64.RadToDeg(math.Atan2(feet[0]-x, feet[2]-z))-c.Camera.Get(p.Player()).Yaw, 360)
	if ticks := math.Ceil(math.Abs(turn) / 6); math.Abs(turn) > 0.01 {
		p.do("%v look=%.4f,0", ticks, turn/ticks)
	}
}

// walk goes through points, given as x and z in turn, holding some actions too.
func (p *pilot) walk(held string, points ...float64) {
	for i := 0; i < len(points); i += 2 {
		x := points[i]
		z := points[i+1]
		ticks := 0
		left := func() float64 { return math.Hypot(p.Feet()[0]-x, p.Feet()[2]-z) }
		for p.face(x, z); left() > 0.2+c.Body.Get(p.Player()).Velocity.Len()/16; ticks++ {
			p.Play("1 forward " + held)
			if ticks > 900 {
				p.t.Fatalf("stuck at %v on the way to %v, %v, caught %d times",
					p.Feet(), x, z, rules.Of(p.World).Caught)
			}
		}
		fmt.Fprintln(&p.script, ticks, "forward", held)
		for p.do("12 %s", held); !c.Body.Get(p.Player()).Grounded; {
			p.do("20")
		}
	}
}

// awaitWarden stands still until he is near a point.
func (p *pilot) awaitWarden(x, z float64) {
	warden, _ := ecs.NewQuery(filter.Contains(c.Body, c.Light)).First(p.World)
	ticks := 0
	for ; c.Position(warden).Sub(mgl64.Vec3{x, 0, z}).Len() > 2.5 && ticks < 4000; ticks++ {
		p.Play("1")
	}
	fmt.Fprintln(&p.script, ticks)
}

// TestTheRouteWins also writes the playthrough anew if WARREN_UPDATE is set, for when the levels have changed.
func TestTheRouteWins(t *testing.T) {
	p := &pilot{Game: start(t), t: t}
	p.do("0 // Out of the cell.")
	p.walk("", 0, 20.5)
	p.do("1 use\n50")
	p.walk("", 0, 16.5)
	p.walk("crouch", 0, 14)
	p.do("0 // The studs: yellow, white, red, blue.")
	p.walk("", 0, 0, -15, 0, -17, 4.2)
	p.face(-26, 0)
	p.do("60")
	for _, z := range []float64{0.45, -1.35, 1.35, -0.45} {
		p.walk("", -17.6, z)
		p.face(-19.1, z)
		p.do("1 use\n20")
	}
	p.walk("", -15, -4)
	p.do("30")
	p.walk("", -15, -7.3, -15, 0)
	p.do("0 // Up the tower, and three times round the loop.")
	p.walk("", 11.8, 0, 11.8, 3.7, 19.7, 3.7, 19.7, -3.7)
	p.do("160")
	p.walk("", 13, -3.7, 13, -10.4)
	p.face(40, -10.4)
	p.do("470 forward run\n20")
	p.walk("", 25, -10.5, 25, -13.3, 25, -10.4, 13, -10.4, 13, -3.7, 19.3, -3.7)
	p.do("60")
	p.walk("", 19.7, -1)
	p.do("0 // Across the courtyard, and over the stones.")
	p.walk("", 17.5, 0, 12, 0, 0, 0, 0, -14)
	p.walk("run", 0, -18.5, 14, -18.5, 14, -39, 6, -39.3, 6, -42)
	p.face(20, -42)
	p.do("40 forward\n12")
	p.walk("", 64.3, 20)
	for _, stone := range [][2]float64{{68.5, 20}, {73, 21.5}, {77.5, 19.5}, {82, 21}, {87, 20}} {
		from := p.Feet()
		way := mgl64.Vec2{stone[0] - from[0], stone[1] - from[2]}
		p.face(stone[0], stone[1])
		p.do("%.0f forward\n1 forward jump\n46 forward\n14", max(8, (way.Len()-3.7)/0.08))
	}
	p.do("0 // Back through the water, and out.")
	p.walk("", 89, 20)
	p.face(87, 30)
	p.do("75 forward\n60")
	p.walk("", 61, 20)
	p.awaitWarden(5, -25)
	p.do("25 forward")
	p.walk("run", 0, -48.5)
	p.do("60")
	p.walk("run", 0, -59)
	if progress := rules.Of(p.World); !progress.Won {
		t.Fatalf("the route ends at %v with %+v", p.Feet(), progress)
	}
	if os.Getenv("WARREN_UPDATE") != "" {
		if err := os.WriteFile(playthrough, []byte(p.script.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}
