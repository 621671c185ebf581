package quake_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/level/internal/leveltest"
	"github.com/warren/warren/engine/mesh"
)

// wal returns one of Quake 2's textures, of 16 by 8 texels.
func wal(contents, surface uint32) string {
	file, _ := binary.Append(nil, binary.LittleEndian, [25]uint32{8: 16, 8, 100, 22: surface, contents})
	return string(file) + strings.Repeat("\x01", 16*8)
}

// wad3 holds one of Half-Life's textures, of 8 by 8 texels.
func wad3(name string) string {
	const size = 40 + 64 + 16 + 4 + 1 + 2 + 768
	file, _ := binary.Append([]byte("WAD3"), binary.LittleEndian, []uint32{1, 12 + size})
	file, _ = binary.Append(file, binary.LittleEndian, [10]uint32{4: 8, 8, 40, 104, 120, 124})
	file = append(file, make([]byte, size-40)...)
	file, _ = binary.Append(file, binary.LittleEndian, []uint32{12, size, size, 'C'})
	return string(file) + (name + strings.Repeat("\x00", 16))[:16]
}

const shaderScripts = `// Comment {
textures/q3/pool
{
	qer_editorImage textures/loose/star.tga
	surfaceparm nonsolid
	surfaceparm water
}
textures/q3/dusk { skyParms env/dusk - - }
textures/q3/haze
{
	surfaceparm fog
}
textures/q3/barrier
{
	surfaceparm nodraw
	surfaceparm nonsolid
	surfaceparm playerclip
}
textures/q3/fence
{
	surfaceparm trans
	surfaceparm nonsolid
	{
		map $lightmap
		blendFunc add
	}
	{ map textures/loose/star.png }
}
`

// smallPicture is made once, because encoding a PNG takes longer than loading a small map.
var smallPicture = leveltest.GrayPNG(16, 8)

// loadWithTextures loads a map that has a brush out of the way, so that it is never empty.
func loadWithTextures(t *testing.T, header, brushes string, entities ...string) *level.Level {
	t.Helper()
	content := leveltest.QuakeMap(leveltest.Brush(-96, 0, 0, -64, 32, 32, "wall 0 0 0 1 1")+brushes, entities...)
	pairs := append(mapFiles(strings.Replace(content, "// Game: Test", header, 1)),
		"scripts/all.shader", shaderScripts, "pics/colormap.pcx",
		"header"+strings.Repeat("\x00\x00\x00\x10\x20\x30", 128),
		"textures/q2/sewer.wal", wal(16, 0), "textures/q2/brick.wal", wal(0, 0))
	for _, name := range []string{
		"city/skyscraper_wall", "skylight_frame", "sky_blue", "water_tower", "props/ladder", "clipboard",
		"star_water", "wet/star_lava1_fbr", "wet/#slime", "plus_0button", "plus_1button_fbr", "tech/plus_0fan",
		"tech/plus_1fan",
	} {
		pairs = append(pairs, "textures/"+name+".png", smallPicture)
	}
	return leveltest.LoadClean(t, pairs...)
}

// topMaterial returns that of a top face beyond the brush that is out of the way, or nil.
func topMaterial(l *level.Level) *mesh.Material {
	for _, sector := range l.Roots[0].Sectors {
		for _, triangle := range sector.Mesh.Triangles() {
			if v := triangle.Corners[0]; v.Position[0] >= 0 && v.Normal[1] == 1 {
				return triangle.Material
			}
		}
	}
	return nil
}

func describe(m *mesh.Material) string {
	if m == nil {
		return "left out"
	}
	words := "solid"
	if m.Passable {
		words = "passable"
	}
	switch {
	case m.Invisible:
		return words + " unseen"
	case m.Sky:
		return words + " sky"
	case m.Transparency > 0:
		return fmt.Sprintf("%s %.0f%% opaque", words, 100*(1-m.Transparency))
	}
	return words + " opaque"
}

func TestWhatTextureNamesMean(t *testing.T) {
	for want, names := range map[string]string{
		"solid opaque": "wall city/skyscraper_wall skylight_frame water_tower props/ladder clipboard q2/brick",
		"solid unseen": "clip skip special/skip e1u1/clip common/caulk common/nodraw " +
			"common/playerclip common/weapclip " +
			"common/full_clip common/fullclip common/metalclip common/ladder common/slick q3/barrier",
		"left out": "hint AAATRIGGER e1u1/clip_mon e1u1/skip e1u1/trigger e2u3/origin common/skip common/monsterclip " +
			"common/botclip common/areaportal common/clusterportal common/donotenter common/nodrop " +
			"common/subtlehint q3/haze",
		"passable unseen":     "*waterskip common/nodrawnonsolid common/watercaulk",
		"solid sky":           "sky1 sky_blue e1u1/sky1 skies/night q3/dusk",
		"passable 70% opaque": "*water star_water wet/*slime q2/sewer q3/pool",
		"passable 50% opaque": "q3/fence",
		"passable opaque":     "wet/star_lava1_fbr wet/star_lava1",
	} {
		for name := range strings.FieldsSeq(names) {
			t.Run(name, func(t *testing.T) {
				if got := describe(topMaterial(loadWithTextures(t, "", cube(name+" 0 0 0 1 1")))); got != want {
					t.Errorf("got %s, want %s", got, want)
				}
			})
		}
	}
}

func TestWhatTrailingNumbersMean(t *testing.T) {
	const quake3 = "// Game: Quake 3\n// Format: Quake3 (legacy)"
	caulk := leveltest.Brush(-160, 0, 0, -128, 32, 32, "common/caulk 0 0 0 1 1")
	for _, c := range []struct{ header, others, numbers, want string }{
		{"", "", "0 1 300", "solid opaque"},
		{"", "", "134217728 0 0", "solid opaque"},
		{"", "", "32 24 0", "passable 33% opaque"},
		{"", "", "16 8 0", "passable 70% opaque"},
		{"", "", "8 9 700", "passable opaque"},
		{"", "", "64 0 0", "passable opaque"},
		{"", "", "2 32 0", "solid 67% opaque"},
		{"", "", "0 132 0", "solid sky"},
		{"", "", "0 128 0", "solid unseen"},
		{"", "", "65536 0 0", "solid unseen"},
		{"", "", "196608 128 0", "solid unseen"},
		{"", "", "131072 128 0", "left out"},
		{"", "", "32768 0 0", "left out"},
		{"", "", "16777216 0 0", "left out"},
		{"", "", "0 256 0", "left out"},
		{"", "", "0 512 0", "left out"},
		{"", "", "32", "solid opaque"}, // Hexen 2's one number
		{"", "", "-1 -1 0", "solid opaque"},
		{quake3, "", "32 4 0", "solid opaque"},
		{"", caulk, "0 4 0", "solid opaque"},
		{"// Format: Quake2 (Valve)", caulk, "0 4 0", "solid sky"},
	} {
		t.Run(c.header+c.numbers, func(t *testing.T) {
			l := loadWithTextures(t, c.header, c.others+cube("wall 0 0 0 1 1 "+c.numbers))
			if got := describe(topMaterial(l)); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestWhatBrushEntitiesMakeOfTheirFaces(t *testing.T) {
	for keys, want := range map[string]string{
		`"func_water"`: "passable 70% opaque",
		`"func_water" "rendermode" "2" "renderamt" "102"`:       "passable 40% opaque",
		`"func_wall" "rendermode" "0" "renderamt" "0"`:          "solid opaque",
		`"func_wall" "rendermode" "2" "renderamt" "51"`:         "solid 20% opaque",
		`"func_wall" "rendermode" "4" "renderamt" "100"`:        "solid opaque",
		`"func_wall" "rendermode" "2"`:                          "solid unseen",
		`"func_illusionary" "rendermode" "5" "renderamt" "255"`: "passable 50% opaque",
		`"func_ladder"`:     "left out",
		`"func_areaportal"`: "left out",
	} {
		l := loadWithTextures(t, "", "", "{\n\"classname\" "+keys+"\n"+cube("wall 0 0 0 1 1")+"}")
		if got := describe(topMaterial(l)); got != want {
			t.Errorf("%s: got %s, want %s", keys, got, want)
		}
	}
}

func TestAWADsNamesFollowItsGamesRules(t *testing.T) {
	for _, c := range []struct{ name, wad, want string }{
		{"skyfog", wad2("skyfog"), "solid sky"},
		{"waterblue", wad3("WATERBLUE"), "passable 70% opaque"},
		{"waterblue", wad2("waterblue"), "solid opaque"},
		{"!toxic", wad3("!toxic"), "passable 70% opaque"},
	} {
		l := leveltest.LoadClean(t, append(mapFiles(leveltest.QuakeMap(cube(c.name+" 0 0 0 1 1"))), "t.wad", c.wad)...)
		if got := describe(topMaterial(l)); got != c.want {
			t.Errorf("%s in a %s: got %s, want %s", c.name, c.wad[:4], got, c.want)
		}
	}
}

func TestAnimationsAreFoundInAnySpelling(t *testing.T) {
	for _, name := range []string{"+0button", "plus_0button", "plus_1button_fbr", "tech/plus_1fan", "plus_0a"} {
		if got := len(topMaterial(loadWithTextures(t, "", cube(name+" 0 0 0 1 1"))).Texture.Frames); got != 2 {
			t.Errorf("%s: got %d frames, want 2", name, got)
		}
	}
}

func TestAWALTakesItsColorsFromTheColormap(t *testing.T) {
	picture := topMaterial(loadWithTextures(t, "", cube("q2/brick 0 0 0 1 1"))).Texture.Frames[0]
	if got, want := string(picture.Pix[:4]), "\x10\x20\x30\xff"; got != want {
		t.Errorf("got the texel %x, want %x", got, want)
	}
}

func TestWhatCanBeSeenThroughBuriesOnlyItsOwnKind(t *testing.T) {
	const tolerance = 1e-9
	const wall, glass, water = "wall 0 0 0 1 1", "wall 0 0 0 1 1 0 16 0", "wall 0 0 0 1 1 32 0 0"
	for _, c := range []struct {
		left, right string
		want        float64
	}{{wall, glass, 11}, {glass, glass, 10}, {wall, water, 11}, {water, water, 10}, {glass, water, 12}} {
		l := leveltest.LoadClean(t, mapFiles(leveltest.QuakeMap(cube(c.left)+
			leveltest.Brush(32, 0, 0, 64, 32, 32, c.right)))...)
		if got := l.Summary().Area; math.Abs(got-c.want) > tolerance {
			t.Errorf("%q beside %q: got an area of %v, want %v", c.left, c.right, got, c.want)
		}
	}
}

func TestWaterAsAnEntityShowsOnlyItsTop(t *testing.T) {
	l := loadWithTextures(t, "", "", "{\n\"classname\" \"func_water\"\n"+cube("wall 0 0 0 1 1")+"}")
	drawn := 0
	for _, sector := range l.Roots[0].Sectors {
		for _, triangle := range sector.Mesh.Triangles() {
			if triangle.Material.Translucent() {
				drawn++
			}
		}
	}
	if drawn != 2 {
		t.Errorf("got %d triangles of water, want 2", drawn)
	}
}
