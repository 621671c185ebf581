package quake

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/warren/warren/engine/level/internal/picture"
)

// wad is an archive of textures: Quake's WAD2, or Half-Life's WAD3, in which each has its own palette.
type wad struct {
	lumps       map[string][]byte
	ownPalettes bool
}

const paletteSize = 3 * 256

// uint32At reads a little-endian number, as all of these formats store them.
func uint32At(data []byte, offset int) int { return int(binary.LittleEndian.Uint32(data[offset:])) }

var errCutOff = errors.New("it is cut off")

func parseWAD(data []byte) (*wad, error) {
	const (
		headerSize = 12 // the signature, the number of lumps, and where their directory starts
		entrySize  = 32
		// Within an entry, after the lump's start and size:
		compressionAt = 13
		nameAt        = 16
	)
	if len(data) < headerSize || string(data[:4]) != "WAD2" && string(data[:4]) != "WAD3" {
		return nil, errors.New("not a WAD2 or WAD3 file")
	}
	lumps, directory := uint32At(data, 4), uint32At(data, 8)
	if directory+lumps*entrySize > len(data) {
		return nil, errors.New("the file is cut off")
	}
	w := &wad{lumps: map[string][]byte{}, ownPalettes: data[3] == '3'}
	for entry := range slices.Chunk(data[directory:][:lumps*entrySize], entrySize) {
		name, _, _ := bytes.Cut(entry[nameAt:], []byte{0})
		start, size := uint32At(entry, 0), uint32At(entry, 4)
		if start+size <= len(data) && entry[compressionAt] == 0 { // no tool compresses
			w.lumps[strings.ToLower(string(name))] = data[start : start+size]
		}
	}
	return w, nil
}

// indexedPicture is the largest mipmap of a texture, as indices into a palette.
type indexedPicture struct {
	width, height int
	indices       []byte
}

// readIndexedPicture reads a texture whose header has, from sizeAt, its width,
// its height and where each of its four mipmaps starts.
func readIndexedPicture(data []byte, sizeAt int) (indexedPicture, error) {
	const fields = 6
	if len(data) < sizeAt+4*fields {
		return indexedPicture{}, errCutOff
	}
	width := uint32At(data, sizeAt)
	height := uint32At(data, sizeAt+4)
	start := uint32At(data, sizeAt+8)
	if max(width, height) > picture.MaxSide {
		return indexedPicture{}, fmt.Errorf("it is %dx%d, %w", width, height, picture.ErrTooLarge)
	}
	if width*height == 0 || start+width*height > len(data) {
		return indexedPicture{}, errCutOff
	}
	return indexedPicture{width, height, data[start:][:width*height]}, nil
}

// toNRGBA looks each texel up in a palette.
func (p indexedPicture) toNRGBA(palette []byte) *image.NRGBA {
	picture := image.NewNRGBA(image.Rect(0, 0, p.width, p.height))
	for i, index := range p.indices {
		copy(picture.Pix[4*i:], palette[3*int(index):][:3])
		picture.Pix[4*i+3] = 255
	}
	return picture
}

const (
	// firstFullBright is the first of the colors in Quake's palette that are drawn at full brightness in any light.
	firstFullBright = 224
	// holeIndex is the color that is a hole in a masked texture.
	holeIndex = 255
)

// decode returns a texture's picture and, if it has full-bright texels, a second picture with only those.
func (w *wad) decode(lump, palette []byte, masked bool) (base, glow *image.NRGBA, err error) {
	const sizeAt, lastMipmapAt = 16, 36
	p, err := readIndexedPicture(lump, sizeAt)
	if err != nil {
		return nil, nil, err
	}
	if w.ownPalettes {
		// The palette follows the last mipmap, which is an eighth the size, and a count of two bytes.
		start := uint32At(lump, lastMipmapAt) + (p.width/8)*(p.height/8) + 2
		if start+paletteSize > len(lump) {
			return nil, nil, errCutOff
		}
		palette = lump[start:]
	}
	if len(palette) < paletteSize {
		return nil, nil, errors.New("a WAD2 needs a palette: put gfx/palette.lmp in a folder above the map")
	}
	base = p.toNRGBA(palette)
	for i, index := range p.indices {
		texel := base.Pix[4*i:][:4]
		if masked && index == holeIndex {
			clear(texel)
		} else if index >= firstFullBright && !w.ownPalettes {
			if glow == nil {
				glow = newGlow(base.Rect)
			}
			copy(glow.Pix[4*i:], texel)
			clear(texel[:3])
		}
	}
	return base, glow, nil
}

// A WAL is one of Quake 2's textures. These are places in its header.
const (
	walSizeAt     = 32
	walSurfaceAt  = 88
	walContentsAt = 92
	walHeaderSize = 100
)

// walBits returns the flags that a WAL gives to the faces that show it.
func walBits(wal []byte) quake2Bits {
	if len(wal) < walHeaderSize {
		return quake2Bits{}
	}
	return quake2Bits{contents: uint32(uint32At(wal, walContentsAt)), surface: uint32(uint32At(wal, walSurfaceAt))}
}

func decodeWAL(wal, palette []byte) (*image.NRGBA, error) {
	p, err := readIndexedPicture(wal, walSizeAt)
	if err != nil {
		return nil, err
	}
	if len(palette) < paletteSize {
		return nil, errors.New("a WAL needs a palette: put pics/colormap.pcx in a folder above the map")
	}
	return p.toNRGBA(palette), nil
}

// pcxPalette returns the palette that ends a PCX picture.
func pcxPalette(pcx []byte) []byte { return pcx[max(0, len(pcx)-paletteSize):] }
