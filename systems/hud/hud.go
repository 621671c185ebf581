// Package hud keeps components.HUD, and draws the engine's own parts of it: the
// components.Menu, components.Problems, and an overlay of timings.
package hud

import (
	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/canvas"
)

// Overlay is the action that shows frame times and what was culled.
const Overlay c.Action = "overlay"

// Plugin adds the systems "hud.begin" and "hud".
type Plugin struct{}

// Requires names the input plugin, which gets the key presses that a menu does not take.
func (Plugin) Requires() []string { return []string{"input"} }

// Build adds the plugin to an app.
func (Plugin) Build(app *engine.App) error {
	c.Controls.Get(app.World).Offer(c.Binding{Action: Overlay, Keys: []string{"f3"}, Instant: true})
	s := &state{}
	c.Problems.Subscribe(app.World, s.banner.show)
	app.Add(
		engine.System{
			Name: "hud.begin", Stage: engine.Input, Run: s.begin,
			AfterIfPresent: []string{"display.poll"}, Before: []string{"input.read"},
		},
		engine.System{Name: "hud", Stage: engine.Transform, Run: s.draw})
	return nil
}

type state struct {
	banner  banner
	menu    menu
	overlay overlay
}

var (
	textColor   = canvas.Color{0.96, 0.93, 0.86, 1}
	accentColor = canvas.Color{1, 0.78, 0.36, 1} // titles and the selection
	panelColor  = canvas.Color{0.03, 0.04, 0.06, 0.72}
)

func (s *state) begin(app *engine.App) error {
	c.HUD.Get(app.World).Begin(c.Display.Get(app.World).Size)
	s.menu.handleKeys(app)
	return nil
}

// draw runs after the Update stage, so that these lie over a game's own HUD.
func (s *state) draw(app *engine.App) error {
	hud := c.HUD.Get(app.World)
	s.menu.draw(app, hud)
	s.overlay.draw(app, hud)
	s.banner.draw(app, hud)
	return nil
}
