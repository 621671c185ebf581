package sector_test

import (
	"encoding/binary"
	"math"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/level/internal/leveltest"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(leveltest.Triangle) }
	wide, _ := binary.Append([]byte{0xff, 0xfe}, binary.LittleEndian, utf16.Encode([]rune(replace("\n", "\r\n"))))
	want := leveltest.LoadClean(t, "a.txt", leveltest.Triangle).Roots[0].Sectors[0].Mesh.Triangles()
	for name, content := range map[string]string{
		"CRLF": replace("\n", "\r\n"), "CR": replace("\n", "\r"), "BOM": "\ufeff" + leveltest.Triangle,
		"UTF-16": string(wide),
		"Ctrl-Z": strings.TrimSpace(leveltest.Triangle) + "\x1a", "tabs": replace(" ", "\t"),
		"hard spaces": replace(" ", "\u00a0"),
		"indented":    "\n  \n" + replace("\n", " \n\n  "), "bare dot": replace("18.0", "18."),
		"floats":       replace(" ", "f "),
		"comments":     "/ \xe4\n# x\n" + replace("\n", " // it's 5\" high\n"),
		"run together": replace(" -", "-"), "commas": replace(" ", ","), "commas and spaces": replace(" ", ", "),
		"semicolons": replace(" ", ";"), "decimal commas": replace(".", ","), "both": replace(".", ",", " ", ";"),
		"quoted":   `"` + strings.TrimSuffix(replace(".", ",", " ", `","`, "\n", "\"\n\""), `"`),
		"exponent": replace("18.0", "1.8e+1"), "minus sign": replace("-", "−"),
		"count":     "numPollies: 1\n" + leveltest.Triangle,
		"long file": strings.Repeat("// filler\r\n", 20000) + leveltest.Triangle,
	} {
		t.Run(name, func(t *testing.T) {
			if got := leveltest.LoadClean(t, "a.map",
				content).Roots[0].Sectors[0].Mesh.Triangles(); !reflect.DeepEqual(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
}

func TestProblems(t *testing.T) {
	quad := "0 0 0\n1 0 0\n1 1 0\n0 1 0\n"
	for _, c := range []struct{ content, want string }{
		{"NUMPOLLIES 999999999999\n" + leveltest.Triangle,
			"a.txt:1: warning: NUMPOLLIES says 999999999999, but the file has 1"},
		{"3D maze, 2nd try\n" + leveltest.Triangle, `a.txt:1: warning: unknown word "3D"`},
		{leveltest.Triangle + "TRANSLAT 1 2 3",
			"a.txt:4: warning: unknown word \"TRANSLAT\", so the line is ignored; did you mean TRANSLATE?"},
		{"Sky\n" + leveltest.Triangle, "a.txt:1: warning: SKY stands alone"},
		{"Mirror\n" + leveltest.Triangle + leveltest.Triangle, "a.txt:1: warning: MIRROR stands alone"},
		{strings.Replace(leveltest.Triangle, "\n", " floor\n", 1), `a.txt:1: warning: the name "floor"`},
		{strings.Replace(leveltest.Triangle, "\n", " 2\n", 1), "a.txt:1: warning: the sixth number"},
		{"MATERIAL m texture=no.png\n" + leveltest.Triangle, `a.txt:1: warning: texture "no.png"`},
		{"MATERIAL m\n" + leveltest.Triangle, `a.txt:1: warning: MATERIAL "m" is not defined`},
		{strings.ReplaceAll(leveltest.Triangle, "\n", " 2\n"), "a.txt:2: six numbers"},
		{leveltest.Triangle + "1 2 3 4 5", "a.txt:4: unfinished polygon"},
		{strings.Replace(leveltest.Triangle, "0.5", "#DIV/0!", 1), "Line 1 was ignored"},
		{leveltest.Triangle + strings.Replace(leveltest.Triangle, "0.5", "n/a", 1), "Line 4 was ignored"},
		{quad, "POLYGON 4"},
		{quad + "\n" + quad + "\n" + quad, "groups of four"},
		{leveltest.Triangle[:len(leveltest.Triangle)-10], "a.txt:3: broken vertex"},
		{"1 2 x 0 0\n", `a.txt:1: broken vertex: "x" is not a number`},
		{"l.0 2 3 0 0\n", `a.txt:1: broken vertex: "l.0" is not a number`},
		{"1,000.5 2 3 0 0\n", "thousands"},
		{"{1,2,3,0,0}\n", "without brackets"},
		{"1 2 NaN\n", "not a finite number"},
		{"1 2 1e999\n", "not a finite number"},
		{"1 2 2e7\n", "past the limit of 1e7"},
		{"SCALE 1e7\n" + leveltest.Triangle, "past the limit of 1e7"},
		{"// nothing\n", "no geometry"},
		{"POLYGON 10001\n", "limit of 10000"},
		{"\n" + strings.Repeat("1", 1<<20+1), "a.txt:2: the line is over the limit"},
		{"a\x00b\x00", "not text"},
		{"INCLUDE a.txt\n", "a.txt:1: INCLUDE goes round in a cycle"},
		{"INCLUDE b.txt\n", `a.txt:1: INCLUDE: "b.txt"`},
		{"INCLUDE art\n", "not a regular file"},
		{"MATERIAL m texture=art/wide.png\n", "over the limit of 16384 pixels"},
		{"MATERIAL m colour=1,0,0\n", "did you mean color?"},
		{"MATERIAL m color=255,0,0\n", "Divide by 255"},
		{"TONEMAP exposure=0\n", "a.txt:1: TONEMAP: exposure"},
		{"MATERIAL m metallic=2\n", "metallic"},
		{"MATERIAL m roughness=1 specular=1,1,1\n", "give only one pair"},
		{"MATERIAL m blend=multiply\n", "blend= takes only add"},
		{"MATERIAL m normal=no.png\n" + leveltest.Triangle, `a.txt:1: warning: normal map "no.png" is left out`},
		{"BOUNCE -1\n", "a.txt:1: BOUNCE: its strength must be from 0 to 100"},
		{"BOUNCE 1 1 1\n", "nothing, or a strength"},
		{"LIGHT at=0,0,0 pattern=m1a\n", `pattern= takes letters from a, which is dark, to z, and not "m1a"`},
		{"PLAYER at=0,5,1,0\n", "decimal point"},
		{"ROTATE 90 0 0 0\nSCALE 0\n", "a.txt:2: SCALE"},
		{"MIRROR tint=1,1,1\n0 0 0\n1 0 0\n2 1 0\n1 1 0\n", "not a rectangle"},
		{leveltest.Triangle + "PORTAL a to=b\n" + quad, `a.txt:4: PORTAL "a": nothing is named "b"`},
		{leveltest.Triangle + "PORTAL a to=b\n" + quad + "SECTOR s\nSCALE 2\nPORTAL b to=a\n" + quad, "the same size"},
	} {
		l, err := level.Load(leveltest.Files("a.txt", c.content, "art/wide.png", leveltest.GrayPNG(16385, 1)), "a.txt")
		if !strings.Contains(l.Problems.Error(), c.want) || (err == nil) != strings.Contains(c.want, "warning") {
			t.Errorf("%.60q gave %q, want %q", c.content, l.Problems.Error(), c.want)
		}
	}
}

func TestTransformsApplyInOrder(t *testing.T) {
	l := leveltest.LoadClean(t, "a.txt", "PLAYER at=1,0,0 eye=2\nTRANSLATE 1 0 3\nROTATE 90 0 1 0\nSCALE 1 -2 1\n"+
		leveltest.Triangle)
	leveltest.WantBounds(t, l, mgl64.Vec3{0, -2, -3.5}, mgl64.Vec3{0, 0, -1.5})
	if area := l.Summary().Area; area != 2 || l.Start.Feet != (mgl64.Vec3{3, 0, -2}) || l.Start.Yaw != 90 ||
		l.Eye != 2 {
		t.Errorf("area %v, start %+v", area, l.Start)
	}
}

func TestIncludesAreScaledRotatedThenMovedAndShared(t *testing.T) {
	l := leveltest.LoadClean(t, "a.txt",
		"INCLUDE PARTS\\B.txt at = 10, 0, 0 rotate=180,0,1,0 scale=2\nINCLUDE \"parts/b.txt\"",
		"parts/b.txt", "MATERIAL m texture=../Wall.PNG\n"+leveltest.Triangle, "wall.png", leveltest.GrayPNG(2, 2))
	leveltest.WantBounds(t, l, mgl64.Vec3{0.5, 0, -3}, mgl64.Vec3{9, 2, 6})
	both := l.Roots[0].Sectors[0].Includes
	if s := l.Summary(); s.Sectors != 3 || s.Area != 5 || l.Included(&both[0]) != l.Included(&both[1]) {
		t.Errorf("got %+v", s)
	}
}

func TestConcavePolygon(t *testing.T) {
	s := leveltest.LoadClean(t, "a.txt", "POLYGON 6\n2 1 0\n1 1 0\n1 2 0\n0 2 0\n0 0 0\n2 0 0\n").Summary()
	if s.Triangles != 4 || s.Area != 3 {
		t.Errorf("got %+v", s)
	}
}

func TestFarGeometryKeepsItsPrecision(t *testing.T) {
	const tolerance = 1e-4
	if area := leveltest.LoadClean(t, "a.txt",
		"5000000.01 0 0\n5000000.03 0 0\n5000000.01 1 0\n").Summary().Area; math.Abs(area-0.01) > tolerance {
		t.Errorf("the area is %v", area)
	}
}

func FuzzSectorFile(f *testing.F) {
	f.Add("NUMPOLLIES 1\nSECTOR a\nROTATE 5 1 1 0\nMATERIAL m color=1,0,0 sides=1\n" + leveltest.Triangle +
		"ENTITY x a=\"b c\"")
	f.Add("POLYGON 4\nPORTAL a to=a\n0 0 0\n1 0 0\n1 1 0\n0 1 0\nMIRROR\n" +
		"INCLUDE b at=1,2,3\nLIGHT at=0,0,0 cone=3 toward=0,1,0")
	f.Fuzz(func(t *testing.T, content string) {
		leveltest.CheckLoads(t, leveltest.Files("a", content, "b", leveltest.Triangle), "a")
	})
}
