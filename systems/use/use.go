// Package use sends components.Used for whatever someone is looking at when
// they press components.Use.
package use

import (
	"cmp"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/ecs/filter"
)

// Plugin adds the system "use".
type Plugin struct {
	Reach float64 // in eye heights; 2 by default
}

// Requires names the plugin that answers rays.
func (Plugin) Requires() []string { return []string{"physics"} }

// Build adds the plugin to an app.
func (p Plugin) Build(app *engine.App) error {
	users := ecs.NewQuery(filter.Contains(c.Input, c.Camera))
	app.Add(engine.System{Name: "use", Stage: engine.PostTick, Run: func(app *engine.App) error {
		for e := range users.Iter(app.World) {
			if !c.Input.Get(e).Pressed(c.Use) {
				continue
			}
			eye, reach := c.Eye(e), cmp.Or(p.Reach, 2)*c.Level.Get(app.World).Eye
			if hit, ok := c.Solids.Get(app.World).Ray(eye.Origin.Mgl(), eye.Z.Mul(-1).Mgl(), reach, e.Entity()); ok {
				c.Used.Publish(app.World, c.Usage{Hit: hit, By: e.Entity()})
			}
		}
		return nil
	}})
	return nil
}
