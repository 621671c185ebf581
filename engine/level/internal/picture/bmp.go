package picture

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io"
	"math/bits"
)

// This file reads BMP pictures. The decoders that Go has refuse OS/2 headers,
// most bit fields and the runs that ImageMagick writes, all of which are valid.

const (
	bmpFileHeaderSize = 14
	// The size of the header that follows tells its version.
	bmpCoreSize = 12 // OS/2 1
	bmpInfoSize = 40 // Windows 3; later versions add to it
	bmpV3Size   = 56 // the first with a mask for alpha
	bmpOS2Size  = 64 // OS/2 2, which may be cut to 16 bytes
	bmpV5Size   = 124
)

// How pixels are stored.
const (
	bmpPlain          = 0
	bmpRLE8           = 1
	bmpRLE4           = 2
	bmpBitFields      = 3
	bmpAlphaBitFields = 6
)

var errBrokenBMPHeader = errors.New("the BMP's header is broken")

// bmpInfo is the layout of the header.
type bmpInfo struct {
	Size          uint32
	Width, Height int32 // a negative height puts the top row first
	Planes, Bits  uint16
	Compression   uint32
	_             [3]uint32
	Colors        uint32
	_             uint32
	Masks         [4]uint32 // red, green, blue and alpha
}

type bmpHeader struct {
	bmpInfo
	width, height int
	palette       color.Palette
}

// readBMPHeader reads all that comes before the pixels.
func readBMPHeader(in *bufio.Reader) (h bmpHeader, err error) {
	const longest = bmpFileHeaderSize + bmpV5Size + 256*4
	start, _ := in.Peek(longest) // a small file has less
	if len(start) < bmpFileHeaderSize+bmpCoreSize {
		return h, errCutOff
	}
	pixelsAt := int64(binary.LittleEndian.Uint32(start[10:]))
	rest, err := h.parseInfo(start[bmpFileHeaderSize:])
	if err != nil {
		return h, err
	}
	paletteAt := int64(len(start) - len(rest))
	if pixelsAt < paletteAt {
		return h, errBrokenBMPHeader
	}
	if h.Bits <= 8 {
		h.parsePalette(rest[:min(int64(len(rest)), pixelsAt-paletteAt)])
	}
	if _, err := io.CopyN(io.Discard, in, pixelsAt); err != nil {
		return h, errCutOff
	}
	return h, nil
}

// parseInfo reads a header of any version, and returns what follows it.
func (h *bmpHeader) parseInfo(data []byte) (rest []byte, err error) {
	size := binary.LittleEndian.Uint32(data)
	if size < bmpCoreSize || size > bmpV5Size {
		return nil, errBrokenBMPHeader
	}
	padded := make([]byte, bmpV5Size)
	copy(padded[:size], data)
	_, _ = binary.Decode(padded, binary.LittleEndian, &h.bmpInfo) // it is long enough
	if size == bmpCoreSize {
		word := func(at int) uint16 { return binary.LittleEndian.Uint16(data[at:]) }
		h.bmpInfo = bmpInfo{Size: size, Width: int32(word(4)), Height: int32(word(6)), Bits: word(10)}
	}
	h.width = int(h.Width)
	h.height = max(int(h.Height), -int(h.Height))
	if !h.supported() {
		return nil, fmt.Errorf("a BMP with %d bits a pixel and compression %d is not read: save it as PNG",
			h.Bits, h.Compression)
	}
	if size == bmpInfoSize && h.Compression >= bmpBitFields { // the masks follow, where later versions have them
		size += 3 * 4
		if h.Compression == bmpAlphaBitFields {
			size += 4
		}
		copy(padded[:size], data)
		_, _ = binary.Decode(padded[bmpInfoSize:], binary.LittleEndian, &h.Masks)
	}
	if len(data) < int(size) {
		return nil, errCutOff
	}
	if h.Compression == bmpPlain {
		h.Masks = h.defaultMasks()
	}
	return data[size:], nil
}

func (h *bmpHeader) supported() bool {
	switch h.Compression {
	case bmpPlain:
		return h.Bits == 24 || h.Bits <= 32 && bits.OnesCount16(h.Bits) == 1
	case bmpRLE8:
		return h.Bits == 8
	case bmpRLE4:
		return h.Bits == 4
	case bmpBitFields, bmpAlphaBitFields:
		return h.Bits == 16 || h.Bits == 24 || h.Bits == 32
	}
	return false
}

func (h *bmpHeader) defaultMasks() [4]uint32 {
	switch {
	case h.Bits == 16:
		return [4]uint32{0x7c00, 0x03e0, 0x001f}
	case h.Bits == 32 && h.Size >= bmpV3Size && h.Size != bmpOS2Size:
		return [4]uint32{0xff0000, 0xff00, 0xff, 0xff000000}
	}
	return [4]uint32{0xff0000, 0xff00, 0xff}
}

// parsePalette makes a full palette, in which the colours that the file leaves out are black.
func (h *bmpHeader) parsePalette(data []byte) {
	entrySize := 4
	if h.Size == bmpCoreSize {
		entrySize = 3
	}
	h.palette = make(color.Palette, 1<<h.Bits)
	for i := range h.palette {
		h.palette[i] = color.Black
		if len(data) >= entrySize {
			h.palette[i] = color.NRGBA{data[2], data[1], data[0], 255}
			data = data[entrySize:]
		}
	}
}

// row returns the picture's row for the nth of the file.
func (h *bmpHeader) row(n int) int {
	if h.Height < 0 {
		return n
	}
	return h.height - 1 - n
}

func bmpConfig(in *bufio.Reader) (image.Config, error) {
	h, err := readBMPHeader(in)
	return image.Config{Width: h.width, Height: h.height}, err
}

func minBMPSize(in *bufio.Reader) int64 {
	h, err := readBMPHeader(in)
	if err != nil || h.Compression == bmpRLE8 || h.Compression == bmpRLE4 { // runs may end the picture at any point
		return 0
	}
	return int64(h.width) * int64(h.height) * int64(h.Bits) / 8
}

func decodeBMP(in *bufio.Reader) (image.Image, error) {
	h, err := readBMPHeader(in)
	if err != nil {
		return nil, err
	}
	bounds := image.Rect(0, 0, h.width, h.height)
	if h.palette == nil {
		picture := image.NewNRGBA(bounds)
		err = h.readRows(in, picture.Pix, h.unpackColors)
		fixUnusedAlpha(picture)
		return picture, err
	}
	picture := image.NewPaletted(bounds, h.palette)
	if h.Compression == bmpPlain {
		return picture, h.readRows(in, picture.Pix, h.unpackIndices)
	}
	return picture, h.readRuns(in, picture)
}

func (h *bmpHeader) readRows(in io.Reader, pixels []byte, unpack func(dst, stored []byte)) error {
	length := (h.width*int(h.Bits) + 7) / 8
	stored := make([]byte, (length+3)/4*4) // a row is padded to a multiple of 4 bytes
	stride := len(pixels) / h.height
	for n := range h.height {
		if read, _ := io.ReadFull(in, stored); read < length { // the last row may lack its padding
			return errCutOff
		}
		unpack(pixels[h.row(n)*stride:][:stride], stored)
	}
	return nil
}

func (h *bmpHeader) unpackIndices(dst, stored []byte) {
	size := int(h.Bits)
	for x := range dst {
		firstBit := x * size // counted from the high bit of the first byte
		atTop := stored[firstBit/8] << (firstBit % 8)
		dst[x] = atTop >> (8 - size)
	}
}

func (h *bmpHeader) unpackColors(dst, stored []byte) {
	size := int(h.Bits) / 8
	for part, mask := range h.Masks {
		shift := bits.TrailingZeros32(mask)
		largest := uint64(mask >> shift)
		for x := 0; x < h.width && mask != 0; x++ {
			if largest == 255 && shift%8 == 0 && shift/8 < size { // the channel is a whole byte
				dst[4*x+part] = stored[x*size+shift/8]
				continue
			}
			var pixel [4]byte
			copy(pixel[:], stored[x*size:][:size])
			value := uint64(binary.LittleEndian.Uint32(pixel[:]) & mask >> shift)
			dst[4*x+part] = uint8((value*255 + largest/2) / largest)
		}
	}
}

// readRuns reads run-length encoding. Pixels past the end of a row are padding.
func (h *bmpHeader) readRuns(in *bufio.Reader, picture *image.Paletted) error {
	const endOfRow, endOfPicture, skip = 0, 1, 2 // after a count of 0; any more is a count of literal pixels
	var pair [2]byte
	var stored, run [256]byte
	for x, y := 0, 0; y < h.height; {
		if _, err := io.ReadFull(in, pair[:]); err != nil {
			return errCutOff
		}
		count, code := int(pair[0]), pair[1]
		var err error
		switch {
		case count > 0:
			for i := range count {
				stored[i] = code
			}
		case code == endOfRow:
			x, y = 0, y+1
			continue
		case code == endOfPicture:
			return nil
		case code == skip:
			_, err = io.ReadFull(in, pair[:])
			x, y = x+int(pair[0]), y+int(pair[1])
		default:
			count = int(code)
			padded := (count*int(h.Bits) + 15) / 16 * 2 // literal pixels fill whole 16-bit words
			_, err = io.ReadFull(in, stored[:padded])
		}
		if err != nil {
			return errCutOff
		}
		if x < h.width && y < h.height {
			h.unpackIndices(run[:count], stored[:])
			copy(picture.Pix[h.row(y)*picture.Stride:][x:h.width], run[:count])
			x += count
		}
	}
	return nil
}
