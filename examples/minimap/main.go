// Minimap is a plugin that draws the walls around the player on the HUD, from ray casts.
//
//	go run ./examples/minimap assets/world
package main

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/canvas"
	"github.com/warren/warren/systems/cli"
)

// Minimap shows what can be seen within Reach eye heights, with ahead at the top.
type Minimap struct{ Reach float64 }

// Build adds the plugin's one system.
func (m Minimap) Build(app *engine.App) error {
	app.Add(engine.System{Name: "minimap", Stage: engine.Update, Run: m.draw})
	return nil
}

func (m Minimap) draw(app *engine.App) error {
	const radius, rays = 100, 240
	hud, player := components.HUD.Get(app.World), components.Player.MustFirst(app.World)
	x, y, reach := hud.Width()-radius-20, radius+20.0, m.Reach*components.Level.Get(app.World).Eye
	eye, yaw := components.Eye(player).Origin.Mgl(), mgl64.DegToRad(components.Camera.Get(player).Yaw)
	hud.Rect(x-radius, y-radius, 2*radius, 2*radius, canvas.Color{0, 0, 0, 0.6})
	for i := range rays {
		angle := 2 * math.Pi * float64(i) / rays
		way := mgl64.Vec3{-math.Sin(yaw + angle), 0, -math.Cos(yaw + angle)}
		if hit, ok := components.Solids.Get(app.World).Ray(eye, way, reach, player.Entity()); ok {
			out := radius * hit.Distance / reach
			hud.Rect(x-out*math.Sin(angle)-1.5, y-out*math.Cos(angle)-1.5, 3, 3, canvas.Color{0.6, 1, 0.7, 1})
		}
	}
	hud.Line(x, y+4, x, y-8, 4, canvas.Color{1, 0.8, 0.3, 1})
	return nil
}

func main() { cli.Main(cli.Game{Name: "minimap", Plugins: []engine.Plugin{Minimap{Reach: 10}}}) }
