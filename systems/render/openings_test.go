//go:build cgo

package render_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/render"
	"github.com/warren/warren/systems/playtest"
	"github.com/warren/warren/systems/scene"
)

// room lies from z = 0 to 4, and is open at z = 0. It is nowhere symmetrical.
const room = `POLYGON 4
-2 0 0
-2 0 4
2 0 4
2 0 0
MATERIAL a color=1,0,0 sides=1
-2 0 4
-2 0 0
-2 2 0
-2 2 4
MATERIAL b color=0,1,0
2 0 0
2 0 4
2 2 4
2 2 0
MATERIAL c color=0,0,1
-2 0 4
2 0 4
2 2 4
-2 2 4
MATERIAL d color=1,1,0 opacity=0.6
1 0 2
1.6 0 2.5
1.6 1.5 2.5
1 1.5 2
`

const (
	mouth = "-2 0 0\n2 0 0\n2 2 0\n-2 2 0\n"
	start = "PLAYER at=0,0,1 eye=1\nPOLYGON 4\nSKY color=0,1,1 horizon=1,1,1\nFOG color=1,0,1 range=30\nINCLUDE room.txt\n"
	// The portals are flush with walls, and the second room is turned and far away.
	apart = start + mouth + "PORTAL a to=b\n" + mouth +
		"SECTOR far\nROTATE 70 0 1 0\nTRANSLATE 900 5 0\nINCLUDE room.txt\n" + mouth + "PORTAL b to=a\n" + mouth
	joined = start + "INCLUDE room.txt rotate=180,0,1,0\n"
)

func drawn(t *testing.T, world string) *playtest.Game {
	return playtest.NewDrawn(t, 160, 120, playtest.World(world, "room.txt", room))
}

func TestAMirrorShowsTheWorldBuiltReflected(t *testing.T) {
	mirrored, built := drawn(t, start+mouth+"MIRROR\n"+mouth), drawn(t, start+"INCLUDE room.txt scale=1,1,-1\n")
	r := rand.New(rand.NewPCG(1, 1))
	for range 30 {
		x, y, z, yaw := r.Float64()*3-1.5, 0.3+r.Float64(), 0.1+3*r.Float64(), r.Float64()*160-80
		share := playtest.Difference(mirrored.ShotFrom(x, y, z, yaw, -10), built.ShotFrom(x, y, z, yaw, -10), 8)
		if share > 0.002 {
			t.Errorf("from %v, %v, %v, yaw %v: %v differs", x, y, z, yaw, share)
		}
	}
	mirrored.ShotFrom(0, 1, 1, 180, 0)
	if c.Frame.Get(mirrored.World).Stats.Views != 1 {
		t.Error("a mirror behind the eye has a pass")
	}
	mirrored.Play("90 forward")
	if mirrored.Feet()[2] < 0.2 {
		t.Error("the mirror is not solid")
	}
}

func TestEveryFrameThroughAPortalIsThatOfTheRoomsJoined(t *testing.T) {
	for name, keys := range map[string][]c.KeyEvent{
		"forwards": {{Key: "w", Amount: 1}}, "slowly": {{Key: "left-stick-up", Amount: 0.25}},
		"turning": {{Key: "w", Amount: 1}, {Key: "right-stick-left", Amount: 0.3}}, "sideways": {{Key: "d", Amount: 1}},
	} {
		a, b := drawn(t, apart), drawn(t, joined)
		for _, g := range []*playtest.Game{a, b} {
			c.Devices.Get(g.World).Keys = append([]c.KeyEvent(nil), keys...)
			if name == "sideways" {
				c.Camera.Get(g.Player()).Yaw = 90
			}
		}
		for b.Feet()[2] > -0.5 {
			_, _ = a.Step(engine.TickLength*3/7), b.Step(engine.TickLength*3/7)
			if z := b.Feet()[2]; z < 0.15 && (z > -0.15 || b.Clock.Frame%9 == 0) {
				if share := playtest.Difference(a.Shot(), b.Shot(), 12); share > 0.01 { // an edge may round to the next row
					t.Fatalf("%s, at %v: %v differs", name, b.Feet(), share)
				}
			}
		}
		if a.Feet()[0] < 800 || !c.Body.Get(a.Player()).Grounded {
			t.Errorf("%s: ended at %v", name, a.Feet())
		}
	}
}

func TestRaysGoThroughPortals(t *testing.T) {
	g := drawn(t, apart)
	hit, ok := c.Solids.Get(g.World).Ray([3]float64{0, 1, 1}, [3]float64{0, 0, -1}, 9, g.Player().Entity())
	if !ok || fmt.Sprintf("%.4f", hit.Distance) != "5.0000" {
		t.Errorf("got %+v", hit)
	}
}

func TestEffectsLookTheSameCulled(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for _, name := range []string{"light", "sun", "mirror", "portal", "ripple"} {
		g := playtest.NewDrawn(t, 160, 120, scene.Plugin{Files: []string{"../../examples/effects/" + name + ".txt"}})
		for range 8 {
			c.Graphics.Get(g.World).Cull = render.CullAll
			culled := g.ShotFrom(r.Float64()*6-3, 1.6, r.Float64()*6-3, r.Float64()*120-60, -10)
			c.Graphics.Get(g.World).Cull = render.CullNone
			if share := playtest.Difference(culled, g.Shot(), 0); share > 0.0002 {
				t.Errorf("%s: %v of the picture differs, want none", name, share)
			}
		}
	}
}

// sealed is a lamp and a mirror on the far side of a wall from the origin.
const sealed = "POLYGON 4\n-50 -50 -1\n50 -50 -1\n50 50 -1\n-50 50 -1\nLIGHT at=0,0,-20 range=3\n" +
	"SECTOR far\nTRANSLATE 0 0 -22\nMIRROR\n" + mouth

func TestCullingNothingDrawsHiddenLampsAndMirrors(t *testing.T) {
	for mode, want := range map[render.CullMode]int{render.CullAll: 0, render.CullNone: 1} {
		g := drawn(t, sealed)
		c.Graphics.Get(g.World).Cull = mode
		g.ShotFrom(0, 0, 0, 0, 0)
		frame := c.Frame.Get(g.World)
		if got := frame.Stats.Views - 1; got != want {
			t.Errorf("mode %v: got %d views for mirrors, want %d", mode, got, want)
		}
		if got := frame.Stats.Lamps; got != want {
			t.Errorf("mode %v: got %d lamps that shine, want %d", mode, got, want)
		}
	}
}

func TestHiddenMirrorsDoNotCloseOneThatShows(t *testing.T) {
	world := "POLYGON 4\n-50 -50 -1\n50 -50 -1\n50 50 -1\n-50 50 -1\nSKY color=0,1,1\n"
	for i := range 40 {
		world += fmt.Sprintf("SECTOR s%d\nTRANSLATE 0 0 %d\nMIRROR\n%s", i, -5-i, mouth)
	}
	g := drawn(t, world+"SECTOR near\nMIRROR\n"+mouth)
	culled := g.ShotFrom(0, 1, 4, 0, 0)
	c.Graphics.Get(g.World).Cull = render.CullNone
	if share := playtest.Difference(culled, g.Shot(), 0); share > 0 {
		t.Errorf("%v of the picture differs, want none", share)
	}
}
