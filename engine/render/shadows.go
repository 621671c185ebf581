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
		s.cells.SetNumbers(lights.Cells)
		s.table.SetRows(lights.Table)
	}

	r.casting = true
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
	r.casting = false
	lights.JobsDone()
	return nil
}

// resize makes the textures that the lights need. When their sizes change, the planner has every map drawn again.
func (s *shadows) resize(device *gpu.Device, lights *lighting.Planner) (err error) {
	if lights.HasLamps() && s.cells == nil {
		s.cells, s.table = device.NewTable(cellsUnit), device.NewTable(tableUnit)
	}
	if size := lights.Atlas.Size; lights.HasLamps() && (s.atlas == nil || s.atlas.Size != size) {
		s.atlas.Delete()
		s.atlas, err = device.NewShadowTarget(size, false, atlasUnit)
		if err != nil {
			return err
		}
	}
	size := image.Pt(lighting.Cascades, len(lights.Suns)).Mul(lights.Atlas.SunSize)
	if size.Y > 0 && (s.suns == nil || s.suns.Size != size) {
		s.suns.Delete()
		s.suns, err = device.NewShadowTarget(size, true, sunMapsUnit)
	}
	return err
}

func (r *Renderer) drawShadow(job *lighting.Job) {
	if !job.Clear.Empty() {
		r.device.Clear([3]float32{}, job.Clear)
	}
	r.device.Viewport(job.Tile)
	r.beginView(&job.View, nil, gpu.State{Scissor: job.Scissor, Clamp: true})
	r.drawOpaque(job.List)
}
