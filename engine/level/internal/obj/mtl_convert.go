package obj

import (
	"cmp"
	"math"
	"slices"

	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/internal/text"
)

// This file turns what an MTL file says into what its author saw. See docs/obj-models.md.

// rawColor is a colour as written: in sRGB or in linear light, and perhaps above 1.
type rawColor [3]float64

var rawWhite = rawColor{1, 1, 1}

func (c rawColor) brightest() float64 { return slices.Max(c[:]) }

func (c rawColor) isGray() bool {
	const tolerance = 0.5 / 255 // less than a screen can show
	return c.brightest()-slices.Min(c[:]) < tolerance
}

func (c rawColor) times(s float64) rawColor { return rawColor{c[0] * s, c[1] * s, c[2] * s} }

// reflectance brings a colour that cannot be above 1 into range, keeping its hue.
func (c rawColor) reflectance() rawColor {
	const minByteValue = 10 // from here on, it was written from 0 to 255
	if c.brightest() >= minByteValue {
		return c.times(1 / max(255, c.brightest()))
	}
	return c.times(1 / max(1, c.brightest()))
}

// srgb converts a colour from 0 to 1.
func (c rawColor) srgb(linear bool) mesh.RGB {
	shown := mesh.RGB{float32(min(c[0], 1)), float32(min(c[1], 1)), float32(min(c[2], 1))}
	if linear {
		return mesh.FromLinear(shown)
	}
	return shown
}

// applyMaterial gives a name after usemtl the materials that its definition describes.
func (r *parser) applyMaterial(use *materialUse, m *mtlMaterial) {
	material := *mesh.Plain(1, 1, 1)
	material.Texture = r.surfaceTexture(m)
	if m.emissiveMap != nil {
		material.Glow, _ = r.mapTexture(m.emissiveMap)
	}
	material.Normal, material.NormalScale = r.normalMap(m)
	material.Specular, material.Shininess = m.highlight()
	material.Transparency = float32(1 - m.effectiveOpacity())
	if material.Transparency == 1 {
		r.ReportElsewhere(m.place.Problem(text.Warning,
			"the material "+text.Quote(use.name)+" is wholly clear (d 0), so its faces are not seen"))
	}
	// A vertex has one pair of texture coordinates, so only one map's scale and offset can apply.
	if mainMap := cmp.Or(m.diffuseMap, m.opacityMap, m.emissiveMap, m.normalMap, m.bumpMap); mainMap != nil {
		use.scale = mainMap.scale
		use.offset = mainMap.offset
	}
	use.ignoresVertexColors = m.diffuseMap != nil && m.exporter.replacesColors()
	use.plain = r.SharedMaterial(m.colored(material, m.diffuseColor(false)))
	use.withVertexColors = use.plain
	if r.colors.list != nil {
		use.withVertexColors = r.SharedMaterial(m.colored(material, m.diffuseColor(true)))
	}
}

// diffuseColor returns what multiplies the texture and any vertex colours. A
// grey Kd beside a texture is only an exporter's default, and is ignored.
func (m *mtlMaterial) diffuseColor(hasVertexColors bool) rawColor {
	textured := m.diffuseMap != nil
	isReplaced := (textured || hasVertexColors) && m.exporter.replacesColors()
	if m.diffuse == nil || isReplaced || textured && m.diffuse.isGray() {
		return rawWhite
	}
	return m.diffuse.reflectance()
}

// colored returns a material with its diffuse and emissive colours, which together
// may not pass 1: the screen would cut off one part, and change the hue.
func (m *mtlMaterial) colored(material mesh.Material, diffuse rawColor) *mesh.Material {
	var emissive rawColor
	if m.emissive != nil {
		emissive = *m.emissive
	}
	if m.emissiveMap != nil && (emissive.brightest() == 0 || m.exporter == blender) {
		emissive = rawWhite
	}
	strength := max(1, emissive.brightest())
	linear := m.exporter.writesLinearLight()
	material.Emissive = emissive.times(1 / strength).srgb(linear)
	material.Color = diffuse.srgb(linear)
	hasOwnMap := m.emissiveMap != nil && (m.diffuseMap == nil || m.emissiveMap.name != m.diffuseMap.name)
	if emissive.brightest() == 0 || hasOwnMap {
		return &material // an emissive map of its own lights only parts of the surface
	}
	if m.diffuseMap != nil {
		material.Glow = material.Texture
	}
	material.Color = diffuse.times(1 / strength).srgb(linear)
	share := float32(1)
	for i, part := range material.Color {
		if part > 0 {
			share = min(share, (1-material.Emissive[i])/part)
		}
	}
	for i := range material.Color {
		material.Color[i] *= share
	}
	return &material
}

// highlight returns the colour and the Phong exponent of the highlight.
func (m *mtlMaterial) highlight() (mesh.RGB, float32) {
	const usualExponent, firstShinyModel = 32, 2
	exponent := float64(usualExponent)
	if m.exponent != nil {
		exponent = *m.exponent
	}
	matte := exponent < 1 || m.illum != nil && *m.illum < firstShinyModel
	if m.specular == nil || matte || m.exporter == sketchUp { // SketchUp has no highlights, but writes a Ks
		return mesh.RGB{}, usualExponent
	}
	color := m.specular.reflectance()
	if m.exporter == blender {
		color, exponent = principledHighlight(color, exponent)
	}
	return color.srgb(m.exporter.writesLinearLight()), float32(exponent)
}

// principledHighlight matches the peak and the width of Blender's highlight.
// Blender writes Ns as 1000·(1 - roughness)², and a Ks of 1 reflects 8% head on.
func principledHighlight(ks rawColor, ns float64) (color rawColor, exponent float64) {
	const fullReflectance, smoothest = 0.08, 0.1
	roughness := max(1-math.Sqrt(ns/1000), smoothest)
	alphaSquared := math.Pow(roughness, 4)
	color = ks.times(fullReflectance / (4 * alphaSquared))
	return color.times(1 / max(1, color.brightest())), max(1, (1/alphaSquared-1)/2)
}

// effectiveOpacity returns the opacity that multiplies the texture's. Exporters
// disagree on which way round d and Tr go, and seldom mean a surface to vanish.
func (m *mtlMaterial) effectiveOpacity() float64 {
	d, tr := m.opacity, m.transparency
	switch {
	case m.opacityMap != nil && (m.exporter == blender || d != nil && *d == 0):
		return 1 // the picture takes its place
	case d != nil && *d == 0 && (m.exporter == blender || tr != nil && *tr == 1):
		return 0
	case d != nil && *d > 0:
		return min(*d, 1)
	case tr != nil && *tr < 1:
		return 1 - *tr
	case m.filter != nil && m.filter.brightest() > 0 && d == nil && tr == nil: // Maya writes its opacity as Tf
		return min((m.filter[0]+m.filter[1]+m.filter[2])/3, 1)
	}
	return 1
}

// ignoresTextureAlpha reports whether the alpha of map_Kd holds something other
// than opacity: the material says how opaque it is, and has no map_d.
func (m *mtlMaterial) ignoresTextureAlpha() bool {
	return (m.opacity != nil || m.transparency != nil) && m.opacityMap == nil && !m.exporter.showsTextureAlpha()
}
