package picture

import (
	"bufio"
	"encoding/binary"
	"image"
	"image/color"
	"io"
)

// tgaHeader starts a TGA file. It has no signature, so TGA is tried when nothing else fits.
type tgaHeader struct {
	IDLength, HasMap, Kind uint8
	MapFirst, MapLength    uint16
	MapBits                uint8
	X, Y, Width, Height    uint16
	Bits, Descriptor       uint8
}

const (
	tgaMapped, tgaColor, tgaGray = 1, 2, 3
	tgaRLE                       = 8          // added to the kind for run-length encoding
	tgaFromRight, tgaFromTop     = 0x10, 0x20 // in the descriptor
	tgaRepeats                   = 0x80       // in the byte that starts a packet; the rest is its length less 1
	tgaLongestPacket             = 128        // pixels
)

func readTGAHeader(in io.Reader) (h tgaHeader, err error) {
	if binary.Read(in, binary.LittleEndian, &h) != nil || !h.valid() {
		return h, image.ErrFormat
	}
	return h, nil
}

func (h *tgaHeader) valid() bool {
	isColor := func(bits uint8) bool { return bits == 15 || bits == 16 || bits == 24 || bits == 32 }
	if h.HasMap > 1 || h.HasMap == 1 && !isColor(h.MapBits) {
		return false
	}
	switch h.Kind &^ tgaRLE {
	case tgaMapped:
		return h.HasMap == 1 && h.Bits == 8
	case tgaColor:
		return isColor(h.Bits)
	case tgaGray:
		return h.Bits == 8 || h.Bits == 16
	}
	return false
}

func tgaConfig(in *bufio.Reader) (image.Config, error) {
	h, err := readTGAHeader(in)
	return image.Config{Width: int(h.Width), Height: int(h.Height)}, err
}

func minTGASize(in *bufio.Reader) int64 {
	h, err := readTGAHeader(in)
	if err != nil {
		return 0
	}
	size := int64(h.Width) * int64(h.Height) * int64(bytesFor(h.Bits))
	if h.Kind&tgaRLE != 0 {
		return size / tgaLongestPacket
	}
	return size
}

func decodeTGA(in *bufio.Reader) (image.Image, error) {
	h, err := readTGAHeader(in)
	if err != nil {
		return nil, err
	}
	idAndPalette := make([]byte, int(h.IDLength)+int(h.HasMap)*int(h.MapLength)*bytesFor(h.MapBits))
	if _, err := io.ReadFull(in, idAndPalette); err != nil {
		return nil, errCutOff
	}
	if h.Kind&tgaRLE != 0 {
		in = bufio.NewReader(&tgaRLEReader{in: in, pixelSize: bytesFor(h.Bits)})
	}
	width := int(h.Width)
	height := int(h.Height)
	size := bytesFor(h.Bits)
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	row := make([]byte, width*size)
	for n := range height {
		if _, err := io.ReadFull(in, row); err != nil {
			return nil, errCutOff
		}
		for i := range width {
			x, y := i, height-1-n
			if h.Descriptor&tgaFromRight != 0 {
				x = width - 1 - i
			}
			if h.Descriptor&tgaFromTop != 0 {
				y = n
			}
			picture.SetNRGBA(x, y, h.pixel(row[i*size:][:size], idAndPalette[h.IDLength:]))
		}
	}
	fixUnusedAlpha(picture)
	return picture, nil
}

func bytesFor(bits uint8) int { return (int(bits) + 7) / 8 }

func (h *tgaHeader) pixel(stored, palette []byte) color.NRGBA {
	switch kind := h.Kind &^ tgaRLE; {
	case kind == tgaColor:
		return tgaStoredColor(stored)
	case kind == tgaGray && len(stored) == 2:
		return color.NRGBA{stored[0], stored[0], stored[0], stored[1]}
	case kind == tgaGray:
		return color.NRGBA{stored[0], stored[0], stored[0], 255}
	}
	size := bytesFor(h.MapBits)
	at := (int(stored[0]) - int(h.MapFirst)) * size
	if at < 0 || at >= len(palette) {
		return color.NRGBA{A: 255}
	}
	return tgaStoredColor(palette[at:][:size])
}

func tgaStoredColor(b []byte) color.NRGBA {
	switch len(b) {
	case 2:
		const fiveBits = 31
		packed := int(binary.LittleEndian.Uint16(b))
		part := func(shift int) uint8 { return uint8((packed >> shift & fiveBits) * 255 / fiveBits) }
		return color.NRGBA{part(10), part(5), part(0), 255}
	case 3:
		return color.NRGBA{b[2], b[1], b[0], 255}
	}
	return color.NRGBA{b[2], b[1], b[0], b[3]}
}

// tgaRLEReader undoes run-length encoding, whose packets may go on from one row to the next.
type tgaRLEReader struct {
	in        *bufio.Reader
	pixelSize int
	buffer    [tgaLongestPacket * 4]byte
	pending   []byte // of the last packet
}

func (u *tgaRLEReader) Read(p []byte) (int, error) {
	if len(u.pending) == 0 {
		start, err := u.in.ReadByte()
		if err != nil {
			return 0, err
		}
		packet := u.buffer[:(int(start&^tgaRepeats)+1)*u.pixelSize]
		stored := len(packet)
		if start&tgaRepeats != 0 {
			stored = u.pixelSize
		}
		if _, err := io.ReadFull(u.in, packet[:stored]); err != nil {
			return 0, err
		}
		for at := stored; at < len(packet); at += stored {
			copy(packet[at:], packet[:stored])
		}
		u.pending = packet
	}
	n := copy(p, u.pending)
	u.pending = u.pending[n:]
	return n, nil
}
