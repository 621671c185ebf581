//go:build cgo

package gpu

import "github.com/go-gl/gl/v3.3-core/gl"

// Bind puts a texture on a unit and says how it is read, with no calls for what stays the same.
func (d *Device) Bind(unit int, texture *Texture, sampler SamplerDesc) {
	old := d.units[unit]
	d.units[unit] = binding{texture: texture, sampler: sampler, hasSampler: true}
	if texture != old.texture {
		gl.ActiveTexture(gl.TEXTURE0 + uint32(unit))
		gl.BindTexture(gl.TEXTURE_2D, texture.name)
	}
	if !old.hasSampler || sampler != old.sampler {
		gl.BindSampler(uint32(unit), d.sampler(sampler))
	}
}

var wraps = [...]int32{Repeat: gl.REPEAT, ClampToEdge: gl.CLAMP_TO_EDGE, MirroredRepeat: gl.MIRRORED_REPEAT}

// sampler returns the sampler object for a description. There are few, so they are kept for good.
func (d *Device) sampler(desc SamplerDesc) uint32 {
	if name, ok := d.samplers[desc]; ok {
		return name
	}
	name := d.generate(gl.GenSamplers)
	d.samplers[desc] = name

	magnify := either(desc.Filter == Nearest, gl.NEAREST, gl.LINEAR)
	minify := either(desc.Filter >= Trilinear, gl.LINEAR_MIPMAP_LINEAR, magnify)
	gl.SamplerParameteri(name, gl.TEXTURE_MAG_FILTER, int32(magnify))
	gl.SamplerParameteri(name, gl.TEXTURE_MIN_FILTER, int32(minify))
	gl.SamplerParameteri(name, gl.TEXTURE_WRAP_S, wraps[desc.WrapU])
	gl.SamplerParameteri(name, gl.TEXTURE_WRAP_T, wraps[desc.WrapV])
	if desc.Filter == Anisotropic && d.anisotropy >= 1 {
		gl.SamplerParameterf(name, gl.TEXTURE_MAX_ANISOTROPY, d.anisotropy)
	}
	if desc.Compare {
		gl.SamplerParameteri(name, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE)
	}
	if desc.SkipDecoding {
		gl.SamplerParameteri(name, gl.TEXTURE_SRGB_DECODE_EXT, gl.SKIP_DECODE_EXT)
	}
	return name
}
