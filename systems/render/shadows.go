//go:build cgo

package render

import (
	"github.com/warren/warren/engine/gfx"
	"github.com/warren/warren/engine/lighting"
)

// shadows is what the shaders read to light a frame.
type shadows struct {
	atlas, suns  *gfx.Target
	cells, table *gfx.Texture
}

// drawShadows brings the shadow maps up to date, and uploads the lamps.
func (r *renderer) drawShadows(lights *lighting.Planner) (err error) {
	s := &r.shadows
	if lights.HasLamps() && s.atlas == nil {
		if s.atlas, err = r.device.NewShadowTarget(lights.Atlas.Size, false, atlasUnit); err != nil {
			return err
		}
		s.cells, s.table = r.device.NewTable(cellsUnit), r.device.NewTable(tableUnit)
	}
	if size := r.air.sunMapsSize(); size.Y > 0 && (s.suns == nil || s.suns.Size != size) {
		s.suns.Delete()
		if s.suns, err = r.device.NewShadowTarget(size, true, sunMapsUnit); err != nil {
			return err
		}
	}
	if lights.HasLamps() {
		s.cells.SetNumbers(lights.Cells)
		s.table.SetRows(lights.Table)
	}

	r.casting = true
	var bound *gfx.Target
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
	return nil
}

func (r *renderer) drawShadow(job *lighting.Job) {
	if !job.Clear.Empty() {
		r.device.Clear([3]float32{}, job.Clear)
	}
	r.device.Viewport(job.Tile)
	r.begin(&job.View, nil, gfx.State{Scissor: job.Scissor, Clamp: true})
	r.drawOpaque(job.List)
}

// largestTile is the side of the sharpest shadow maps.
func largestTile(device *gfx.Device) int {
	if device.Software {
		return 256
	}
	return 512
}
