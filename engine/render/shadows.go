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
	tiles        map[int]*gpu.Target // for drawing one of the atlas's maps, by its side
	cells, table *gpu.Texture
}

const atlasFormat = gpu.Depth16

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

	for i := range lights.Jobs {
		if job := &lights.Jobs[i]; job.Sun {
			r.drawSunShadow(job)
		} else if err := r.drawLampShadow(job); err != nil {
			return err
		}
	}
	lights.JobsDone()
	return nil
}

// resize makes the textures that the lights need. When their sizes change, the planner has every map drawn again.
func (s *shadows) resize(device *gpu.Device, lights *lighting.Planner) (err error) {
	if lights.HasLamps() && s.cells == nil {
		s.tiles = map[int]*gpu.Target{}
		s.cells = device.NewTexture(gpu.TextureDesc{Format: gpu.R32F})
		s.table = device.NewTexture(gpu.TextureDesc{Format: gpu.RGBA32F})
		device.Bind(cellsUnit, s.cells, gpu.SamplerDesc{})
		device.Bind(tableUnit, s.table, gpu.SamplerDesc{})
	}
	if size := lights.Atlas.Size; lights.HasLamps() && (s.atlas == nil || s.atlas.Size != size) {
		s.atlas.Delete()
		s.atlas, err = newShadowTarget(device, gpu.TextureDesc{Size: size, Format: atlasFormat}, atlasUnit)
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
	device.Bind(unit, depth, gpu.SamplerDesc{Filter: gpu.Linear, WrapU: gpu.ClampToEdge, WrapV: gpu.ClampToEdge, Compare: true})
	return device.NewTarget(gpu.TargetDesc{Size: desc.Size, Texture: depth})
}

func (r *Renderer) drawSunShadow(job *lighting.Job) {
	r.shadows.suns.Bind()
	r.device.Clear([3]float32{}, job.Scissor)
	r.device.Viewport(job.Tile)
	r.beginView(&job.View, nil, gpu.State{Scissor: job.Scissor, Clamp: true})
	r.drawOpaque(job.List, nil)
}

// drawLampShadow draws a map by itself, and copies it to the atlas. Drawn in place, it would be
// rounded by where its tile happens to lie, and the picture would depend on earlier frames.
func (r *Renderer) drawLampShadow(job *lighting.Job) (err error) {
	s, size := &r.shadows, job.Tile.Size()
	tile := s.tiles[size.X]
	if tile == nil {
		texture := r.device.NewTexture(gpu.TextureDesc{Size: size, Format: atlasFormat})
		tile, err = r.device.NewTarget(gpu.TargetDesc{Size: size, Texture: texture})
		if err != nil {
			return err
		}
		s.tiles[size.X] = tile
	}
	tile.Bind()
	if job.List == nil {
		r.device.ClearNearest()
	} else {
		r.device.Clear([3]float32{}, image.Rectangle{})
		r.beginView(&job.View, nil, gpu.State{Clamp: true})
		r.drawOpaque(job.List, nil)
	}
	tile.CopyDepth(image.Rectangle{Max: size}, s.atlas, job.Tile.Min)
	return nil
}
