package render

import (
	"github.com/warren/warren/engine/internal/gpu"
	"github.com/warren/warren/engine/internal/lightmap"
	"github.com/warren/warren/engine/internal/vertex"
	"github.com/warren/warren/engine/mesh"
)

// pass is what the commands that draw one view, or one shadow map, have in common.
// It chooses the program and the state for each material.
type pass struct {
	// For the frame.
	quality     quality
	features    features // of the environment
	skyFeatures features
	suns        int
	additive    bool // see Settings.Additive

	// For the view.
	view      *View
	base      gpu.State // which keeps drawing inside the view
	clipSlack float64   // see plannedView
	casting   bool      // a shadow map is being drawn
}

// draws reports whether a material appears in the pass.
func (p *pass) draws(m *mesh.Material) bool {
	if p.casting {
		return m.Casts()
	}
	return !m.Invisible
}

// variant picks the program for a material, on a mesh with some streams.
func (p *pass) variant(m *mesh.Material, streams vertex.Set, tint mesh.RGB, light lightmap.Source) variant {
	v := variant{features: cutOut.when(m.Masked()) | rigFeatures(streams)}
	if s := m.Shader; s != nil {
		v.features |= displaced.when(s.Displaces) | shaded.when(s.Shades && !p.casting)
		if v.features&(displaced|shaded) != 0 {
			v.custom = s
		}
	}
	switch {
	case p.casting:
		v.features |= textured.when(m.Masked())
		return v
	case m.Sky:
		return variant{features: p.skyFeatures | clipped.when(p.base.Clip) | rigFeatures(streams)}
	}

	v.features |= p.features&(foggy|linearLight|toneMapped) |
		clipped.when(p.base.Clip) |
		hasVertexColor.when(streams.Has(vertex.Color)) |
		vertexAlpha.when(streams.Has(vertex.Color) && m.Blending == mesh.BlendAlpha) |
		secondUV.when(streams.Has(vertex.SecondUV) && m.SecondUV != 0) |
		textured.when(m.Texture != nil) |
		glowing.when(m.Glow != nil) |
		additive.when(m.Blending == mesh.BlendAdd) |
		anisotropic.when(p.quality.shaderFilters(m)) |
		multisampled.when(p.quality.samples > 1) |
		tinted.when(tint != mesh.White || m.Color != mesh.White || m.Emissive != mesh.RGB{} || m.Transparency > 0)
	if p.features&linearLight == 0 {
		return v
	}
	v.features |= lightmapped.when(light.HasLightmap()) | probed.when(light == lightmap.FromProbe) |
		occlusionMapped.when(m.Occlusion != nil && m.Shading != mesh.Unlit) |
		roughSheen.when(m.Shading == mesh.PBR && !m.HasHighlights())
	if p.keepsStoredColors(m, v, light) {
		v.features &^= linearLight
		v.features |= gammaProduct.when(m.Shading == mesh.Phong)
		return v
	}
	v.features |= decodeImage.when(p.quality.shaderDecodes(m.Texture)) |
		decodeGlow.when(p.quality.shaderDecodes(m.Glow)) |
		linearOutput.when(m.Translucent() && !p.additive)
	if m.Shading != mesh.Unlit && light != lightmap.FromLightmap {
		v.features |= phong | p.features&(lamps|spots|inverseSquares) | p.reflectionFeatures(m)
		if light == lightmap.FromLightmapAndUnbakeable {
			v.features |= onlyUnbakeable
		} else {
			v.suns = p.suns
		}
	}
	return v
}

func rigFeatures(streams vertex.Set) features {
	return skinned.when(streams.Has(vertex.Joints)) | moreJoints.when(streams.Has(vertex.MoreJoints)) |
		morphed.when(streams.Has(vertex.MorphPoint))
}

// reflectionFeatures returns those for how a material answers to the light that shaders work out.
func (p *pass) reflectionFeatures(m *mesh.Material) features {
	f := normalMapped.when(m.Normal != nil)
	switch {
	case !m.HasHighlights():
		return f
	case m.Shading == mesh.Phong:
		return f | glossy
	case m.ReflectsSky() && p.features&reflectsSky != 0:
		f |= reflectsSky | p.skyFeatures&(panorama|linearPanorama)
	}
	return f | pbr | metalRoughMapped.when(m.MetalRough != nil)
}

// keepsStoredColors reports whether a variant in a lit scene can do without linear light. Quake's materials are meant
// to. Others spare a software rasteriser the two conversions, if they do nothing but multiply colors.
func (p *pass) keepsStoredColors(m *mesh.Material, v variant, light lightmap.Source) bool {
	switch {
	case light != lightmap.FromLightmap && m.Shading != mesh.Unlit, v.features&(toneMapped|occlusionMapped|roughSheen) != 0:
		return false
	case m.Shading == mesh.Quake:
		return p.quality.readsStored(m.Texture) && p.quality.readsStored(m.Glow)
	}
	const needLinear = tinted | hasVertexColor | foggy | shaded | glowing
	return v.features&needLinear == 0 && !m.Translucent() && p.quality.shaderDecodes(m.Texture)
}

// state returns how a material's fragments reach the target. A mirrored object winds the other way.
func (p *pass) state(m *mesh.Material, v variant, mirrored bool) gpu.State {
	state := p.base
	state.Cull = m.OneSided && !p.casting && v.features&lightmapped == 0 // the baker has chosen the side
	state.Mirrored = mirrored != (p.view.Frame.Det() < 0)
	state.Linear = v.features&linearOutput != 0
	switch {
	case p.additive && !p.casting:
		state.Blend, state.Depth = gpu.BlendAdd, gpu.DepthOff
	case m.Blending == mesh.BlendAdd:
		state.Blend, state.Depth = gpu.BlendAdd, gpu.DepthTestOnly
	case m.Translucent():
		state.Blend, state.Depth = gpu.BlendOver, gpu.DepthTestOnly
	}
	return state
}
