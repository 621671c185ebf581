package systems_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/systems"
	"github.com/warren/warren/systems/display"
	"github.com/warren/warren/systems/player"
	"github.com/warren/warren/systems/playtest"
	one "github.com/warren/warren/systems/testdata/one/sound"
	two "github.com/warren/warren/systems/testdata/two/sound"
)

func idle(*engine.App) error { return nil }

func systemNames(app *engine.App) (names []string) {
	for name := range app.Timings {
		names = append(names, name)
	}
	return names
}

func TestPackagesOfOneNameAllRun(t *testing.T) {
	g := playtest.New(t, one.Plugin{Run: idle}, two.Plugin{Systems: []engine.System{
		{Name: "sound.late", Stage: engine.Culling, Run: idle, After: []string{"sound"}},
		{Name: "sound", Stage: engine.Culling, Run: idle},
	}})
	got := slices.DeleteFunc(systemNames(g.App), func(name string) bool {
		return !strings.HasSuffix(name, "sound") && name != "sound.late"
	})
	const folder = module + "systems/testdata/"
	want := []string{"sound", folder + "one/sound:sound", folder + "two/sound:sound", "sound.late"}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAPluginIsKnownByItsNameAndItsImportPath(t *testing.T) {
	g := playtest.New(t, two.Plugin{})
	for name, want := range map[string]bool{
		"sound":                               true,
		module + "systems/sound":              true,
		module + "systems/testdata/two/sound": true,
		module + "systems/testdata/one/sound": false,
		"render":                              false,
	} {
		if got := g.Has(name); got != want {
			t.Errorf("Has(%q): got %v, want %v", name, got, want)
		}
	}
}

func TestAFunctionWithABuiltInNameReplacesNothing(t *testing.T) {
	g := playtest.New(t, engine.Func("sound", idle))
	if got := systemNames(g.App); !slices.Contains(got, "sound") {
		t.Errorf("got %v, want sound among them", got)
	}
}

func TestAPluginOfABuiltInTypeChangesItsSettings(t *testing.T) {
	for _, p := range []engine.Plugin{player.Plugin{FOV: 99}, &player.Plugin{FOV: 99}} {
		if got := components.Camera.Get(playtest.New(t, p).Player()).FOV; got != 99 {
			t.Errorf("%T: got a field of view of %v, want 99", p, got)
		}
	}
}

// overlay is a plugin that leans on the drawing plugins in every way.
type overlay struct{ system string }

func (overlay) Requires() []string { return []string{"display", "culling", "render"} }

func (o overlay) Build(app *engine.App) error {
	app.Add(engine.System{Name: "overlay", Stage: engine.Startup, Run: idle, Before: []string{o.system}})
	app.Replace(o.system, func(*engine.App) error { return errors.New("the replacement ran") })
	return nil
}

func TestASimulationPassesOverDrawing(t *testing.T) {
	disable := engine.Func("disable", func(app *engine.App) error {
		app.Disable("culling")
		return nil
	})
	g := playtest.New(t, overlay{"render"}, disable, display.Plugin{NoVSync: true})
	if err := g.Step(engine.TickLength); err != nil {
		t.Errorf("got %v, want no error", err)
	}
}

func TestAMisspeltDrawingSystemIsAnError(t *testing.T) {
	_, err := engine.New(systems.Simulation(overlay{"rendre"})...)
	if want := "did you mean render?"; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}
