//go:build cgo

package render

import (
	"github.com/warren/warren/engine/internal/gpu"
)

// overlay is what draws a canvas.
type overlay struct {
	square  *gpu.Geometry
	sheet   *gpu.Texture
	version int
	rows    []gpu.Rows
}

func (r *Renderer) drawHUD(frame *Frame) {
	o, canvas := &r.overlay, frame.HUD
	wanted := frame.Windowed || frame.Settings.HUD
	if !wanted || canvas == nil || len(canvas.Quads) == 0 {
		return
	}
	if o.square == nil {
		o.square = r.device.NewGeometry(4, 2, false)
		o.sheet = r.device.NewTable(sheetUnit)
		corners := []gpu.Point{{}, {Position: [3]float32{1, 0}}, {Position: [3]float32{1, 1}}, {Position: [3]float32{0, 1}}}
		o.square.Write(0, 0, corners, nil, [][3]uint32{{0, 1, 2}, {0, 2, 3}})
	}
	if o.version != canvas.Version {
		o.version = canvas.Version
		o.sheet.SetMask(canvas.Sheet)
	}
	p := r.program(variant{features: hud | textured.when(canvas.Sheet != nil)})
	if p == nil {
		return
	}
	o.rows = o.rows[:0]
	for _, q := range canvas.Quads {
		o.rows = append(o.rows, gpu.Rows(q))
	}
	r.device.Apply(gpu.State{Depth: gpu.DepthOff, Blend: gpu.BlendOver})
	p.Use()
	p.Set(p.origin, [3]float32{2 / float32(frame.Size.X), 2 / float32(frame.Size.Y)}, 0)
	o.square.SetInstances(o.rows)
	o.square.DrawInstances(0, 0, 2, len(o.rows))
}
