// Package animation shows each components.Sprite and components.Animation.
package animation

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/ecs/filter"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/mesh"
)

// Plugin adds the system "animation".
type Plugin struct{}

// Requires names the plugin that sprites turn to.
func (Plugin) Requires() []string { return []string{"camera"} }

var (
	sprites  = ecs.NewQuery(filter.Contains(c.Sprite, c.Drawn))
	animated = ecs.NewQuery(filter.Contains(c.Animation, c.Drawn))
)

// Build adds the plugin to an app.
func (Plugin) Build(app *engine.App) error {
	changes, cards := ecs.NewChanges(c.Sprite), map[c.SpriteData]*mesh.Mesh{}
	app.Add(engine.System{Name: "animation", Stage: engine.Transform, After: []string{"camera"}, Run: func(app *engine.App) error {
		for e := range changes.Drain(app.World) {
			if !e.HasComponent(c.Sprite) {
				e.RemoveComponent(c.Triangles)
				continue
			}
			sprite := c.Sprite.GetValue(e)
			if cards[sprite] == nil {
				cards[sprite] = card(sprite)
			}
			c.Triangles.SetValue(e, c.TrianglesData{Mesh: cards[sprite]})
		}
		clear(cards) // sprites that appear together share a mesh
		eye := c.Frame.Get(app.World).View.Eye()
		for e := range sprites.Iter(app.World) {
			drawn := c.Drawn.Get(e)
			drawn.Y, drawn.Z = geom.Up(1), cmp.Or(eye.Sub(drawn.Origin).Level().Unit(), geom.Vec{Z: 1})
			drawn.X = drawn.Y.Cross(drawn.Z)
		}
		for e := range animated.Iter(app.World) {
			animate(e, max(0, app.Clock.Seconds()))
		}
		return nil
	}})
	return nil
}

func card(s c.SpriteData) *mesh.Mesh {
	material := mesh.Textured(s.Texture)
	if material.Passable, material.NoShadow = true, true; s.Glows {
		material.Color, material.Emissive, material.Glow = mesh.RGB{}, mesh.White, s.Texture
	}
	var b mesh.Builder
	corner := func(u, v float32) mesh.Vertex {
		return mesh.Vertex{Position: mgl64.Vec3{float64(u-0.5) * s.Width, float64(v) * s.Height, 0}, UV: [2]float32{u, v}}
	}
	b.Polygon(material, corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1))
	return b.Mesh()
}

func animate(e *ecs.Entry, seconds float64) {
	a := c.Animation.Get(e)
	_, phase := math.Modf(seconds / math.Abs(cmp.Or(a.Period, 1)))
	if len(a.Frames) > 0 {
		if frame := a.Frames[int(phase*float64(len(a.Frames)))]; !e.HasComponent(c.Triangles) || c.Triangles.Peek(e).Mesh != frame {
			c.Triangles.SetValue(e, c.TrianglesData{Mesh: frame})
		}
	}
	if a.Spin != 0 || a.Hover != 0 {
		turn := geom.Rotation(a.Spin*seconds, geom.Up(1))
		show := geom.FromMat4(&turn)
		show.Origin = geom.Up(a.Hover * math.Sin(2*math.Pi*phase))
		c.Drawn.SetValue(e, c.Placed.Peek(e).Mul(&show))
	}
}
