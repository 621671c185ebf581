package level

import (
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"io"
)

// TGA files start with no signature, so they are not registered with package
// image: they are tried when nothing else fits.
type tgaHeader struct {
	IDLength, HasMap, Kind uint8
	MapFirst, MapLength    uint16
	MapBits                uint8
	X, Y, Width, Height    uint16
	Bits, Descriptor       uint8
}

const (
	tgaMapped, tgaColor, tgaGrey = 1, 2, 3
	tgaPacked                    = 8          // added to the kind for run-length encoding
	tgaFromRight, tgaFromTop     = 0x10, 0x20 // in the descriptor
)

func readTGAHeader(in io.Reader) (h tgaHeader, err error) {
	err = binary.Read(in, binary.LittleEndian, &h)
	kind, colourful := h.Kind&^tgaPacked, func(bits uint8) bool { return bits == 15 || bits == 16 || bits == 24 || bits == 32 }
	known := kind == tgaMapped && h.HasMap == 1 && h.Bits == 8 || kind == tgaColor && colourful(h.Bits) || kind == tgaGrey && (h.Bits == 8 || h.Bits == 16)
	if err != nil || !known || h.HasMap > 1 || h.HasMap == 1 && !colourful(h.MapBits) {
		return h, image.ErrFormat
	}
	return h, nil
}

func tgaConfig(in io.Reader) (image.Config, string, error) {
	h, err := readTGAHeader(in)
	return image.Config{Width: int(h.Width), Height: int(h.Height)}, "tga", err
}

func tgaColour(b []byte) color.NRGBA {
	switch len(b) {
	case 2:
		part := func(shift int) uint8 { return uint8(int(binary.LittleEndian.Uint16(b)>>shift&31) * 255 / 31) }
		return color.NRGBA{part(10), part(5), part(0), 255}
	case 3:
		return color.NRGBA{b[2], b[1], b[0], 255}
	}
	return color.NRGBA{b[2], b[1], b[0], b[3]}
}

func decodeTGA(in io.Reader) (image.Image, string, error) {
	h, err := readTGAHeader(in)
	if err != nil {
		return nil, "", err
	}
	data, err := io.ReadAll(in)
	entry, size, pixels := int(h.MapBits+7)/8, int(h.Bits+7)/8, int(h.Width)*int(h.Height)
	start, cutOff := int(h.IDLength)+int(h.HasMap)*int(h.MapLength)*entry, errors.New("the picture is cut off")
	if err != nil || len(data) < start+pixels/128*size {
		return nil, "", cutOff
	}
	palette, data := data[h.IDLength:start], data[start:]
	picture, anyAlpha := image.NewNRGBA(image.Rect(0, 0, int(h.Width), int(h.Height))), false
	var c color.NRGBA
	for i, left, repeats, fresh := 0, 0, false, true; i < pixels; i, left = i+1, left-1 {
		if h.Kind&tgaPacked != 0 && left == 0 && len(data) > 0 {
			left, repeats, fresh, data = int(data[0]&127)+1, data[0] > 127, true, data[1:]
		}
		if fresh {
			if len(data) < size {
				return nil, "", cutOff
			}
			c, data, fresh = h.pixel(data[:size], palette, entry), data[size:], !repeats
		} else if left <= 0 {
			return nil, "", cutOff
		}
		x, y := i%int(h.Width), i/int(h.Width)
		if h.Descriptor&tgaFromRight != 0 {
			x = int(h.Width) - 1 - x
		}
		if h.Descriptor&tgaFromTop == 0 {
			y = int(h.Height) - 1 - y
		}
		picture.SetNRGBA(x, y, c)
		anyAlpha = anyAlpha || c.A > 0
	}
	for i := 3; !anyAlpha && i < len(picture.Pix); i += 4 { // the fourth byte was only padding
		picture.Pix[i] = 255
	}
	return picture, "tga", nil
}

func (h *tgaHeader) pixel(b, palette []byte, entry int) color.NRGBA {
	switch at := (int(b[0]) - int(h.MapFirst)) * entry; {
	case h.Kind&^tgaPacked == tgaColor:
		return tgaColour(b)
	case h.Kind&^tgaPacked == tgaGrey && len(b) == 2:
		return color.NRGBA{b[0], b[0], b[0], b[1]}
	case h.Kind&^tgaPacked == tgaGrey:
		return color.NRGBA{b[0], b[0], b[0], 255}
	case at >= 0 && at < len(palette):
		return tgaColour(palette[at : at+entry])
	}
	return color.NRGBA{A: 255}
}
