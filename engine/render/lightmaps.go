//go:build cgo

package render

import (
	"image"

	"github.com/warren/warren/engine/internal/gpu"
	"github.com/warren/warren/engine/internal/lightmap"
)

// lightmaps is what the GPU has of the baker's work.
type lightmaps struct {
	atlas    *gpu.Texture
	geometry *gpu.Geometry // for the vertices of one list of commands after another
}

// upload brings the texture up to date.
func (l *lightmaps) upload(device *gpu.Device, atlas *lightmap.Atlas, lit bool) {
	if !lit {
		return
	}
	if l.geometry == nil {
		l.geometry = device.NewGeometry(lightmap.Streams.Geometry(0, 0))
	}
	size := image.Pt(max(1, atlas.Size.X), max(1, atlas.Size.Y)) // a shader may be warmed up while it is empty
	if l.atlas == nil || l.atlas.Size() != size {
		if l.atlas != nil {
			l.atlas.Delete()
		}
		l.atlas = device.NewTexture(gpu.TextureDesc{Size: size, Format: gpu.RGBA8})
		// Nothing reads past the edges, and Mesa is quickest with a texture that repeats.
		device.Bind(lightmapUnit, l.atlas, gpu.SamplerDesc{Filter: gpu.Linear})
		atlas.Written = append(atlas.Written[:0], image.Rectangle{Max: atlas.Size})
	}
	for _, area := range atlas.Written {
		for part, texels := range atlas.Parts(area) {
			gpu.WritePart(l.atlas, part, texels)
		}
	}
	atlas.Written = atlas.Written[:0]
}

func (l *lightmaps) setUniforms(p *program, baker *lightmap.Baker) {
	if p.features&lightmapped != 0 {
		size := l.atlas.Size()
		p.Set(p.lightmapFloor, baker.Floor, 0)
		p.Set(p.lightmapTexel, [3]float32{1 / float32(size.X), 1 / float32(size.Y)}, 0)
	}
}
