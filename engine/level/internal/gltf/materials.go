package gltf

import (
	"fmt"
	"slices"

	"github.com/warren/warren/engine/level/internal/desc"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/internal/text"
)

// The alpha modes.
const (
	alphaOpaque = "OPAQUE"
	alphaMask   = "MASK"
	alphaBlend  = "BLEND"
)

// noMaterial stands for the index of a primitive's material, if it has none.
const noMaterial = -1

// maxEmissive keeps a surface's own light within the half floats that the renderer adds it to.
const maxEmissive = 60_000

// surface is a material, and how it needs its mesh's texture coordinates.
type surface struct {
	material *mesh.Material
	mappings []uvMapping // for a point's UV and then for Mesh.SecondUVs, as far as it needs them
}

// materialMap is one of a material's textures.
type materialMap struct {
	info *textureInfo
	use  textureUse
	kind mesh.Maps // 0 for the base colour
}

// maps lists the textures that make a difference to the material, with the most visible first.
func (m *material) maps() []materialMap {
	baseUse := opaqueColor
	if m.AlphaMode == alphaMask || m.AlphaMode == alphaBlend {
		baseUse = colorWithAlpha
	}
	all := []materialMap{{m.PBR.BaseColorTexture, baseUse, 0}}
	if m.Extensions.Unlit == nil {
		if m.NormalTexture != nil && valueOr(m.NormalTexture.Scale, 1) != 0 {
			all = append(all, materialMap{m.NormalTexture, linearData, mesh.NormalMap})
		}
		if m.EmissiveFactor != [3]float32{} {
			all = append(all, materialMap{m.EmissiveTexture, opaqueColor, mesh.GlowMap})
		}
		all = append(all, materialMap{m.PBR.MetalRoughTexture, linearData, mesh.MetalRoughMap})
		if m.OcclusionTexture != nil && valueOr(m.OcclusionTexture.Strength, 1) > 0 {
			all = append(all, materialMap{m.OcclusionTexture, linearData, mesh.OcclusionMap})
		}
	}
	return slices.DeleteFunc(all, func(entry materialMap) bool { return entry.info == nil })
}

// surfaceOf converts a material, which readTextures has checked.
func (p *parser) surfaceOf(index integer) *surface {
	if known := p.materials[index]; known != nil {
		return known
	}
	source := &material{}
	if index != noMaterial {
		source = &p.doc.Materials[index]
	}
	s := &surface{material: source.withoutMaps()}
	for _, entry := range source.maps() {
		if !s.addMap(entry, p.textures[textureRequest{entry.info.Index, entry.use}]) {
			const message = "%s lays out its textures in more than two ways, by UV set or transform, so one is left out"
			p.Warnf(message, label("material", index, source.Name))
		}
	}
	source.setBlending(s.material)
	s.material = p.SharedMaterial(s.material)
	p.materials[index] = s
	return s
}

func (m *material) check() error {
	if !slices.Contains([]string{"", alphaOpaque, alphaMask, alphaBlend}, m.AlphaMode) {
		return fmt.Errorf("there is no alphaMode %s", text.Quote(m.AlphaMode))
	}
	for _, entry := range m.maps() {
		mapping := entry.info.mapping()
		if err := desc.CheckCoordinates(slices.Concat(mapping.u[:], mapping.v[:])); err != nil {
			return fmt.Errorf("a texture's transform: %w", err)
		}
	}
	return nil
}

// saturate limits a number to the range from 0 to 1.
func saturate(x float32) float32 { return max(0, min(x, 1)) }

// colorOf returns the colour of a linear factor. White stays exactly 1, which converting it would not leave it.
func colorOf(linear [3]float32) mesh.RGB {
	for i := range linear {
		linear[i] = saturate(linear[i])
	}
	color := mesh.FromLinear(linear)
	for i := range color {
		if linear[i] == 1 {
			color[i] = 1
		}
	}
	return color
}

func (m *material) baseColor() [4]float32 {
	return valueOr(m.PBR.BaseColorFactor, [4]float32{1, 1, 1, 1})
}

func (m *material) withoutMaps() *mesh.Material {
	base := m.baseColor()
	result := &mesh.Material{Shading: mesh.Unlit, Color: colorOf([3]float32(base[:3])), OneSided: !m.DoubleSided}
	if m.Extensions.Unlit != nil {
		return result
	}
	result.Shading = mesh.PBR
	result.Metallic = saturate(valueOr(m.PBR.MetallicFactor, 1))
	result.Roughness = saturate(valueOr(m.PBR.RoughnessFactor, 1))
	strength := valueOr(m.Extensions.Emissive.Strength, 1)
	var emissive [3]float32
	for i, factor := range m.EmissiveFactor {
		emissive[i] = max(0, min(factor*strength, maxEmissive))
	}
	result.Emissive = mesh.FromLinear(emissive)
	return result
}

// addMap gives the material a texture, which is nil if it could not be read.
// It returns false if that would take a third set of texture coordinates.
func (s *surface) addMap(entry materialMap, t *mesh.Texture) bool {
	const maxMappings = 2
	m := s.material
	if t == nil && entry.kind == 0 {
		t = mesh.Placeholder()
	}
	if t == nil {
		if entry.kind == mesh.GlowMap { // or else the whole surface would glow
			m.Emissive = mesh.RGB{}
		}
		return true
	}
	mapping := entry.info.mapping()
	if !slices.Contains(s.mappings, mapping) {
		if len(s.mappings) == maxMappings {
			s.addMap(entry, nil)
			return false
		}
		s.mappings = append(s.mappings, mapping)
	}
	if mapping != s.mappings[0] {
		m.SecondUV |= entry.kind
	}
	switch entry.kind {
	case mesh.GlowMap:
		m.Glow = t
	case mesh.MetalRoughMap:
		m.MetalRough = t
	case mesh.NormalMap:
		m.Normal = t
		m.NormalScale = valueOr(entry.info.Scale, 1)
	case mesh.OcclusionMap:
		m.Occlusion = t
		m.OcclusionStrength = saturate(valueOr(entry.info.Strength, 1))
	default:
		m.Texture = t
	}
	return true
}

// setBlending gives the alpha mode to a material that has its textures.
func (m *material) setBlending(result *mesh.Material) {
	const defaultCutoff = 0.5
	alpha := saturate(m.baseColor()[3])
	cutoff := valueOr(m.AlphaCutoff, defaultCutoff)
	result.Blending = mesh.BlendOpaque
	switch {
	case m.AlphaMode == alphaBlend:
		result.Blending = mesh.BlendAlpha
		result.Transparency = 1 - alpha
	case m.AlphaMode != alphaMask || cutoff <= 0: // nothing is under the cutoff
	case alpha < cutoff: // everything is
		result.Invisible = true
	case result.Texture != nil:
		result.Blending = mesh.BlendMask
		result.AlphaCutoff = cutoff / alpha
	}
}
