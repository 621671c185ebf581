// Package player puts the player into the world, sized from the level's eye
// height, and at the start of each level that follows.
package player

import (
	"cmp"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/collide"
	"github.com/warren/warren/engine/ecs"
)

// Plugin adds the start-up system "player.spawn". To change the player's sizes
// and speeds, edit its components in a Startup system after that one. They are
// scaled in a level that has another eye height.
type Plugin struct {
	FOV   float64 // vertical, in degrees; 0 for the default
	NoBob bool
	// Classic is lesson 10 as taught: its speeds, bob and lens, and no body.
	Classic bool
}

// Requires names the plugin that knows where there is room to stand.
func (Plugin) Requires() []string { return []string{"physics"} }

// Build adds the plugin to an app.
func (p Plugin) Build(app *engine.App) error {
	app.Add(engine.System{Name: "player.spawn", Stage: engine.Startup, After: []string{"physics.start"}, Run: p.spawn})
	c.LevelEntered.Subscribe(app.World, arrive)
	return nil
}

const (
	defaultFOV = 60
	// The default bob, in eye heights.
	bobHeight = 0.015
	bobStride = 1.5
)

func (p Plugin) spawn(app *engine.App) error {
	eye := c.Level.Get(app.World).Eye
	e := app.World.Spawn(c.Player, c.Transform, c.Input)
	c.Camera.SetValue(e, c.CameraData{Height: eye, FOV: cmp.Or(p.FOV, defaultFOV)})
	if p.Classic {
		makeClassic(e, p.FOV)
	} else {
		c.Walker.SetValue(e, c.NewWalker(eye))
		c.WalkBob.SetValue(e, c.WalkBobData{Height: bobHeight * eye, Stride: bobStride * eye})
		c.Body.SetValue(e, collide.NewBody(eye))
	}
	if p.NoBob {
		c.WalkBob.Get(e).Height = 0
	}
	placeAtStart(e)
	return nil
}

// Lesson 10's own numbers.
const (
	classicSpeed = 0.05 * engine.TickRate
	classicTurn  = 1.5 * engine.TickRate
	classicBob   = 1.0 / 20
	classicFOV   = 45
	classicNear  = 0.1
	classicFar   = 100
)

func makeClassic(e *ecs.Entry, fov float64) {
	c.Walker.SetValue(e,
		c.WalkerData{Speed: classicSpeed, RunSpeed: classicSpeed, TurnSpeed: classicTurn, Classic: true})
	c.WalkBob.SetValue(e, c.WalkBobData{Height: classicBob, Classic: true})
	camera := c.Camera.Get(e)
	camera.FOV = cmp.Or(fov, classicFOV)
	camera.Near, camera.Far = classicNear, classicFar
}
