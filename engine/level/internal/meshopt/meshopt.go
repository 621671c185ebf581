// Package meshopt decodes the buffer views of glTF's EXT_meshopt_compression and KHR_meshopt_compression.
// It follows the bitstream appendix of the second, which includes all of the first.
package meshopt

import (
	"errors"
	"fmt"
)

// Layout says what a compressed view holds, in the extension's own words.
type Layout struct {
	Mode   string // ATTRIBUTES, TRIANGLES or INDICES
	Filter string // NONE or empty, OCTAHEDRAL, QUATERNION, EXPONENTIAL or COLOR
	Count  int    // of elements
	Stride int    // the bytes of one element
}

var (
	errCutOff   = errors.New("the compressed data is cut off")
	errLeftOver = errors.New("the compressed data is longer than its count says")
	errHeader   = errors.New("the compressed data has an unknown header")
)

// Decode returns the Count times Stride bytes that data stands for. The caller must see that they fit in memory.
func Decode(data []byte, layout Layout) ([]byte, error) {
	if len(data) == 0 {
		return nil, errCutOff
	}
	switch layout.Mode {
	case "ATTRIBUTES":
		decoded, err := decodeAttributes(data, layout.Count, layout.Stride)
		if err != nil {
			return nil, err
		}
		return decoded, applyFilter(decoded, layout.Filter, layout.Stride)
	case "TRIANGLES":
		return decodeTriangles(data, layout.Count, layout.Stride)
	case "INDICES":
		return decodeIndices(data, layout.Count, layout.Stride)
	}
	return nil, fmt.Errorf("there is no compression mode %.40q", layout.Mode)
}

// stream hands out bytes in order. Past its end it gives zeros, so that a decoder need only check at intervals.
type stream struct {
	rest   []byte
	cutOff bool
}

func (s *stream) next() byte {
	if len(s.rest) == 0 {
		s.cutOff = true
		return 0
	}
	b := s.rest[0]
	s.rest = s.rest[1:]
	return b
}

func (s *stream) fill(dst []byte) {
	n := copy(dst, s.rest)
	s.rest = s.rest[n:]
	if n < len(dst) {
		clear(dst[n:])
		s.cutOff = true
	}
}

// varint reads an unsigned LEB128 number.
func (s *stream) varint() (value uint32) {
	const (
		maxBytes    = 5
		bitsPerByte = 7
		moreFollows = 0x80
	)
	for i := range maxBytes {
		b := s.next()
		value |= uint32(b&^moreFollows) << (bitsPerByte * i)
		if b&moreFollows == 0 {
			break
		}
	}
	return value
}

// finish returns an error unless exactly the whole stream has been read.
func (s *stream) finish() error {
	if s.cutOff {
		return errCutOff
	}
	if len(s.rest) > 0 {
		return errLeftOver
	}
	return nil
}

// unzigzag turns 0, 1, 2, 3... into 0, -1, 1, -2..., in two's complement.
func unzigzag[T uint8 | uint16 | uint32](v T) T {
	if v&1 != 0 {
		return ^(v >> 1)
	}
	return v >> 1
}
