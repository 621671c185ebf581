package engine_test

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/warren/warren/engine"
	"github.com/warren/warren/internal/text"
)

func say(word string) func(*engine.App) error {
	return func(*engine.App) error {
		fmt.Println(word)
		return nil
	}
}

func adding(name string, systems ...engine.System) engine.Plugin {
	return engine.Func(name, func(a *engine.App) error {
		a.Add(systems...)
		return nil
	})
}

func ExampleNew() {
	base := adding("base",
		engine.System{Name: "draw", Stage: engine.Render, Run: say("draw")},
		engine.System{Name: "move", Stage: engine.Tick, Run: say("move")},
		engine.System{Name: "bob", Stage: engine.Tick, Run: say("bob")})
	mod := engine.Func("mod", func(a *engine.App) error {
		a.Add(engine.System{Name: "think", Stage: engine.Tick, Run: say("think"), Before: []string{"move"}})
		a.Replace("move", say("fly"))
		a.Disable("bob")
		return nil
	})
	app, _ := engine.New(base, mod)
	_ = app.Step(2 * engine.TickLength)
	// Output:
	// think
	// fly
	// think
	// fly
	// draw
}

type needy struct{ name, needs string }

func (n needy) Name() string          { return n.name }
func (n needy) Requires() []string    { return []string{n.needs} }
func (needy) Build(*engine.App) error { return nil }

func TestStartUpErrorsNameThePlugins(t *testing.T) {
	system := func(name string, after ...string) engine.System {
		return engine.System{Name: name, Stage: engine.Tick, Run: say(name), After: after}
	}
	for want, plugins := range map[string][]engine.Plugin{
		"plugin a requires plugin b":                    {needy{"a", "b"}},
		"a > b > a":                                     {needy{"a", "b"}, needy{"b", "a"}},
		"plugin a is added twice":                       {adding("a"), adding("a")},
		"plugin b has the name of system x of plugin a": {adding("a", system("x")), adding("b", system("x"))},
		"system x of plugin a > system y of plugin b": {
			adding("a", system("x", "y")), adding("b", system("y", "x")),
		},
		"system mvoe, which is missing; did you mean move": {adding("a", system("move"), system("y", "mvoe"))},
		"plugin a panicked: oh":                            {engine.Func("a", func(*engine.App) error { panic("oh") })},
		"plugin a: system x":                               {adding("a", engine.System{Name: "x", Run: panicking})},
	} {
		if _, err := engine.New(plugins...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTicksKeepTimeAtAnyFrameRate(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	app, _ := engine.New()
	var total time.Duration
	for range 1000 {
		elapsed := time.Duration(r.Int64N(int64(50 * time.Millisecond)))
		total += elapsed
		if err := app.Step(elapsed); err != nil || math.Abs(app.Clock.Seconds()-total.Seconds()) > 0.002 {
			t.Fatalf("at %v the clock shows %v (%v)", total, app.Clock.Seconds(), err)
		}
	}
	other, _ := engine.New()
	_ = other.Step(time.Second)
	if other.Clock.Tick != 60 || other.Clock.Alpha != 1 {
		t.Errorf("a second took %+v", other.Clock)
	}
	other.Clock.Paused = true
	_ = other.Step(time.Second)
	if other.Clock.Tick != 60 {
		t.Errorf("a paused clock ticked to %d", other.Clock.Tick)
	}
}

func TestOrderingAroundASystemThatMayBeMissing(t *testing.T) {
	var ran []string
	system := func(name string) engine.System {
		return engine.System{Name: name, Stage: engine.Startup, Run: func(*engine.App) error {
			ran = append(ran, name)
			return nil
		}}
	}
	first, last := system("first"), system("last")
	first.BeforeIfPresent = []string{"optional"}
	last.AfterIfPresent = []string{"optional"}
	for want, plugins := range map[string][]engine.Plugin{
		"last first":          {adding("a", last, first)},
		"first optional last": {adding("a", last, first), adding("b", system("optional"))},
	} {
		ran = nil
		_, err := engine.New(plugins...)
		if got := strings.Join(ran, " "); err != nil || got != want {
			t.Errorf("got %q and error %v, want %q", got, err, want)
		}
	}
}

func failWith(cause error) error {
	_, err := engine.New(adding("a", engine.System{Name: "x", Run: func(*engine.App) error { return cause }}))
	return err
}

func TestASystemsErrorNamesIt(t *testing.T) {
	err := failWith(io.EOF)
	if want := "system x of plugin a: EOF"; !errors.Is(err, io.EOF) || err.Error() != want {
		t.Errorf("got %v, want %q, which wraps its cause", err, want)
	}
}

func TestProblemsStartWithTheirFile(t *testing.T) {
	err := failWith(text.Problems{{File: "a.txt", Line: 3, Severity: text.Error, Message: "oh"}})
	if want := "a.txt:3: oh"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %q", err, want)
	}
}

func panicking(*engine.App) error { panic("oh") }
