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

const (
	sheetSide    = 1024
	maxGlyphSize = sheetSide / 4 // in pixels

	halfCapHeight = 0.36     // as a share of the type's size
	shadowOffset  = 1.0 / 16 // as a share of the type's size
	shadowOpacity = 0.7
)

// glyphAtlas packs glyphs into the sheet, in rows, as they are needed.
type glyphAtlas struct {
	faces     map[int]font.Face // by size in pixels
	glyphs    map[[2]int]*glyph // by size in pixels and character
	next      image.Point       // where the next glyph goes
	rowBottom int               // where the next row starts
	full      bool
}

type glyph struct {
	box     image.Rectangle // relative to the pen
	at      image.Point     // its corner in the sheet
	advance float64         // how far it moves the pen, in pixels
}

func (a *glyphAtlas) clear(c *Canvas) {
	*a = glyphAtlas{faces: map[int]font.Face{}, glyphs: map[[2]int]*glyph{}}
	c.Sheet = image.NewAlpha(image.Rect(0, 0, sheetSide, sheetSide))
}

// glyph returns a character's glyph at a size, and draws it into the sheet if it is new.
func (c *Canvas) glyph(size float64, r rune) *glyph {
	atlas := &c.atlas
	pixels := max(1, min(int(math.Round(size*c.scale)), maxGlyphSize))
	key := [2]int{pixels, int(r)}
	if g := atlas.glyphs[key]; g != nil {
		return g
	}
	if c.Sheet == nil {
		atlas.clear(c)
	}
	if atlas.faces[pixels] == nil {
		options := &opentype.FaceOptions{Size: float64(pixels), DPI: 72} // at 72 DPI, a point is a pixel
		atlas.faces[pixels], _ = opentype.NewFace(typeface(), options)   // it never fails
	}
	box, mask, maskOrigin, advance, _ := atlas.faces[pixels].Glyph(fixed.Point26_6{}, r)
	if atlas.next.X+box.Dx() > sheetSide {
		atlas.next = image.Pt(0, atlas.rowBottom)
	}
	g := &glyph{box: box, at: atlas.next, advance: float64(advance) / 64} // the advance is in 26.6 fixed point
	if atlas.next.Y+box.Dy() > sheetSide {
		// The glyph is missing for one frame, after which Begin empties the sheet.
		g.box = image.Rectangle{}
		atlas.full = true
	} else if mask != nil {
		draw.Draw(c.Sheet, box.Sub(box.Min).Add(g.at), mask, maskOrigin, draw.Src)
	}
	atlas.next.X += box.Dx()
	atlas.rowBottom = max(atlas.rowBottom, atlas.next.Y+box.Dy())
	atlas.glyphs[key] = g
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
		offset := max(1/c.scale, style.Size*shadowOffset)
		shadow := Style{Size: style.Size, Color: Color{0, 0, 0, shadowOpacity * style.Color[3]}, Align: style.Align}
		c.Text(x+offset, y+offset, shadow, line)
	}
	pen := (x - style.Align*c.Measure(line, style.Size)) * c.scale
	baseline := math.Round((y + halfCapHeight*style.Size) * c.scale)
	for _, r := range line {
		g := c.glyph(style.Size, r)
		left := math.Round(pen) + float64(g.box.Min.X)
		middle := baseline + float64(g.box.Min.Y+g.box.Max.Y)/2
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
				lines = append(lines, strings.TrimSpace(line))
				line = ""
			}
			line += word
		}
		lines = append(lines, line)
	}
	return lines
}
