//go:build cgo

package render

import (
	"image"
	"maps"
	"slices"

	"github.com/warren/warren/engine/internal/gpu"
	"github.com/warren/warren/engine/mesh"
)

// Each surface's own shader applies the tone map, so that costs no pass over the screen and no target of floats.
// Bloom undoes the curve to find the light that was too bright. It blurs that by halving its size again and again,
// and then adds each size to the next larger one.

// postProcessor has the targets and shaders of post-processing, from when they are first needed.
type postProcessor struct {
	source  *gpu.Target             // a copy of the picture, for shaders to read
	halves  []*gpu.Target           // of light that blooms, the largest first
	shaders map[string]*mesh.Shader // by the GLSL of their effects
}

// postProcess changes the finished picture, and leaves it bound.
func (r *Renderer) postProcess(frame *Frame) error {
	r.deleteUnusedEffects(frame.Effects)
	var bloom float32
	if toneMap := frame.Environment.ToneMap; toneMap != nil && r.environment.lit {
		bloom = float32(toneMap.Bloom)
	}
	if !(bloom > 0) && len(frame.Effects) == 0 {
		return nil
	}
	if err := r.post.resize(r.device, frame.Size); err != nil {
		return err
	}
	if bloom > 0 {
		r.drawBloom(bloom)
	}
	for _, effect := range frame.Effects {
		r.screen.picture.CopyTo(r.post.source)
		v := variant{features: post, step: applyEffect, custom: r.post.shaderOf(effect)}
		r.drawStep(v, r.post.source, r.screen.picture, gpu.State{}, effect.Values)
	}
	r.screen.picture.Bind()
	return nil
}

func (p *postProcessor) resize(device *gpu.Device, size image.Point) error {
	const smallestHeight = 4 // so that a glow is the same share of a picture of any size
	if p.source != nil && p.source.Size == size {
		return nil
	}
	for _, target := range append(p.halves, p.source) {
		target.Delete()
	}
	p.source, p.halves = nil, nil
	newTarget := func(size image.Point, format gpu.PixelFormat) (*gpu.Target, error) {
		texture := device.NewTexture(gpu.TextureDesc{Size: size, Format: format})
		return device.NewTarget(gpu.TargetDesc{Size: size, Texture: texture})
	}
	for half := size; len(p.halves) == 0 || half.Y >= 2*smallestHeight; {
		half = image.Pt((half.X+1)/2, (half.Y+1)/2)
		target, err := newTarget(half, gpu.RGBA16F)
		if err != nil {
			return err
		}
		p.halves = append(p.halves, target)
	}
	// Drivers disagree on whether a copy to another format decodes sRGB, so it has the picture's where that can be read raw.
	format := gpu.RGBA8
	if device.CanSkipDecoding {
		format = gpu.SRGBA8
	}
	var err error
	p.source, err = newTarget(size, format)
	return err
}

func (r *Renderer) drawBloom(strength float32) {
	source, halves := r.post.source, r.post.halves
	r.screen.picture.CopyTo(source)
	r.drawStep(variant{features: post, step: findExcess}, source, halves[0], gpu.State{}, [4]float32{})
	blurring := variant{features: post, step: blur}
	for i := 1; i < len(halves); i++ {
		r.drawStep(blurring, halves[i-1], halves[i], gpu.State{}, [4]float32{})
	}
	for i := len(halves) - 1; i > 0; i-- {
		r.drawStep(blurring, halves[i], halves[i-1], gpu.State{Blend: gpu.BlendAdd}, [4]float32{})
	}
	r.bindForPost(glowUnit, halves[0])
	share := strength / float32(len(halves))
	r.drawStep(variant{features: post, step: addBloom}, source, r.screen.picture, gpu.State{}, [4]float32{share})
}

func (r *Renderer) bindForPost(unit int, target *gpu.Target) {
	r.device.Bind(unit, target.Texture, gpu.SamplerDesc{
		Filter: gpu.Linear, WrapU: gpu.ClampToEdge, WrapV: gpu.ClampToEdge, SkipDecoding: r.device.CanSkipDecoding,
	})
}

// drawStep fills one target from another. If its program does not compile, it leaves that as it is.
func (r *Renderer) drawStep(v variant, from, to *gpu.Target, state gpu.State, values [4]float32) {
	const corners = 4
	p := r.program(v)
	if p == nil {
		return
	}
	to.Bind()
	state.Depth = gpu.DepthOff
	r.device.Apply(state)
	r.bindForPost(imageUnit, from)
	p.Use()
	p.Set(p.values, [3]float32(values[:3]), values[3])
	p.Set(p.eye, [3]float32{}, float32(r.seconds))
	r.device.DrawFan(corners)
}

func (p *postProcessor) shaderOf(effect Effect) *mesh.Shader {
	if p.shaders == nil {
		p.shaders = map[string]*mesh.Shader{}
	}
	if p.shaders[effect.GLSL] == nil {
		p.shaders[effect.GLSL] = &mesh.Shader{File: "the effect's GLSL", Source: effect.GLSL}
	}
	return p.shaders[effect.GLSL]
}

// deleteUnusedEffects frees their programs once there are many. Until then, an effect can come and go for nothing.
func (r *Renderer) deleteUnusedEffects(effects []Effect) {
	const maxKept = 32
	if len(r.post.shaders) <= maxKept+len(effects) {
		return
	}
	maps.DeleteFunc(r.post.shaders, func(glsl string, shader *mesh.Shader) bool {
		isUsed := slices.ContainsFunc(effects, func(e Effect) bool { return e.GLSL == glsl })
		if !isUsed {
			r.deletePrograms(shader)
		}
		return !isUsed
	})
}
