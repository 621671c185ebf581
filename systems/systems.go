// Package systems puts Warren's built-in plugins together. Each lives in a
// package of its own below this one, and uses only the API that any plugin has.
package systems

import (
	"slices"

	"github.com/warren/warren/engine"
	"github.com/warren/warren/systems/animation"
	"github.com/warren/warren/systems/camera"
	"github.com/warren/warren/systems/culling"
	"github.com/warren/warren/systems/display"
	"github.com/warren/warren/systems/fixtures"
	"github.com/warren/warren/systems/hud"
	"github.com/warren/warren/systems/input"
	"github.com/warren/warren/systems/movement"
	"github.com/warren/warren/systems/physics"
	"github.com/warren/warren/systems/player"
	"github.com/warren/warren/systems/portal"
	"github.com/warren/warren/systems/render"
	"github.com/warren/warren/systems/save"
	"github.com/warren/warren/systems/scene"
	"github.com/warren/warren/systems/sound"
	"github.com/warren/warren/systems/transform"
	"github.com/warren/warren/systems/trigger"
	"github.com/warren/warren/systems/use"
	"github.com/warren/warren/systems/walkbob"
)

// Simulation returns the built-in plugins that need no display, no OpenGL and
// no cgo, followed by the given ones. A given plugin that has the type of a
// built-in one takes its place: that is how to change its settings.
//
// Plugins may name the drawing plugins and their systems just as with Defaults,
// and a display.Plugin or a render.Plugin among those given is left out.
func Simulation(plugins ...engine.Plugin) []engine.Plugin {
	all := Defaults(plugins...)
	for i, p := range all {
		switch {
		case engine.SamePlugin(p, display.Plugin{}):
			all[i] = engine.Omit(p,
				engine.System{Name: "display.poll", Stage: engine.Input, Before: []string{"input.read"}},
				engine.System{Name: "display.obey", Stage: engine.Update},
				engine.System{Name: "display.present", Stage: engine.Render})
		case engine.SamePlugin(p, culling.Plugin{}) && indexOf(plugins, p) < 0: // it needs no OpenGL
			all[i] = engine.Omit(p,
				engine.System{Name: "culling.sync", Stage: engine.Culling},
				engine.System{Name: "culling", Stage: engine.Culling})
		case engine.SamePlugin(p, render.Plugin{}):
			all[i] = engine.Omit(p,
				engine.System{Name: "render", Stage: engine.Render, Before: []string{"display.present"}})
		}
	}
	return all
}

// Defaults is Simulation, with the plugins that open a window and draw in it.
func Defaults(plugins ...engine.Plugin) []engine.Plugin {
	all := []engine.Plugin{
		input.Plugin{}, transform.Plugin{}, camera.Plugin{}, scene.Plugin{}, physics.Plugin{},
		player.Plugin{}, movement.Plugin{}, walkbob.Plugin{}, trigger.Plugin{}, use.Plugin{}, portal.Plugin{},
		fixtures.Plugin{}, hud.Plugin{}, animation.Plugin{}, sound.Plugin{}, save.Plugin{},
		display.Plugin{}, culling.Plugin{}, render.Plugin{},
	}
	builtIn := len(all)
	for _, p := range plugins {
		if i := indexOf(all[:builtIn], p); i >= 0 {
			all[i] = p
		} else {
			all = append(all, p)
		}
	}
	return all
}

func indexOf(plugins []engine.Plugin, wanted engine.Plugin) int {
	return slices.IndexFunc(plugins, func(p engine.Plugin) bool { return engine.SamePlugin(p, wanted) })
}
