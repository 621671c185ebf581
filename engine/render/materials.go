//go:build cgo

package render

import (
	"github.com/warren/warren/engine/internal/gpu"
	"github.com/warren/warren/engine/mesh"
)

// draws reports whether a material appears in the view that is being drawn.
func (r *Renderer) draws(m *mesh.Material) bool {
	if r.casting {
		return m.Casts()
	}
	return !m.Invisible
}

// variant picks the program for a material, in the view that is being drawn.
// ofObject is the features that its mesh and its object bring.
func (r *Renderer) variant(m *mesh.Material, ofObject features) variant {
	v := variant{features: cutOut.when(m.Texture != nil && m.Texture.Alpha == mesh.CutOut)}
	if s := m.Shader; s != nil {
		v.features |= displaced.when(s.Displaces) | shaded.when(s.Shades && !r.casting)
		if v.features&(displaced|shaded) != 0 {
			v.custom = s
		}
	}
	switch {
	case r.casting:
		v.features |= textured.when(v.features&cutOut != 0)
		return v
	case m.Sky:
		return variant{features: r.environment.skyFeatures() | r.viewFeatures&clipped}
	}
	v.suns = len(r.environment.suns)
	isLit := r.environment.features&lit != 0
	v.features |= r.viewFeatures | r.environment.features | ofObject |
		textured.when(m.Texture != nil) |
		glowing.when(m.Glow != nil) |
		anisotropic.when(r.quality.shaderAnisotropy && (m.Texture != nil || m.Glow != nil)) |
		multisampled.when(r.quality.samples > 1) |
		glossy.when(isLit && m.Specular != mesh.RGB{}) |
		tinted.when(m.Color != mesh.White || m.Emissive != mesh.RGB{} || m.Transparency > 0) |
		linearOutput.when(isLit && m.Translucent() && !r.additive)
	return v
}

// useMaterial sets everything up for a material. It returns nil if that fails.
func (r *Renderer) useMaterial(b *batch, instancing features, mirrored bool) *program {
	m := b.material
	v := r.variant(m.Material, hasVertexColor.when(b.stored.hasVertexColor)|tinted.when(b.tint != mesh.White))
	v.features |= instancing
	p := r.program(v)
	if p == nil && v.custom != nil { // it is drawn plain until its shader is mended
		v.features &^= displaced | shaded
		v.custom = nil
		p = r.program(v)
	}
	if p == nil {
		return nil
	}

	state := r.base
	state.Cull = m.OneSided && !r.casting
	state.Mirrored = mirrored != (r.view.Frame.Det() < 0)
	if r.additive && !r.casting {
		state.Blend, state.Depth = gpu.BlendAdd, gpu.DepthOff
	} else if m.Translucent() {
		state.Blend, state.Depth = gpu.BlendOver, gpu.DepthTestOnly
	}
	state.Linear = v.features&linearOutput != 0
	r.device.Apply(state)
	r.useProgram(p)
	m.texture.bind(imageUnit, r.seconds)
	m.glow.bind(glowUnit, r.seconds)
	p.Set(p.color, r.tintedColor(m, b.tint), 1-m.Transparency)
	p.Set(p.emissive, m.emissive, 0)
	p.Set(p.specular, m.specular, m.Shininess)
	if v.custom != nil {
		p.Set(p.custom, [3]float32{float32(v.custom.Reach)}, 0)
	}
	return p
}

// tintedColor returns a material's colour times a tint, as shaders work with it.
func (r *Renderer) tintedColor(m *material, tint mesh.RGB) [3]float32 {
	if tint == mesh.White {
		return m.color
	}
	factor := workingColor(tint, r.store.lit)
	return [3]float32{m.color[0] * factor[0], m.color[1] * factor[1], m.color[2] * factor[2]}
}

// useProgram starts to use a program, and sets its uniforms for the view if that is new to it.
func (r *Renderer) useProgram(p *program) {
	p.Use()
	if p.viewNumber == r.viewNumber {
		return
	}
	p.viewNumber = r.viewNumber
	eye := r.view.Eye()
	p.SetMatrix(p.projection, r.projection)
	p.Set(p.eye, eye.Narrow(), float32(r.seconds))
	p.Set(p.clip, r.view.Clip.Normal.Narrow(), float32(r.view.Clip.Height(eye)+r.clipSlack))
	p.Set(p.clipSlack, [3]float32{float32(r.clipSlack)}, 0)
	if r.casting {
		return
	}
	r.environment.setUniforms(p, eye, r.seconds)
	g := r.grid
	gridSize := [3]float32{float32(g.Size[0]), float32(g.Size[1]), float32(g.Size[2])}
	p.Set(p.gridOrigin, g.Origin.Narrow(), float32(1/g.Cell))
	p.Set(p.gridSize, gridSize, float32(g.First))
}
