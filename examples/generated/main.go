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

const (
	steps          = 48
	stepsPerRadian = 4
	rise           = 0.05 // from one step to the next
	radius         = 0.7
)

func buildStaircase(app *engine.App) error {
	var builder mesh.Builder
	builder.Box(nil, mgl64.Vec3{-4, -0.1, -5}, mgl64.Vec3{4, 0, 3}) // the floor, in the default material

	halfSize := mgl64.Vec3{0.16, 0.02, 0.16}
	for i := range steps {
		sin, cos := math.Sincos(float64(i) / stepsPerRadian)
		center := mgl64.Vec3{radius * sin, rise * float64(i+1), radius*cos - 2}
		material := mesh.Plain(0.9, float32(i)/60, 0.3) // from red at the bottom to yellow at the top
		builder.Box(material, center.Sub(halfSize), center.Add(halfSize))
	}

	e := app.World.Spawn(components.Transform)
	components.Triangles.SetValue(e, components.TrianglesData{Mesh: builder.Mesh()})
	components.Light.SetValue(e, components.LightData{
		Sun:       true,
		Toward:    mgl64.Vec3{1, -2, -1},
		Color:     mesh.White,
		Intensity: 1,
	})
	return nil
}

func main() {
	staircase := engine.Func("staircase", buildStaircase)
	cli.Main(cli.Game{Name: "generated", Plugins: []engine.Plugin{staircase}})
}
