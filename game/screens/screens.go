// Package screens is the sample game's title, pause and win screens, and its HUD.
package screens

import (
	"fmt"
	"os"

	"github.com/warren/warren/game/rules"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/systems/display"
	"github.com/warren/warren/systems/save"
	"github.com/warren/warren/systems/settings"
)

// Plugin adds the systems "screens" and "screens.hud". With no window there are no menus.
type Plugin struct {
	SaveFile string
}

// Requires names the plugins that it shows and works.
func (Plugin) Requires() []string { return []string{"rules", "hud", "save", "settings"} }

const pause c.Action = "pause"

// Build adds the plugin to an app.
func (p Plugin) Build(app *engine.App) error {
	controls := c.Controls.Get(app.World)
	controls.Bind(display.Quit) // Esc pauses instead
	controls.Offer(c.Binding{Action: display.Quit, Instant: true}, c.Binding{Action: pause, Keys: []string{"escape", "pad-start"}, Instant: true})
	s, h := &screens{Plugin: p, app: app}, &hud{}
	rules.Said.Subscribe(app.World, h.say)
	rules.Caught.Subscribe(app.World, func(ecs.World, struct{}) { h.dark = 1.3 })
	save.Loaded.Subscribe(app.World, s.loaded)
	app.Add(engine.System{Name: "screens", Stage: engine.Update, Run: s.update}, engine.System{Name: "screens.hud", Stage: engine.Update, Run: h.draw})
	return nil
}

type screens struct {
	Plugin
	app                             *engine.App
	begun, won, focused, fullscreen bool
	skipTitle                       bool // a game was loaded from the command line
}

func (s *screens) loaded(w ecs.World, _ struct{}) {
	s.won = rules.Of(w).Won
	s.skipTitle = true
	s.resume()
}

func (s *screens) update(app *engine.App) error {
	w := app.World
	display, focused := c.Display.Get(w), c.Devices.Get(w).Focused
	switch {
	case !display.Windowed:
	case !s.begun:
		s.begun, s.fullscreen = true, display.Fullscreen
		if !s.skipTitle {
			s.title()
		}
	case s.fullscreen != display.Fullscreen: // by its key
		s.fullscreen = display.Fullscreen
		s.report(settings.Write(w), "")
	case c.Menu.Get(w).Open():
	case rules.Of(w).Won && !s.won:
		s.won = true
		s.win()
	case c.Controls.Get(w).Tapped(pause) || s.focused && !focused:
		s.pause()
	}
	s.focused = focused
	return nil
}

func item(label string, choose func()) c.MenuItem {
	return c.MenuItem{Label: label, Choose: func(int) { choose() }}
}

func (s *screens) show(menu c.MenuData) { *c.Menu.Get(s.app.World) = menu }

func (s *screens) resume() { s.show(c.MenuData{}) }

// report says in the open menu how something went.
func (s *screens) report(err error, success string) {
	if err != nil {
		success = err.Error()
	}
	if success != "" {
		c.Menu.Get(s.app.World).Text = success
	}
}

// common returns the items that end the title and the pause screen.
func (s *screens) common(back func()) (items []c.MenuItem) {
	if _, err := os.Stat(s.SaveFile); err == nil {
		items = append(items, item("Load the saved game", func() {
			s.report(save.Read(s.app.World, s.SaveFile), "")
		}))
	}
	return append(items, item("Settings", func() { settings.Open(s.app.World, back) }), item("Quit", s.app.Quit))
}

func (s *screens) title() {
	s.show(c.MenuData{
		Title: "The Warren", Text: "Find three keys, and get out.\nNot every room keeps to its walls.",
		Items: append([]c.MenuItem{item("Begin", s.resume)}, s.common(s.title)...),
	})
}

func (s *screens) pause() {
	s.show(c.MenuData{Title: "Paused", Back: s.resume, Items: append([]c.MenuItem{
		item("Carry on", s.resume),
		item("Save", func() {
			err := save.Write(s.app.World, s.SaveFile)
			s.pause()
			s.report(err, "Saved.")
		}),
	}, s.common(s.pause)...)})
}

func (s *screens) win() {
	p := rules.Of(s.app.World)
	seconds := p.Ticks / engine.TickRate
	s.show(c.MenuData{
		Title: "You are out", Text: fmt.Sprintf("Time: %d:%02d\nTimes caught: %d", seconds/60, seconds%60, p.Caught),
		Items: []c.MenuItem{item("Wander on", s.resume), item("Quit", s.app.Quit)},
	})
}
