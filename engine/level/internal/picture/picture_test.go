package picture_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/level/internal/leveltest"
)

// Each of these is red and green over blue and red.
var bmpVariants = func() map[string]string {
	palette := leveltest.LittleEndian(0xff0000, 0xff00, 0xff)
	const indices = "\x02\x00\x00\x00\x00\x01\x00\x00"
	const truecolor = "\xff\x00\x00\x00\x00\xff..\x00\x00\xff\x00\xff\x00.."
	return map[string]string{
		"24 bits": leveltest.BMP(40, 24, 0, "", truecolor),
		"a gap":   leveltest.BMP(40, 24, 0, "gap", truecolor),
		"top down": strings.Replace(leveltest.BMP(40, 8, 0, palette, indices[4:]+indices[:4]),
			leveltest.LittleEndian(2, 2), leveltest.LittleEndian(2, 1<<32-2), 1),
		"2 bits": leveltest.BMP(40, 2, 0, palette, "\x80...\x10..."),
		"8-bit runs": leveltest.BMP(40, 8, 1, palette,
			"\x01\x02\x03\x00\x00\x00"+"\x00\x03\x00\x01\x00.\x00\x00"+"\x00\x01"),
		"4-bit runs": leveltest.BMP(40, 4, 2, palette,
			"\x02\x20"+"\x00\x00"+"\x00\x02\x01\x00"+"\x01\x10"+"\x00\x01"),
		"555": leveltest.BMP(40, 16, 0, "", leveltest.LittleEndian(0x7c00<<16|0x1f, 0x3e0<<16|0x7c00)),
		"565": leveltest.BMP(40, 16, 3, leveltest.LittleEndian(0xf800, 0x7e0, 0x1f),
			leveltest.LittleEndian(0xf800<<16|0x1f, 0x7e0<<16|0xf800)),
		"4444": leveltest.BMP(56, 16, 3, leveltest.LittleEndian(0xf00, 0xf0, 0xf, 0xf000),
			leveltest.LittleEndian(0xff00f00f, 0xf0f0ff00)),
		"10 bits a part": leveltest.BMP(108, 32, 3, leveltest.LittleEndian(0x3ff, 0x3ff<<10, 0x3ff<<20),
			leveltest.LittleEndian(0x3ff<<20, 0x3ff, 0x3ff, 0x3ff<<10)),
		"unused alpha":  leveltest.BMP(124, 32, 0, "", leveltest.LittleEndian(0xff, 0xff0000, 0xff0000, 0xff00)),
		"OS/2 1":        leveltest.BMP(12, 8, 0, "\x00\x00\xff\x00\xff\x00\xff\x00\x00", indices),
		"OS/2 2":        leveltest.BMP(64, 24, 0, "", truecolor),
		"OS/2 2, short": leveltest.BMP(16, 8, 0, palette, indices),
	}
}()

// wantRedGreenBlueRed checks that a picture is red and green over blue and red.
func wantRedGreenBlueRed(t *testing.T, name, file string) {
	t.Helper()
	want := []byte{255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 0, 0, 255}
	texture, err := level.LoadTexture(leveltest.Files("t", file), "t")
	if err != nil {
		t.Errorf("%s: %v", name, err)
	} else if got := texture.Frames[0].Pix; !bytes.Equal(got, want) {
		t.Errorf("%s: got %v, want %v", name, got, want)
	}
}

func TestBMPVariants(t *testing.T) {
	for name, file := range bmpVariants {
		wantRedGreenBlueRed(t, name, file)
	}
}

func TestBadBMP(t *testing.T) {
	for want, file := range map[string]string{
		"save it as PNG": leveltest.BMP(40, 0, 4, "", "JPEG"), "cut off": leveltest.BMP(40, 24, 0, "", "12345678"),
	} {
		_, err := level.LoadTexture(leveltest.Files("t", file), "t")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTGAVariants(t *testing.T) {
	const red, green, blue = "\x00\x00\xff", "\x00\xff\x00", "\xff\x00\x00"
	const noPalette, size = "\x00\x00\x00\x00\x00", "\x00\x00\x00\x00\x02\x00\x02\x00"
	const truecolor = "\x00\x00\x02" + noPalette + size
	for name, file := range map[string]string{
		"from the bottom": truecolor + "\x18\x00" + blue + red + red + green,
		"from the top":    truecolor + "\x18\x20" + red + green + blue + red,
		"from the right":  truecolor + "\x18\x10" + red + blue + green + red,
		"16 bits":         truecolor + "\x10\x00" + leveltest.LittleEndian(0x7c00<<16|0x1f, 0x3e0<<16|0x7c00),
		"unused alpha":    truecolor + "\x20\x00" + leveltest.LittleEndian(0xff, 0xff0000, 0xff0000, 0xff00),
		"a run over two rows": "\x00\x00\x0a" + noPalette + size + "\x18\x00" +
			"\x00" + blue + "\x81" + red + "\x00" + green,
		"an ID and a palette that starts at 5": "\x02\x01\x01\x05\x00\x03\x00\x18" + size + "\x08\x00" +
			"ID" + red + green + blue + "\x07\x05\x05\x06",
	} {
		wantRedGreenBlueRed(t, name, file)
	}
}

func FuzzPicture(f *testing.F) {
	f.Add(leveltest.TGA)
	for _, file := range bmpVariants {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file string) {
		leveltest.SetMemoryLimit(t, 1<<20)
		texture, err := level.LoadTexture(leveltest.Files("t", file), "t")
		if err == nil && texture.Frames[0].Rect.Empty() {
			t.Error("got an empty texture, want an error")
		}
	})
}
