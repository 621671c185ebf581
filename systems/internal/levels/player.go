package levels

import (
	"reflect"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/collide"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/internal/fields"
)

// resizePlayer scales the player's sizes and speeds from one eye height to
// another. Whatever the game has made of them keeps its proportion.
func resizePlayer(w ecs.World, from, to float64) {
	if from == to {
		return
	}
	for e := range c.Player.Iter(w) {
		for _, component := range []ecs.IComponentType{c.Camera, c.Walker, c.WalkBob, c.Body, c.Light} {
			if e.HasComponent(component) {
				e.SetValue(component, resized(e.Value(component), from, to))
			}
		}
	}
}

// resized returns a copy of one of the player's components, for another eye height.
func resized(component reflect.Value, from, to float64) reflect.Value {
	result := fields.Copy(component, fields.Same)
	if from == to || from <= 0 {
		return result
	}
	scale := func(lengths ...*float64) {
		for _, length := range lengths {
			*length = *length / from * to
		}
	}
	switch v := result.Addr().Interface().(type) {
	case *c.CameraData:
		scale(&v.Height)
	case *c.WalkerData:
		if !v.Classic { // lesson 10's speeds and bob go by no eye height
			scale(&v.Speed, &v.RunSpeed)
		}
	case *c.WalkBobData:
		if !v.Classic {
			scale(&v.Height, &v.Stride, &v.Offset)
		}
	case *collide.Body:
		scale(&v.Radius, &v.Height, &v.CrouchHeight, &v.Eye, &v.Step, &v.CrouchOffset)
		scale(&v.JumpHeight, &v.Gravity, &v.Acceleration)
	case *c.LightData:
		scale(&v.At[0], &v.At[1], &v.At[2], &v.Range)
	}
	return result
}

// isPlayerTuning reports whether a component holds the player's sizes and speeds.
// Only their changes are saved, so that a later version of the game can tune them.
func isPlayerTuning(e *ecs.Entry, component ecs.IComponentType) bool {
	return e.HasComponent(c.Player) && (component.ID() == c.Body.ID() || component.ID() == c.Walker.ID())
}

// keepPreferences notes the player's field of view and whether the eye bobs.
// Those are settings and not state, so reapply puts them back after a load.
func keepPreferences(w ecs.World) (reapply func()) {
	before, ok := c.Player.First(w)
	if !ok || !before.HasComponent(c.Camera) {
		return func() {}
	}
	fov := c.Camera.Get(before).FOV
	hasBob := before.HasComponent(c.WalkBob)
	var bobInEyes float64
	if hasBob {
		bobInEyes = c.WalkBob.Get(before).Height / c.Level.Get(w).Eye
	}
	return func() {
		for e := range c.Player.Iter(w) {
			if e.HasComponent(c.Camera) {
				c.Camera.Get(e).FOV = fov
			}
			if hasBob && e.HasComponent(c.WalkBob) && (bobInEyes == 0 || c.WalkBob.Get(e).Height == 0) {
				c.WalkBob.Get(e).Height = bobInEyes * c.Level.Get(w).Eye
			}
		}
	}
}

// rescuePlayer frees a player whose parent has gone from the level, with which it would be removed.
func rescuePlayer(w ecs.World) {
	for e := range c.Player.Iter(w) {
		if e.HasComponent(c.Transform) && c.Transform.Peek(e).Parent != ecs.Null && c.Parent(e) == nil {
			c.Transform.Get(e).Parent = ecs.Null
			if e.HasComponent(c.Home) {
				c.SendTo(e, c.Home.GetValue(e))
			}
		}
	}
}
