package components_test

import (
	"fmt"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/collide"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/systems"
	"github.com/warren/warren/systems/playtest"
)

// yard is a floor, and a wall at z = -5.
func yard() *engine.App {
	app, _ := engine.New(systems.Simulation(playtest.World(`PLAYER at=0,0,0 eye=1
		POLYGON 4
		-9 0 9
		9 0 9
		9 0 -9
		-9 0 -9
		SECTOR wall
		-9 0 -5
		9 0 -5
		9 3 -5
		-9 3 -5`))...)
	return app
}

func ExampleBody() {
	app := yard()
	guard := app.World.Spawn()
	components.Transform.SetValue(guard, components.At(mgl64.Vec3{2, 1, 0}))
	components.Body.SetValue(guard, collide.NewBody(1))
	components.Body.Get(guard).Wish = mgl64.Vec3{0, 0, -3}
	_ = app.Step(3 * time.Second)
	fmt.Printf("%.1f\n", components.Position(guard))
	// Output: [2.0 0.0 -4.8]
}

func ExampleSolids() {
	app := yard()
	solids := components.Solids.Get(app.World)
	player := components.Player.MustFirst(app.World).Entity()
	from := mgl64.Vec3{0, 1, 0}
	ahead := mgl64.Vec3{0, 0, -1}
	ray, _ := solids.Ray(from, ahead, 100, player)
	sweep, _ := solids.Sweep(from, ahead, 100, 0.5, player)
	touching := solids.Overlap(nil, mgl64.Vec3{0, 0.5, -4.5}, 1)
	fmt.Println(components.Sector.Get(app.World.Entry(ray.Entity)).Name, ray.Distance, sweep.Distance, len(touching))
	// Output: wall 5 4.5 2
}

func ExampleTrigger() {
	app := yard()
	components.Trigger.SetValue(app.World.Spawn(), components.NewBox(mgl64.Vec3{0, 0, -1}, mgl64.Vec3{2, 2, 0.2}))
	components.Entered.Subscribe(app.World, func(ecs.World, components.Contact) { fmt.Println("in") })
	components.Exited.Subscribe(app.World, func(ecs.World, components.Contact) { fmt.Println("out") })
	components.Body.Get(components.Player.MustFirst(app.World)).Velocity = mgl64.Vec3{0, 0, -200}
	_ = app.Step(engine.TickLength)
	// Output:
	// in
	// out
}

func ExampleTransformData() {
	w := ecs.NewWorld()
	arm := w.Spawn(components.Transform)
	hand := w.Spawn()
	components.Transform.SetValue(hand, components.At(mgl64.Vec3{2, 0, 0}))
	components.Transform.Get(hand).Parent = arm.Entity()
	components.Transform.Get(arm).Rotate(90, mgl64.Vec3{0, 0, 1})
	fmt.Println(components.Position(hand))
	// Output: [0 2 0]
}
