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

var limp = engine.Func("limp", func(app *engine.App) error {
	app.Replace("walkbob", func(app *engine.App) error {
		player := components.Player.MustFirst(app.World)
		bob := components.WalkBob.Get(player)
		bob.Angle += components.Body.Get(player).Walked / bob.Stride
		bob.Offset = -6 * bob.Height * math.Pow(math.Sin(bob.Angle*math.Pi/2), 4)
		return nil
	})
	return nil
})

func main() { cli.Main(cli.Game{Name: "replace", Plugins: []engine.Plugin{limp}}) }
