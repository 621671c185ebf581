package picture

import (
	"image"
	"io"
	"math"

	"golang.org/x/image/webp"
)

// decodeWebP reads a WebP file. Package webp returns a lossy one as YCbCr, which package image takes for
// JPEG's kind, from 0 to 255. WebP's is that of video, from 16 to 235, and would look washed out.
func decodeWebP(in io.Reader) (image.Image, error) {
	decoded, err := webp.Decode(in)
	switch lossy := decoded.(type) {
	case *image.YCbCr:
		return fromVideoRange(lossy), err
	case *image.NYCbCrA:
		result := fromVideoRange(&lossy.YCbCr)
		for y := range result.Rect.Dy() {
			for x := range result.Rect.Dx() {
				result.Pix[result.PixOffset(x, y)+3] = lossy.A[lossy.AOffset(x, y)]
			}
		}
		return result, err
	}
	return decoded, err
}

// fromVideoRange converts a picture by Rec. 601.
func fromVideoRange(source *image.YCbCr) *image.NRGBA {
	const (
		black, white  = 16, 235
		neutral       = 128
		redPerCr      = 1.596
		greenPerCb    = -0.392
		greenPerCr    = -0.813
		bluePerCb     = 2.017
		lumaExpansion = float32(math.MaxUint8) / (white - black)
	)
	toByte := func(value float32) uint8 { return uint8(max(0, min(int(value+0.5), math.MaxUint8))) }
	result := image.NewNRGBA(source.Rect)
	for y := range result.Rect.Dy() {
		for x := range result.Rect.Dx() {
			c := source.YCbCrAt(x, y)
			luma := (float32(c.Y) - black) * lumaExpansion
			cb := float32(c.Cb) - neutral
			cr := float32(c.Cr) - neutral
			pixel := result.Pix[result.PixOffset(x, y):][:4]
			pixel[0] = toByte(luma + redPerCr*cr)
			pixel[1] = toByte(luma + greenPerCb*cb + greenPerCr*cr)
			pixel[2] = toByte(luma + bluePerCb*cb)
			pixel[3] = math.MaxUint8
		}
	}
	return result
}
