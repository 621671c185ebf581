// Package player puts the player into the world, sized from the level's eye height.
package player

import (
	"cmp"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/collide"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
)

// Plugin adds the start-up system "player.spawn". To change the player's
// sizes and speeds, edit its components in a Startup system after that one.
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
	return nil
}

func (p Plugin) spawn(app *engine.App) error {
	level := c.Level.Get(app.World)
	e := app.World.Spawn(c.Player, c.Transform, c.Input)
	c.Identified.SetValue(e, 1)
	c.Camera.SetValue(e, c.CameraData{Height: level.Eye, FOV: cmp.Or(p.FOV, 60)})
	c.Walker.SetValue(e, c.NewWalker(level.Eye))
	c.WalkBob.SetValue(e, c.WalkBobData{Height: 0.015 * level.Eye, Stride: 1.5 * level.Eye})
	if level.Start != nil {
		c.Transform.Get(e).SetPosition(level.Start.Feet)
		c.Camera.Get(e).Yaw = level.Start.Yaw
	}
	if p.Classic {
		makeClassic(e, cmp.Or(p.FOV, 45))
	} else {
		embody(e, level)
	}
	if p.NoBob {
		c.WalkBob.Get(e).Height = 0
	}
	return nil
}

// embody gives the player a body, and somewhere to stand or else wings.
func embody(e *ecs.Entry, level *c.LevelData) {
	c.Body.SetValue(e, collide.NewBody(level.Eye))
	solids, body, id := c.Solids.Get(e.World), c.Body.Get(e), e.Entity()
	feet, floored := c.WorldOf(e).Origin, false
	if level.Start.Placed() {
		feet = solids.Free(id, body, feet)
		if standing, ok := solids.Stand(id, body, feet); ok && feet.Y-standing.Y < level.Eye/100 {
			feet = standing
		} else {
			body.Grounded = false
		}
		floored = solids.Floored(body, feet)
	} else if feet, floored = solids.Stand(id, body, feet); !floored {
		if feet, floored = solids.FindFloor(id, body); !floored {
			feet = solids.Free(id, body, geom.Vec{})
		}
	}
	c.Transform.Get(e).SetPosition(feet.Mgl())
	c.Home.SetValue(e, c.HomeData{Feet: feet.Mgl(), Yaw: c.Camera.Get(e).Yaw})
	c.Walker.Get(e).Flying = !floored
}

func makeClassic(e *ecs.Entry, fov float64) {
	const speed, turn = 0.05 * engine.TickRate, 1.5 * engine.TickRate
	c.Walker.SetValue(e, c.WalkerData{Speed: speed, RunSpeed: speed, TurnSpeed: turn, Classic: true})
	c.WalkBob.SetValue(e, c.WalkBobData{Height: 1.0 / 20, Classic: true})
	camera := c.Camera.Get(e)
	camera.FOV, camera.Near, camera.Far = fov, 0.1, 100
}
