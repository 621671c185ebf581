// Replace swaps a built-in system for another: a limp instead of the walk-bob.
//
//	go run ./examples/replace examples/effects/sun.txt
package main

import (
	"math"

	"github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/systems/cli"
)

// limp is a system that dips the eye on every second step.
func limp(app *engine.App) error {
	const depth = 6 // as a multiple of the usual bob
	player := components.Player.MustFirst(app.World)
	bob := components.WalkBob.Get(player)
	bob.Angle += components.Body.Get(player).Walked / bob.Stride // here, it counts steps
	dip := math.Pow(math.Sin(bob.Angle*math.Pi/2), 4)
	bob.Offset = -depth * bob.Height * dip
	return nil
}

func main() {
	plugin := engine.Func("limp", func(app *engine.App) error {
		app.Replace("walkbob", limp)
		return nil
	})
	cli.Main(cli.Game{Name: "replace", Plugins: []engine.Plugin{plugin}})
}
