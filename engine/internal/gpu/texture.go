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

// Texture is a picture or a table that shaders can read.
type Texture struct {
	device *Device
	name   uint32
	size   image.Point
}

// scratchUnit is where textures are bound to be changed. No shader reads it.
const scratchUnit = 15

func (d *Device) newTexture(size image.Point) *Texture {
	t := &Texture{d, d.generate(gl.GenTextures), size}
	t.Bind(scratchUnit)
	return t
}

// NewTexture uploads a picture, with mipmaps, so that v = 0 is its bottom edge.
// One larger than the driver takes is scaled down. If linear is set, shaders
// read it as linear light, and else as stored.
func (d *Device) NewTexture(picture *image.NRGBA, linear bool) *Texture {
	size := picture.Rect.Size()
	flipped := image.NewNRGBA(image.Rect(0, 0, min(size.X, d.MaxTexture), min(size.Y, d.MaxTexture)))
	if flipped.Rect.Size() == size {
		draw.Draw(flipped, flipped.Rect, picture, picture.Rect.Min, draw.Src)
	} else {
		draw.ApproxBiLinear.Scale(flipped, flipped.Rect, picture, picture.Rect, draw.Src, nil)
	}
	flip(flipped.Pix, flipped.Stride)
	t := d.newTexture(flipped.Rect.Size())
	gl.TexImage2D(gl.TEXTURE_2D, 0, int32(either(linear, gl.SRGB8_ALPHA8, gl.RGBA8)), int32(t.size.X), int32(t.size.Y), 0,
		gl.RGBA, gl.UNSIGNED_BYTE, unsafe.Pointer(&flipped.Pix[0]))
	gl.GenerateMipmap(gl.TEXTURE_2D)
	return t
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

// Bind puts the texture on a unit.
func (t *Texture) Bind(unit int) {
	gl.ActiveTexture(gl.TEXTURE0 + uint32(unit))
	gl.BindTexture(gl.TEXTURE_2D, t.name)
}

// Delete frees the texture.
func (t *Texture) Delete() { t.device.destroy(gl.DeleteTextures, t.name) }

// TableShift is the base-two logarithm of the width of a table.
const TableShift = 10

// NewTable makes a texture for numbers, which stays on a unit. Entry i lies at
// column i mod 2^TableShift.
func (d *Device) NewTable(unit int) *Texture {
	t := d.newTexture(image.Point{})
	filter(gl.NEAREST)
	t.Bind(unit)
	return t
}

func filter(kind int32) {
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, kind)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, kind)
}

// SetNumbers fills a table with one number in each entry.
func (t *Texture) SetNumbers(values []float32) { fill(t, values, gl.R32F, gl.RED) }

// SetRows fills a table with four numbers in each entry.
func (t *Texture) SetRows(values [][4]float32) { fill(t, values, gl.RGBA32F, gl.RGBA) }

// SetMask makes a table one byte for each pixel of a picture, the top row first. Its width must be a multiple of 4.
func (t *Texture) SetMask(mask *image.Alpha) {
	t.Bind(scratchUnit)
	gl.TexImage2D(gl.TEXTURE_2D, 0, gl.R8, int32(mask.Rect.Dx()), int32(mask.Rect.Dy()), 0,
		gl.RED, gl.UNSIGNED_BYTE, unsafe.Pointer(&mask.Pix[0]))
}

func fill[T any](t *Texture, values []T, storage int32, format uint32) {
	const width = 1 << TableShift
	t.Bind(scratchUnit)
	whole, rest := len(values)/width, len(values)%width
	if whole >= t.size.Y {
		// Always a power of two: Mesa compiles shaders again when that changes.
		t.size = image.Pt(width, min(2<<bits.Len(uint(whole)), t.device.MaxTexture))
		t.device.Allocated = true
		gl.TexImage2D(gl.TEXTURE_2D, 0, storage, width, int32(t.size.Y), 0, format, gl.FLOAT, nil)
	}
	if whole > 0 {
		gl.TexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, width, int32(whole), format, gl.FLOAT, unsafe.Pointer(&values[0]))
	}
	if rest > 0 {
		gl.TexSubImage2D(gl.TEXTURE_2D, 0, 0, int32(whole), int32(rest), 1,
			format, gl.FLOAT, unsafe.Pointer(&values[whole*width]))
	}
}

// Sampling is how texels become a fragment's colour.
type Sampling struct {
	Linear, Mipmaps, Anisotropic bool
	// SkipDecoding hands shaders sRGB texels as they are stored. It needs Device.CanSkipDecoding.
	SkipDecoding bool
}

// Sampler reads the repeating textures of some units in one way.
type Sampler struct {
	device *Device
	name   uint32
	how    Sampling
}

// NewSampler makes a sampler for the units, with the zero Sampling.
func (d *Device) NewSampler(units ...int) *Sampler {
	s := &Sampler{device: d, name: d.generate(gl.GenSamplers)}
	for _, unit := range units {
		gl.BindSampler(uint32(unit), s.name)
	}
	s.apply()
	return s
}

// Set changes how the sampler reads. Anisotropy is left out if the driver lacks it.
func (s *Sampler) Set(how Sampling) {
	if how != s.how {
		s.how = how
		s.apply()
	}
}

func (s *Sampler) apply() {
	magnify := either(s.how.Linear, gl.LINEAR, gl.NEAREST)
	gl.SamplerParameteri(s.name, gl.TEXTURE_MAG_FILTER, int32(magnify))
	gl.SamplerParameteri(s.name, gl.TEXTURE_MIN_FILTER, int32(either(s.how.Mipmaps, gl.LINEAR_MIPMAP_LINEAR, magnify)))
	if most := s.device.anisotropy; most >= 1 {
		gl.SamplerParameterf(s.name, gl.TEXTURE_MAX_ANISOTROPY, float32(either(s.how.Anisotropic, uint32(most), 1)))
	}
	if s.device.CanSkipDecoding {
		decode := either(s.how.SkipDecoding, gl.SKIP_DECODE_EXT, gl.DECODE_EXT)
		gl.SamplerParameteri(s.name, gl.TEXTURE_SRGB_DECODE_EXT, int32(decode))
	}
}
