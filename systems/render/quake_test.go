//go:build cgo

package render_test

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/systems/playtest"
	"github.com/warren/warren/systems/scene"
)

// mapGray is the color of the texture "gray", and unitsPerMeter takes the engine's units to Quake's.
const mapGray, unitsPerMeter = 100, 32

// mapBrush returns a box in a Quake map.
func mapBrush(x0, y0, z0, x1, y1, z1 int, texture string) string {
	return fmt.Sprintf(`{
( %[1]d 0 0 ) ( %[1]d 1 0 ) ( %[1]d 0 1 ) %[7]s 0 0 0 1 1
( %[4]d 0 0 ) ( %[4]d 0 1 ) ( %[4]d 1 0 ) %[7]s 0 0 0 1 1
( 0 %[2]d 0 ) ( 0 %[2]d 1 ) ( 1 %[2]d 0 ) %[7]s 0 0 0 1 1
( 0 %[5]d 0 ) ( 1 %[5]d 0 ) ( 0 %[5]d 1 ) %[7]s 0 0 0 1 1
( 0 0 %[3]d ) ( 1 0 %[3]d ) ( 0 1 %[3]d ) %[7]s 0 0 0 1 1
( 0 0 %[6]d ) ( 0 1 %[6]d ) ( 1 0 %[6]d ) %[7]s 0 0 0 1 1
}
`, x0, y0, z0, x1, y1, z1, texture)
}

// mapEntity returns an entity whose keys are given as "key=value|key=value".
func mapEntity(class, keys, brushes string) string {
	text := fmt.Sprintf("{\n\"classname\" %q\n", class)
	for pair := range strings.SplitSeq(keys, "|") {
		if key, value, found := strings.Cut(pair, "="); found {
			text += fmt.Sprintf("%q %q\n", key, value)
		}
	}
	return text + brushes + "}\n"
}

var mapFloor = mapBrush(-512, -512, -16, 512, 512, 0, "gray")

// playMap starts a map that has a floor, and perhaps more brushes and entities.
func playMap(t *testing.T, worldKeys, brushes, entities string) *playtest.Game {
	start := mapEntity("info_player_start", "origin=450 450 24", "")
	files := fstest.MapFS{
		"a.map":                 {Data: []byte(mapEntity("worldspawn", worldKeys, mapFloor+brushes) + start + entities)},
		"textures/gray.png":     {Data: []byte(column(color.Gray{mapGray}))},
		"textures/lamp.png":     {Data: []byte(column(color.Gray{mapGray}))},
		"textures/sign_fbr.png": {Data: []byte(column(color.Gray{250}, color.Gray{mapGray}))},
	}
	return playtest.NewDrawn(t, 17, 17, scene.Plugin{FS: files, Files: []string{"a.map"}})
}

// floorLight returns the light on the floor at some x, as a map's value, in red, green and blue.
func floorLight(g *playtest.Game, x float64) [3]float64 {
	return lightOf(g.ShotFrom(x/unitsPerMeter, 0.2, 0, 0, -90))
}

func lightOf(picture *image.RGBA) (light [3]float64) {
	const unchanged = 255 * 32.0 / 33 // the value that shows a texture as it is
	pixel := picture.RGBAAt(8, 8)
	for i, part := range []uint8{pixel.R, pixel.G, pixel.B} {
		light[i] = float64(part) / mapGray * unchanged
	}
	return light
}

// mapTolerance is two levels of the picture, as a map's value.
const mapTolerance = 5

func TestAMapsLightsFollowTheCompilersFormulas(t *testing.T) {
	// The lamp is 96 above the floor and 128 aside: 160 away, at a cosine of 0.6.
	const angle = 0.5 + 0.5*0.6
	for _, test := range []struct {
		world, light string
		want         float64
	}{
		{"", "", (300 - 160) * angle},
		{"", "light=500|wait=2", (500 - 2*160) * angle},
		{"", "light=400|_falloff=320", 200 * angle},
		{"", "delay=1", 300 * 128 / 160 * angle},
		{"", "delay=2|wait=0.8", 300 * angle},
		{"", "delay=3|light=200", 200 * angle},
		{"", "delay=4|light=120", 120},
		{"", "delay=5|light=800", 800 * (128.0 * 128) / ((160 + 128) * (160 + 128)) * angle},
		{"", "_anglescale=1", 140 * 0.6},
		{"_anglescale=0", "", 140},
		{"_dist=0.5", "", (300 - 80) * angle},
		{"_range=1", "", 2 * 140 * angle},
		{"_gamma=2", "", 495 * math.Sqrt(140*angle/495)},
		{"light=150", "", 150},
		{"_minlight=50", "", 140 * angle},
		{"_minlight=200", "light=-260", 200 - 100*angle},
		{"", "light=5000", 495},
		{"", "mangle=0 -90 0|angle=120", 140 * angle},
		{"", "mangle=0 -90 0|angle=80", 0},
		{"", "mangle=0 -90 0|angle=180|_softangle=1", 140 * angle * 0.6},
		{"", "targetname=l|spawnflags=1", 0},
		{"_sunlight=200|_sun_mangle=0 -30 0", "light=1", 200 * (0.5 + 0.5*0.5)},
		{"_sunlight2=200", "light=1", 200 * 0.78},
		{"_sunlight3=200", "light=1", 0},
	} {
		g := playMap(t, test.world, "", mapEntity("light", "origin=0 0 96|"+test.light, ""))
		if got := floorLight(g, 128)[0]; math.Abs(got-test.want) > mapTolerance {
			t.Errorf("world %q, light %q: got %.0f, want %.0f", test.world, test.light, got, test.want)
		}
	}
}

func TestTheSkyBelowLightsAnUnderside(t *testing.T) {
	g := playMap(t, "_sunlight3=200", mapBrush(4000, -64, 0, 4128, 64, 16, "gray"), "")
	const want = 200 * 0.78
	if got := lightOf(g.ShotFrom(4064/unitsPerMeter, -0.2, 0, 0, 90))[0]; math.Abs(got-want) > mapTolerance {
		t.Errorf("got %.0f, want %.0f", got, want)
	}
}

func TestPhongSmoothsABevel(t *testing.T) {
	// The block's west side leans at 45 degrees, and meets its top at x=32.
	block := strings.Replace(mapBrush(0, -256, 0, 256, 256, 32, "gray"), "( 0 1 0 ) ( 0 0 1 )", "( 0 1 0 ) ( 1 0 1 )", 1)
	nearBevel := func(keys string) float64 {
		g := playMap(t, "_sunlight=200|_anglescale=1", "", mapEntity("func_detail", keys, block))
		return lightOf(g.ShotFrom(34.0/unitsPerMeter, 1.2, 0, 0, -90))[0]
	}
	want := 200 * math.Cos(math.Pi/8) // half way between the two normals
	if flat, smooth := nearBevel(""), nearBevel("_phong=1"); flat < 200-mapTolerance || math.Abs(smooth-want) > mapTolerance {
		t.Errorf("got %.0f when flat and %.0f when smooth, want 200 and %.0f", flat, smooth, want)
	}
}

func TestAMapsLightsAddUpAsStoredValues(t *testing.T) {
	lamp := func(color string) string { return mapEntity("light", "origin=0 0 100|_color="+color, "") }
	got := floorLight(playMap(t, "", "", lamp("255 128 0")+lamp("0.5 0.5 0.25")), 0)
	for i, want := range []float64{300, 200, 50} {
		if math.Abs(got[i]-want) > mapTolerance {
			t.Fatalf("got %.0f, want [300 200 50]", got)
		}
	}
}

func TestDirtDarkensCornersAndBounceLightsShadows(t *testing.T) {
	wall := mapBrush(0, -512, 0, 16, 512, 256, "gray")
	even := mapEntity("light", "origin=-200 0 200|delay=3|light=200|_anglescale=0", "")
	dirty := playMap(t, "_dirt=1", wall, even)
	// Right at a wall, half of the rays end at once.
	if open, corner := floorLight(dirty, -300)[0], floorLight(dirty, -2)[0]; open < 195 || corner > 125 || corner < 90 {
		t.Errorf("got %.0f in the open and %.0f in the corner, want 200 and a little over 100", open, corner)
	}

	ownDirt := playMap(t, "", wall, strings.Replace(even, "{", "{\n\"_dirt\" \"1\"", 1))
	if got, want := floorLight(ownDirt, -2), floorLight(dirty, -2); got != want {
		t.Errorf("got %.0f in the corner from a light with its own _dirt, want %.0f", got, want)
	}

	roof := mapBrush(-512, -512, 256, 512, 512, 272, "gray")
	upward := mapEntity("light", "origin=0 0 8|mangle=0 90 0|angle=178|delay=3|light=100|_anglescale=0", "")
	// The roof fills 0.83 of the floor's view, and gives back pi times half of its light.
	for keys, want := range map[string]float64{"": 0, "_bounce=1": 130, "_bounce=1|_bouncescale=2": 260} {
		if got := floorLight(playMap(t, keys, roof, upward), 0)[0]; math.Abs(got-want) > 0.06*want {
			t.Errorf("%q: got %.0f, want %.0f", keys, got, want)
		}
	}
}

func TestWhatCastsAShadowInAMap(t *testing.T) {
	slab := mapBrush(-64, -64, 40, 64, 64, 48, "gray")
	for _, test := range []struct {
		class, keys string
		want        float64
	}{
		{"func_detail", "", 0}, {"func_detail", "_shadow=-1", 200},
		{"func_wall", "", 200}, {"func_wall", "_shadow=1", 0},
		{"func_door", "targetname=d", 0},
	} {
		g := playMap(t, "", "", mapEntity("light", "origin=0 0 100", "")+mapEntity(test.class, test.keys, slab))
		if got := floorLight(g, 0)[0]; math.Abs(got-test.want) > mapTolerance {
			t.Errorf("%s %q: got %.0f, want %.0f", test.class, test.keys, got, test.want)
		}
	}
}

func TestATriggerSwitchesAMapsLight(t *testing.T) {
	g := playMap(t, "", "", mapEntity("light", "origin=0 0 100|targetname=l|spawnflags=1", "")+
		mapEntity("trigger_once", "target=l", mapBrush(400, 400, 0, 500, 500, 64, "trigger")))
	g.Play("5")
	if got := floorLight(g, 0)[0]; math.Abs(got-200) > mapTolerance {
		t.Errorf("got %.0f, want 200", got)
	}
}

func TestASurfaceLightIsCopiedOverItsTexture(t *testing.T) {
	panel := mapBrush(128, -32, 102, 192, 32, 110, "lamp") // which lies across a line of the grid, and so gets two
	g := playMap(t, "", panel, mapEntity("light", "origin=-400 0 50|_surface=LAMP|_surface_spotlight=1", ""))
	if under, template := floorLight(g, 160)[0], floorLight(g, -400)[0]; math.Abs(under-395) > mapTolerance || template > 0 {
		t.Errorf("got %.0f under the panel and %.0f under the entity, want 395 and 0", under, template)
	}
}

func TestABrushEntityHasItsOwnMinimumAndSmoothing(t *testing.T) {
	top := func(keys string) float64 {
		block := mapEntity("func_detail", keys, mapBrush(0, -64, 0, 128, 64, 32, "gray"))
		g := playMap(t, "_sunlight=200|_anglescale=1", "", block)
		return lightOf(g.ShotFrom(2.0/unitsPerMeter, 1.2, 62.0/unitsPerMeter, 0, -90))[0]
	}
	// At a smooth corner, the normal is that of the three faces together.
	for keys, want := range map[string]float64{"": 200, "_minlight=300": 300, "_phong=1": 200, "_phong_angle=90": 116} {
		if got := top(keys); math.Abs(got-want) > 2*mapTolerance {
			t.Errorf("%q: got %.0f, want %.0f", keys, got, want)
		}
	}
}

func TestOnlyTheFullBrightTexelsOfATextureGlow(t *testing.T) {
	g := playMap(t, "", mapBrush(-64, -64, 0, 64, 64, 8, "sign_fbr"), mapEntity("light", "origin=400 0 50|light=60", ""))
	c.Graphics.Get(g.World).Filter = c.Nearest
	seen := map[uint8]bool{}
	picture := g.ShotFrom(0, 0.4, 0, 0, -90)
	for i := 0; i < len(picture.Pix); i += 4 {
		seen[picture.Pix[i]] = true
	}
	if len(seen) != 2 || !seen[0] || !seen[250] {
		t.Errorf("got the values %v, want 0 and 250", seen)
	}
}

// ball returns a sphere of many triangles, with a radius of a quarter.
func ball(material *mesh.Material) *mesh.Mesh {
	const steps = 16
	point := func(around, up int) mgl64.Vec3 {
		return mgl64.SphericalToCartesian(0.25, math.Pi*float64(up)/steps, 2*math.Pi*float64(around%steps)/steps)
	}
	var b mesh.Builder
	for i := range steps * steps {
		around, up := i%steps, i/steps
		b.Flat(material, point(around, up), point(around, up+1), point(around+1, up+1), point(around+1, up))
	}
	return b.Mesh()
}

func TestAModelIsLitLikeTheFloorAroundIt(t *testing.T) {
	roof := mapBrush(128, -128, 100, 384, 128, 116, "gray")
	g := playMap(t, "_sunlight=200|_minlight=40", roof, "")
	e := spawnMesh(g, ball(mesh.Plain(mapGray/255.0, mapGray/255.0, mapGray/255.0)), 0, 0)
	for _, x := range []float64{0, 256, -100} {
		want := floorLight(g, x+48)[0]
		c.Transform.Get(e).SetPosition(mgl64.Vec3{x / unitsPerMeter, 1, 0})
		// Linear light and Quake's stored values part a little in the dark.
		if got := lightOf(g.ShotFrom(x/unitsPerMeter, 2, 0, 0, -90))[0]; math.Abs(got-want) > 26 {
			t.Errorf("at %v: got %.0f on its top, want the floor's %.0f", x, got, want)
		}
		if shadow := floorLight(g, x)[0]; shadow > max(40, want-50)+mapTolerance {
			t.Errorf("at %v: got %.0f under it and %.0f beside it, want a shadow", x, shadow, want)
		}
	}
}
