// Package sound is a second author's plugin of that name.
package sound

import "github.com/warren/warren/engine"

// Plugin adds the systems that it is given.
type Plugin struct{ Systems []engine.System }

// Build adds them.
func (p Plugin) Build(app *engine.App) error {
	app.Add(p.Systems...)
	return nil
}
