// Generated makes a world in code: a spiral staircase, as solid as any that is loaded.
//
//	go run ./examples/generated walk
package main

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/systems/cli"
)

var staircase = engine.Func("staircase", func(app *engine.App) error {
	var b mesh.Builder
	b.Box(nil, mgl64.Vec3{-4, -0.1, -5}, mgl64.Vec3{4, 0, 3})
	for i := range 48 {
		sin, cos := math.Sincos(float64(i) / 4)
		centre, half := mgl64.Vec3{0.7 * sin, 0.05 * float64(i+1), 0.7*cos - 2}, mgl64.Vec3{0.16, 0.02, 0.16}
		b.Box(mesh.Plain(0.9, float32(i)/60, 0.3), centre.Sub(half), centre.Add(half))
	}
	e := app.World.Spawn(components.Transform)
	components.Triangles.SetValue(e, components.TrianglesData{Mesh: b.Mesh()})
	components.Light.SetValue(e, components.LightData{Sun: true, Toward: mgl64.Vec3{1, -2, -1}, Color: mesh.White, Intensity: 1})
	return nil
})

func main() { cli.Main(cli.Game{Name: "generated", Plugins: []engine.Plugin{staircase}}) }
