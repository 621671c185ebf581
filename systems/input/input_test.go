package input_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/systems/input"
	"github.com/warren/warren/systems/playtest"
)

func send(g *playtest.Game, key string, amounts ...float64) {
	for _, amount := range amounts {
		devices := c.Devices.Get(g.World)
		devices.Keys = append(devices.Keys, c.KeyEvent{Key: key, Amount: amount})
	}
}

func TestEachTapCountsOnceAtAnyFrameRate(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	presses := 0
	g := playtest.New(t, engine.Func("count", func(app *engine.App) error {
		c.Controls.Get(app.World).Bind(c.Use, "k")
		app.Add(engine.System{Name: "count", Stage: engine.Tick, Run: func(app *engine.App) error {
			if c.Input.Get(c.Player.MustFirst(app.World)).Pressed(c.Use) {
				presses++
			}
			return nil
		}})
		return nil
	}))
	for range 100 {
		send(g, "k", 1, 0)
		send(g, "e", 1, 0) // which is bound no longer
		for range 1 + r.IntN(5) {
			_ = g.Step(time.Duration(r.IntN(40)) * time.Millisecond)
		}
	}
	_ = g.Step(time.Second)
	if presses != 100 {
		t.Errorf("100 taps counted as %d", presses)
	}
}

func TestTheViewTurnsBeforeTheTick(t *testing.T) {
	g := playtest.New(t)
	_ = g.Step(engine.TickLength / 4)
	c.Devices.Get(g.World).Motion[0] = -90 / c.Controls.Get(g.World).Sensitivity
	_ = g.Step(engine.TickLength / 4)
	if ahead := c.Frame.Get(g.World).View.Ahead(); g.Clock.Tick != 1 || ahead.X > -0.999 {
		t.Errorf("at tick %d the view is along %v", g.Clock.Tick, ahead)
	}
}

func TestARecordingReplaysBitForBit(t *testing.T) {
	world := playtest.World("POLYGON 4\n-9 0 9\n9 0 9\n9 0 -9\n-9 0 -9\n-1 0 -1\n1 0 -1\n1 0.5 -2\n-1 0.5 -2")
	var recording strings.Builder
	r := rand.New(rand.NewPCG(2, 2))
	live := playtest.New(t, world, input.Plugin{Record: &recording})
	for range 600 {
		keys := []string{"w", "a", "space", "left", "c", "left-shift", "left-stick-up"}
		send(live, keys[r.IntN(len(keys))], []float64{0, 1, r.Float64()}[r.IntN(3)])
		c.Devices.Get(live.World).Motion = [2]float64{r.NormFloat64(), r.NormFloat64()}
		_ = live.Step(time.Duration(r.IntN(30)) * time.Millisecond)
	}
	_ = live.Close()
	replay := playtest.New(t, world)
	replay.Play(recording.String())
	if got, want := c.Eye(replay.Player()), c.Eye(live.Player()); got != want || live.Feet().Len() < 0.1 {
		t.Errorf("the replay ends at %v, the run at %v", got, want)
	}
}
