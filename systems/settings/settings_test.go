package settings_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/systems/playtest"
	"github.com/warren/warren/systems/settings"
)

func start(t *testing.T, file string) *playtest.Game {
	return playtest.New(t, settings.Plugin{File: file}, engine.Func("window", func(app *engine.App) error {
		c.Display.Get(app.World).Windowed = true
		return nil
	}))
}

func press(g *playtest.Game, keys string) {
	for key := range strings.FieldsSeq(keys) {
		c.Devices.Get(g.World).Keys = []c.KeyEvent{{Key: key, Amount: 1}, {Key: key}}
		_ = g.Step(engine.TickLength)
	}
}

func TestTheMenuChangesSettingsAndTheyPersist(t *testing.T) {
	file := filepath.Join(t.TempDir(), "settings.txt")
	_ = os.WriteFile(file, []byte("\ufeff# mine\r\nVolume = 0,5\r\ncolour blue"), 0o666)
	g := start(t, file)
	settings.Open(g.World, func() { *c.Menu.Get(g.World) = c.MenuData{} })
	press(g, "down enter pad-down right right down enter down left down down enter enter space")
	if !g.Clock.Paused {
		t.Error("the game runs behind the menu")
	}
	press(g, "escape escape f")
	if g.Clock.Paused {
		t.Error("the menu has not closed")
	}
	again := start(t, file)
	controls := c.Controls.Get(again.World)
	kept := func(line string) bool {
		text, _ := os.ReadFile(file)
		return strings.Contains(string(text), line)
	}
	if !controls.InvertLook || c.Camera.Get(again.Player()).FOV != 70 ||
		c.WalkBob.Get(again.Player()).Height != 0 || c.Audio.Get(again.World).Volume != 0.4 ||
		!slices.Equal(controls.Bindings[0].Keys, []string{"space", "left-stick-up"}) ||
		!kept("# mine") || !kept("colour blue") || !kept("bind jump pad-a") {
		text, _ := os.ReadFile(file)
		t.Errorf("the file is\n%s", text)
	}
}

func TestAFolderThatCannotBeWrittenIsToldOfInTheMenu(t *testing.T) {
	g := start(t, filepath.Join(os.DevNull, "settings.txt"))
	settings.Open(g.World, func() {})
	press(g, "down enter")
	if !c.Controls.Get(g.World).InvertLook || !strings.Contains(c.Menu.Get(g.World).Text, "not saved") {
		t.Errorf("the menu says %q", c.Menu.Get(g.World).Text)
	}
}
