// Package leveltest has what the tests of package level and of all formats share.
package leveltest

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/level/internal/memory"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/internal/text"
)

// Triangle is a sector file of one triangle.
const Triangle = "0.5 0.0 -3.0 0.0 1.5\n2.5 0.0 -3.0 1.0 0.0\n0.5 1.0 -3.0 18.0 1.0\n"

// Files makes a file system from names and contents in turn.
func Files(pairs ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for i := 0; i < len(pairs); i += 2 {
		fsys[pairs[i]] = &fstest.MapFile{Data: []byte(pairs[i+1])}
	}
	return fsys
}

// LoadClean loads the first file, which must have no problem at all.
func LoadClean(t *testing.T, pairs ...string) *level.Level {
	t.Helper()
	l, _ := level.Load(Files(pairs...), pairs[0])
	if len(l.Problems) > 0 {
		t.Fatal(l.Problems)
	}
	return l
}

// GrayPNG returns a black picture of that size.
func GrayPNG(width, height int) string {
	var b bytes.Buffer
	_ = png.Encode(&b, image.NewGray(image.Rect(0, 0, width, height)))
	return b.String()
}

// WantBounds checks the box around a level.
func WantBounds(t *testing.T, l *level.Level, low, high mgl64.Vec3) {
	t.Helper()
	const rounding = 1e-5 // meshes are single precision
	b := l.Summary().Bounds
	if b.Min.Sub(geom.V(low)).Len()+b.Max.Sub(geom.V(high)).Len() > rounding {
		t.Errorf("bounds are %v, want %v to %v", b, low, high)
	}
}

// CheckLoads accepts a finite world or a message, and nothing else.
func CheckLoads(t *testing.T, fsys fstest.MapFS, name string) {
	l, err := level.Load(fsys, name)
	if s := l.Summary(); err == nil && (s.Triangles == 0 || math.IsNaN(s.Area) || math.IsInf(s.Area, 0)) {
		t.Errorf("loaded as %+v", s)
	}
	for _, p := range l.Problems {
		if p.File == "" || p.Message == "" || p.Severity == text.Error && err == nil {
			t.Errorf("bad problem %+v", p)
		}
	}
}

// PNGRow makes a PNG that is one pixel high.
func PNGRow(colors ...color.NRGBA) string {
	picture := image.NewNRGBA(image.Rect(0, 0, len(colors), 1))
	for x, c := range colors {
		picture.SetNRGBA(x, 0, c)
	}
	var b bytes.Buffer
	_ = png.Encode(&b, picture)
	return b.String()
}

// FirstMaterial returns the material of the first triangle.
func FirstMaterial(l *level.Level) *mesh.Material { return l.Roots[0].Sectors[0].Mesh.Material(0) }

// LittleEndian returns the bytes of some numbers.
func LittleEndian(numbers ...uint32) string {
	data, _ := binary.Append(nil, binary.LittleEndian, numbers)
	return string(data)
}

// TGA is a picture of two by two, run-length encoded, bottom row first: red twice, then green and blue.
const TGA = "\x00\x00\x0a\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\x02\x00\x18\x00" +
	"\x81\x00\x00\xff" + "\x01\x00\xff\x00\xff\x00\x00"

// SetMemoryLimit lowers the limit until the test ends, so that small files reach it.
func SetMemoryLimit(t *testing.T, bytes int64) {
	usual := memory.Limit
	t.Cleanup(func() { memory.Limit = usual })
	memory.Limit = func() int64 { return bytes }
}

// Square is the four vertices of an OBJ file.
const Square = "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\n"

// BMP makes a file of two by two pixels. What follows the first 40 bytes of the header is masks or a palette.
func BMP(headerSize, bits, compression uint32, following, pixels string) string {
	header := LittleEndian(headerSize, 2, 2, 1|bits<<16, compression, 0, 0, 0, 0, 0)
	if headerSize == 12 {
		header = LittleEndian(12, 2|2<<16, 1|bits<<16)
	}
	header = header[:min(len(header), int(headerSize))] + following
	header += strings.Repeat("\x00", max(0, int(headerSize)-len(header)))
	return "BM" + LittleEndian(0, 0, uint32(14+len(header))) + header + pixels
}

// Brush returns a box in Quake's units, whose faces end in the given text.
func Brush(x0, y0, z0, x1, y1, z1 int, face string) string {
	return strings.ReplaceAll(fmt.Sprintf(`{
( %d 0 0 ) ( %[1]d 1 0 ) ( %[1]d 0 1 ) @
( 0 %d 0 ) ( 0 %[2]d 1 ) ( 1 %[2]d 0 ) @
( 0 0 %d ) ( 1 0 %[3]d ) ( 0 1 %[3]d ) @
( %d 0 0 ) ( %[4]d 0 1 ) ( %[4]d 1 0 ) @
( 0 %d 0 ) ( 1 %[5]d 0 ) ( 0 %[5]d 1 ) @
( 0 0 %d ) ( 0 1 %[6]d ) ( 1 0 %[6]d ) @
}
`, x0, y0, z0, x1, y1, z1), "@", face)
}

// QuakeMap returns a map with brushes in its world, a start, and other entities.
func QuakeMap(brushes string, entities ...string) string {
	return "// Game: Test\n{\n\"classname\" \"worldspawn\"\n\"wad\" \"C:\\q\\t.wad\"\n" + brushes +
		"}\n{\n\"classname\" \"info_player_start\"\n\"origin\" \"32 64 56\"\n\"angle\" \"180\"\n}\n" +
		strings.Join(entities, "\n")
}
