// Spin is a plugin: it turns one sector of a world, on the fixed tick.
//
//	go run ./examples/spin
package main

import (
	"embed"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/systems/cli"
)

// Spin turns the named sector about the vertical. Its fields are its settings.
type Spin struct {
	Sector string
	Speed  float64 // degrees a second
}

// Build adds the plugin's one system.
func (s Spin) Build(app *engine.App) error {
	app.Add(engine.System{Name: "spin", Stage: engine.Tick, Run: s.turn})
	return nil
}

func (s Spin) turn(app *engine.App) error {
	for e := range components.Sector.Iter(app.World) {
		if components.Sector.Get(e).Name == s.Sector {
			components.Transform.Get(e).Rotate(s.Speed*engine.TickSeconds, mgl64.Vec3{0, 1, 0})
		}
	}
	return nil
}

//go:embed world.txt
var files embed.FS

func main() {
	cli.Main(cli.Game{
		Name:    "spin",
		FS:      files,
		World:   []string{"world.txt"},
		Plugins: []engine.Plugin{Spin{Sector: "sign", Speed: 45}},
	})
}
