package animation

import (
	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/mesh"
)

// cards gives each sprite a rectangle for its Triangles.
type cards struct {
	changes *ecs.Changes
	shared  map[c.SpriteData]*mesh.Mesh // among sprites that appear together
	given   map[*ecs.Entry]*mesh.Mesh
}

func newCards() cards {
	return cards{
		changes: ecs.NewChanges(c.Sprite),
		shared:  map[c.SpriteData]*mesh.Mesh{},
		given:   map[*ecs.Entry]*mesh.Mesh{},
	}
}

func (k *cards) update(w ecs.World) {
	for e := range k.changes.Drain(w) {
		if !e.HasComponent(c.Sprite) {
			k.removeCard(e)
			continue
		}
		sprite := c.Sprite.GetValue(e)
		if k.shared[sprite] == nil {
			k.shared[sprite] = card(sprite)
		}
		c.Triangles.SetValue(e, c.TrianglesData{Mesh: k.shared[sprite]})
		k.given[e] = k.shared[sprite]
	}
	clear(k.shared)
}

// removeCard takes away a former sprite's rectangle, but not a mesh that has taken its place.
func (k *cards) removeCard(e *ecs.Entry) {
	if e.HasComponent(c.Triangles) && c.Triangles.Peek(e).Mesh == k.given[e] {
		e.RemoveComponent(c.Triangles)
	}
	delete(k.given, e)
}

func card(s c.SpriteData) *mesh.Mesh {
	material := mesh.Textured(s.Texture)
	material.Passable = true
	material.NoShadow = true
	if s.Glows {
		material.Shading = mesh.Unlit // not Emissive, which a Tint does not reach
	}
	corner := func(u, v float32) mesh.Vertex {
		position := mgl64.Vec3{float64(u-0.5) * s.Width, float64(v) * s.Height, 0}
		return mesh.Vertex{Position: position, UV: [2]float32{u, v}}
	}
	var b mesh.Builder
	b.Polygon(material, corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1))
	return b.Mesh()
}
