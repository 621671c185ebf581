// Package movement turns and moves each components.Walker as its Input says.
// One that has a components.Body is only steered: package physics moves it.
package movement

import (
	"fmt"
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

// Requires names the plugin that fills each walker's Input.
func (Plugin) Requires() []string { return []string{"input"} }

// Build adds the plugin to an app.
func (Plugin) Build(app *engine.App) error {
	walkers := ecs.NewQuery(filter.Contains(c.Walker, c.Input, c.Camera, c.Transform))
	run := func(app *engine.App) error {
		var firstErr error
		walkers.Each(app.World, func(e *ecs.Entry) {
			err := walk(e)
			if firstErr == nil {
				firstErr = err
			}
		})
		return firstErr
	}
	app.Add(engine.System{Name: "movement", Stage: engine.PreTick, After: []string{"input.tick"}, Run: run})
	return nil
}

// crouchSpeed is a share of the speed upright.
const crouchSpeed = 0.5

// walk looks, moves, and then turns by the keys, in lesson 10's order.
func walk(e *ecs.Entry) error {
	walker := c.Walker.Get(e)
	in := c.Input.Get(e)
	camera := c.Camera.Get(e)
	if err := checkFinite(e, walker, camera); err != nil {
		return err
	}
	if in.Pressed(c.Fly) && !walker.Classic {
		walker.Flying = !walker.Flying
	}
	camera.Turn(in.Look, rolled(walker, camera))

	walker.Walked = 0
	if e.HasComponent(c.Body) {
		steerBody(e, walker, in, camera)
	} else {
		translate(e, walker, in, camera)
	}
	turn(walker, in, camera)
	return nil
}

// checkFinite returns an error for a NaN or an infinity, which would otherwise just stop the walker.
func checkFinite(e *ecs.Entry, walker *c.WalkerData, camera *c.CameraData) error {
	fields := [...]struct {
		name  string
		value float64
	}{
		{"Walker.Speed", walker.Speed},
		{"Walker.RunSpeed", walker.RunSpeed},
		{"Walker.TurnSpeed", walker.TurnSpeed},
		{"Camera.Yaw", camera.Yaw},
		{"Camera.Pitch", camera.Pitch},
		{"Camera.Roll", camera.Roll},
		{"Camera.Height", camera.Height},
	}
	for i := range fields {
		if field := &fields[i]; !geom.Finite(field.value) {
			return fmt.Errorf("%s: its %s is %v", c.Describe(e), field.name, field.value)
		}
	}
	return nil
}

func steerBody(e *ecs.Entry, walker *c.WalkerData, in *c.InputData, camera *c.CameraData) {
	body := c.Body.Get(e)
	world := c.WorldOf(e)
	velocity := wishVelocity(walker, in, camera, &world)
	if body.CrouchOffset > 0 {
		velocity = velocity.Mul(crouchSpeed)
	}
	body.Wish = velocity.Mgl()
	body.Flying = walker.Flying
	body.Jump = in.Pressed(c.Jump) && !walker.Flying
	body.Crouch = in.Held(c.Crouch) && !walker.Flying
}

// translate moves a walker that has no body, in its parent's space.
func translate(e *ecs.Entry, walker *c.WalkerData, in *c.InputData, camera *c.CameraData) {
	local := c.Transform.Peek(e).Affine()
	step := wishVelocity(walker, in, camera, &local).Mul(engine.TickSeconds)
	if step == (geom.Vec{}) {
		return
	}
	c.Transform.Get(e).Translate(step.Mgl())
	if !walker.Flying {
		walker.Walked = step.Len()
	}
	if walker.Classic {
		walker.Walked = math.Copysign(walker.Walked, in.Axis(c.Forward, c.Back))
	}
}

// rolled reports whether a flyer has left the upright, and so turns about its own axes.
func rolled(walker *c.WalkerData, camera *c.CameraData) bool {
	return walker.Flying && camera.Roll != 0
}

// wishVelocity returns the velocity that the input asks for, in the space that transform maps the entity to.
func wishVelocity(walker *c.WalkerData, in *c.InputData, camera *c.CameraData, transform *geom.Affine) geom.Vec {
	stick := geom.Vec{X: in.Axis(c.Right, c.Left), Z: in.Axis(c.Back, c.Forward)}
	if walker.Flying {
		stick.Y = in.Axis(c.Jump, c.Crouch)
	}
	if stick == (geom.Vec{}) {
		return stick
	}
	var axes geom.Affine
	if walker.Flying {
		axes = camera.Frame(transform, 0)
	} else {
		heading := c.CameraData{Yaw: camera.Yaw}
		axes.Z = heading.Frame(transform, 0).Z.Horizontal().Unit()
		axes.X = geom.Up(1).Cross(axes.Z)
	}
	speed := walker.Speed
	if in.Held(c.Run) {
		speed = walker.RunSpeed
	}
	return axes.Direction(stick).Mul(speed / max(1, stick.Len()))
}

// rightingSpeed is how fast a rolled walker comes upright again, as a multiple of its turning speed.
const rightingSpeed = 3

// turn turns and rolls the camera by the keys.
func turn(walker *c.WalkerData, in *c.InputData, camera *c.CameraData) {
	step := walker.TurnSpeed / engine.TickRate
	pitchBefore := camera.Pitch
	// Products are converted so that no build fuses them with a sum: see package geom.
	by := func(plus, minus c.Action) float64 { return float64(step * in.Axis(plus, minus)) }
	camera.Swing = script.Look{Yaw: by(c.TurnLeft, c.TurnRight), Pitch: by(c.LookUp, c.LookDown)}
	camera.Turn(camera.Swing, rolled(walker, camera))
	if !rolled(walker, camera) {
		camera.Swing.Pitch = camera.Pitch - pitchBefore
	}
	if walker.Flying {
		camera.Roll += by(c.RollLeft, c.RollRight)
	} else {
		camera.Roll = math.Remainder(camera.Roll, 360)
		camera.Roll -= max(-rightingSpeed*step, min(rightingSpeed*step, camera.Roll))
	}
	camera.Yaw = math.Remainder(camera.Yaw, 360)
	if camera.Yaw == -180 {
		camera.Yaw = 180
	}
}
