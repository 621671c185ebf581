//go:build cgo

package render

import (
	"image"

	"github.com/warren/warren/engine/canvas"
	"github.com/warren/warren/engine/gfx"
)

// overlay is what draws a canvas.
type overlay struct {
	square  *gfx.Geometry
	sheet   *gfx.Texture
	version int
	rows    []gfx.Rows
}

func (r *renderer) drawHUD(hud *canvas.Canvas, size image.Point) {
	o := &r.overlay
	if len(hud.Quads) == 0 {
		return
	}
	if o.square == nil {
		o.square, o.sheet = r.device.NewGeometry(4, 2, false), r.device.NewTable(sheetUnit)
		corners := []gfx.Point{{}, {Position: [3]float32{1, 0}}, {Position: [3]float32{1, 1}}, {Position: [3]float32{0, 1}}}
		o.square.Write(0, 0, corners, nil, [][3]uint32{{0, 1, 2}, {0, 2, 3}})
	}
	if o.version != hud.Version {
		o.version = hud.Version
		o.sheet.SetMask(hud.Sheet)
	}
	p := r.program(variant{features: flat | textured.when(hud.Sheet != nil)})
	if p == nil {
		return
	}
	o.rows = o.rows[:0]
	for _, q := range hud.Quads {
		o.rows = append(o.rows, gfx.Rows(q))
	}
	r.device.Apply(gfx.State{Depth: gfx.DepthOff, Blend: gfx.BlendOver})
	p.Use()
	p.Set(p.origin, [3]float32{2 / float32(size.X), 2 / float32(size.Y)}, 0)
	o.square.SetInstances(o.rows)
	o.square.DrawInstances(0, 0, 2, len(o.rows))
}
