//go:build cgo

package render

import (
	"github.com/warren/warren/engine/internal/gpu"
	"github.com/warren/warren/engine/internal/vertex"
)

// overlay is what draws a canvas.
type overlay struct {
	square  *gpu.Geometry
	sheet   *gpu.Texture
	version int
	rows    []gpu.Rows
}

// create makes the unit square that every quad is an instance of, and the texture for the glyphs.
func (o *overlay) create(device *gpu.Device) {
	square := vertex.Data{Faces: [][3]uint32{{0, 1, 2}, {0, 2, 3}}}
	vertex.Put(&square, vertex.Position, [][3]float32{{0, 0}, {1, 0}, {1, 1}, {0, 1}})
	o.square = device.NewGeometry(square.Streams().Geometry(square.Len(), len(square.Faces)))
	o.square.WriteVertices(0, square.Interleave(nil, 0, square.Len()))
	o.square.WriteTriangles(0, square.Faces)
	o.sheet = device.NewTexture(gpu.TextureDesc{Format: gpu.R8})
	device.Bind(sheetUnit, o.sheet, gpu.SamplerDesc{})
}

func (r *Renderer) drawHUD(frame *Frame) {
	o, canvas := &r.overlay, frame.HUD
	wanted := frame.Windowed || frame.Settings.HUD
	if !wanted || canvas == nil || len(canvas.Quads) == 0 {
		return
	}
	if o.square == nil {
		o.create(r.device)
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
