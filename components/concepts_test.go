package components_test

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/ecs/events"
)

// These are the snippets of docs/concepts.md.

type HealthData struct{ Points int }

var (
	Health = ecs.NewComponentType(HealthData{Points: 100})
	score  = ecs.NewResource[int]()
	Died   = events.NewEventType[ecs.Entity]()
)

func Example_concepts() {
	w := ecs.NewWorld()
	guard := w.Spawn(Health, components.Transform)
	Health.Get(guard).Points -= 30
	for e := range Health.Iter(w) {
		fmt.Println(Health.Get(e).Points)
	}

	*score.Get(w) += 10
	fmt.Println(*score.Get(w))

	Died.Subscribe(w, func(w ecs.World, who ecs.Entity) { w.Remove(who) })
	Died.Publish(w, guard.Entity())
	events.ProcessAllEvents(w) // as an app does after each system
	fmt.Println(guard.Valid())
	// Output:
	// 70
	// 10
	// false
}

func ExampleLookAt() {
	w := ecs.NewWorld()
	turret := w.Spawn()
	components.Transform.SetValue(turret, components.At(mgl64.Vec3{10, 0, 0}))

	muzzle := w.Spawn(components.Transform)
	components.Transform.Get(muzzle).Parent = turret.Entity()
	components.Transform.Get(muzzle).SetPosition(mgl64.Vec3{0, 0, -2})

	components.LookAt(turret, mgl64.Vec3{20, 0, 0})
	fmt.Println(components.Position(muzzle))
	// Output: [12 0 0]
}
