// Package sound shares its name, and its system's, with a built-in plugin.
package sound

import "github.com/warren/warren/engine"

// Plugin calls a function in every frame.
type Plugin struct{ Run func(*engine.App) error }

// Requires names the built-in plugin.
func (Plugin) Requires() []string { return []string{"sound"} }

// Build adds the system "sound".
func (p Plugin) Build(app *engine.App) error {
	app.Add(engine.System{Name: "sound", Stage: engine.Culling, After: []string{"sound"}, Run: p.Run})
	return nil
}
