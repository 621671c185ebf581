package level_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/gif"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/level/internal/leveltest"
	"github.com/warren/warren/engine/level/internal/picture"
)

const megabyte = 1_000_000

// lines repeats a format, in which %[1]d counts up.
func lines(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

// fan makes a world of 2^depth copies of one triangle.
func fan(depth int) fstest.MapFS {
	pairs := []string{fmt.Sprint(depth), leveltest.Triangle}
	for i := range depth {
		pairs = append(pairs, fmt.Sprint(i), strings.Repeat(fmt.Sprintln("INCLUDE", i+1), 2))
	}
	return leveltest.Files(pairs...)
}

func allocatedBy(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestCopiesPastTheMemoryLimitAreRefused(t *testing.T) {
	leveltest.SetMemoryLimit(t, 3600*megabyte)
	if _, err := level.Load(fan(18), "0"); err != nil {
		t.Errorf("got %v, want no error", err)
	}
	if _, err := level.Load(fan(21), "0"); err == nil || !strings.Contains(err.Error(), "too many entities (8388606 ") {
		t.Errorf("got %v, want too many entities", err)
	}
}

func TestALargeFileIsRefusedBeforeItTakesTheMemory(t *testing.T) {
	const limit, n = 10 * megabyte, 200_000
	leveltest.SetMemoryLimit(t, limit)
	for name, content := range map[string]string{
		"triangles": lines(n, "%[1]d 0 0\n%[1]d 1 0\n%[1]d 0 1\n"),
		"sectors":   lines(n, "SECTOR s%d\n"+leveltest.Triangle),
		"entities":  leveltest.Triangle + lines(n, "ENTITY place name=p%d\n"),
		"long entities": leveltest.Triangle +
			lines(400, "ENTITY place name=p%d a="+strings.Repeat("x", 1000)+lines(1000, " k%d=1")+"\n"),
		"lights":       leveltest.Triangle + lines(n, "LIGHT at=%d,0,0\n"),
		"materials":    leveltest.Triangle + lines(n, "MATERIAL m%[1]d shininess=1.%[1]d\n"),
		"OBJ vertices": leveltest.Square + "f 1 2 3\n" + lines(5*n, "v %d 0 0\n"),
		"OBJ faces":    leveltest.Square + strings.Repeat("f 1 2 3 4\n", n),
		"OBJ groups":   leveltest.Square + lines(n, "g g%d\nf 1 2 3\n"),
		"a map": "{\n\"classname\" \"worldspawn\"\n}\n" +
			lines(n, "{\n\"classname\" \"light\"\n\"origin\" \"%d 0 0\"\n}\n"),
	} {
		var l *level.Level
		fsys := leveltest.Files("a", content)
		allocated := allocatedBy(func() { l, _ = level.Load(fsys, "a") })
		if len(l.Problems) != 1 || !strings.Contains(l.Problems.Error(), "over the limit of 0.01 GB") {
			t.Errorf("%s: got %.200q, want one refusal", name, l.Problems.Error())
		}
		if allocated > 5*limit { // garbage counts too
			t.Errorf("%s: allocated %d bytes, want at most %d", name, allocated, 5*limit)
		}
	}
}

func TestManyFilesShareTheMemoryLimit(t *testing.T) {
	leveltest.SetMemoryLimit(t, 10*megabyte)
	var pairs []string
	for i := range 100 {
		pairs = append(pairs, fmt.Sprintf("w/%d.txt", i), lines(1000, "%[1]d 0 0\n%[1]d 1 0\n%[1]d 0 1\n"))
	}
	loader := level.Loader{FS: leveltest.Files(pairs...)}
	if _, err := loader.Load("w"); err == nil || !strings.Contains(err.Error(), "too many triangles") {
		t.Errorf("got %v, want too many triangles", err)
	}
	if l, err := loader.Load("w/0.txt", "w/99.txt"); l.Summary().Triangles != 2000 {
		t.Errorf("after the refusal, got %d triangles and %v, want 2000", l.Summary().Triangles, err)
	}
}

// gallery makes a world with a square picture of each size.
func gallery(sizes ...int) fstest.MapFS {
	pairs := []string{"a.txt", lines(len(sizes), "MATERIAL m%[1]d texture=%[1]d\nSECTOR s%[1]d\n"+leveltest.Triangle)}
	for i, size := range sizes {
		pairs = append(pairs, fmt.Sprint(i), leveltest.GrayPNG(size, size))
	}
	return leveltest.Files(pairs...)
}

func TestTheLargestPicturesAreScaledDownToFit(t *testing.T) {
	leveltest.SetMemoryLimit(t, 20*megabyte)
	l, err := level.Load(gallery(1024, 300, 1024, 512), "a.txt")
	if err != nil {
		t.Fatal(err)
	}
	var got [4]int
	for i, s := range l.Roots[0].Sectors {
		got[i] = s.Mesh.Material(0).Texture.Frames[0].Rect.Dx()
	}
	if want := [4]int{512, 300, 512, 512}; got != want ||
		!strings.Contains(l.Problems.Error(), "scaled down: 2 of them") {
		t.Errorf("got widths of %v and %q, want %v and a warning", got, l.Problems, want)
	}
}

func TestTooManyPicturesAreRefused(t *testing.T) {
	leveltest.SetMemoryLimit(t, 2*megabyte)
	if _, err := level.Load(gallery(256, 256, 256, 256), "a.txt"); err == nil ||
		!strings.Contains(err.Error(), "too many pictures") {
		t.Errorf("got %v, want too many pictures", err)
	}
}

func TestScalingDownAveragesPixels(t *testing.T) {
	stripes := make([]color.NRGBA, 16383)
	for x := range stripes {
		stripes[x] = color.NRGBA{uint8(x % 2 * 200), 7, 9, 255}
	}
	got := picture.Halved(leveltest.FirstMaterial(leveltest.LoadClean(t, "a.txt",
		"MATERIAL m texture=t\n"+leveltest.Triangle, "t", leveltest.PNGRow(stripes...))).Texture.Frames[0])
	ends, want := [2]color.NRGBA{got.NRGBAAt(0, 0), got.NRGBAAt(8191, 0)},
		[2]color.NRGBA{{100, 7, 9, 255}, {0, 7, 9, 255}}
	if ends != want {
		t.Errorf("got %v, want %v", ends, want)
	}
}

func TestAPictureOfTooManyPixelsIsHalved(t *testing.T) {
	const width, height, endOfPicture = 16384, 4098, "\x00\x01"
	file := strings.Replace(leveltest.BMP(40, 8, 1, "", endOfPicture), leveltest.LittleEndian(2, 2),
		leveltest.LittleEndian(width, height), 1)
	texture, err := level.LoadTexture(leveltest.Files("t", file), "t")
	if err != nil {
		t.Fatal(err)
	}
	if got, want := texture.Frames[0].Rect.Size(), image.Pt(width/2, height/2); got != want {
		t.Errorf("got a size of %v, want %v", got, want)
	}
}

// pngHeader makes the start of a square PNG with alpha. Its pixels are missing.
func pngHeader(side uint32, bits, interlace byte) string {
	chunk := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32([]byte("IHDR"), side), side)
	chunk = append(chunk, bits, 6, 0, 0, interlace)
	return "\x89PNG\r\n\x1a\n\x00\x00\x00\x0d" + string(binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk)))
}

func TestASecondHugePictureNeedsRoomOfItsOwn(t *testing.T) {
	leveltest.SetMemoryLimit(t, 1890*megabyte)
	huge := pngHeader(16384, 8, 0)
	_, err := level.Load(leveltest.Files("a.txt", "MATERIAL a texture=a\nMATERIAL b texture=b\n"+leveltest.Triangle,
		"a", huge, "b", huge), "a.txt")
	if want := `a.txt:2: texture "b": the limit on memory`; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestAPictureThatIsDearToUnpackIsRefusedByItsHeader(t *testing.T) {
	for name, file := range map[string]string{
		"PNG":  pngHeader(16384, 16, 1),
		"JPEG": "\xff\xd8\xff\xc2\x00\x11\x08\x40\x00\x40\x00\x03\x01\x11\x00\x02\x11\x00\x03\x11\x00\xff\xda\x00\x02",
	} {
		_, err := level.Load(leveltest.Files("a.txt", "MATERIAL m texture=t\n"+leveltest.Triangle, "t", file), "a.txt")
		if err == nil || !strings.Contains(err.Error(), "neither interlaced nor progressive") {
			t.Errorf("%s: got %v, want a refusal", name, err)
		}
	}
}

func TestOnlyTheFirstFrameOfAGIFIsUnpacked(t *testing.T) {
	const side, frames = 256, 100
	frame := image.NewPaletted(image.Rect(0, 0, side, side), color.Palette{color.Black})
	animation := gif.GIF{Delay: make([]int, frames)}
	for range frames {
		animation.Image = append(animation.Image, frame)
	}
	var file bytes.Buffer
	if err := gif.EncodeAll(&file, &animation); err != nil {
		t.Fatal(err)
	}
	got := allocatedBy(func() {
		leveltest.LoadClean(t, "a.txt", "MATERIAL m texture=t\n"+leveltest.Triangle, "t", file.String())
	})
	if want := uint64(side * side * frames / 2); got > want {
		t.Errorf("allocated %d bytes, want at most %d", got, want)
	}
}

func TestAMapsPicturesAreRefusedBeforeTheyTakeTheMemory(t *testing.T) {
	const limit, pictures = 5 * megabyte, 100
	leveltest.SetMemoryLimit(t, limit)
	var brushes strings.Builder
	var pairs []string
	for i := range pictures {
		brushes.WriteString(leveltest.Brush(64*i, 0, 0, 64*i+32, 32, 32, fmt.Sprintf("p%d 0 0 0 1 1", i)))
		png := leveltest.GrayPNG(256, 256-i) // equal pictures would share their memory
		pairs = append(pairs, fmt.Sprintf("textures/p%d.png", i), png)
	}
	fsys := leveltest.Files(append(pairs, "a.map", leveltest.QuakeMap(brushes.String()))...)
	var err error
	allocated := allocatedBy(func() { _, err = level.Load(fsys, "a.map") })
	if err == nil || !strings.Contains(err.Error(), "too many pictures") {
		t.Errorf("got %v, want too many pictures", err)
	}
	if allocated > 3*limit { // garbage counts too
		t.Errorf("allocated %d bytes, want at most %d", allocated, 3*limit)
	}
}

func TestAPictureThatIsCutOffTakesNoMemoryForItsPixels(t *testing.T) {
	const side = 4096
	for name, file := range map[string]string{
		"BMP": strings.Replace(leveltest.BMP(40, 24, 0, "", "..."), leveltest.LittleEndian(2, 2),
			leveltest.LittleEndian(side, side), 1),
		"TGA": "\x00\x00\x02" + strings.Repeat("\x00", 9) + leveltest.LittleEndian(side|side<<16) +
			"\x18\x00...",
		"packed TGA": "\x00\x00\x0a" + strings.Repeat("\x00", 9) + leveltest.LittleEndian(side|side<<16) +
			"\x18\x00\xff...",
	} {
		var err error
		allocated := allocatedBy(func() { _, err = level.LoadTexture(leveltest.Files("t", file), "t") })
		if err == nil || !strings.Contains(err.Error(), "cut off") || allocated > megabyte {
			t.Errorf("%s: got %v after allocating %d bytes, want it cut off within %d", name, err, allocated, megabyte)
		}
	}
}
