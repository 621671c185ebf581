package level

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io"
	"io/fs"
	"strings"

	"github.com/warren/warren/engine/text"
)

// wad is an archive of textures: Quake's WAD2, or Half-Life's WAD3, in which each has its own palette.
type wad struct {
	lumps       map[string][]byte
	ownPalettes bool
}

const paletteSize = 3 * 256

func readAll(fsys fs.FS, name string) ([]byte, error) {
	f, err := text.Open(fsys, name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return io.ReadAll(f)
}

func parseWAD(data []byte) (*wad, error) {
	const header, entry = 12, 32
	if len(data) < header || string(data[:4]) != "WAD2" && string(data[:4]) != "WAD3" {
		return nil, errors.New("not a WAD2 or WAD3 file")
	}
	at := func(b []byte) int { return int(binary.LittleEndian.Uint32(b)) }
	lumps, directory := at(data[4:]), at(data[8:])
	if directory+lumps*entry > len(data) {
		return nil, errors.New("the file is cut off")
	}
	w := &wad{lumps: map[string][]byte{}, ownPalettes: data[3] == '3'}
	for i := range lumps {
		e := data[directory+i*entry:][:entry]
		name, _, _ := bytes.Cut(e[16:], []byte{0})
		if start, size := at(e), at(e[4:]); start+size <= len(data) && e[13] == 0 { // byte 13 is compression, which no tool uses
			w.lumps[strings.ToLower(string(name))] = data[start : start+size]
		}
	}
	return w, nil
}

// firstFullBright is where, in Quake's palette, the colours that no darkness dims begin.
const firstFullBright = 224

// decode returns a texture's picture and, if it has full-bright texels, a
// second picture with only those. In a masked one, the last colour is a hole.
func (w *wad) decode(lump, palette []byte, masked bool) (base, glow *image.NRGBA, err error) {
	const header = 40 // a name, the size, and where each of four mipmaps starts
	if len(lump) < header {
		return nil, nil, errors.New("it is cut off")
	}
	at := func(i int) int { return int(binary.LittleEndian.Uint32(lump[i:])) }
	width, height, start := at(16), at(20), at(24)
	if max(width, height) > maxImageSide {
		return nil, nil, fmt.Errorf("it is %dx%d, %w", width, height, errTooLarge)
	}
	if own := at(36) + width/8*(height/8) + 2; w.ownPalettes {
		palette = lump[min(own, len(lump)):]
	}
	switch {
	case width*height == 0 || start+width*height > len(lump) || w.ownPalettes && len(palette) < paletteSize:
		return nil, nil, errors.New("it is cut off")
	case len(palette) < paletteSize:
		return nil, nil, errors.New("a WAD2 needs a palette: put gfx/palette.lmp in a folder above the map")
	}
	base = image.NewNRGBA(image.Rect(0, 0, width, height))
	for i, index := range lump[start:][:width*height] {
		c := color.NRGBA{palette[3*int(index)], palette[3*int(index)+1], palette[3*int(index)+2], 255}
		if masked && index == 255 {
			c = color.NRGBA{}
		} else if index >= firstFullBright && !w.ownPalettes {
			if glow == nil {
				glow = image.NewNRGBA(base.Rect)
			}
			glow.SetNRGBA(i%width, i/width, c)
			c = color.NRGBA{A: 255}
		}
		base.SetNRGBA(i%width, i/width, c)
	}
	return base, glow, nil
}
