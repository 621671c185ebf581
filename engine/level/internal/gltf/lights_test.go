package gltf_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/level/internal/leveltest"
	"github.com/warren/warren/engine/mesh"
)

// withLights has one light, 3 m above the triangle, in a file that some program wrote.
func withLights(generator, light string) *model {
	return triangle().set("asset", `{"version":"2.0","generator":"`+generator+`"}`).
		set("extensions", `{"KHR_lights_punctual":{"lights":[`+light+`]}}`).
		set("nodes", `[{"mesh":0},{"name":"lamp","translation":[0,0,3],"scale":[2,2,2],"extras":{"on":0,"pattern":"ma"},
			"extensions":{"KHR_lights_punctual":{"light":0}}}]`)
}

func TestASpotIsConverted(t *testing.T) {
	spot := lightsOf(withLights("", `{"type":"spot","color":[1,0.5,0],"range":10,
		"spot":{"innerConeAngle":0.2617994,"outerConeAngle":0.5235988}}`).load(t))[0]
	wantNear(t, "cone", spot.Cone, 60)
	wantNear(t, "inner cone", spot.InnerCone, 30)
	wantNear(t, "green", spot.Color[1], 0.73536)
	want(t, "range, on a node that is scaled by 2", spot.Range, 5)
	want(t, "direction", spot.Toward, mgl64.Vec3{0, 0, -1})
	want(t, "name", spot.Name, "lamp")
	want(t, "inverse square", spot.InverseSquare, true)
	want(t, "off", spot.Off, true)
	want(t, "pattern", spot.Pattern, "ma")
}

func TestALightWithNoRangeReachesAsFarAsItMatters(t *testing.T) {
	rangeOf := func(intensity string) float64 {
		return 2 * lightsOf(withLights("", `{"type":"point","intensity":`+intensity+`}`).load(t))[0].Range
	}
	wantNear(t, "the range at which a dim light is 0.003", rangeOf("0.942478"), 10)
	wantNear(t, "the range of a bright one in a small file", rangeOf("200"), 32)
}

func TestLightsAreAsBrightAsTheirAuthorsSawThem(t *testing.T) {
	const (
		blender    = "Khronos glTF Blender I/O v4.1.63"
		oldBlender = "Khronos glTF Blender I/O v3.3.32"
		perWatt    = 1 / (4 * math.Pi * math.Pi)
	)
	for _, c := range []struct {
		name, generator, kind string
		written, want         float64
	}{
		{"Standard", blender, "point", 54351.41306588226, 1000 * perWatt},
		{"Standard, and dim", blender, "point", 54.35141306588226, perWatt},
		{"Standard, and no round number", blender, "point", 54351.41306588226 * 1.234567, 1234.567 * perWatt},
		{"Standard sun", blender, "directional", 2049, 3 / math.Pi},
		{"Standard, then optimized", "gltfpack 0.22", "point", 54351.4141, 1000 * perWatt},
		{"Unitless", blender, "point", 636.6197723675814, 8000 * perWatt},
		{"Unitless, and no round number", blender, "point", 79.57747154594767 * 1.234567, 1234.567 * perWatt},
		{"Unitless sun", blender, "directional", 4, 4 / math.Pi},
		{"Raw", blender, "point", 1000, 1000 * perWatt},
		{"old watts", oldBlender, "point", 1000, 1000 * perWatt},
		{"old sun", oldBlender, "directional", 3, 3 / math.Pi},
		{"near 1", "THREE.GLTFExporter", "point", 5, 5 / math.Pi},
		{"real daylight", "", "directional", 100000, 1},
	} {
		l := withLights(c.generator, fmt.Sprintf(`{"type":%q,"intensity":%v}`, c.kind, c.written)).load(t)
		wantNear(t, c.name, lightsOf(l)[0].Intensity, c.want)
	}
}

func TestDefaultsGoOnlyToAGLTFWorldThatLacksThem(t *testing.T) {
	type parts struct{ toneMap, ambient, sun, sky bool }
	files := leveltest.Files(
		"dark.glb", triangle().glb(),
		"lit.glb", withLights("", `{"type":"point"}`).glb(),
		"lamp.txt", "INCLUDE lit.glb\n",
		"ambient.txt", "AMBIENT 0 0 0\n",
		"plain.txt", "INCLUDE dark.glb\n")
	for names, wanted := range map[string]parts{
		"dark.glb":             {true, true, true, true},
		"lit.glb":              {toneMap: true},
		"dark.glb lamp.txt":    {toneMap: true},
		"dark.glb ambient.txt": {toneMap: true, ambient: true},
		"plain.txt":            {},
	} {
		l, err := level.Load(files, strings.Fields(names)...)
		if err != nil {
			t.Fatal(err)
		}
		e := l.Environment
		want(t, names, parts{e.ToneMap != nil, e.Ambient != nil, e.Sun != nil, e.Sky != nil}, wanted)
	}
}

func TestTheDefaultLightLeavesAWorldsOwnSky(t *testing.T) {
	l, err := level.Load(leveltest.Files("a.glb", triangle().glb(), "sky.txt", "SKY color=1,0,0\n"), "a.glb", "sky.txt")
	if err != nil {
		t.Fatal(err)
	}
	want(t, "sky", l.Environment.Sky.Color, mesh.RGB{1, 0, 0})
	want(t, "the lights that are counted", l.Summary().Lights, 0)
}
