package vorbis

import (
	"math"
	"math/bits"
	"math/cmplx"
)

// transform turns spectra into blocks of samples, for one size of block.
type transform struct {
	size  int       // of a block; a spectrum is half as long
	slope []float32 // the rising half of the window

	before, after []complex128 // the twiddle factors that are applied before and after the FFT
	roots         []complex128 // of unity, for the FFT
	work          []complex128
	folded        []float32
}

func newTransform(size int) *transform {
	half, quarter := size/2, size/4
	t := &transform{size: size, work: make([]complex128, quarter), folded: make([]float32, half)}
	for i := range half {
		sine := math.Sin((float64(i) + 0.5) / float64(half) * math.Pi / 2)
		t.slope = append(t.slope, float32(math.Sin(math.Pi/2*sine*sine)))
	}
	for i := range quarter {
		t.before = append(t.before, cmplx.Rect(1, -math.Pi*(float64(i)+0.25)/float64(half)))
		t.after = append(t.after, cmplx.Rect(1, -math.Pi*float64(i)/float64(half)))
		t.roots = append(t.roots, cmplx.Rect(1, -2*math.Pi*float64(i)/float64(quarter)))
	}
	return t
}

// inverse is the inverse modified discrete cosine transform (IMDCT). It computes a DCT-IV, and
// unfolds that into a block by symmetry. The DCT-IV is a complex FFT of half the
// length, with a multiplication by twiddle factors before and after it.
func (t *transform) inverse(spectrum, block []float32) {
	half, quarter := t.size/2, t.size/4
	shift := bits.LeadingZeros(uint(quarter - 1))
	for i, rotation := range t.before {
		pair := complex(float64(spectrum[2*i]), float64(spectrum[half-1-2*i]))
		t.work[bits.Reverse(uint(i))>>shift] = pair * rotation
	}
	t.fourier()
	for i, rotation := range t.after {
		pair := t.work[i] * rotation
		t.folded[2*i] = float32(real(pair))
		t.folded[half-1-2*i] = float32(-imag(pair))
	}
	for i := range quarter {
		block[i] = t.folded[quarter+i]
		block[half-1-i] = -t.folded[quarter+i]
		block[half+i] = -t.folded[quarter-1-i]
		block[t.size-1-i] = -t.folded[quarter-1-i]
	}
}

// fourier is an in-place radix-2 FFT of t.work, whose values must be in bit-reversed order.
func (t *transform) fourier() {
	work := t.work
	for span := 1; span < len(work); span *= 2 {
		stride := len(work) / (2 * span)
		for i := range span {
			root := t.roots[i*stride]
			for at := i; at < len(work); at += 2 * span {
				even, odd := work[at], work[at+span]*root
				work[at], work[at+span] = even+odd, even-odd
			}
		}
	}
}
