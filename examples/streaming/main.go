// Streaming loads sectors ahead of the player and unloads those behind, for a road with no end.
//
//	go run ./examples/streaming
package main

import (
	"embed"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/systems/cli"
	"github.com/warren/warren/systems/scene"
)

//go:embed *.txt
var files embed.FS

const (
	stretchLength = 2
	keptEachSide  = 6 // how many stretches are loaded ahead of the player, and how many behind
)

// stretch is on the root entity of each stretch of road. It holds that stretch's number.
var stretch = ecs.NewComponentType[int]()

var road = engine.Func("road", func(app *engine.App) error {
	// A saved game brings back the stretches, so it must hold their numbers too.
	components.Save(app.World, "streaming.stretch", stretch)
	app.Add(engine.System{Name: "road", Stage: engine.Tick, Run: stream})
	return nil
})

func stream(app *engine.App) error {
	player := components.Player.MustFirst(app.World)
	current := int(math.Round(components.Position(player).Z() / stretchLength))
	first := current - keptEachSide

	// Remove the stretches that are too far away, and note which of the others are there.
	var loaded [2*keptEachSide + 1]bool
	for e := range stretch.Iter(app.World) {
		i := stretch.GetValue(e) - first
		if i >= 0 && i < len(loaded) {
			loaded[i] = true
		} else {
			e.Remove() // this also removes all that was loaded under it
		}
	}

	// Load those that are missing.
	for i := range loaded {
		if loaded[i] {
			continue
		}
		root, err := scene.Load(app.World, files, "stretch.txt")
		if err != nil {
			return err
		}
		number := first + i
		stretch.SetValue(root, number)
		components.Transform.Get(root).SetPosition(mgl64.Vec3{0, 0, float64(number) * stretchLength})
	}
	return nil
}

func main() {
	cli.Main(cli.Game{Name: "streaming", FS: files, World: []string{"start.txt"}, Plugins: []engine.Plugin{road}})
}
