// Package culling decides what a frame draws. It copies what has changed from
// components into the world's render.Scene, and has that culled. It needs no OpenGL.
package culling

import (
	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/systems/internal/drawing"
)

// Freeze is the action that stops the culling where it is, to look at what it left out.
const Freeze c.Action = "freeze-culling"

// Plugin adds the systems "culling.sync" and "culling". Its settings are in components.Graphics.
type Plugin struct{}

// Requires names the plugin that makes the view.
func (Plugin) Requires() []string { return []string{"camera"} }

// Build adds the plugin to an app.
func (Plugin) Build(app *engine.App) error {
	c.Controls.Get(app.World).Offer(c.Binding{Action: Freeze, Keys: []string{"f4"}, Instant: true, Debug: true})
	s := newSyncer(drawing.Scene.Get(app.World))
	app.Add(
		engine.System{Name: "culling.sync", Stage: engine.Culling, Run: s.sync},
		engine.System{Name: "culling", Stage: engine.Culling, Run: cull})
	return nil
}

func cull(app *engine.App) error {
	if c.Controls.Get(app.World).Tapped(Freeze) {
		graphics := c.Graphics.Get(app.World)
		graphics.Frozen = !graphics.Frozen
	}
	frame := drawing.Frame(app)
	c.Frame.Get(app.World).Stats = drawing.Scene.Get(app.World).Cull(&frame)
	return nil
}
