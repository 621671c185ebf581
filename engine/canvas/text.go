package canvas

import (
	"image"
	"image/draw"
	"math"
	"strings"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// Style is how text is set.
type Style struct {
	Size  float64 // the height of the type, in the canvas's units
	Color Color
	// Align is 0 to start at x, 0.5 to be centred on it and 1 to end there.
	Align float64
	// Shadow keeps the text legible over anything.
	Shadow bool
}

var typeface = sync.OnceValue(func() *opentype.Font {
	f, _ := opentype.Parse(gomedium.TTF) // it is built in
	return f
})

const sheetSide = 1024

// letters packs glyphs into the sheet, in rows, as they are needed.
type letters struct {
	faces  map[int]font.Face
	glyphs map[[2]int]*glyph // by size in pixels and character
	next   image.Point
	below  int
	full   bool
}

type glyph struct {
	box     image.Rectangle // around the pen
	at      image.Point     // in the sheet
	advance float64
}

func (l *letters) clear(c *Canvas) {
	*l = letters{faces: map[int]font.Face{}, glyphs: map[[2]int]*glyph{}}
	c.Sheet = image.NewAlpha(image.Rect(0, 0, sheetSide, sheetSide))
}

func (c *Canvas) glyph(size float64, r rune) *glyph {
	l, pixels := &c.letters, max(1, min(int(math.Round(size*c.scale)), sheetSide/4))
	if g := l.glyphs[[2]int{pixels, int(r)}]; g != nil {
		return g
	}
	if c.Sheet == nil {
		l.clear(c)
	}
	if l.faces[pixels] == nil {
		options := &opentype.FaceOptions{Size: float64(pixels), DPI: 72} // at 72 DPI, a point is a pixel
		l.faces[pixels], _ = opentype.NewFace(typeface(), options)       // it never fails
	}
	box, mask, from, advance, _ := l.faces[pixels].Glyph(fixed.Point26_6{}, r)
	if l.next.X+box.Dx() > sheetSide {
		l.next = image.Pt(0, l.below)
	}
	g := &glyph{box, l.next, float64(advance) / 64}
	if l.next.Y+box.Dy() > sheetSide { // it is missing for one frame, after which the sheet starts afresh
		g.box, l.full = image.Rectangle{}, true
	} else if mask != nil {
		draw.Draw(c.Sheet, box.Sub(box.Min).Add(g.at), mask, from, draw.Src)
	}
	l.next.X, l.below, l.glyphs[[2]int{pixels, int(r)}] = l.next.X+box.Dx(), max(l.below, l.next.Y+box.Dy()), g
	c.Version++
	return g
}

// Measure returns the width of a line of text.
func (c *Canvas) Measure(line string, size float64) (width float64) {
	if c.scale == 0 {
		return 0
	}
	for _, r := range line {
		width += c.glyph(size, r).advance
	}
	return width / c.scale
}

// Text draws a line, with the middle of its capitals at y.
func (c *Canvas) Text(x, y float64, style Style, line string) {
	if c.scale == 0 {
		return
	}
	if style.Shadow {
		offset := max(1/c.scale, style.Size/16)
		c.Text(x+offset, y+offset, Style{Size: style.Size, Color: Color{3: 0.7 * style.Color[3]}, Align: style.Align}, line)
	}
	pen, baseline := (x-style.Align*c.Measure(line, style.Size))*c.scale, math.Round((y+0.36*style.Size)*c.scale)
	for _, r := range line {
		g := c.glyph(style.Size, r)
		left, middle := math.Round(pen)+float64(g.box.Min.X), baseline+float64(g.box.Min.Y+g.box.Max.Y)/2
		pen += g.advance
		if !g.box.Empty() {
			c.add(left, middle, left+float64(g.box.Dx()), middle, float64(g.box.Dy()), &g.at, style.Color)
		}
	}
}

// Wrap breaks text at spaces into lines of at most a width, where it can.
func (c *Canvas) Wrap(text string, size, width float64) (lines []string) {
	for paragraph := range strings.SplitSeq(text, "\n") {
		line := ""
		for word := range strings.SplitAfterSeq(paragraph, " ") {
			if line != "" && c.Measure(line+word, size) > width {
				lines, line = append(lines, strings.TrimSpace(line)), ""
			}
			line += word
		}
		lines = append(lines, line)
	}
	return lines
}
