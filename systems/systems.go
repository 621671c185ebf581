// Package systems puts Warren's built-in plugins together. Each lives in a
// package of its own below this one, and uses only the API that any plugin has.
package systems

import (
	"slices"

	"github.com/warren/warren/systems/animation"
	"github.com/warren/warren/systems/sound"

	"github.com/warren/warren/systems/fixtures"
	"github.com/warren/warren/systems/hud"

	"github.com/warren/warren/systems/portal"

	"github.com/warren/warren/engine"
	"github.com/warren/warren/systems/camera"
	"github.com/warren/warren/systems/culling"
	"github.com/warren/warren/systems/display"
	"github.com/warren/warren/systems/input"
	"github.com/warren/warren/systems/movement"
	"github.com/warren/warren/systems/physics"
	"github.com/warren/warren/systems/player"
	"github.com/warren/warren/systems/render"
	"github.com/warren/warren/systems/scene"
	"github.com/warren/warren/systems/transform"
	"github.com/warren/warren/systems/trigger"
	"github.com/warren/warren/systems/use"
	"github.com/warren/warren/systems/walkbob"
)

// Simulation returns the built-in plugins that need no display, no OpenGL and
// no cgo, followed by the given ones. A given plugin that has the name of a
// built-in one takes its place: that is how to change its settings.
func Simulation(plugins ...engine.Plugin) []engine.Plugin { return merge(simulation(), plugins) }

// Defaults is Simulation, with the plugins that open a window and draw in it.
func Defaults(plugins ...engine.Plugin) []engine.Plugin {
	return merge(append(simulation(), display.Plugin{}, culling.Plugin{}, render.Plugin{}), plugins)
}

func simulation() []engine.Plugin {
	return []engine.Plugin{
		input.Plugin{}, transform.Plugin{}, camera.Plugin{}, scene.Plugin{}, physics.Plugin{},
		player.Plugin{}, movement.Plugin{}, walkbob.Plugin{}, trigger.Plugin{}, use.Plugin{}, portal.Plugin{},
		fixtures.Plugin{}, hud.Plugin{}, animation.Plugin{}, sound.Plugin{},
	}
}

func merge(all, given []engine.Plugin) []engine.Plugin {
	builtIn := len(all)
	for _, p := range given {
		if i := slices.IndexFunc(all[:builtIn], func(q engine.Plugin) bool { return engine.NameOf(q) == engine.NameOf(p) }); i >= 0 {
			all[i] = p
		} else {
			all = append(all, p)
		}
	}
	return all
}
