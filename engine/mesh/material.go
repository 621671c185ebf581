package mesh

import (
	"cmp"
	"image/color"
	"math"
	"sync"
)

// RGB is an sRGB colour, with parts from 0 to 1.
type RGB [3]float32

// White leaves a texture as it is.
var White = RGB{1, 1, 1}

// Linear returns the colour in linear light.
func (c RGB) Linear() (light [3]float32) {
	for i, v := range c {
		if v > 0.04045 {
			light[i] = float32(math.Pow((float64(v)+0.055)/1.055, 2.4))
		} else {
			light[i] = v / 12.92
		}
	}
	return light
}

// FromLinear returns the colour that some linear light has. It is not limited to 1.
func FromLinear(light [3]float32) (c RGB) {
	const endOfLinearPart = 0.0031308
	for i, v := range light {
		if v > endOfLinearPart {
			c[i] = float32(1.055*math.Pow(float64(v), 1/2.4) - 0.055)
		} else {
			c[i] = v * 12.92
		}
	}
	return c
}

// Material is how a surface looks and whether it can be walked through. It
// must not change once a mesh uses it: see Mesh.Recolored.
type Material struct {
	Shading  Shading
	Blending Blending

	Texture   *Texture // nil for plain colour
	Color     RGB      // multiplies the texture
	Specular  RGB
	Shininess float32  // the Phong exponent
	Emissive  RGB      // light of its own, which may be above 1
	Glow      *Texture // if set, multiplies Emissive
	// MinLight is the least light that a surface with Quake's shading has.
	MinLight RGB
	// Transparency is 0 for an opaque surface and 1 for a clear one. BlendOpaque and BlendMask ignore it.
	Transparency float32
	// AlphaCutoff is the alpha under which BlendMask has holes. 0 stands for a half.
	AlphaCutoff float32
	Shader      *Shader

	// Metallic and Roughness go from 0 to 1, and are for PBR. If there is a MetalRough
	// texture, its blue multiplies the first and its green the second.
	Metallic, Roughness float32
	MetalRough          *Texture
	// Normal is a normal map in tangent space, whose green points toward growing v.
	// NormalScale multiplies its slopes, and 0 stands for 1.
	Normal      *Texture
	NormalScale float32
	// Occlusion has in its red how much of the indirect light gets to each point.
	// OcclusionStrength is how much of that applies, and 0 stands for 1.
	Occlusion         *Texture
	OcclusionStrength float32
	// SecondUV is the maps that follow Mesh.SecondUVs. Texture never does.
	SecondUV Maps

	OneSided  bool // drawn only from the side where it winds counter-clockwise
	Passable  bool // bodies and rays go through
	Invisible bool // not drawn, though perhaps solid
	NoShadow  bool // lets light through, as the glass of a lamp does
	Sky       bool // shows the sky and lets the sun in
}

// Maps is a set of a material's textures.
type Maps uint8

// The maps.
const (
	GlowMap Maps = 1 << iota
	MetalRoughMap
	NormalMap
	OcclusionMap
)

// TextureCount is how many textures a material may have.
const TextureCount = 5

// Textures returns all of the material's, any of which may be nil.
func (m *Material) Textures() [TextureCount]*Texture {
	return [...]*Texture{m.Texture, m.Glow, m.MetalRough, m.Normal, m.Occlusion}
}

// Shading is how a surface answers to light.
type Shading uint8

// The kinds of Shading.
const (
	// Phong has diffuse light and highlights. In a scene with no light at all, it looks Unlit.
	Phong Shading = iota
	// Unlit shows its colours as they are, in light or in shadow. It still casts a shadow, and fog hides it.
	Unlit
	// Quake is diffuse, and multiplies colors by light as they are stored, as Quake's engines do.
	// Its shadows are as coarse as theirs.
	Quake
	// PBR is glTF's shading, by metalness and roughness. In a scene with no light at all, it looks Unlit.
	PBR
)

// Blending is how a surface is combined with what lies behind it.
type Blending uint8

// The kinds of Blending. Surfaces with the last two are drawn from back to front, and cast no shadow.
const (
	// BlendAuto follows Material.Transparency and Texture.Alpha.
	BlendAuto Blending = iota
	// BlendOpaque covers what lies behind, whatever its alpha.
	BlendOpaque
	// BlendMask has holes where its texture's alpha is under AlphaCutoff, and is opaque elsewhere.
	BlendMask
	// BlendAlpha is mixed with what lies behind, by its texture's alpha and its Transparency.
	BlendAlpha
	// BlendAdd adds its light to what lies behind, weighted as for BlendAlpha.
	BlendAdd
)

// Shader is GLSL that a material brings.
type Shader struct {
	File   string // for messages
	Source string
	// Displaces and Shades say which of the functions displace and shade it has.
	Displaces, Shades bool
	Reach             float64 // the furthest that it moves a vertex
}

const defaultShininess = 32

// Plain returns a material of one colour.
func Plain(r, g, b float32) *Material {
	return &Material{Color: RGB{r, g, b}, Shininess: defaultShininess}
}

// Textured returns a material that shows a texture.
func Textured(t *Texture) *Material {
	return &Material{Texture: t, Color: White, Shininess: defaultShininess}
}

// Translucent reports whether the material is blended with what lies behind.
func (m *Material) Translucent() bool {
	if m.Blending == BlendAuto {
		return m.Transparency > 0 || m.Texture != nil && m.Texture.Alpha == Blended
	}
	return m.Blending == BlendAlpha || m.Blending == BlendAdd
}

// MatteRoughness is the roughness from which a PBR surface reflects no sky and, unless it is metal, has no highlight.
const MatteRoughness = 0.8

// HasHighlights reports whether how bright the material looks depends on where it is seen from.
func (m *Material) HasHighlights() bool {
	if m.Shading == PBR {
		return m.Metallic > 0 || m.isSmooth()
	}
	return m.Shading == Phong && m.Specular != RGB{}
}

// ReflectsSky reports whether the material may be a smooth metal.
func (m *Material) ReflectsSky() bool { return m.Shading == PBR && m.Metallic > 0 && m.isSmooth() }

func (m *Material) isSmooth() bool { return m.Roughness < MatteRoughness || m.MetalRough != nil }

// Cutoff returns the alpha under which a Masked material has holes.
func (m *Material) Cutoff() float32 { return cmp.Or(m.AlphaCutoff, 0.5) }

// Masked reports whether the material's texture cuts holes in it.
func (m *Material) Masked() bool {
	if m.Texture == nil {
		return false
	}
	return m.Blending == BlendMask || m.Blending == BlendAuto && m.Texture.Alpha == CutOut
}

// Casts reports whether the material has a shadow.
func (m *Material) Casts() bool { return !m.Invisible && !m.NoShadow && !m.Sky && !m.Translucent() }

// HasAnimatedShadow reports whether the material's shadow may change with time.
func (m *Material) HasAnimatedShadow() bool {
	return m.Casts() && (m.displaces() || m.animatedCutOut())
}

// ShadowDiffers reports whether the material's shadow may differ between two times, in seconds.
func (m *Material) ShadowDiffers(before, after float64) bool {
	if m.displaces() {
		return before != after
	}
	return m.animatedCutOut() && m.Texture.FrameAt(before) != m.Texture.FrameAt(after)
}

func (m *Material) displaces() bool { return m.Shader != nil && m.Shader.Displaces }

func (m *Material) animatedCutOut() bool {
	return m.Masked() && len(m.Texture.Frames) > 1
}

// Hides reports whether neither sight nor light can get through the material.
func (m *Material) Hides() bool {
	return m.Casts() && m.Shader == nil && !m.Masked()
}

// Default returns the material of triangles that name none: grey tiles.
var Default = sync.OnceValue(func() *Material {
	return Textured(NewTexture(tiles(color.NRGBA{176, 170, 158, 255}, color.NRGBA{150, 145, 136, 255})))
})
