package level_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/mesh"
)

// brush returns a box in Quake's units, whose faces end in the given text.
func brush(x0, y0, z0, x1, y1, z1 int, face string) string {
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

func cube(face string) string { return brush(0, 0, 0, 32, 32, 32, face) }

func quakeMap(brushes string, entities ...string) string {
	return "// Game: Test\n{\n\"classname\" \"worldspawn\"\n\"wad\" \"C:\\q\\t.wad\"\n" + brushes +
		"}\n{\n\"classname\" \"info_player_start\"\n\"origin\" \"32 64 56\"\n\"angle\" \"180\"\n}\n" + strings.Join(entities, "\n")
}

// wad2 holds textures of 16 by 8 texels. The first texel of each is the last of the palette.
func wad2(names ...string) string {
	const size = 40 + 16*8
	file, _ := binary.Append([]byte("WAD2"), binary.LittleEndian, []uint32{uint32(len(names)), 12 + size})
	file, _ = binary.Append(file, binary.LittleEndian, [10]uint32{4: 16, 8, 40})
	file = append(append(file, 255), make([]byte, 16*8-1)...)
	for _, name := range names {
		file, _ = binary.Append(file, binary.LittleEndian, []uint32{12, size, size, 'D'})
		file = append(file, (name + strings.Repeat("\x00", 16))[:16]...)
	}
	return string(file)
}

func mapFiles(content string) []string {
	return []string{"maps/a.map", content, "t.wad", wad2("WALL", "{fence", "*water", "sky1", "+0a", "+1a"),
		"gfx/palette.lmp", strings.Repeat("\x80", 768), "textures/loose/star.png", picture(16, 8)}
}

func TestBuriedAndOverlappingFacesAreDropped(t *testing.T) {
	const face = "wall 0 0 0 1 1"
	for brushes, area := range map[string]float64{
		cube(face): 6, cube(face) + cube(face): 6, cube(face) + brush(32, 0, 0, 64, 32, 32, face): 10,
		cube(face) + brush(16, 0, 0, 64, 32, 32, face): 10, cube(face) + brush(8, 8, 8, 24, 24, 48, face): 7,
		cube(face) + brush(64, 0, 0, 96, 32, 32, "hint 0 0 0 1 1") + brush(64, 0, 0, 96, 32, 32, "trigger 0 0 0 1 1"): 6,
	} {
		l := clean(t, mapFiles(quakeMap(brushes))...)
		// With no hole and no T-junction, every edge is run along once each way.
		edges := map[[2]mgl64.Vec3]int{}
		for _, triangle := range l.Roots[0].Sectors[0].Mesh.Triangles() {
			for k, from := range triangle.Corners {
				to := triangle.Corners[(k+1)%3]
				edges[[2]mgl64.Vec3{from.Position, to.Position}]++
				edges[[2]mgl64.Vec3{to.Position, from.Position}]--
			}
		}
		for edge, n := range edges {
			if n != 0 {
				t.Errorf("the edge %v is open", edge)
			}
		}
		if s := l.Summary(); math.Abs(s.Area-area) > 1e-9 || l.Start.Feet != (mgl64.Vec3{1, 1, -2}) || l.Start.Yaw != 90 {
			t.Errorf("area %v, want %v; start %+v", s.Area, area, l.Start)
		}
	}
}

func TestTexturesLieAsTheEditorShowsThem(t *testing.T) {
	// On the top face, at 32, 32, in texels across and down.
	for face, want := range map[string][2]float32{
		"wall 4 2 0 2 1 0 16777216 0": {20, -30}, "loose/star 0 0 90 1 1": {32, 32}, "WALL [ 0 1 0 3 ] [ -1 0 0 1 ] 45 0.5 2": {67, -15},
	} {
		for _, triangle := range clean(t, mapFiles(quakeMap(cube(face)))...).Roots[0].Sectors[0].Mesh.Triangles() {
			for _, v := range triangle.Corners {
				if got := [2]float32{16 * v.UV[0], -8 * v.UV[1]}; v.Normal[1] == 1 && v.Position == (mgl64.Vec3{1, 1, -1}) && got != want {
					t.Errorf("%s: got %v, want %v", face, got, want)
				}
			}
		}
	}
}

func TestSpecialTextures(t *testing.T) {
	for name, right := range map[string]func(*mesh.Material) bool{
		"clip":   func(m *mesh.Material) bool { return m.Invisible && !m.Passable },
		"sky1":   func(m *mesh.Material) bool { return m.Sky && !m.Casts() },
		"*water": func(m *mesh.Material) bool { return m.Passable && m.Translucent() && !m.OneSided },
		"{fence": func(m *mesh.Material) bool { return m.Texture.Alpha == mesh.CutOut && m.Glow == nil },
		"+1a":    func(m *mesh.Material) bool { return len(m.Texture.Frames) == 2 },
		"wall":   func(m *mesh.Material) bool { return m.Glow.Frames[0].Pix[0] == 0x80 && m.Hides() },
	} {
		if m := clean(t, mapFiles(quakeMap(cube(name+" 0 0 0 1 1")))...).Roots[0].Sectors[0].Mesh.Material(0); !right(m) {
			t.Errorf("%s is %+v", name, m)
		}
	}
}

func TestALayerThatIsNotExportedIsLeftOut(t *testing.T) {
	far := brush(64, 0, 0, 96, 32, 32, "wall 0 0 0 1 1")
	l := clean(t, mapFiles(quakeMap(cube("wall 0 0 0 1 1"),
		"{\n\"classname\" \"func_group\"\n\"_tb_type\" \"_tb_layer\"\n\"_tb_id\" \"1\"\n\"_tb_layer_omit_from_export\" \"1\"\n"+far+"}",
		"{\n\"classname\" \"func_group\"\n\"_tb_type\" \"_tb_group\"\n\"_tb_id\" \"2\"\n\"_tb_layer\" \"1\"\n}",
		"{\n\"classname\" \"func_detail\"\n\"_tb_group\" \"2\"\n"+far+"}"))...)
	if s := l.Summary(); s.Area != 6 || s.Brushes != 3 {
		t.Errorf("got %+v", s)
	}
}

func TestBadMaps(t *testing.T) {
	good := cube("wall 0 0 0 1 1")
	for content, want := range map[string]string{
		quakeMap(good + "{\npatchDef2\n{\nwall\n( 3 3 0 0 0 )\n}\n}\n"):       "a.map:13: warning: a patchDef2",
		quakeMap(good + "{\n" + strings.SplitN(good, "\n", 3)[2]):             "a.map:13: warning: broken brush, left out: its faces do not close",
		quakeMap(good + strings.Replace(good, "( 0 1 0 )", "( 0 1 )", 1)):     "a.map:14: warning: broken brush",
		quakeMap(good + strings.Replace(good, "( 0 1 0 )", "( 0 1e9 0 )", 1)): "a.map:14: 1e+09 is past the limit",
		quakeMap(good)[:120]:                "a.map:5: the file is cut off",
		quakeMap(cube("nowhere 0 0 0 1 1")): `a.map:5: warning: texture "nowhere"`,
	} {
		if l, _ := level.Load(files(mapFiles(content)...), "maps/a.map"); !strings.Contains(l.Problems.Error(), want) {
			t.Errorf("got %q, want %q", l.Problems.Error(), want)
		}
	}
}

func FuzzMap(f *testing.F) {
	door := "{\n\"classname\" \"func_door\"\n\"targetname\" \"a\"\n" + cube("+0a [ 1 0 0 0 ] [ 0 1 0 0 ] 0 1 1") + "}\n{\n\"classname\" \"light\"\n\"target\" \"a\"\n}"
	f.Add(quakeMap(cube("wall 0 0 0 1 1")+brush(8, 8, 8, 24, 24, 48, "sky1 0 0 0 1 1"), door), wad2("wall", "sky1", "+0a"))
	f.Fuzz(func(t *testing.T, content, wad string) {
		checkLoads(t, files("a.map", content, "t.wad", wad, "palette.lmp", strings.Repeat("x", 768)), "a.map")
	})
}
