package picture

import (
	"image"
	"image/color"
	"image/draw"
	"slices"

	xdraw "golang.org/x/image/draw"
)

// This file converts, scales and combines decoded pictures.

// Pixels returns how many pixels a picture has.
func Pixels(picture image.Image) int64 {
	size := picture.Bounds().Size()
	return int64(size.X) * int64(size.Y)
}

// rowReader returns a function that copies a row of a picture, counted from its
// top, as the bytes of an NRGBA. Unlike image/draw, it keeps the colour of clear pixels.
func rowReader(picture image.Image) func(dst []byte, y int) {
	corner := picture.Bounds().Min
	put := func(dst []byte, c color.NRGBA) { *(*[4]byte)(dst) = [4]byte{c.R, c.G, c.B, c.A} }
	switch p := picture.(type) {
	case *image.NRGBA:
		return func(dst []byte, y int) { copy(dst, p.Pix[y*p.Stride:]) }
	case *image.NRGBA64:
		return func(dst []byte, y int) {
			for i := range dst {
				dst[i] = p.Pix[y*p.Stride+2*i]
			}
		}
	case *image.Paletted:
		var palette [256]color.NRGBA
		for i, c := range p.Palette {
			palette[i] = color.NRGBAModel.Convert(c).(color.NRGBA)
		}
		return func(dst []byte, y int) {
			for x, index := range p.Pix[y*p.Stride:][:len(dst)/4] {
				put(dst[4*x:], palette[index])
			}
		}
	}
	return func(dst []byte, y int) { // the decoders' other types are opaque, and then RGBA is the same as NRGBA
		row := &image.RGBA{Pix: dst, Stride: len(dst), Rect: image.Rect(0, 0, len(dst)/4, 1)}
		draw.Draw(row, row.Rect, picture, corner.Add(image.Pt(0, y)), draw.Src)
	}
}

func toNRGBA(picture image.Image) *image.NRGBA {
	if same, ok := picture.(*image.NRGBA); ok {
		return same
	}
	result := image.NewNRGBA(image.Rectangle{Max: picture.Bounds().Size()})
	readRow := rowReader(picture)
	for y := range result.Rect.Dy() {
		readRow(result.Pix[y*result.Stride:][:result.Stride], y)
	}
	return result
}

// Halved returns a picture of half the width and height, rounded up.
func Halved(picture image.Image) *image.NRGBA {
	size := picture.Bounds().Size()
	half := image.NewNRGBA(image.Rect(0, 0, (size.X+1)/2, (size.Y+1)/2))
	readRow := rowReader(picture)
	upper, lower := make([]byte, 4*size.X), make([]byte, 4*size.X)
	for y := range half.Rect.Dy() {
		readRow(upper, 2*y)
		readRow(lower, min(2*y+1, size.Y-1))
		row := half.Pix[y*half.Stride:][:half.Stride]
		for i := range row {
			channel := i % 4
			left := 2*i - channel
			right := min(left+4, len(upper)-4+channel) // an odd width repeats its last column
			sum := int(upper[left]) + int(upper[right]) + int(lower[left]) + int(lower[right])
			row[i] = uint8((sum + 2) / 4)
		}
	}
	return half
}

// MakeOpaque sets the alpha of every pixel to its largest.
func MakeOpaque(picture *image.NRGBA) {
	for i := 3; i < len(picture.Pix); i += 4 {
		picture.Pix[i] = 255
	}
}

// fixUnusedAlpha makes a wholly clear picture opaque: its fourth bytes were only padding.
func fixUnusedAlpha(picture *image.NRGBA) {
	for i := 3; i < len(picture.Pix); i += 4 {
		if picture.Pix[i] != 0 {
			return
		}
	}
	MakeOpaque(picture)
}

// opacityOf returns one channel of a mask, as MTL's -imfchan names it. With
// none, it is the mask's alpha if it has any, and else its brightness.
func opacityOf(mask *image.NRGBA, channel string) *image.Gray {
	const alpha, brightness = 3, -1
	part := slices.Index([]string{"r", "g", "b"}, channel)
	switch {
	case part >= 0:
	case channel == "l" || mask.Opaque():
		part = brightness
	default:
		part = alpha
	}
	gray := image.NewGray(mask.Rect)
	for i := range gray.Pix {
		pixel := mask.Pix[4*i:][:4]
		if part == brightness {
			gray.Pix[i] = luma(pixel)
		} else {
			gray.Pix[i] = pixel[part]
		}
	}
	return gray
}

// luma returns the brightness of a pixel, with the weights of Rec. 601.
func luma(pixel []byte) uint8 {
	return uint8((299*int(pixel[0]) + 587*int(pixel[1]) + 114*int(pixel[2])) / 1000)
}

// WithOpacity returns a picture with a mask's opacity, at the size of the larger. Both pictures may be changed.
func WithOpacity(picture, mask *image.NRGBA, channel string) *image.NRGBA {
	gray := opacityOf(mask, channel)
	if Pixels(mask) > Pixels(picture) {
		xdraw.ApproxBiLinear.Scale(mask, mask.Rect, picture, picture.Rect, draw.Src, nil)
		picture = mask
	}
	width := picture.Rect.Dx()
	height := picture.Rect.Dy()
	for y := range height {
		row := gray.Pix[y*gray.Rect.Dy()/height*gray.Stride:]
		for x := range width {
			picture.Pix[y*picture.Stride+4*x+3] = row[x*gray.Stride/width]
		}
	}
	return picture
}
