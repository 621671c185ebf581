// Package culling keeps the frame's cull.Scene in step with the world, and
// lists what the view shows.
package culling

import (
	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/cull"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
)

// Freeze is the action that stops the culling where it is, to look at what it left out.
const Freeze c.Action = "freeze-culling"

// Plugin adds the systems "culling.sync" and "culling". Its settings are in components.Graphics.
type Plugin struct{}

// Requires names the plugin that makes the view.
func (Plugin) Requires() []string { return []string{"camera"} }

// Build adds the plugin to an app.
func (Plugin) Build(app *engine.App) error {
	c.Controls.Get(app.World).Offer(c.Binding{Action: Freeze, Keys: []string{"f4"}, Instant: true})
	s := &state{changes: ecs.NewChanges(c.Triangles, c.Drawn)}
	app.Add(
		engine.System{Name: "culling.sync", Stage: engine.Culling, Run: s.sync},
		engine.System{Name: "culling", Stage: engine.Culling, Run: s.cull})
	return nil
}

type state struct {
	changes *ecs.Changes
	culler  cull.Culler
	view    cull.View // that was last culled for
}

// sync numbers the scene's objects as their entities are numbered.
func (s *state) sync(app *engine.App) error {
	scene, identity := &c.Frame.Get(app.World).Scene, geom.Identity()
	for e := range s.changes.Drain(app.World) {
		switch id := e.Entity().Index(); {
		case !e.HasComponent(c.Triangles):
			scene.Set(id, nil, nil)
		case e.HasComponent(c.Drawn):
			scene.Set(id, c.Triangles.Peek(e).Mesh, c.Drawn.Peek(e))
		default:
			scene.Set(id, c.Triangles.Peek(e).Mesh, &identity)
		}
	}
	scene.Scale = c.Level.Get(app.World).Eye
	scene.Commit()
	return nil
}

func (s *state) cull(app *engine.App) error {
	frame, graphics := c.Frame.Get(app.World), c.Graphics.Get(app.World)
	if c.Controls.Get(app.World).Tapped(Freeze) {
		graphics.Frozen = !graphics.Frozen
	}
	if !frame.HasView {
		return nil
	}
	if !graphics.Frozen || s.view.Near == 0 {
		s.view = frame.View
	}
	mode := graphics.Cull
	if graphics.Additive { // nothing hides anything
		mode = max(mode, cull.Frustum)
	}
	s.culler.Cull(&frame.Scene, &s.view, mode, &frame.List)
	return nil
}
