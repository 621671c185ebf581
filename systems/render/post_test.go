//go:build cgo

package render_test

import (
	"fmt"
	"image"
	"strings"
	"testing"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/systems/playtest"
)

func TestTheToneMapKeepsDimLightAndSqueezesBrightLight(t *testing.T) {
	for _, test := range []struct{ sun, exposure, want float64 }{
		{0.5, 1, 0.5 * linear(0.8)},
		{2, 0.25, 0.5 * linear(0.8)},
		{1 / linear(0.8), 1, 0.9},
		{1 / linear(0.8), 2.6, 0.98},
	} {
		world := fmt.Sprintf("AMBIENT 0 0 0\nSUN toward=0,-1,0 intensity=%v\nTONEMAP exposure=%v\n", test.sun, test.exposure)
		g := drawn(t, person+world+model{floorPanel(9)}.text(""))
		if got := brightestRed(g.ShotFrom(0, 2, 0, 0, -90)); levelsApart(got, test.want) > 1 {
			t.Errorf("%+v: got %d, want %d", test, got, encoded(test.want))
		}
	}
}

func TestFogMeetsTheBackgroundUnderAToneMap(t *testing.T) {
	g := drawn(t, person+"AMBIENT 1 1 1\nTONEMAP exposure=3\nFOG color=1,0.5,0.5 range=1\n"+model{floorPanel(9)}.text(""))
	picture := g.ShotFrom(0, 2, 0, 0, 0)
	floor := picture.RGBAAt(80, 119)
	behind := picture.RGBAAt(80, 0)
	if floor != behind || levelsApart(floor.R, 0.9) > 1 || floor.G < 120 || floor.G > 130 {
		t.Errorf("got %v on the floor and %v behind it, want the fog's color for both", floor, behind)
	}
}

func TestOnlyWhatIsTooBrightForTheScreenBlooms(t *testing.T) {
	// glowAt returns the red at some shares of the picture's height, to the right of a small square.
	glowAt := func(height int, emitted float32, shares ...float64) (reds []uint8) {
		g := playtest.NewDrawn(t, height, height, playtest.World("AMBIENT 0 0 0\nTONEMAP bloom=1\n"+aside))
		material := mesh.Plain(0, 0, 0)
		material.Emissive = mesh.FromLinear([3]float32{emitted, 0, 0})
		spawnMesh(g, pane(material, 0.05, 0), 0, 0)
		picture := g.ShotFrom(0, 0, 1, 0, 0)
		for _, share := range shares {
			reds = append(reds, picture.RGBAAt(int((0.5+share)*float64(height)), height/2).R)
		}
		return reds
	}
	if got := glowAt(128, 0.9, 0.1); got[0] != 0 {
		t.Errorf("got %d beside what the screen can show, want 0", got[0])
	}
	dim, bright := glowAt(128, 2, 0.1, 0.2), glowAt(128, 6, 0.1, 0.2)
	if dim[1] == 0 || dim[0] <= dim[1] || bright[0] <= dim[0] {
		t.Errorf("got %v beside a light and %v beside a brighter one, want glows that fade with distance", dim, bright)
	}
	if large := glowAt(512, 6, 0.1); max(large[0], bright[0])-min(large[0], bright[0]) > bright[0]/4 {
		t.Errorf("got %d in a large picture and %d in a small one, want about the same", large[0], bright[0])
	}
}

func TestEffectsAreAppliedInTurn(t *testing.T) {
	const head = "vec3 process(sampler2D picture, vec2 uv, vec4 values, float time) {\n"
	g := drawn(t, litYard)
	plain := overview(g)
	*c.Effects.Get(g.World) = []c.Effect{
		{GLSL: head + "return texture(picture, vec2(1.0 - uv.x, uv.y)).rgb; }"},
		{GLSL: head + "return values.rgb - texture(picture, uv).rgb; }", Values: [4]float32{1, 1, 1}},
	}
	want := image.NewRGBA(plain.Rect)
	for i := range len(plain.Pix) / 4 {
		x, y := i%plain.Rect.Dx(), i/plain.Rect.Dx()
		pixel := plain.RGBAAt(plain.Rect.Dx()-1-x, y)
		pixel.R, pixel.G, pixel.B = 255-pixel.R, 255-pixel.G, 255-pixel.B
		want.SetRGBA(x, y, pixel)
	}
	wantSame(t, "mirrored and inverted", overview(g), want, 1)
	*c.Effects.Get(g.World) = nil
	wantSame(t, "with none again", overview(g), plain, 0)
}

func TestAGamesGLSLMayUseAnyNames(t *testing.T) {
	const globals = "uniform float exposure; float point = 0.5; const float image = 2.0; vec2 values = vec2(0); int color;\n"
	shader := globals + "vec4 shade(vec4 c, vec3 p, vec2 uv, float t) { return vec4(point * image, exposure, 0, 1); }"
	world := "AMBIENT 1 1 1\nTONEMAP exposure=0.5\nMATERIAL m shader=s.glsl specular=1,1,1\n" + square
	g := playtest.NewDrawn(t, 9, 9, playtest.World(world, "s.glsl", shader))
	effect := "vec3 process(sampler2D p, vec2 uv, vec4 v, float t) { return texture(p, uv).grb * point * image; }"
	*c.Effects.Get(g.World) = []c.Effect{{GLSL: globals + effect}}
	if got := g.ShotFrom(0, 0, 1, 0, 0).RGBAAt(4, 4); got.R != 0 || levelsApart(got.G, 0.5) > 1 {
		t.Errorf("got %v, want a green of %d", got, encoded(0.5))
	}
}

func TestABrokenEffectIsReportedWithItsLineAndLeftOut(t *testing.T) {
	g := drawn(t, litYard)
	plain := overview(g)
	*c.Effects.Get(g.World) = []c.Effect{{GLSL: "\n\nnonsense;"}}
	if err := g.Step(0); err == nil || !strings.Contains(err.Error(), "GLSL:3:") {
		t.Errorf("got %v, want an error in line 3", err)
	}
	wantSame(t, "with a broken effect", overview(g), plain, 0)
}
