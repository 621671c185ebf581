package lightmap

import (
	"math"

	"github.com/warren/warren/engine/mesh"
)

// albedo is the mean color of a material.
type albedo struct{ linear, stored rgb }

// albedoOfHit returns that of the triangle which the last ray has hit.
func (g *gatherer) albedoOfHit() albedo {
	m := g.object.Mesh
	material := m.Material(g.face)
	color, known := g.albedos[material]
	if !known {
		color = albedoOf(material)
		g.albedos[material] = color
	}
	if m.Details == nil {
		return color
	}
	if vertex := m.Details[m.Faces[g.face][0]].Color; vertex[3] != 0 {
		stored := addScaled(rgb{}, rgb{float32(vertex[0]), float32(vertex[1]), float32(vertex[2])}, 1.0/math.MaxUint8)
		color.stored = multiplied(color.stored, stored)
		color.linear = multiplied(color.linear, rgb{toLinear(stored[0]), toLinear(stored[1]), toLinear(stored[2])})
	}
	return color
}

// albedoOf averages a material's texture over a few of its texels.
func albedoOf(m *mesh.Material) albedo {
	const samples = 256
	mean := albedo{linear: rgb{1, 1, 1}, stored: rgb{1, 1, 1}}
	if m.Texture != nil {
		mean = albedo{}
		picture := m.Texture.Frames[0]
		for i := range samples {
			_, across := math.Modf(float64(i) * math.Phi)
			texel := picture.NRGBAAt(int(across*float64(picture.Rect.Dx())), i*picture.Rect.Dy()/samples)
			stored := addScaled(rgb{}, rgb{float32(texel.R), float32(texel.G), float32(texel.B)}, 1.0/math.MaxUint8)
			linear := stored
			if m.Texture.ColorSpace == mesh.SRGB {
				linear = mesh.RGB(stored).Linear()
			}
			accumulate(&mean.stored, &stored, 1.0/samples)
			accumulate(&mean.linear, &linear, 1.0/samples)
		}
	}
	return albedo{linear: multiplied(mean.linear, m.Color.Linear()), stored: multiplied(mean.stored, m.Color)}
}
