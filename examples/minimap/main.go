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

const rays = 240

// These sizes are in the units of the HUD, which is canvas.Height high.
const (
	radius  = 100
	margin  = 20
	dotSize = 3
)

var (
	backgroundColor = canvas.Color{0, 0, 0, 0.6}
	wallColor       = canvas.Color{0.6, 1, 0.7, 1}
	playerColor     = canvas.Color{1, 0.8, 0.3, 1}
)

func (m Minimap) draw(app *engine.App) error {
	hud := components.HUD.Get(app.World)
	centerX := hud.Width() - radius - margin
	centerY := float64(radius + margin)
	hud.Rect(centerX-radius, centerY-radius, 2*radius, 2*radius, backgroundColor)

	player := components.Player.MustFirst(app.World)
	eye := components.Eye(player).Position()
	yaw := mgl64.DegToRad(components.Camera.Get(player).Yaw)
	maxDistance := m.Reach * components.Level.Get(app.World).Eye
	solids := components.Solids.Get(app.World)

	// Cast rays all around the eye, and draw a dot where each one hits.
	for i := range rays {
		angle := 2 * math.Pi * float64(i) / rays
		direction := mgl64.Vec3{-math.Sin(yaw + angle), 0, -math.Cos(yaw + angle)}
		hit, ok := solids.Ray(eye, direction, maxDistance, player.Entity())
		if !ok {
			continue
		}
		distance := radius * hit.Distance / maxDistance
		x := centerX - distance*math.Sin(angle)
		y := centerY - distance*math.Cos(angle)
		hud.Rect(x-dotSize/2.0, y-dotSize/2.0, dotSize, dotSize, wallColor)
	}
	hud.Line(centerX, centerY+4, centerX, centerY-8, 4, playerColor)
	return nil
}

func main() {
	cli.Main(cli.Game{Name: "minimap", Plugins: []engine.Plugin{Minimap{Reach: 10}}})
}
