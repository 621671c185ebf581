// Package use sends components.Used for whatever someone is looking at when
// they press components.Use.
package use

import (
	"cmp"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/collide"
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
	app.Add(engine.System{Name: "use", Stage: engine.PostTick, Run: p.tick})
	return nil
}

const defaultReach = 2

var users = ecs.NewQuery(filter.Contains(c.Input, c.Camera))

func (p Plugin) tick(app *engine.App) error {
	for user := range users.Iter(app.World) {
		if !c.Input.Get(user).Pressed(c.Use) {
			continue
		}
		reach := cmp.Or(p.Reach, defaultReach) * c.Level.Get(app.World).Eye
		if hit, ok := lookedAt(user, reach); ok {
			c.Used.Publish(app.World, c.Usage{Hit: hit, By: user.Entity()})
		}
	}
	return nil
}

// lookedAt returns the nearest solid or UseBox in front of a user. A box wins over a wall that it is flush with.
func lookedAt(user *ecs.Entry, reach float64) (collide.Hit, bool) {
	const flush = 1e-6 // a box this far behind a wall still wins, despite rounding
	eye := c.Eye(user)
	forward := eye.Z.Mul(-1).Unit()
	hit, found := c.Solids.Get(user.World).Ray(eye.Origin.Mgl(), forward.Mgl(), reach, user.Entity())
	if found {
		reach = hit.Distance + flush
	}
	for e := range c.UseBox.Iter(user.World) {
		toWorld := c.WorldOf(e)
		toLocal := toWorld.Inverse()
		first, last := c.UseBox.Get(e).Clip(toLocal.Point(eye.Origin), toLocal.Direction(forward), reach)
		if first <= last {
			point := eye.Origin.AddScaled(forward, first)
			hit = collide.Hit{Entity: e.Entity(), Point: point.Mgl(), Normal: forward.Mul(-1).Mgl(), Distance: first}
			found = true
			reach = first
		}
	}
	return hit, found
}
