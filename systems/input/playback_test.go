package input_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/script"
	"github.com/warren/warren/internal/text"
	"github.com/warren/warren/systems"
	"github.com/warren/warren/systems/input"
	"github.com/warren/warren/systems/playtest"
)

// walk has checks after ticks 20, 40, 100 and 103 when it is recorded.
const walk = "20 forward\n20 turn-left\n60 forward\n3 back"

func load(t *testing.T, lines string) script.Script {
	t.Helper()
	steps, problems := script.Load(fstest.MapFS{"run.txt": {Data: []byte(lines)}}, "run.txt")
	if problems != nil {
		t.Fatal(problems)
	}
	return steps
}

func record(t *testing.T, lines string) script.Script {
	t.Helper()
	var recording strings.Builder
	g := playtest.New(t, floor, input.Plugin{Record: &recording})
	g.Play(lines)
	if err := g.Close(); err != nil {
		t.Fatal(err)
	}
	return load(t, recording.String())
}

// nudge moves the player sideways in one tick.
func nudge(tick int, distance float64) engine.Plugin {
	return engine.Func("nudge", func(app *engine.App) error {
		app.Add(engine.System{Name: "nudge", Stage: engine.Tick, Run: func(app *engine.App) error {
			if app.Clock.Tick == tick {
				c.Transform.Get(c.Player.MustFirst(app.World)).Translate(mgl64.Vec3{distance, 0, 0})
			}
			return nil
		}})
		return nil
	})
}

// replay plays a script to its end, and returns what closing the app does.
func replay(t *testing.T, steps script.Script, plugins ...engine.Plugin) error {
	t.Helper()
	app, err := engine.New(systems.Simulation(append(plugins, floor, input.Plugin{Script: steps})...)...)
	if err != nil {
		t.Fatal(err)
	}
	for range steps.Ticks() {
		if err := app.Step(engine.TickLength); err != nil {
			t.Fatal(err)
		}
	}
	return app.Close()
}

func TestAReplayThatDriftsNamesTheFirstCheckThatDiffers(t *testing.T) {
	recording := record(t, walk)
	for tick, want := range map[int]string{
		1:   "run.txt:1: the replay differs from the recording at tick 20: ",
		41:  "run.txt:3: the replay differs from the recording at tick 100, and last agreed at tick 40: ",
		103: "run.txt:4: the replay differs from the recording at tick 103, and last agreed at tick 100: ",
	} {
		err := replay(t, recording, nudge(tick, 0.001))
		if err == nil || !strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("nudged in tick %d: got %v, want one line that starts %q", tick, err, want)
		}
	}
}

func TestLastDigitsAreNoDrift(t *testing.T) {
	if err := replay(t, record(t, walk), nudge(5, 1e-12)); err != nil {
		t.Errorf("got %v, want no error", err)
	}
}

func TestATypedScriptIsNotChecked(t *testing.T) {
	if err := replay(t, load(t, walk), nudge(5, 1)); err != nil {
		t.Errorf("got %v, want no error", err)
	}
}

func TestAWindowIsWarnedOfDriftOnceAndPlaysOn(t *testing.T) {
	var got text.Problems
	window := engine.Func("window", func(app *engine.App) error {
		c.Display.Get(app.World).Windowed = true
		c.Problems.Subscribe(app.World, func(_ ecs.World, problems text.Problems) { got = append(got, problems...) })
		return nil
	})
	err := replay(t, record(t, walk), nudge(21, 0.001), window)
	if err != nil || len(got) != 1 || got[0].Severity != text.Warning || got[0].Line != 2 {
		t.Errorf("got %v and error %v, want one warning about line 2", got, err)
	}
}

func TestAScriptThatReplacesAnotherPlaysFromItsStart(t *testing.T) {
	g := playtest.New(t, floor, input.Plugin{Script: load(t, "100")})
	for range 10 {
		tick(t, g)
	}
	g.Play("2 forward\n1 back")
	if in := c.Input.Get(g.Player()); !in.Pressed(c.Back) {
		t.Errorf("the third tick has %+v, want back to begin", *in)
	}
}
