package mesh

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"sync"
)

// Alpha says what a texture's alpha channel holds. Materials with BlendAuto follow it.
type Alpha uint8

// The kinds of Alpha.
const (
	Opaque  Alpha = iota
	CutOut        // texels are there or not, as in a fence
	Blended       // many are partly there, as in stained glass
)

// ColorSpace says what the numbers in a texture mean.
type ColorSpace uint8

// The colour spaces.
const (
	SRGB      ColorSpace = iota // as in a photograph or a painting
	LinearRGB                   // in proportion to light
)

// Wrap says what a texture shows outside the coordinates 0 to 1.
type Wrap uint8

// The kinds of Wrap. Any other value repeats.
const (
	WrapRepeat Wrap = iota
	WrapClamp       // its edges are drawn out
	WrapMirror      // it repeats, and every other copy is flipped
)

// Filter says how a texture is sampled.
type Filter uint8

// The filters.
const (
	FilterAuto    Filter = iota // as the graphics settings say
	FilterNearest               // sharp texels, as for pixel art
	FilterLinear                // smooth, with mipmaps
)

// Texture is a picture, or several shown in turn. Its bottom edge is at v = 0.
// It must not change once a mesh uses it.
type Texture struct {
	Frames []*image.NRGBA
	Rate   float64 // frames a second
	Alpha  Alpha

	ColorSpace   ColorSpace
	WrapU, WrapV Wrap
	Filter       Filter
}

// FrameAt returns the index of the frame that shows at a time, in seconds.
func (t *Texture) FrameAt(seconds float64) int { return int(max(0, seconds*t.Rate)) % len(t.Frames) }

// Check returns an error if the texture cannot be drawn. What NewTexture makes always can.
func (t *Texture) Check() error {
	if len(t.Frames) == 0 {
		return errors.New("the texture has no Frames: make it with mesh.NewTexture")
	}
	for i, frame := range t.Frames {
		if frame == nil || frame.Rect.Empty() {
			return fmt.Errorf("the texture's Frames[%d] has no pixels", i)
		}
	}
	return nil
}

// NewTexture makes a texture from one picture or the frames of an animation,
// and works out its Alpha. The Placeholder's picture stands in for one that is nil or empty, or if there are none.
func NewTexture(pictures ...image.Image) *Texture {
	const (
		defaultRate = 5
		holeBelow   = 16  // a texel with less alpha than this is a hole
		opaqueFrom  = 240 // and one with at least this much is opaque
	)
	t := &Texture{Rate: defaultRate}
	if len(pictures) == 0 {
		pictures = []image.Image{nil}
	}
	var holes, partial, all int
	for _, picture := range pictures {
		if picture == nil || picture.Bounds().Empty() {
			picture = placeholderPicture()
		}
		frame := image.NewNRGBA(image.Rectangle{Max: picture.Bounds().Size()})
		draw.Draw(frame, frame.Rect, picture, picture.Bounds().Min, draw.Src)
		t.Frames = append(t.Frames, frame)
		for i := 3; i < len(frame.Pix); i += 4 {
			all++
			if alpha := frame.Pix[i]; alpha < holeBelow {
				holes++
			} else if alpha < opaqueFrom {
				partial++
			}
		}
	}
	if holes > 0 {
		for _, frame := range t.Frames {
			fillHoles(frame)
		}
	}
	switch {
	case partial*4 > all-holes: // over a quarter of what shows, which is more than a cut-out's soft rim
		t.Alpha = Blended
	case holes > 0:
		t.Alpha = CutOut
	}
	return t
}

// fillHoles gives clear texels the average colour of the visible ones.
// Otherwise, filtering would draw a dark fringe around them.
func fillHoles(picture *image.NRGBA) {
	const alpha = 3 // the index of that channel
	var sum [4]int
	for texel := range slices.Chunk(picture.Pix, 4) {
		if texel[alpha] >= 128 {
			for channel, value := range texel {
				sum[channel] += int(value)
			}
		}
	}
	if sum[alpha] == 0 {
		return
	}
	var average [3]uint8
	for channel := range average {
		average[channel] = uint8(min(255, sum[channel]*255/sum[alpha]))
	}
	for texel := range slices.Chunk(picture.Pix, 4) {
		if texel[alpha] == 0 {
			copy(texel, average[:])
		}
	}
}

// Placeholder returns the texture that stands in for a missing one.
var Placeholder = sync.OnceValue(func() *Texture {
	return NewTexture(placeholderPicture())
})

func placeholderPicture() *image.NRGBA {
	return tiles(color.NRGBA{190, 130, 190, 255}, color.NRGBA{120, 110, 130, 255})
}

func tiles(light, dark color.NRGBA) *image.NRGBA {
	const size, tile = 128, 64
	picture := image.NewNRGBA(image.Rect(0, 0, size, size))
	for y := range size {
		for x := range size {
			c := light
			if (x/tile+y/tile)%2 == 1 {
				c = dark
			}
			if (x+1)%tile < 2 || (y+1)%tile < 2 { // the joint between tiles
				c = color.NRGBA{dark.R / 2, dark.G / 2, dark.B / 2, 255}
			}
			picture.SetNRGBA(x, y, c)
		}
	}
	return picture
}
