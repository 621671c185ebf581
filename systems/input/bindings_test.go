package input_test

import (
	"encoding/json"
	"strings"
	"testing"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/systems"
	"github.com/warren/warren/systems/playtest"
)

var floor = playtest.World("POLYGON 4\n-9 0 9\n9 0 9\n9 0 -9\n-9 0 -9")

func withControls(edit func(*c.ControlsData)) engine.Plugin {
	return engine.Func("controls", func(app *engine.App) error {
		edit(c.Controls.Get(app.World))
		return nil
	})
}

func tick(t *testing.T, g *playtest.Game) {
	t.Helper()
	if err := g.Step(engine.TickLength); err != nil {
		t.Fatal(err)
	}
}

func TestTheFlyKeyWorksOnlyWhenAskedFor(t *testing.T) {
	for _, test := range []struct {
		name string
		edit func(*c.ControlsData)
		want bool
	}{
		{"in a game", func(*c.ControlsData) {}, false},
		{"while debugging", func(controls *c.ControlsData) { controls.Debug = true }, true},
		{"once the game binds it", func(controls *c.ControlsData) { controls.Bind(c.Fly, "v") }, true},
	} {
		g := playtest.New(t, floor, withControls(test.edit))
		send(g, "v", 1)
		tick(t, g)
		if got := c.Walker.Get(g.Player()).Flying; got != test.want {
			t.Errorf("%s: flying is %v, want %v", test.name, got, test.want)
		}
	}
}

func TestAScriptCanAlwaysFly(t *testing.T) {
	g := playtest.New(t, floor)
	g.Play("1 fly")
	if !c.Walker.Get(g.Player()).Flying {
		t.Error("the player is on foot, want flying")
	}
}

func TestAnInstantDebugActionIsTappedOnlyWhenAskedFor(t *testing.T) {
	blend := c.Binding{Action: "blend", Keys: []string{"b"}, Instant: true, Debug: true}
	for _, test := range []struct {
		name   string
		before func(*c.ControlsData)
		want   bool
	}{
		{"in a game", func(*c.ControlsData) {}, false},
		{"while debugging", func(controls *c.ControlsData) { controls.Debug = true }, true},
		{"bound before it is offered", func(controls *c.ControlsData) { controls.Bind("blend", "b") }, true},
	} {
		g := playtest.New(t, withControls(func(controls *c.ControlsData) {
			test.before(controls)
			controls.Offer(blend)
		}))
		send(g, "b", 1)
		tick(t, g)
		if got := c.Controls.Get(g.World).Tapped("blend"); got != test.want {
			t.Errorf("%s: tapped is %v, want %v", test.name, got, test.want)
		}
	}
}

const wrongKey = `the binding of jump: there is no key "spcae"; did you mean space?`

func TestAnUnknownKeyStopsTheStart(t *testing.T) {
	typo := withControls(func(controls *c.ControlsData) { controls.Bind(c.Jump, "spcae") })
	if _, err := engine.New(systems.Simulation(typo)...); err == nil || !strings.Contains(err.Error(), wrongKey) {
		t.Errorf("got %v, want %q", err, wrongKey)
	}
}

func TestAnUnknownKeyThatIsBoundLaterIsAnError(t *testing.T) {
	g := playtest.New(t)
	tick(t, g)
	c.Controls.Get(g.World).Bind(c.Jump, "spcae")
	send(g, "space", 1)
	if err := g.Step(engine.TickLength); err == nil || !strings.Contains(err.Error(), wrongKey) {
		t.Errorf("got %v, want %q", err, wrongKey)
	}
}

func TestAnUnknownKeyIsAnErrorThoughNoKeyMoves(t *testing.T) {
	for name, edit := range map[string]func(*c.ControlsData){
		"bound":           func(controls *c.ControlsData) { controls.Bind(c.Jump, "spcae") },
		"edited in place": func(controls *c.ControlsData) { controls.Find(c.Jump).Keys[1] = "spcae" },
		"a new action":    func(controls *c.ControlsData) { controls.Bind("whistle", "spcae") },
	} {
		const editTick, want = 5, `there is no key "spcae"`
		g := playtest.New(t, engine.Func("edit", func(app *engine.App) error {
			app.Add(engine.System{Name: "edit", Stage: engine.Tick, Run: func(app *engine.App) error {
				if app.Clock.Frame == editTick {
					edit(c.Controls.Get(app.World))
				}
				return nil
			}})
			return nil
		}))
		var err error
		for err == nil && g.Clock.Frame < editTick {
			err = g.Step(engine.TickLength)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

// A save holds the player's Input, and nothing of the input system's own.
func TestARestoredInputDecidesWhatIsANewPress(t *testing.T) {
	byScript := func(g *playtest.Game) { g.Play("1 jump") }
	byKey := func(g *playtest.Game) {
		send(g, "space", 1)
		tick(t, g)
	}
	for _, test := range []struct {
		name                 string
		untilSave, untilLoad string
		goOn                 func(*playtest.Game)
		wantPressed          bool
	}{
		{"held when saved, then by a script", "3 jump", "1", byScript, false},
		{"held when saved, then by a key", "3 jump", "1", byKey, false},
		{"held only when loaded", "3", "1 jump", byScript, true},
	} {
		saver := playtest.New(t, floor)
		saver.Play(test.untilSave)
		saved, err := json.Marshal(c.Input.Get(saver.Player()))
		if err != nil {
			t.Fatal(err)
		}
		g := playtest.New(t, floor)
		g.Play(test.untilLoad)
		var restored c.InputData
		if err := json.Unmarshal(saved, &restored); err != nil {
			t.Fatal(err)
		}
		c.Input.SetValue(g.Player(), restored)
		test.goOn(g)
		in := c.Input.Get(g.Player())
		if !in.Held(c.Jump) || in.Pressed(c.Jump) != test.wantPressed {
			t.Errorf("%s: got %+v, want jump held, and pressed %v", test.name, *in, test.wantPressed)
		}
	}
}
