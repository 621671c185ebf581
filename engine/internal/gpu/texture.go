//go:build cgo

package gpu

import (
	"image"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/go-gl/gl/v3.3-core/gl"
	"golang.org/x/image/draw"
)

// pixelFormats holds OpenGL's three names for each format.
var pixelFormats = [...]struct {
	storage             int32
	channels, component uint32
}{
	RGBA8:   {gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE},
	SRGBA8:  {gl.SRGB8_ALPHA8, gl.RGBA, gl.UNSIGNED_BYTE},
	R8:      {gl.R8, gl.RED, gl.UNSIGNED_BYTE},
	R32F:    {gl.R32F, gl.RED, gl.FLOAT},
	RGBA16F: {gl.RGBA16F, gl.RGBA, gl.HALF_FLOAT},
	RGBA32F: {gl.RGBA32F, gl.RGBA, gl.FLOAT},
	Depth16: {gl.DEPTH_COMPONENT16, gl.DEPTH_COMPONENT, gl.UNSIGNED_INT},
	Depth24: {gl.DEPTH_COMPONENT24, gl.DEPTH_COMPONENT, gl.UNSIGNED_INT},
}

// NewTexture makes a texture whose texels are undefined.
func (d *Device) NewTexture(desc TextureDesc) *Texture {
	t := &Texture{device: d, name: d.generate(gl.GenTextures), desc: desc}
	if desc.Size != (image.Point{}) {
		t.allocate(desc.Size, nil)
	}
	return t
}

// edit makes this the texture that OpenGL's calls change.
func (t *Texture) edit() {
	gl.ActiveTexture(gl.TEXTURE0 + scratchUnit)
	gl.BindTexture(gl.TEXTURE_2D, t.name)
}

// allocate gives the texture a new size, and fills it unless texels is nil.
func (t *Texture) allocate(size image.Point, texels unsafe.Pointer) {
	t.desc.Size = size
	t.device.Allocated = true
	t.edit()
	f := pixelFormats[t.desc.Format]
	gl.TexImage2D(gl.TEXTURE_2D, 0, f.storage, int32(size.X), int32(size.Y), 0, f.channels, f.component, texels)
}

// SetPicture makes an RGBA8 or SRGBA8 texture a picture, with mipmaps, so that v = 0 is its bottom edge.
// One larger than the driver takes is scaled down.
func (t *Texture) SetPicture(picture *image.NRGBA) {
	size, limit := picture.Rect.Size(), t.device.MaxTexture
	flipped := image.NewNRGBA(image.Rect(0, 0, min(size.X, limit), min(size.Y, limit)))
	if flipped.Rect.Size() == size {
		for y := range size.Y {
			row := picture.Pix[y*picture.Stride:][:flipped.Stride]
			copy(flipped.Pix[(size.Y-1-y)*flipped.Stride:], row)
		}
	} else {
		draw.ApproxBiLinear.Scale(flipped, flipped.Rect, picture, picture.Rect, draw.Src, nil)
		flip(flipped.Pix, flipped.Stride)
	}
	t.allocate(flipped.Rect.Size(), unsafe.Pointer(&flipped.Pix[0]))
	gl.GenerateMipmap(gl.TEXTURE_2D)
}

// flip turns rows of pixels upside down.
func flip(pixels []byte, stride int) {
	spare := slices.Clone(pixels[:stride])
	for top, bottom := 0, len(pixels)-stride; top < bottom; top, bottom = top+stride, bottom-stride {
		copy(spare, pixels[top:])
		copy(pixels[top:top+stride], pixels[bottom:])
		copy(pixels[bottom:], spare)
	}
}

// SetMask makes an R8 texture a picture, the top row first. Its width must be a multiple of 4.
func (t *Texture) SetMask(mask *image.Alpha) {
	t.allocate(mask.Rect.Size(), unsafe.Pointer(&mask.Pix[0]))
}

// SetTable fills an R32F or RGBA32F texture with a list, and enlarges it if need be.
// Entry i lies at column i mod 2^TableShift.
func SetTable[T float32 | [4]float32](t *Texture, entries []T) {
	const width = 1 << TableShift
	wholeRows, rest := len(entries)/width, len(entries)%width
	if wholeRows >= t.desc.Size.Y {
		// Always a power of two: Mesa compiles shaders again when that changes.
		t.allocate(image.Pt(width, min(2<<bits.Len(uint(wholeRows)), t.device.MaxTexture)), nil)
	}
	Write(t, image.Rect(0, 0, width, wholeRows), entries)
	Write(t, image.Rect(0, wholeRows, rest, wholeRows+1), entries[wholeRows*width:])
}

// Write replaces a rectangle of a texture, row by row. A T is one texel of its format, and a
// row's bytes must be a multiple of 4. Mipmaps stay as they are.
func Write[T any](t *Texture, r image.Rectangle, texels []T) {
	if r.Empty() {
		return
	}
	texels = texels[:r.Dx()*r.Dy()] // the driver reads so many
	t.edit()
	f := pixelFormats[t.desc.Format]
	gl.TexSubImage2D(gl.TEXTURE_2D, 0, int32(r.Min.X), int32(r.Min.Y), int32(r.Dx()), int32(r.Dy()),
		f.channels, f.component, unsafe.Pointer(&texels[0]))
}

// WritePart is Write, for texels whose rows are as far apart as those of the whole texture.
func WritePart[T any](t *Texture, r image.Rectangle, texels []T) {
	width := t.desc.Size.X
	_ = texels[(r.Dy()-1)*width+r.Dx()-1] // the driver reads as far as this
	gl.PixelStorei(gl.UNPACK_ROW_LENGTH, int32(width))
	Write(t, r, texels)
	gl.PixelStorei(gl.UNPACK_ROW_LENGTH, 0)
}

// Size returns the texture's.
func (t *Texture) Size() image.Point { return t.desc.Size }

// Delete frees the texture.
func (t *Texture) Delete() { t.device.destroy(gl.DeleteTextures, t.name) }
