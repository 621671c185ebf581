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

const length, reach = 2, 6 // of a stretch, and how many are kept each way

var stretch = ecs.NewComponentType[int]() // its number along the road

var road = engine.Func("road", func(app *engine.App) error {
	components.Save(app.World, "streaming.stretch", stretch) // a save brings back the stretches, and needs their numbers
	app.Add(engine.System{Name: "road", Stage: engine.Tick, Run: stream})
	return nil
})

func stream(app *engine.App) error {
	here := int(math.Round(components.Position(components.Player.MustFirst(app.World)).Z() / length))
	var have [2*reach + 1]bool
	for e := range stretch.Iter(app.World) {
		if i := stretch.GetValue(e) - here + reach; i >= 0 && i < len(have) {
			have[i] = true
		} else {
			e.Remove() // and with it, all that was loaded under it
		}
	}
	for i, loaded := range have {
		if !loaded {
			root, err := scene.Load(app.World, files, "stretch.txt")
			if err != nil {
				return err
			}
			stretch.SetValue(root, here+i-reach)
			components.Transform.Get(root).SetPosition(mgl64.Vec3{0, 0, float64(stretch.GetValue(root)) * length})
		}
	}
	return nil
}

func main() {
	cli.Main(cli.Game{Name: "streaming", FS: files, World: []string{"start.txt"}, Plugins: []engine.Plugin{road}})
}
