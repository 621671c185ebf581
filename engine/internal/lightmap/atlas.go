package lightmap

import (
	"image"
	"iter"
	"math/bits"
	"slices"

	"github.com/warren/warren/engine/internal/freelist"
)

// Texel is the red, green and blue of a lightmap, and an alpha that is full on a sealed surface.
type Texel = [4]uint8

// Atlas is the one texture that holds all lightmaps. They lie side by side on shelves, each of which
// takes those of about one height. Its first texel is dark.
type Atlas struct {
	// Size is always a power of two each way, and only its height changes. Mesa would otherwise compile shaders again.
	Size image.Point
	// Written lists what has changed, for a renderer to upload and then empty.
	Written []image.Rectangle

	pages     [][]Texel // of pageHeight rows each, as far as they have been used
	maxHeight int
	freeRows  freelist.List
	shelves   map[int][]*shelf // by height
	used      int              // texels
}

type shelf struct {
	rows  freelist.Span
	free  freelist.List
	users int
}

const (
	atlasWidth     = 1024
	pageHeight     = 128
	maxAtlasHeight = 16384
)

func newAtlas(maxTexture int) Atlas {
	a := Atlas{maxHeight: min(maxTexture, maxAtlasHeight), shelves: map[int][]*shelf{}}
	a.freeRows = freelist.List{{First: 1, Size: a.maxHeight - 1}}
	return a
}

func (a *Atlas) row(y int) []Texel {
	return a.pages[y/pageHeight][y%pageHeight*atlasWidth:][:atlasWidth]
}

// Parts yields those parts of an area that have texels, each with the texels from its corner on. Their rows are Size.X apart.
func (a *Atlas) Parts(area image.Rectangle) iter.Seq2[image.Rectangle, []Texel] {
	return func(yield func(image.Rectangle, []Texel) bool) {
		for i := area.Min.Y / pageHeight; i < len(a.pages) && i*pageHeight < area.Max.Y; i++ {
			part := area.Intersect(image.Rect(0, i*pageHeight, atlasWidth, (i+1)*pageHeight))
			if !yield(part, a.pages[i][part.Min.Y%pageHeight*atlasWidth+part.Min.X:]) {
				return
			}
		}
	}
}

// shelfHeight rounds a height up to one of four steps in each doubling.
func shelfHeight(height int) int {
	step := 1 << max(0, bits.Len(uint(height))-3)
	return (height + step - 1) / step * step
}

// allocate finds room for a rectangle, and reports whether there was any.
func (a *Atlas) allocate(size image.Point) (at image.Point, ok bool) {
	height := shelfHeight(size.Y)
	var found *shelf
	for _, s := range slices.Backward(a.shelves[height]) { // the newest is the likeliest to have room
		if s.free.Find(size.X) >= 0 {
			found = s
			break
		}
	}
	if found == nil {
		if size.X > atlasWidth || a.freeRows.Find(height) < 0 {
			return at, false
		}
		found = &shelf{rows: a.freeRows.Allocate(height), free: freelist.List{{Size: atlasWidth}}}
		a.shelves[height] = append(a.shelves[height], found)
		a.grow(found.rows.End())
	}
	found.users++
	a.used += size.X * size.Y
	return image.Pt(found.free.Allocate(size.X).First, found.rows.First), true
}

// grow makes the atlas at least so high.
func (a *Atlas) grow(height int) {
	for len(a.pages)*pageHeight < height {
		a.pages = append(a.pages, make([]Texel, atlasWidth*pageHeight))
	}
	rows := len(a.pages) * pageHeight
	a.Size = image.Pt(atlasWidth, 1<<bits.Len(uint(rows-1)))
}

func (a *Atlas) release(at, size image.Point) {
	height := shelfHeight(size.Y)
	shelves := a.shelves[height]
	i := slices.IndexFunc(shelves, func(s *shelf) bool { return s.rows.First == at.Y })
	s := shelves[i]
	s.free.Release(freelist.Span{First: at.X, Size: size.X})
	s.users--
	a.used -= size.X * size.Y
	if s.users == 0 {
		a.freeRows.Release(s.rows)
		a.shelves[height] = slices.Delete(shelves, i, i+1)
	}
}

// maxWritten is the number of rectangles beyond which it is quicker to upload all that lies between them.
const maxWritten = 256

func (a *Atlas) noteWritten(areas []image.Rectangle) {
	a.Written = append(a.Written, areas...)
	if len(a.Written) > maxWritten {
		var all image.Rectangle
		for _, area := range a.Written {
			all = all.Union(area)
		}
		a.Written = append(a.Written[:0], all)
	}
}
