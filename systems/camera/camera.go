// Package camera makes the frame's view from the components.Camera with the
// highest priority. The view turns every frame, and moves between ticks.
package camera

import (
	"cmp"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/render"
	"github.com/warren/warren/engine/script"
)

// Plugin adds the systems "camera.remember" and "camera".
type Plugin struct{}

// Requires names the plugin that places cameras.
func (Plugin) Requires() []string { return []string{"transform"} }

// Build adds the plugin to an app.
func (Plugin) Build(app *engine.App) error {
	var s state
	app.Add(
		engine.System{Name: "camera.remember", Stage: engine.PreTick, Run: s.remember},
		engine.System{Name: "camera", Stage: engine.Transform, After: []string{"transform"}, Run: s.look})
	return nil
}

const (
	// defaultFOV is the vertical field of view, in degrees.
	defaultFOV = 60
	// clearance is how far from the eye, in eye heights, the near plane's corners are. A body keeps walls further off.
	clearance = 0.06
	// depthRange is far over near. Beyond it a 24-bit depth buffer could tell nothing apart.
	depthRange = 1e6
)

// state is the shown camera as it was before the last tick.
type state struct {
	entry  *ecs.Entry
	height float64
}

func shown(w ecs.World) (best *ecs.Entry) {
	for e := range c.Camera.Iter(w) {
		if best == nil || c.Camera.Get(e).Priority > c.Camera.Get(best).Priority {
			best = e
		}
	}
	return best
}

func (s *state) remember(app *engine.App) error {
	s.entry = shown(app.World)
	if s.entry != nil {
		s.height = c.EyeHeight(s.entry)
	}
	return nil
}

func (s *state) look(app *engine.App) error {
	e := shown(app.World)
	frame := c.Frame.Get(app.World)
	frame.Camera = e
	if e == nil {
		return nil
	}
	camera := c.Camera.GetValue(e)
	height := c.EyeHeight(e)
	behind := 1 - app.Clock.Alpha // how far the frame is before the last tick's end, in ticks
	if e == s.entry {
		height += behind * (s.height - height)
	}
	free := camera.Roll != 0 && e.HasComponent(c.Walker) && c.Walker.Get(e).Flying
	camera.Turn(script.Look{Yaw: -behind * camera.Swing.Yaw, Pitch: -behind * camera.Swing.Pitch}, free)
	if e.HasComponent(c.Input) {
		camera.Turn(c.Input.Get(e).Unspent, free)
	}
	place := geom.Identity()
	if e.HasComponent(c.RenderTransform) {
		place = c.RenderTransform.GetValue(e)
	}
	size := c.Display.Get(app.World).Size
	view := render.Perspective(camera.EyeAt(e, &place, height), cmp.Or(camera.FOV, defaultFOV), size.X, size.Y)
	view.Near = cmp.Or(camera.Near, clearance*c.Level.Get(app.World).Eye/view.Direction(1, 1).Len())
	view.Far = cmp.Or(camera.Far, view.Near*depthRange)
	frame.View = view
	return nil
}

var tripod = ecs.NewTag("Tripod")

// Hold shows the world from a pose instead of from the player, through the
// same lens. It returns the camera that does so.
func Hold(w ecs.World, pose script.Pose) *c.CameraData {
	e, ok := tripod.First(w)
	if !ok {
		var lens c.CameraData
		if old := shown(w); old != nil {
			lens = c.Camera.GetValue(old)
		}
		e = w.Spawn(tripod, c.Transform, c.Persistent)
		c.Camera.SetValue(e, c.CameraData{FOV: lens.FOV, Near: lens.Near, Far: lens.Far, Priority: lens.Priority + 1})
	}
	c.Transform.Get(e).Teleport(pose.Eye)
	camera := c.Camera.Get(e)
	camera.Yaw, camera.Pitch = pose.Yaw, pose.Pitch
	return camera
}
