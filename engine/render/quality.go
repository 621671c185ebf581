package render

import (
	"github.com/warren/warren/engine/internal/gpu"
	"github.com/warren/warren/engine/mesh"
)

// quality is how frames are drawn, with every default filled in.
type quality struct {
	filter  Filter
	samples int
	// skipDecoding has shaders decode sRGB texels, after filtering, which a software rasteriser finds much quicker.
	skipDecoding bool
	// canSkipDecoding is set if the driver can do so at all.
	canSkipDecoding bool
	// shaderAnisotropy has shaders do the anisotropic filtering. llvmpipe's own visits every texel of a pixel's
	// footprint, and never finishes one that reaches the horizon.
	shaderAnisotropy bool
	// flushes lets a software rasteriser's other threads fill pixels while more triangles are set up.
	flushes bool
}

var (
	gpuFilters = [...]gpu.Filter{Nearest: gpu.Nearest, Linear: gpu.Linear, Trilinear: gpu.Trilinear, Anisotropic: gpu.Anisotropic}
	gpuWraps   = [...]gpu.Wrap{mesh.WrapRepeat: gpu.Repeat, mesh.WrapClamp: gpu.ClampToEdge, mesh.WrapMirror: gpu.MirroredRepeat}
)

// filterOf returns the filter of a texture, whose own choice wins over the settings.
func (q *quality) filterOf(t *mesh.Texture) Filter {
	switch t.Filter {
	case mesh.FilterNearest:
		return Nearest
	case mesh.FilterLinear:
		return max(q.filter, Trilinear)
	default:
		return q.filter
	}
}

// gpuWrap returns a wrap as the driver knows it. An unknown one repeats.
func gpuWrap(wrap mesh.Wrap) gpu.Wrap {
	if int(wrap) >= len(gpuWraps) {
		return gpu.Repeat
	}
	return gpuWraps[wrap]
}

// sampler returns how the driver reads a texture, for a program with some features.
func (q *quality) sampler(t *mesh.Texture, f features) gpu.SamplerDesc {
	filter := min(q.filterOf(t), Anisotropic)
	if q.shaderAnisotropy {
		filter = min(filter, Trilinear)
	}
	skipDecoding := q.skipDecoding || q.canSkipDecoding && f&linearLight == 0
	return gpu.SamplerDesc{
		Filter:       gpuFilters[filter],
		WrapU:        gpuWrap(t.WrapU),
		WrapV:        gpuWrap(t.WrapV),
		SkipDecoding: skipDecoding,
	}
}

// readsStored reports whether a lit scene's shaders can have a texture, which may be nil, as sRGB.
func (q *quality) readsStored(t *mesh.Texture) bool {
	return t == nil || q.canSkipDecoding && t.ColorSpace == mesh.SRGB
}

// shaderDecodes reports whether a texture, which may be nil, reaches a lit scene's shaders as sRGB.
func (q *quality) shaderDecodes(t *mesh.Texture) bool {
	return q.skipDecoding && t != nil && t.ColorSpace == mesh.SRGB
}

// shaderFilters reports whether shaders filter a material's textures anisotropically.
// They do so for all of them or for none, and it would blur a nearest one.
func (q *quality) shaderFilters(m *mesh.Material) bool {
	if !q.shaderAnisotropy || m.Texture == nil && m.Glow == nil {
		return false
	}
	isNearest := func(t *mesh.Texture) bool { return t != nil && t.Filter == mesh.FilterNearest }
	return !isNearest(m.Texture) && !isNearest(m.Glow)
}
