package obj_test

import (
	"fmt"
	"image/color"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/level/internal/leveltest"
	"github.com/warren/warren/engine/mesh"
)

func TestOBJSpellings(t *testing.T) {
	for _, faces := range []string{
		"f 1 2 3 4", "f -4 -3 \\\r\n -2 -1 # back", "vt 0 0 0\nvn 0 0 1\nf 1/1/1 2//1 3/1 4/1/1\t",
		"g a b\ns 1\nf 1 2 3\ng c\nl 1 2\ng a b\nF 1 3 4",
		"v 1,5 0 0\nv 1 0.5 0 1 0 0\nusemtl None\nf 1 2 3 6\nf 3 4 1 6",
	} {
		l := leveltest.LoadClean(t, "model.txt", leveltest.Square+faces)
		leveltest.WantBounds(t, l, mgl64.Vec3{}, mgl64.Vec3{2, 1, 0})
		if l.Summary().Area != 2 || l.Eye != 1.6 {
			t.Errorf("%q gave %+v", faces, l.Summary())
		}
	}
	leveltest.WantBounds(t, leveltest.LoadClean(t, "a.txt", "INCLUDE m.obj up=z", "m.obj", leveltest.Square+"f 1 2 3"),
		mgl64.Vec3{0, 0, -1}, mgl64.Vec3{2, 0, 0})
}

func TestMTL(t *testing.T) {
	l := leveltest.LoadClean(t, "m.obj", leveltest.Square+
		"vt 1 1\nusemtl old brick\nf 1/1 2/1 3/1\nmtllib my a.mtl b.mtl", "my a.mtl", "", "maps/red wall.tga",
		leveltest.TGA,
		"b.mtl", "newmtl old brick\nKd 0.5 0.25 1\nKs 0.5\nNs 10\nKe 0 0.5 0\nd 0.75\nTr 0.9\n"+
			"map_Kd -s 2 3 -o 0.5 0 0 -clamp on C:\\Users\\me\\Maps\\red wall.tga")
	triangle := l.Roots[0].Sectors[0].Mesh.Triangles()[0]
	got := *triangle.Material
	want := mesh.Material{Texture: got.Texture, Color: mesh.RGB{0.5, 0.25, 1}, Specular: mesh.RGB{0.5, 0.5, 0.5},
		Shininess: 10, Emissive: mesh.RGB{0, 0.5, 0}, Glow: got.Texture, Transparency: 0.25}
	if picture := got.Texture.Frames[0]; got != want || triangle.Corners[0].UV != [2]float32{2.5, 3} ||
		picture.NRGBAAt(1, 1) != (color.NRGBA{255, 0, 0, 255}) ||
		picture.NRGBAAt(1, 0) != (color.NRGBA{0, 0, 255, 255}) {
		t.Errorf("got %+v, %v", got, triangle.Corners[0])
	}
}

func TestBadOBJ(t *testing.T) {
	for faces, want := range map[string]string{
		"f 1 2 5": "m.obj:5: bad index 5", "f 1 2 0": "m.obj:5: bad index", "f 1 2 -5": "bad index",
		"f 1/1 2/1 3/1":                   "0 vt lines",
		"f 1 2":                           "unfinished polygon",
		"v 1 2":                           "cut off",
		"f 1 2 3 \\":                      "cut off",
		"v 1 2 1e8":                       "past the limit",
		"f" + strings.Repeat(" 1", 10001): "over the limit", "usemtl x\nf 1 2 3": `m.obj:5: warning: the material "x"`,
	} {
		if l, _ := level.Load(leveltest.Files("m.obj", leveltest.Square+faces),
			"m.obj"); !strings.Contains(l.Problems.Error(), want) {
			t.Errorf("%.20q gave %q, want %q", faces, l.Problems.Error(), want)
		}
	}
}

func TestOneBadAttributeIsOnlyAWarning(t *testing.T) {
	for _, lines := range []string{
		"vn nan nan nan\nf 1//1 2//1 3//1 4//1", "vn -1.#IND00 -1.#IND00 -1.#IND00\nf 1//1 2//1 3//1 4//1",
		"vn 0 0\nf 1 2 3 4",
		"vn 1e30 0 0\nf 1 2 3 4", "vt -nan(ind) 0\nf 1/1 2/1 3/1 4/1", "vt 1.#QNAN 1.#QNAN\nf 1 2 3 4",
		"vt 0.5 inf\nf 1 2 3 4",
		"f 1//0 2//0 3//0 4//0", "f 1/0 2/0 3/0 4/0", "f 1//7 2//7 3//7 4//7", "f 1/-1 2/-1 3/-1 4/-1",
		"f 1//4294967295 2 3 4", "v 0 1 0 nan nan nan\nf 1 2 3 5",
	} {
		l, err := level.Load(leveltest.Files("m.obj", leveltest.Square+lines), "m.obj")
		if err != nil || len(l.Problems) != 1 || l.Summary().Area != 2 {
			t.Errorf("%q: got an area of %v and %q, want 2 and one warning", lines, l.Summary().Area, l.Problems)
		}
	}
}

func TestAFaceWithTooFewCornersIsLeftOut(t *testing.T) {
	for _, lines := range []string{
		"f 1 2\nf 1 2 3 4", "f 1 2 3\nf\nf 1 3 4", "f 1 2 3\nf 4 # lost\nf 1 3 4", "f 1 2 3 4\nf 1 2\n",
		"f 1 2 3 4\r\nf\r\n",
	} {
		l, err := level.Load(leveltest.Files("m.obj", leveltest.Square+lines), "m.obj")
		if err != nil || len(l.Problems) != 1 || l.Summary().Area != 2 {
			t.Errorf("%q: got an area of %v and %q, want 2 and one warning", lines, l.Summary().Area, l.Problems)
		}
	}
}

func TestAFaceThatTheFileEndsWithinIsAnError(t *testing.T) {
	for _, end := range []string{"f", "f 1", "f 1 2 ", "f 1 \\\n2"} {
		_, err := level.Load(leveltest.Files("m.obj", leveltest.Square+"f 1 2 3\n"+end), "m.obj")
		if err == nil || !strings.Contains(err.Error(), "cut off") {
			t.Errorf("%q: got %v, want it cut off", end, err)
		}
	}
}

func TestABrokenNormalLeavesTheOthersInStep(t *testing.T) {
	l, err := level.Load(leveltest.Files("m.obj", leveltest.Square+"vn x\nvn 0 1 0\nf 1//1 2//2 3//2"), "m.obj")
	if err != nil {
		t.Fatal(err)
	}
	corners := l.Roots[0].Sectors[0].Mesh.Triangles()[0].Corners
	if got, want := [2][3]float32{corners[0].Normal, corners[1].Normal}, [2][3]float32{{}, {0, 1, 0}}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestVertexColorsThatGoTo255(t *testing.T) {
	l := leveltest.LoadClean(t, "m.obj", "v 0 0 0 1 0 0\nv 1 0 0 200 120 40\nv 0 1 0 0 1 1\nf 1 2 3")
	c := l.Roots[0].Sectors[0].Mesh.Triangles()[0].Corners
	got := [3][4]uint8{c[0].Color, c[1].Color, c[2].Color}
	if want := [3][4]uint8{{1, 0, 0, 255}, {200, 120, 40, 255}, {0, 1, 1, 255}}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestHashesInGroupNames(t *testing.T) {
	var got []string
	for _, s := range leveltest.LoadClean(t, "m.obj",
		leveltest.Square+"g Box #1\nf 1 2 3\ng Box #2 # the lid\nf 1 3 4#end").Roots[0].Sectors {
		got = append(got, s.Name)
	}
	if want := []string{"Box #1", "Box #2"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFacesBackToBackShowOnlyTheirFronts(t *testing.T) {
	const slanted = "v 0 0 -0\nv 2 0 0.7\nv 2 1 0.8\nv 0 1 0.1\n"
	for name, c := range map[string]struct {
		faces string
		want  int // one-sided triangles
	}{
		"the same corners":     {"f 1 2 3 4\nusemtl b\nf 4 3 2 1", 4},
		"copies, in a group":   {"f 1 2 3 4\ng back\nusemtl b\n" + leveltest.Square + "f 6 5 8 7", 4},
		"the other diagonal":   {slanted + "f 5 6 7\nf 5 7 8\nusemtl b\nf 8 6 5\nf 8 7 6", 4},
		"a quad and triangles": {"f 1 2 3 4\nusemtl b\nf 3 2 1\nf 4 3 1", 4},
		"the same way round":   {"f 1 2 3 4\nusemtl b\nf 2 3 4 1", 0},
		"mixed winding":        {"v 1 0.5 0\nf 1 2 5\nf 3 4 5\nusemtl b\nf 3 2 5\nf 1 4 5", 0},
		"a gap between":        {"v 0 0 1\nv 2 0 1\nv 2 1 1\nf 1 2 3\nusemtl b\nf 7 6 5", 0},
	} {
		got := 0
		l := leveltest.LoadClean(t, "m.obj", "mtllib m.mtl\nusemtl a\n"+leveltest.Square+c.faces, "m.mtl",
			"newmtl a\nKd 1 0 0\nnewmtl b\nKd 0 0 1")
		for _, s := range l.Roots[0].Sectors {
			for _, triangle := range s.Mesh.Triangles() {
				if triangle.Material.OneSided {
					got++
				}
			}
		}
		if got != c.want {
			t.Errorf("%s: got %d one-sided triangles, want %d", name, got, c.want)
		}
	}
}

func TestRepeatedWarningsHideNoOthers(t *testing.T) {
	var model, sectors strings.Builder
	for i := range 300 {
		fmt.Fprintf(&model, "curv%d\n", i)
		fmt.Fprintf(&sectors, "word%c%c here\n", 'a'+i%26, 'a'+i/26)
	}
	for name, content := range map[string]string{
		"m.obj": leveltest.Square + model.String() + "mtllib rare\nf 1 2 3",
		"a.txt": leveltest.Triangle + sectors.String() + "MATERIAL rare",
	} {
		if l, _ := level.Load(leveltest.Files(name, content), name); !strings.Contains(l.Problems.Error(), `"rare"`) {
			t.Errorf("%s: got %v, want a word of rare", name, l.Problems)
		}
	}
}

func FuzzOBJ(f *testing.F) {
	f.Add(leveltest.Square+"mtllib m.mtl\nusemtl a\nvt 0 1\nvn 0 0 1\ns 1\nf 1/1/1 2 -1 3",
		"newmtl a\nKd 1 0 0\nmap_Kd -s 1 2 t.tga", leveltest.TGA)
	f.Fuzz(func(t *testing.T, obj, mtl, picture string) {
		leveltest.CheckLoads(t, leveltest.Files("a.obj", obj, "m.mtl", mtl, "t.tga", picture), "a.obj")
	})
}
