package vorbis

import "math/bits"

// bitReader reads a packet, lowest bit first.
type bitReader struct {
	data []byte
	at   int // in bits
	// ended is set by reading past the end, which gives zeros. An encoder may
	// cut a sound packet short, so there it is no error.
	ended bool
}

func (r *bitReader) bit() int {
	if r.at>>3 >= len(r.data) {
		r.ended = true
		return 0
	}
	bit := int(r.data[r.at>>3]>>(r.at&7)) & 1
	r.at++
	return bit
}

func (r *bitReader) flag() bool { return r.bit() == 1 }

func (r *bitReader) number(width int) (value int) {
	for i := range width {
		value |= r.bit() << i
	}
	return value
}

// widthOf returns how many bits it takes to write the numbers up to largest.
func widthOf(largest int) int { return bits.Len(uint(largest)) }
