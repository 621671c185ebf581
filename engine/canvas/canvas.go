// Package canvas lays out what is drawn over a frame: panels, lines and text.
// It makes a list of quads and a sheet of glyphs for a renderer to draw. Glyphs
// are made at the size that they are shown, so text is sharp at any scale.
package canvas

import (
	"image"
	"math"
)

// Height is the height of every canvas, in its own units. Y runs down from the top.
const Height = 720

// Color is sRGB and opacity, from 0 to 1.
type Color [4]float32

// Faded returns the colour with its opacity scaled.
func (c Color) Faded(by float64) Color {
	c[3] *= float32(max(0, min(1, by)))
	return c
}

// Quad is a thick line, in pixels: x and y of each end, its thickness, 1 for a
// glyph, that glyph's corner in the sheet, and its colour.
type Quad [12]float32

// These are the indices of the values that follow a Quad's ends and thickness.
const (
	quadIsGlyph = 5
	quadSheetX  = 6
	quadSheetY  = 7
	quadColor   = 8
)

// Canvas is one frame's drawing. The zero value needs a Begin.
type Canvas struct {
	Quads []Quad
	Sheet *image.Alpha // nil until there is text
	// Version changes whenever the sheet does.
	Version int

	size  image.Point
	scale float64 // pixels in a unit
	atlas glyphAtlas
}

// Begin clears the canvas, for a picture whose size is given in pixels.
func (c *Canvas) Begin(size image.Point) {
	c.Quads = c.Quads[:0]
	c.size = size
	c.scale = float64(size.Y) / Height
	if c.atlas.full {
		c.atlas.clear(c)
	}
}

// Width returns the canvas's width, which follows from the picture's shape.
func (c *Canvas) Width() float64 {
	return Height * float64(max(1, c.size.X)) / float64(max(1, c.size.Y))
}

// Rect fills a rectangle, snapped to whole pixels.
func (c *Canvas) Rect(x, y, width, height float64, color Color) {
	left, top := math.Round(x*c.scale), math.Round(y*c.scale)
	right := max(left+1, math.Round((x+width)*c.scale))
	bottom := max(top+1, math.Round((y+height)*c.scale))
	c.add(left, (top+bottom)/2, right, (top+bottom)/2, bottom-top, nil, color)
}

// Line draws a line.
func (c *Canvas) Line(x0, y0, x1, y1, thickness float64, color Color) {
	if x0 != x1 || y0 != y1 {
		c.add(x0*c.scale, y0*c.scale, x1*c.scale, y1*c.scale, max(1, thickness*c.scale), nil, color)
	}
}

func (c *Canvas) add(x0, y0, x1, y1, thickness float64, glyph *image.Point, color Color) {
	q := Quad{float32(x0), float32(y0), float32(x1), float32(y1), float32(thickness)}
	copy(q[quadColor:], color[:])
	if glyph != nil {
		q[quadIsGlyph] = 1
		q[quadSheetX] = float32(glyph.X)
		q[quadSheetY] = float32(glyph.Y)
	}
	if c.scale > 0 && color[3] > 0 {
		c.Quads = append(c.Quads, q)
	}
}
