// Package movement turns and moves each components.Walker as its Input says.
// One that has a components.Body is only steered: package physics moves it.
package movement

import (
	"math"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/ecs/filter"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/script"
)

// Plugin adds the system "movement".
type Plugin struct{}

// Requires names the plugin that says what to do.
func (Plugin) Requires() []string { return []string{"input"} }

// Build adds the plugin to an app.
func (Plugin) Build(app *engine.App) error {
	walkers := ecs.NewQuery(filter.Contains(c.Walker, c.Input, c.Camera, c.Transform))
	app.Add(engine.System{Name: "movement", Stage: engine.PreTick, After: []string{"input.tick"}, Run: func(app *engine.App) error {
		walkers.Each(app.World, walk)
		return nil
	}})
	return nil
}

// crouchSpeed is a share of the speed upright.
const crouchSpeed = 0.5

// walk looks, moves, and then turns by the keys, in lesson 10's order.
func walk(e *ecs.Entry) {
	walker, in, camera := c.Walker.Get(e), c.Input.Get(e), c.Camera.Get(e)
	if in.Pressed(c.Fly) && !walker.Classic {
		walker.Flying = !walker.Flying
	}
	camera.Turn(in.Look, rolled(walker, camera))

	velocity := wish(walker, in, camera)
	if walker.Walked = 0; e.HasComponent(c.Body) {
		body := c.Body.Get(e)
		if body.Stoop > 0 {
			velocity = velocity.Mul(crouchSpeed)
		}
		body.Wish, body.Flying = velocity.Mgl(), walker.Flying
		body.Jump, body.Crouch = in.Pressed(c.Jump) && !walker.Flying, in.Held(c.Crouch) && !walker.Flying
	} else if velocity != (geom.Vec{}) {
		c.Transform.Get(e).Translate(velocity.Mul(engine.TickSeconds).Mgl())
		if !walker.Flying {
			walker.Walked = velocity.Len() * engine.TickSeconds
		}
		if walker.Classic {
			walker.Walked = math.Copysign(walker.Walked, in.Axis(c.Forward, c.Back))
		}
	}
	turn(walker, in, camera)
}

// rolled reports whether a flyer has left the upright, and so turns about its own axes.
func rolled(walker *c.WalkerData, camera *c.CameraData) bool {
	return walker.Flying && camera.Roll != 0
}

// wish returns the velocity that the input asks for.
func wish(walker *c.WalkerData, in *c.InputData, camera *c.CameraData) geom.Vec {
	way := geom.Vec{X: in.Axis(c.Right, c.Left), Z: in.Axis(c.Back, c.Forward)}
	facing := c.CameraData{Yaw: camera.Yaw}
	if walker.Flying {
		way.Y, facing = in.Axis(c.Jump, c.Crouch), *camera
	}
	speed := walker.Speed
	if in.Held(c.Run) {
		speed = walker.RunSpeed
	}
	axes := facing.Orientation()
	return axes.Direction(way).Mul(speed / max(1, way.Len()))
}

func turn(walker *c.WalkerData, in *c.InputData, camera *c.CameraData) {
	step, before := walker.TurnSpeed/engine.TickRate, *camera
	camera.Swing = script.Look{Yaw: step * in.Axis(c.TurnLeft, c.TurnRight), Pitch: step * in.Axis(c.LookUp, c.LookDown)}
	if camera.Turn(camera.Swing, rolled(walker, camera)); !rolled(walker, camera) {
		camera.Swing.Pitch = camera.Pitch - before.Pitch
	}
	if walker.Flying {
		camera.Roll += step * in.Axis(c.RollLeft, c.RollRight)
	} else { // back on its feet, it rights itself
		camera.Roll = math.Remainder(camera.Roll, 360)
		camera.Roll -= max(-3*step, min(3*step, camera.Roll))
	}
	if camera.Yaw = math.Remainder(camera.Yaw, 360); camera.Yaw == -180 {
		camera.Yaw = 180
	}
}
