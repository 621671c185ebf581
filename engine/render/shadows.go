//go:build cgo

package render

import (
	"image"

	"github.com/warren/warren/engine/internal/gpu"
	"github.com/warren/warren/engine/internal/lighting"
)

// shadows is what the shaders read to light a frame.
type shadows struct {
	atlas, suns  *gpu.Target
	cells, table *gpu.Texture
}

// drawShadows brings the shadow maps up to date, and uploads the lamps.
func (r *Renderer) drawShadows(lights *lighting.Planner) error {
	s := &r.shadows
	if err := s.resize(r.device, lights); err != nil {
		return err
	}
	if lights.HasLamps() {
		gpu.SetTable(s.cells, lights.Cells)
		gpu.SetTable(s.table, lights.Table)
	}

	var bound *gpu.Target
	for i := range lights.Jobs {
		job, target := &lights.Jobs[i], s.atlas
		if job.Sun {
			target = s.suns
		}
		if target != bound {
			bound = target
			target.Bind()
		}
		r.drawShadow(job)
	}
	lights.JobsDone()
	return nil
}

// resize makes the textures that the lights need. When their sizes change, the planner has every map drawn again.
func (s *shadows) resize(device *gpu.Device, lights *lighting.Planner) (err error) {
	if lights.HasLamps() && s.cells == nil {
		s.cells = device.NewTexture(gpu.TextureDesc{Format: gpu.R32F})
		s.table = device.NewTexture(gpu.TextureDesc{Format: gpu.RGBA32F})
		device.Bind(cellsUnit, s.cells, gpu.SamplerDesc{})
		device.Bind(tableUnit, s.table, gpu.SamplerDesc{})
	}
	if size := lights.Atlas.Size; lights.HasLamps() && (s.atlas == nil || s.atlas.Size != size) {
		s.atlas.Delete()
		s.atlas, err = newShadowTarget(device, gpu.TextureDesc{Size: size, Format: gpu.Depth16}, atlasUnit)
		if err != nil {
			return err
		}
	}
	size := image.Pt(lighting.Cascades, len(lights.Suns)).Mul(lights.Atlas.SunSize)
	if size.Y > 0 && (s.suns == nil || s.suns.Size != size) {
		s.suns.Delete()
		s.suns, err = newShadowTarget(device, gpu.TextureDesc{Size: size, Format: gpu.Depth24}, sunMapsUnit)
	}
	return err
}

// newShadowTarget makes a target with only depth, whose texture stays on a unit for a sampler2DShadow.
func newShadowTarget(device *gpu.Device, desc gpu.TextureDesc, unit int) (*gpu.Target, error) {
	depth := device.NewTexture(desc)
	device.Bind(unit, depth, gpu.SamplerDesc{Filter: gpu.Linear, Wrap: gpu.ClampToEdge, Compare: true})
	return device.NewTarget(gpu.TargetDesc{Size: desc.Size, Texture: depth})
}

func (r *Renderer) drawShadow(job *lighting.Job) {
	if !job.Clear.Empty() {
		r.device.Clear([3]float32{}, job.Clear)
	}
	r.device.Viewport(job.Tile)
	r.beginView(&job.View, nil, gpu.State{Scissor: job.Scissor, Clamp: true})
	r.drawOpaque(job.List, nil)
}
