// Character is a level from Blender, in which a rigged robot follows you, watches you, and waves once it has caught up.
// models.py makes both files.
//
//	go run ./examples/character
package main

import (
	"embed"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/collide"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/systems/cli"
	"github.com/warren/warren/systems/scene"
)

//go:embed *.glb
var files embed.FS

const (
	robotHeight = 1.5
	walkSpeed   = 1.3 // at which its feet do not slide
	keptAway    = 2.5 // from the player
	fadeSeconds = 0.3
)

var gaits = []c.BlendClip{{Clip: "idle", Value: 0}, {Clip: "walk", Value: walkSpeed}}

type robots struct{}

func (robots) Build(app *engine.App) error {
	app.OnStart(spawnRobot)
	app.Add(engine.System{Name: "robots", Stage: engine.Tick, Run: followPlayer})
	return nil
}

func spawnRobot(app *engine.App) error {
	robot, err := scene.Load(app.World, files, "robot.glb")
	if err != nil {
		return err
	}
	c.Transform.Get(robot).SetPosition(mgl64.Vec3{1.5, 0, 0})
	c.Body.SetValue(robot, collide.NewBody(robotHeight))
	return nil
}

func followPlayer(app *engine.App) error {
	player, _ := c.Player.First(app.World)
	for robot := range c.Animator.Iter(app.World) {
		toPlayer := geom.V(c.Position(player).Sub(c.Position(robot))).Horizontal()
		isNear := toPlayer.Len() < keptAway
		body := c.Body.Get(robot)
		body.Wish = mgl64.Vec3{}
		if !isNear {
			body.Wish = toPlayer.Unit().Mul(walkSpeed).Mgl()
			facing := mgl64.DegToRad(geom.Atan2(toPlayer.X, toPlayer.Z))
			c.Transform.Get(robot).SetRotation(mgl64.QuatRotate(facing, mgl64.Vec3{0, 1, 0}))
		}
		if err := animate(robot, player, isNear); err != nil {
			return err
		}
	}
	return nil
}

func animate(robot, player *ecs.Entry, waves bool) error {
	const widestTurn = 70 // of the head, in degrees
	animator := c.Animator.Get(robot)
	speed := geom.V(c.Body.Get(robot).Velocity).Horizontal().Len()
	if err := animator.Start(c.Motion{Blend: gaits, Parameter: speed}); err != nil {
		return err
	}
	toPlayer := c.ToLocal(robot, c.Position(player))
	yaw := mgl64.Clamp(geom.Atan2(toPlayer.X(), toPlayer.Z()), -widestTurn, widestTurn)
	if err := animator.Turn("head", yaw, 0, 0); err != nil {
		return err
	}
	if waves {
		return animator.Start(c.Motion{Clip: "wave", Below: "arm.right", Fade: fadeSeconds})
	}
	return animator.Stop("arm.right", fadeSeconds)
}

func main() {
	cli.Main(cli.Game{Name: "character", FS: files, World: []string{"house.glb"}, Plugins: []engine.Plugin{robots{}}})
}
