package obj_test

import (
	"bytes"
	"image/color"
	"math"
	"strings"
	"testing"

	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/level/internal/leveltest"
	"github.com/warren/warren/engine/mesh"
)

const (
	blenderMTL = "# Blender 4.2.0 MTL File: 'None'\n"
	wall       = "mtllib m.mtl\n" + leveltest.Square + "usemtl m\nf 1 2 3 4\n"
)

var tan = color.NRGBA{200, 120, 40, 255}

// wallOf loads a wall with the material m, whose lines follow the headers of the two files.
func wallOf(t *testing.T, objHeader, mtlHeader, lines string) *level.Level {
	t.Helper()
	white := color.NRGBA{255, 255, 255, 255}
	black := color.NRGBA{A: 255}
	hole := color.NRGBA{200, 120, 40, 0}
	l, err := level.Load(leveltest.Files("m.obj", objHeader+wall, "m.mtl", mtlHeader+"newmtl m\n"+lines,
		"tan.png", leveltest.PNGRow(tan, tan), "holed.png", leveltest.PNGRow(tan, hole), "mask.png",
		leveltest.PNGRow(white, black),
		"wide mask.png", leveltest.PNGRow(white, white, black, black), "green.png",
		leveltest.PNGRow(color.NRGBA{0, 255, 0, 255}, black)), "m.obj")
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// shown returns the colour of a material's leftmost texel in a world with no lights.
func shown(m *mesh.Material) (c [3]uint8) {
	texel := func(t *mesh.Texture, part int) float64 {
		if t == nil {
			return 255
		}
		return float64(t.Frames[0].Pix[part])
	}
	for i := range c {
		c[i] = uint8(min(255, math.Round(texel(m.Texture, i)*float64(m.Color[i])+
			texel(m.Glow, i)*float64(m.Emissive[i]))))
	}
	return c
}

func TestColorsAreThoseThatTheAuthorSaw(t *testing.T) {
	const linearTan, plainTan = "0.577580 0.187821 0.021219", "0.784314 0.470588 0.156863"
	for name, c := range map[string]struct{ obj, mtl, lines string }{
		"no header":                {"", "", "Kd " + plainTan},
		"Blender":                  {"", blenderMTL, "Kd " + linearTan},
		"Blender 2.9":              {"", "# Blender MTL File: 'a.blend'\n", "Kd " + linearTan},
		"Blender, by the OBJ":      {"# Blender v2.78 (sub 0) OBJ File: ''\n", "", "Kd " + linearTan},
		"Blender 2.4":              {"", "# Blender3D MTL File: a.blend\n", "Kd " + plainTan},
		"a kitchen blender":        {"", "# blender and toaster\n", "Kd " + plainTan},
		"Blender's Kd and texture": {"", blenderMTL, "Kd 0.8 0.1 0.1\nmap_Kd tan.png"},
		"SketchUp's average": {"", "#\n# Exported from SketchUp, (c) 2012\n",
			"Kd " + plainTan + "\nmap_Kd tan.png"},
		"a scanner's filler": {"", "", "Kd 0.6 0.6 0.6\nmap_Kd tan.png"},
		"Maya's black":       {"", "", "map_Kd tan.png\nKd 0 0 0"},
		"bytes":              {"", "", "Kd 200 120 40"},
		"self-lit":           {"", "", "Kd 1 1 1\nKe 1 1 1\nmap_Kd tan.png"},
		"half self-lit":      {"", "", "Ke 0.5 0.5 0.5\nmap_Kd tan.png"},
		"self-lit by map_Ke": {"", blenderMTL, "map_Ke tan.png\nmap_Kd tan.png"},
		"four numbers":       {"", "", "Kd " + plainTan + " 1"},
		"a broken second Kd": {"", "", "Kd " + plainTan + " # tan\nKd nan nan nan\nNs x\nKs\nd"},
	} {
		if got, want := shown(leveltest.FirstMaterial(wallOf(t, c.obj, c.mtl, c.lines))),
			[3]uint8{200, 120, 40}; got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestStrongEmissionKeepsItsHue(t *testing.T) {
	for header, want := range map[string][3]uint8{"": {255, 102, 26}, blenderMTL: {255, 170, 89}} {
		if got := shown(leveltest.FirstMaterial(wallOf(t, "", header, "Kd 0.8 0.8 0.8\nKe 10 4 1.001"))); got != want {
			t.Errorf("%q: got %v, want %v", header, got, want)
		}
	}
}

func TestMatteMaterialsHaveNoHighlight(t *testing.T) {
	for _, c := range []struct{ header, lines string }{
		{blenderMTL, "Ns 0\nKs 0.5 0.5 0.5"}, {"# Rhino\n", "Ks 1 1 1\nNs 0"}, {"", "Ks 1 1 1\nNs 50\nillum 1"},
		{"# Exported from SketchUp\n", "Ks 0.33 0.33 0.33"},
	} {
		if got := leveltest.FirstMaterial(wallOf(t, "", c.header, c.lines)).Specular; got != (mesh.RGB{}) {
			t.Errorf("%q: got a highlight of %v, want none", c, got)
		}
	}
}

func TestBlendersHighlightFadesWithRoughness(t *testing.T) {
	// A reflectance of 4% peaks at 0.04 / (4·roughness⁴).
	for ns, want := range map[string]float64{"10": 0.01524, "250": 0.16, "810": 1} {
		got := leveltest.FirstMaterial(wallOf(t, "", blenderMTL, "Ks 0.5 0.5 0.5\nNs "+ns)).Specular.Linear()[0]
		if math.Abs(float64(got)/want-1) > 0.01 {
			t.Errorf("Ns %s: got a peak of %v, want %v", ns, got, want)
		}
	}
}

func TestOpacity(t *testing.T) {
	const maya = "# This file uses centimeters as units for non-parametric coordinates.\n"
	for _, c := range []struct {
		header, lines string
		want          float32
	}{
		{"", "d 0", 1}, {"", "d 0\nTr 0.25", 0.75}, {"", "Tr 1", 1}, {"", "d -halo 0.5", 0.5}, {"", "d 100", 1},
		{"", "d 0\nmap_d mask.png", 1}, {"", "d 0.5\nmap_d mask.png", 0.5}, {"# Blender 4.2.0\n", "d 0", 0},
		{maya, "Tf 0.25 0.25 0.25", 0.25}, {"", "Tf 0.25 0.25 0.25", 1},
	} {
		if got := 1 - leveltest.FirstMaterial(wallOf(t, c.header, "", c.lines)).Transparency; got != c.want {
			t.Errorf("%q %q: got %v, want %v", c.header, c.lines, got, c.want)
		}
	}
}

func TestAMaterialThatVanishesEarnsAWarning(t *testing.T) {
	got := wallOf(t, "", "", "d 0\nTr 1").Problems.Error()
	if want := `m.mtl:1: warning: the material "m" is wholly clear`; !strings.HasPrefix(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWhereHolesComeFrom(t *testing.T) {
	hole := color.NRGBA{200, 120, 40, 0}
	for _, c := range []struct {
		header, lines string
		right         color.NRGBA
	}{
		{"", "d 1\nmap_Kd holed.png", tan},
		{"# Made in Blockbench 4.8\n", "map_Kd holed.png", hole},
		{"# Rhino\n", "d 1\nmap_Kd holed.png", hole},
		{"", "d 1\nmap_Kd holed.png\nmap_d holed.png", hole},
		{"", "map_Kd tan.png\nmap_d mask.png", hole},
		{"", "map_Kd tan.png\nmap_d wide mask.png", hole},
		{"", "map_Kd tan.png\nmap_d holed.png", hole},
		{"", "map_Kd tan.png\nmap_d -imfchan g green.png", hole},
		{"", "map_Kd holed.png\nmap_d missing.png", hole},
	} {
		picture := leveltest.FirstMaterial(wallOf(t, "", c.header, c.lines)).Texture.Frames[0]
		got := [2]color.NRGBA{picture.NRGBAAt(0, 0), picture.NRGBAAt(picture.Rect.Dx()-1, 0)}
		if want := [2]color.NRGBA{tan, c.right}; got != want {
			t.Errorf("%q %q: got %v, want %v", c.header, c.lines, got, want)
		}
	}
}

func TestWhichChannelOfAMaskIsOpacity(t *testing.T) {
	mask := leveltest.PNGRow(color.NRGBA{200, 100, 10, 50})
	for option, want := range map[string]uint8{
		"": 50, "-imfchan m": 50, "-imfchan r": 200, "-imfchan g": 100, "-imfchan b": 10, "-imfchan l": 119,
	} {
		l := leveltest.LoadClean(t, "a.obj", "mtllib a.mtl\nusemtl m\n"+leveltest.Square+"f 1 2 3",
			"a.mtl", "newmtl m\nmap_d "+option+" mask.png", "mask.png", mask)
		if got := leveltest.FirstMaterial(l).Texture.Frames[0].NRGBAAt(0, 0).A; got != want {
			t.Errorf("%q: got an alpha of %d, want %d", option, got, want)
		}
	}
}

func TestAMaskCutsAPlainColor(t *testing.T) {
	texture := leveltest.FirstMaterial(wallOf(t, "", "", "Kd 1 0 0\nmap_d mask.png")).Texture
	want := []byte{255, 255, 255, 255, 255, 255, 255, 0}
	if texture == nil || !bytes.Equal(texture.Frames[0].Pix, want) {
		t.Errorf("got %v, want the pixels %v", texture, want)
	}
}

func TestTextureNamesThatExportersWrite(t *testing.T) {
	for written, file := range map[string]string{
		"tan ": "w/tan.png", "tan.001": "w/tan.001.png", "tan.psd": "w/tan.png", "tan.dds": "w/textures/tan.png",
		"wall #2.png": "w/wall #2.png", "#ff0.png": "w/#ff0.png", "tan.png # brick": "w/tan.png",
		"tan.png #brick": "w/tan.png",
		`"my tan.png"`:   "w/my tan.png", "file:///C:/art/my%20tan.png": "w/my tan.png",
		`\\nas\art\tan.png`: "w/Maps/tan.png",
		"-s 2 2 7.png":      "w/7.png", "textures": "w/textures.png", "/home/a/tan.png": "textures/tan.png",
	} {
		l := leveltest.LoadClean(t, "w/m.obj", wall, "w/m.mtl", "newmtl m\nmap_Kd "+written, file,
			leveltest.PNGRow(tan), "w/tan.psd", "8BPS", "w/textures/x", "")
		if got := leveltest.FirstMaterial(l).Texture.Frames[0].NRGBAAt(0, 0); got != tan {
			t.Errorf("%q: got %v, want %v", written, got, tan)
		}
	}
}

func TestAMapWithNoNameIsNoTexture(t *testing.T) {
	for _, line := range []string{"map_Kd", "map_Kd  ", "map_Kd .", `map_Kd ""`, "map_Kd -s 1 1 1", "map_Kd -bm 1",
		"map_Kd # none"} {
		if got := leveltest.FirstMaterial(leveltest.LoadClean(t, "m.obj", wall, "m.mtl",
			"newmtl m\n"+line)).Texture; got != nil {
			t.Errorf("%q: got a texture, want none", line)
		}
	}
}

func TestHashesInMaterialNames(t *testing.T) {
	for _, c := range []struct{ red, blue, used string }{
		{"Material #1", "Material #2", "Material #1"}, {"#ff0000", "#0000ff", "#ff0000"}, {"m # 1", "m # 2", "m # 1"},
		{"Material #1", "Material", "Material #1 # the roof"}, {"red # warm", "blue", "red"},
		{"red", "blue", "red #warm"},
		{"red # warm", "blue", "red # the roof"}, {"Red", "blue", "red"},
	} {
		l := leveltest.LoadClean(t, "m.obj",
			"mtllib a #1.mtl # as in b.mtl\n"+leveltest.Square+"usemtl "+c.used+"\nf 1 2 3",
			"a #1.mtl", "newmtl "+c.red+"\nKd 1 0 0\nnewmtl "+c.blue+"\nKd 0 0 1")
		if got, want := leveltest.FirstMaterial(l).Color, (mesh.RGB{1, 0, 0}); got != want {
			t.Errorf("%q: got %v, want %v", c, got, want)
		}
	}
}

func TestAnotherNumberIsAnotherMaterial(t *testing.T) {
	l, _ := level.Load(leveltest.Files("m.obj", "mtllib m.mtl\n"+leveltest.Square+"usemtl M #2\nf 1 2 3", "m.mtl",
		"newmtl M #1"), "m.obj")
	if got, want := l.Problems.Error(), `"M #2" is not defined`; !strings.Contains(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAScansVertexColorsDoNotDarkenItsTexture(t *testing.T) {
	const painted = "v 0 0 0 .5 .5 .5\nv 1 0 0 .5 .5 .5\nv 0 1 0 .5 .5 .5\nusemtl m\nf 1 2 3"
	l := leveltest.LoadClean(t, "m.obj", "# Generated with Agisoft Metashape\nmtllib m.mtl\n"+painted, "m.mtl",
		"newmtl m\nmap_Kd t.png", "t.png", leveltest.PNGRow(tan))
	if got := l.Roots[0].Sectors[0].Mesh.Triangles()[0].Corners[0].Color; got != [4]uint8{} {
		t.Errorf("got %v, want no colour", got)
	}
}
