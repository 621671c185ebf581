package level_test

import (
	"image/color"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/mesh"
)

const (
	square = "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\n"
	// tga is two by two, run-length encoded, bottom row first: red twice, then green and blue.
	tga = "\x00\x00\x0a\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\x02\x00\x18\x00" + "\x81\x00\x00\xff" + "\x01\x00\xff\x00\xff\x00\x00"
)

func TestOBJSpellings(t *testing.T) {
	for _, faces := range []string{
		"f 1 2 3 4", "f -4 -3 \\\r\n -2 -1 # back", "vt 0 0 0\nvn 0 0 1\nf 1/1/1 2//1 3/1 4/1/1\t", "g a b\ns 1\nf 1 2 3\ng c\nl 1 2\ng a b\nF 1 3 4",
		"v 1,5 0 0\nv 1 0.5 0 1 0 0\nusemtl None\nf 1 2 3 6\nf 3 4 1 6",
	} {
		l := clean(t, "model.txt", square+faces)
		if wantBounds(t, l, mgl64.Vec3{}, mgl64.Vec3{2, 1, 0}); l.Summary().Area != 2 || l.Eye != 1.6 {
			t.Errorf("%q gave %+v", faces, l.Summary())
		}
	}
	wantBounds(t, clean(t, "a.txt", "INCLUDE m.obj up=z", "m.obj", square+"f 1 2 3"), mgl64.Vec3{0, 0, -1}, mgl64.Vec3{2, 0, 0})
}

func TestMTL(t *testing.T) {
	l := clean(t, "m.obj", square+"vt 1 1\nusemtl old brick\nf 1/1 2/1 3/1\nmtllib my a.mtl b.mtl", "my a.mtl", "", "maps/red wall.tga", tga,
		"b.mtl", "newmtl old brick\nKd 0.5 0.25 1\nKs 0.5\nNs 10\nKe 0 1 0\nd 0.75\nTr 0.9\nmap_Kd -s 2 3 -o 0.5 0 0 -clamp on C:\\Users\\me\\Maps\\red wall.tga")
	triangle := l.Roots[0].Sectors[0].Mesh.Triangles()[0]
	got := *triangle.Material
	want := mesh.Material{Texture: got.Texture, Color: mesh.RGB{0.5, 0.25, 1}, Specular: mesh.RGB{0.5, 0.5, 0.5}, Shininess: 10, Emissive: mesh.RGB{0, 1, 0}, Transparency: 0.25}
	if picture := got.Texture.Frames[0]; got != want || triangle.Corners[0].UV != [2]float32{2.5, 3} ||
		picture.NRGBAAt(1, 1) != (color.NRGBA{255, 0, 0, 255}) || picture.NRGBAAt(1, 0) != (color.NRGBA{0, 0, 255, 255}) {
		t.Errorf("got %+v, %v", got, triangle.Corners[0])
	}
}

func TestBadOBJ(t *testing.T) {
	for faces, want := range map[string]string{
		"f 1 2 5": "m.obj:5: bad index 5", "f 1 2 0": "m.obj:5: bad index", "f 1 2 -5": "bad index", "f 1/1 2/1 3/1": "0 vt lines",
		"f 1 2": "unfinished polygon", "v 1 2": "cut off", "f 1 2 3 \\": "cut off", "v 1 2 1e8": "past the limit",
		"f" + strings.Repeat(" 1", 10001): "over the limit", "usemtl x\nf 1 2 3": `m.obj:5: warning: the material "x"`,
	} {
		if l, _ := level.Load(files("m.obj", square+faces), "m.obj"); !strings.Contains(l.Problems.Error(), want) {
			t.Errorf("%.20q gave %q, want %q", faces, l.Problems.Error(), want)
		}
	}
}

func FuzzOBJ(f *testing.F) {
	f.Add(square+"mtllib m.mtl\nusemtl a\nvt 0 1\nvn 0 0 1\ns 1\nf 1/1/1 2 -1 3", "newmtl a\nKd 1 0 0\nmap_Kd -s 1 2 t.tga", tga)
	f.Fuzz(func(t *testing.T, obj, mtl, picture string) {
		checkLoads(t, files("a.obj", obj, "m.mtl", mtl, "t.tga", picture), "a.obj")
	})
}
