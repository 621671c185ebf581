// Package screens is the sample game's title, pause and win screens, and its HUD.
package screens

import (
	"fmt"
	"os"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/game/rules"
	"github.com/warren/warren/systems/display"
	"github.com/warren/warren/systems/save"
	"github.com/warren/warren/systems/settings"
)

// Plugin adds the systems "screens" and "screens.hud". With no window there are no menus.
type Plugin struct {
	SaveFile string
}

// Requires names the plugins that the screens depend on.
func (Plugin) Requires() []string { return []string{"rules", "hud", "save", "settings"} }

const pause c.Action = "pause"

// Build adds the plugin to an app.
func (p Plugin) Build(app *engine.App) error {
	controls := c.Controls.Get(app.World)
	controls.Bind(display.Quit) // with no keys, so that Esc is free to pause
	controls.Offer(
		c.Binding{Action: display.Quit, Instant: true},
		c.Binding{Action: pause, Keys: []string{"escape", "pad-start"}, Instant: true},
	)

	menus := &screens{Plugin: p, app: app}
	overlay := &hud{}
	rules.Said.Subscribe(app.World, overlay.showMessage)
	rules.Caught.Subscribe(app.World, func(ecs.World, struct{}) { overlay.blackoutSeconds = caughtBlackoutSeconds })
	save.Loaded.Subscribe(app.World, menus.loaded)
	app.Add(
		engine.System{Name: "screens", Stage: engine.Update, Run: menus.update},
		engine.System{Name: "screens.hud", Stage: engine.Update, Run: overlay.draw},
	)
	return nil
}

// screens decides which menu is open.
type screens struct {
	Plugin
	app *engine.App

	started       bool // the first frame has been seen
	skipTitle     bool // a game was loaded from the command line
	winShown      bool
	wasFocused    bool // in the frame before
	wasFullscreen bool
}

func (s *screens) loaded(w ecs.World, _ struct{}) {
	s.winShown = rules.Of(w).Won
	s.skipTitle = true
	s.resume()
}

func (s *screens) update(app *engine.App) error {
	w := app.World
	window := c.Display.Get(w)
	focused := c.Devices.Get(w).Focused
	lostFocus := s.wasFocused && !focused
	s.wasFocused = focused

	switch {
	case !window.Windowed: // there is nobody to work a menu
	case !s.started:
		s.started = true
		s.wasFullscreen = window.Fullscreen
		if !s.skipTitle {
			s.showTitle()
		}
	case s.wasFullscreen != window.Fullscreen: // remember a change that was made with the fullscreen key
		s.wasFullscreen = window.Fullscreen
		s.report(settings.Write(w), "")
	case c.Menu.Get(w).Open(): // one menu at a time
	case rules.Of(w).Won && !s.winShown:
		s.winShown = true
		s.showWin()
	case c.Controls.Get(w).Tapped(pause) || lostFocus:
		s.showPause()
	}
	return nil
}

func item(label string, choose func()) c.MenuItem {
	return c.MenuItem{Label: label, Choose: func(int) { choose() }}
}

func (s *screens) show(menu c.MenuData) { *c.Menu.Get(s.app.World) = menu }

func (s *screens) resume() { s.show(c.MenuData{}) }

// report shows an error in the open menu or, if there is no error, the message for success.
func (s *screens) report(err error, success string) {
	menu := c.Menu.Get(s.app.World)
	if err != nil {
		menu.Text = err.Error()
	} else if success != "" {
		menu.Text = success
	}
}

// commonItems returns the items that end the title and the pause screen.
func (s *screens) commonItems(back func()) (items []c.MenuItem) {
	if _, err := os.Stat(s.SaveFile); err == nil {
		items = append(items, item("Load the saved game", func() {
			s.report(save.Read(s.app.World, s.SaveFile), "")
		}))
	}
	return append(items, item("Settings", func() { settings.Open(s.app.World, back) }), item("Quit", s.app.Quit))
}

func (s *screens) showTitle() {
	items := []c.MenuItem{item("Begin", s.resume)}
	s.show(c.MenuData{
		Title: "The Warren",
		Text:  "Find three keys, and get out.\nNot every room keeps to its walls.",
		Items: append(items, s.commonItems(s.showTitle)...),
	})
}

func (s *screens) showPause() {
	items := []c.MenuItem{item("Carry on", s.resume), item("Save", s.saveGame)}
	s.show(c.MenuData{
		Title: "Paused",
		Back:  s.resume,
		Items: append(items, s.commonItems(s.showPause)...),
	})
}

func (s *screens) saveGame() {
	err := save.Write(s.app.World, s.SaveFile)
	s.showPause() // again, since there may now be a game to load
	s.report(err, "Saved.")
}

func (s *screens) showWin() {
	progress := rules.Of(s.app.World)
	seconds := progress.Ticks / engine.TickRate
	s.show(c.MenuData{
		Title: "You are out",
		Text:  fmt.Sprintf("Time: %d:%02d\nTimes caught: %d", seconds/60, seconds%60, progress.Caught),
		Items: []c.MenuItem{item("Wander on", s.resume), item("Quit", s.app.Quit)},
	})
}
