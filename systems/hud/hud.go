// Package hud keeps components.HUD, and draws the engine's own parts of it: the
// components.Menu, problems with files, and an overlay of timings.
package hud

import (
	"fmt"
	"os"
	"slices"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/canvas"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/text"
)

// Overlay is the action that shows frame times and what was culled.
const Overlay c.Action = "overlay"

// Plugin adds the systems "hud.begin" and "hud".
type Plugin struct{}

// Requires names the plugin that reads the keys which a menu leaves.
func (Plugin) Requires() []string { return []string{"input"} }

// Build adds the plugin to an app.
func (Plugin) Build(app *engine.App) error {
	c.Controls.Get(app.World).Offer(c.Binding{Action: Overlay, Keys: []string{"f3"}, Instant: true})
	s := &state{}
	c.Trouble.Subscribe(app.World, s.note)
	begin := engine.System{Name: "hud.begin", Stage: engine.Input, Before: []string{"input.read"}, Run: s.begin}
	if app.Has("display") {
		begin.After = []string{"display.poll"}
	}
	app.Add(begin, engine.System{Name: "hud", Stage: engine.Transform, Run: s.draw})
	return nil
}

type state struct {
	problems text.Problems
	menu     menu
	overlay  overlay
}

var (
	paper = canvas.Color{0.96, 0.93, 0.86, 1}
	gold  = canvas.Color{1, 0.78, 0.36, 1}
	night = canvas.Color{0.03, 0.04, 0.06, 0.72}
)

func (s *state) note(w ecs.World, problems text.Problems) {
	s.problems = slices.DeleteFunc(slices.Clone(problems), func(p text.Problem) bool { return p.Severity != text.Error })
	if len(problems) > 0 && c.Display.Get(w).Windowed {
		fmt.Fprintln(os.Stderr, problems)
	}
}

func (s *state) begin(app *engine.App) error {
	c.HUD.Get(app.World).Begin(c.Display.Get(app.World).Size)
	s.menu.steer(app)
	return nil
}

// draw runs after the Update stage, so that these lie over a game's own HUD.
func (s *state) draw(app *engine.App) error {
	hud := c.HUD.Get(app.World)
	s.menu.draw(app, hud)
	s.overlay.draw(app, hud)
	if len(s.problems) > 0 {
		const size, leading, margin = 22, 28, 16
		lines := hud.Wrap(s.problems.Capped(5).Error(), size, hud.Width()-2*margin)
		hud.Rect(0, 0, hud.Width(), float64(len(lines))*leading+2*margin, canvas.Color{0.45, 0.05, 0.05, 0.9})
		for i, line := range lines {
			hud.Text(margin, margin+(float64(i)+0.5)*leading, canvas.Style{Size: size, Color: paper}, line)
		}
	}
	return nil
}
