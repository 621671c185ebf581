package levels

import (
	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
)

// resizePlayer scales the player's sizes and speeds from one eye height to
// another. Whatever the game has made of them keeps its proportion.
func resizePlayer(w ecs.World, from, to float64) {
	if from == to || from <= 0 {
		return
	}
	scale := func(lengths ...*float64) {
		for _, length := range lengths {
			*length = *length / from * to
		}
	}
	for e := range c.Player.Iter(w) {
		if e.HasComponent(c.Camera) {
			scale(&c.Camera.Get(e).Height)
		}
		if e.HasComponent(c.Walker) && c.Walker.Get(e).Classic {
			continue // lesson 10's speeds and bob go by no eye height
		}
		if e.HasComponent(c.Walker) {
			walker := c.Walker.Get(e)
			scale(&walker.Speed, &walker.RunSpeed)
		}
		if e.HasComponent(c.WalkBob) {
			bob := c.WalkBob.Get(e)
			scale(&bob.Height, &bob.Stride, &bob.Offset)
		}
		if e.HasComponent(c.Body) {
			body := c.Body.Get(e)
			scale(&body.Radius, &body.Height, &body.CrouchHeight, &body.Eye, &body.Step, &body.Stoop)
			scale(&body.JumpHeight, &body.Gravity, &body.Acceleration)
		}
		if e.HasComponent(c.Light) {
			light := c.Light.Get(e)
			scale(&light.At[0], &light.At[1], &light.At[2], &light.Range)
		}
	}
}

// isPlayerTuning reports whether a component holds the player's sizes and
// speeds, in a level for which they have not been scaled. Only their changes
// are saved, so that a later version of the game can tune them.
func (d *Director) isPlayerTuning(e *ecs.Entry, component ecs.IComponentType) bool {
	isTuning := component.ID() == c.Body.ID() || component.ID() == c.Walker.ID()
	return isTuning && e.HasComponent(c.Player) && c.Level.Get(d.world).Eye == d.start.eye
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
