package quake_test

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/level/internal/leveltest"
	"github.com/warren/warren/engine/mesh"
)

func cube(face string) string { return leveltest.Brush(0, 0, 0, 32, 32, 32, face) }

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
		"gfx/palette.lmp", strings.Repeat("\x80", 768), "textures/loose/star.png", smallPicture}
}

func worldTriangles(l *level.Level) []mesh.Triangle { return l.Roots[0].Sectors[0].Mesh.Triangles() }

// openEdges returns the edges that are not run along as often one way as the other: holes and T-junctions.
func openEdges(triangles []mesh.Triangle) [][2]mgl64.Vec3 {
	balance := map[[2]mgl64.Vec3]int{}
	for _, triangle := range triangles {
		for k, from := range triangle.Corners {
			to := triangle.Corners[(k+1)%3]
			balance[[2]mgl64.Vec3{from.Position, to.Position}]++
			balance[[2]mgl64.Vec3{to.Position, from.Position}]--
		}
	}
	var open [][2]mgl64.Vec3
	for edge, n := range balance {
		if n > 0 {
			open = append(open, edge)
		}
	}
	return open
}

func TestBuriedAndOverlappingFacesAreDropped(t *testing.T) {
	const tolerance = 1e-9
	const face = "wall 0 0 0 1 1"
	for brushes, area := range map[string]float64{
		cube(face): 6, cube(face) + cube(face): 6, cube(face) + leveltest.Brush(32, 0, 0, 64, 32, 32, face): 10,
		cube(face) + leveltest.Brush(16, 0, 0, 64, 32, 32, face): 10,
		cube(face) + leveltest.Brush(8, 8, 8, 24, 24, 48, face):  7,
		cube(face) + leveltest.Brush(64, 0, 0, 96, 32, 32, "hint 0 0 0 1 1") +
			leveltest.Brush(64, 0, 0, 96, 32, 32, "trigger 0 0 0 1 1"): 6,
	} {
		l := leveltest.LoadClean(t, mapFiles(leveltest.QuakeMap(brushes))...)
		if open := openEdges(worldTriangles(l)); len(open) > 0 {
			t.Errorf("got the open edges %v, want none", open)
		}
		if s := l.Summary(); math.Abs(s.Area-area) > tolerance || l.Start.Feet != (mgl64.Vec3{1, 1, -2}) ||
			l.Start.Yaw != 90 {
			t.Errorf("area %v, want %v; start %+v", s.Area, area, l.Start)
		}
	}
}

func TestTexturesLieAsTheEditorShowsThem(t *testing.T) {
	// On the top face, at 32, 32, in texels across and down.
	for face, want := range map[string][2]float32{
		"wall 4 2 0 2 1 0 16777216 0": {20, -30}, "loose/star 0 0 90 1 1": {32, 32},
		"WALL [ 0 1 0 3 ] [ -1 0 0 1 ] 45 0.5 2": {67, -15},
	} {
		for _, triangle := range leveltest.LoadClean(t,
			mapFiles(leveltest.QuakeMap(cube(face)))...).Roots[0].Sectors[0].Mesh.Triangles() {
			for _, v := range triangle.Corners {
				if got := [2]float32{16 * v.UV[0], -8 * v.UV[1]}; v.Normal[1] == 1 &&
					v.Position == (mgl64.Vec3{1, 1, -1}) && got != want {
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
		if m := leveltest.LoadClean(t, mapFiles(leveltest.QuakeMap(cube(name+
			" 0 0 0 1 1")))...).Roots[0].Sectors[0].Mesh.Material(0); !right(m) {
			t.Errorf("%s is %+v", name, m)
		}
	}
}

func TestAQuakeSkyShowsOneLayerOfItsTextureAsClouds(t *testing.T) {
	sky := leveltest.LoadClean(t, mapFiles(leveltest.QuakeMap(cube("sky1 0 0 0 1 1")))...).Environment.Sky
	if sky == nil || !sky.Clouds || sky.Texture.Frames[0].Rect.Dx() != 8 {
		t.Errorf("got %+v, want clouds that are 8 texels wide", sky)
	}
}

func TestAGroupThatContainsItselfIsKept(t *testing.T) {
	group := `{
"classname" "func_group"
"_tb_id" "1"
"_tb_group" "1"
` + cube("wall 0 0 0 1 1") + "}"
	if got := leveltest.LoadClean(t, mapFiles(leveltest.QuakeMap("", group))...).Summary().Area; got != 6 {
		t.Errorf("got an area of %v, want 6", got)
	}
}

func TestALayerThatIsNotExportedIsLeftOut(t *testing.T) {
	far := leveltest.Brush(64, 0, 0, 96, 32, 32, "wall 0 0 0 1 1")
	l := leveltest.LoadClean(t, mapFiles(leveltest.QuakeMap(cube("wall 0 0 0 1 1"),
		"{\n\"classname\" \"func_group\"\n\"_tb_type\" \"_tb_layer\"\n\"_tb_id\" \"1\"\n"+
			"\"_tb_layer_omit_from_export\" \"1\"\n"+far+"}",
		"{\n\"classname\" \"func_group\"\n\"_tb_type\" \"_tb_group\"\n\"_tb_id\" \"2\"\n\"_tb_layer\" \"1\"\n}",
		"{\n\"classname\" \"func_detail\"\n\"_tb_group\" \"2\"\n"+far+"}"))...)
	if s := l.Summary(); s.Area != 6 || s.Brushes != 3 {
		t.Errorf("got %+v", s)
	}
}

func TestBadMaps(t *testing.T) {
	good := cube("wall 0 0 0 1 1")
	patch := patchDef2("wall", arch(32, 0, 32))
	changed := func(source, old, replacement string) string {
		return leveltest.QuakeMap(good + strings.Replace(source, old, replacement, 1))
	}
	for _, c := range []struct{ content, want string }{
		{changed(good, "( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 ) wall 0 0 0 1 1", ""),
			":13: warning: broken brush, left out: its faces do not close"},
		{changed(good, "( 0 1 0 )", "( 0 1 )"), ":14: warning: broken brush"},
		{changed(good, "( 0 1 0 )", "( 0 1e9 0 )"), ":14: 1e+09 is past the limit"},
		{leveltest.QuakeMap(good)[:120], ":5: the file is cut off"},
		{leveltest.QuakeMap(cube("nowhere 0 0 0 1 1")), `:5: warning: texture "nowhere"`},
		{changed(brushDef("( ( 1 0 0 ) ( 0 1 0 ) ) wall"), "( 1 0 0 ) ( 0 1 0 ) )", ")"),
			":16: warning: broken brush, left out: a texture matrix"},
		{changed(patch, "( 3 3", "( 4 3"), ":17: warning: broken patch, left out: it must have an odd number"},
		{changed(patch, "( 3 3", "( 3 1000001"), ":17: warning: broken patch, left out: it must have an odd number"},
		{changed(patch, "( 3 3", "( 5 3"), ":22: warning: broken patch, left out: it must have as many control points"},
		{changed(patch, "( 32 ", "( 1e9 "), ":19: 1e+09 is past the limit"},
		{changed(patch, "patchDef2", "terrainDef"), ":13: warning: a terrainDef is not supported"},
		{"{\n" + patch[:60], ":2: the file is cut off: the patch"},
	} {
		l, _ := level.Load(leveltest.Files(mapFiles(c.content)...), "maps/a.map")
		if got := l.Problems.Error(); !strings.Contains(got, "a.map"+c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestAValueMayRunOverLines(t *testing.T) {
	for written, want := range map[string]string{
		"Mind the gap\nand the step": "Mind the gap\nand the step",
		"one\r\n\r\n// two\r\n":      "one\n\n// two\n",
		"{\n  key: 1\n}":             "{\n  key: 1\n}",
		`say \"hi\"` + "\nto them":   "say \"hi\"\nto them",
		`C:\quake\`:                  `C:\quake\`,
	} {
		sign := "{\n\"classname\" \"sign\"\n\"message\" \"" + written + "\"\n}"
		entities := leveltest.LoadClean(t, mapFiles(leveltest.QuakeMap(cube("wall 0 0 0 1 1"),
			sign))...).Roots[0].Sectors[0].Entities
		if got := entities[0].Keys.Pairs; !slices.Contains(got, level.Pair{Key: "message", Value: want}) {
			t.Errorf("got %q, want the message %q", got, want)
		}
	}
}

func TestAMissingQuoteIsReportedAtItsLine(t *testing.T) {
	for name, after := range map[string]string{
		"a property":       "\"angle\" \"90\"\n}",
		"the next entity":  "}\n{\n\"classname\" \"light\"\n}",
		"a brush":          cube("wall 0 0 0 1 1") + "// a gap of 12\"\n}",
		"the end":          "}\n",
		"another mistake":  "\"angle\" \"90\n}",
		"a quoted comment": "// the \"old\" one\n}",
	} {
		l, _ := level.Load(leveltest.Files("a.map",
			"{\n\"classname\" \"worldspawn\"\n\"message\" \"Mind the gap\n"+after), "a.map")
		const want = `a.map:3: the value of "message" has no closing quote`
		if got := l.Problems.Error(); !strings.HasPrefix(got, want) {
			t.Errorf("before %s: got %q, want %q", name, got, want)
		}
	}
}

func TestEachKindOfTroubleGetsALine(t *testing.T) {
	brokenPatch := strings.Replace(patchDef2("wall", arch(32, 0, 32)), "( 3 3", "( 2 3", 1)
	content := leveltest.QuakeMap(strings.Repeat(brokenPatch, 60) + strings.Repeat("{\n}\n", 70) +
		cube("absent 0 0 0 1 1"))
	l, _ := level.Load(leveltest.Files(mapFiles(content)...), "maps/a.map")
	want := []string{"60", "70", `"absent"`}
	if len(l.Problems) != len(want) {
		t.Fatalf("got %v, want %d lines", l.Problems, len(want))
	}
	for i, problem := range l.Problems {
		if !strings.Contains(problem.Message, want[i]) {
			t.Errorf("got %q, want %s in it", problem.Message, want[i])
		}
	}
}

func FuzzMap(f *testing.F) {
	door := "{\n\"classname\" \"func_door\"\n\"targetname\" \"a\"\n" + cube("+0a [ 1 0 0 0 ] [ 0 1 0 0 ] 0 1 1") +
		"}\n" +
		"{\n\"classname\" \"light\"\n\"target\" \"a\"\n}"
	f.Add(leveltest.QuakeMap(cube("wall 0 0 0 1 1")+leveltest.Brush(8, 8, 8, 24, 24, 48, "sky1 0 0 0 1 1"), door),
		wad2("wall", "sky1", "+0a"))
	f.Add(leveltest.QuakeMap(brushDef("( ( 1 0 0 ) ( 0 1 0 ) ) q3/pool")+patchDef2("q3/fence", arch(32, 0, 32))),
		shaderScripts)
	f.Add(leveltest.QuakeMap(cube("q2/pool 0 0 0 1 1 32 16 0"), doom3Wall), wal(32, 16))
	// The second file is offered as each kind that a map may use.
	f.Fuzz(func(t *testing.T, content, other string) {
		palette := strings.Repeat("x", 768)
		leveltest.CheckLoads(t, leveltest.Files("a.map", content, "t.wad", other, "scripts/a.shader", other,
			"textures/q2/pool.wal", other,
			"palette.lmp", palette, "pics/colormap.pcx", palette), "a.map")
	})
}
