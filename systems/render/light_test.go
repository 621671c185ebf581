//go:build cgo

package render_test

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/engine/render"
	"github.com/warren/warren/systems/playtest"
)

const side = 96

// floorPoint returns the point of the plane y = 0 that a pixel of the last frame shows.
func floorPoint(g *playtest.Game, x, y int) (at, way geom.Vec) {
	view := c.Frame.Get(g.World).View
	way = view.Direction((float64(x)+0.5)*2/side-1, 1-(float64(y)+0.5)*2/side).Unit()
	return view.Eye().AddScaled(way, -view.Eye().Y/way.Y), way
}

func encoded(light float64) uint8 {
	if light <= 0.0031308 {
		return uint8(math.Round(255 * 12.92 * light))
	}
	return uint8(math.Round(255 * (1.055*math.Pow(min(light, 1), 1/2.4) - 0.055)))
}

func linear(x float32) float64 { return float64(mesh.RGB{x}.Linear()[0]) }

const ground = "POLYGON 4\n-40 0 40\n40 0 40\n40 0 -40\n-40 0 -40\n"

func TestPixelsFollowPhongsFormula(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	world := "AMBIENT 0.2 0.2 0.2\nSUN toward=0,-3,4 intensity=0.1\nSCALE -1 1 1\n" +
		"MATERIAL m texture=t.png color=0.9,0.9,0.9 specular=0.7,0.7,0.7 shininess=12 emissive=0.1,0.1,0.1\n" +
		ground + "SECTOR lamps\n"
	var lamps []geom.Vec
	for range 150 {
		at := geom.Vec{X: r.Float64()*20 - 10, Y: 0.3 + r.Float64(), Z: r.Float64()*20 - 15}
		lamps = append(lamps, at)
		world += fmt.Sprintf("LIGHT at=%v,%v,%v color=0.8,0.8,0.8 intensity=0.4 range=2.5\n", at.X, at.Y, at.Z)
	}
	g := playtest.NewDrawn(t, side, side, playtest.World(world, "t.png", column(color.Gray{180})))
	picture := g.ShotFrom(0, 4, 0, 0, -50)
	for i := 0; i < side*side && !t.Failed(); i += 7 {
		at, way := floorPoint(g, i%side, i/side)
		surface, mirrored := linear(0.9)*linear(180.0/255), geom.Vec{X: way.X, Y: -way.Y, Z: way.Z}
		phong := func(toLight geom.Vec) float64 {
			return surface*toLight.Y + linear(0.7)*math.Pow(max(0, mirrored.Dot(toLight)), 12)
		}
		sum := surface*linear(0.2) + linear(0.1) + 0.1*phong(geom.Vec{Y: 0.6, Z: -0.8})
		for _, lamp := range lamps {
			sum += 0.4 * linear(0.8) * math.Pow(max(0, 1-math.Pow(lamp.Sub(at).Len()/2.5, 2)), 2) * phong(lamp.Sub(at).Unit())
		}
		wantPixel(t, picture, i%side, i/side, color.RGBA{encoded(sum), encoded(sum), encoded(sum), 255})
	}
}

// brightness returns the least and most red among the floor's pixels that pass a test.
func brightness(g *playtest.Game, picture *image.RGBA, where func(geom.Vec) bool) (least, most uint8) {
	least = 255
	for i := range side * side {
		if at, _ := floorPoint(g, i%side, i/side); where(at) {
			least, most = min(least, picture.RGBAAt(i%side, i/side).R), max(most, picture.RGBAAt(i%side, i/side).R)
		}
	}
	return least, most
}

func TestAWallCastsAShadowThatFollowsIt(t *testing.T) {
	lights := []string{
		"LIGHT at=-2,1,0.3 range=20", "LIGHT at=-2,1,0 toward=1,-1,0 cone=170 range=20", "SUN toward=3,-1,0.5",
	}
	for _, light := range lights {
		world := playtest.World("AMBIENT 0 0 0\nMATERIAL m color=1,1,1\n" + light + "\n" + ground +
			"SECTOR wall\n0 0 -9\n0 0 9\n0 2 9\n0 2 -9\n")
		g := playtest.NewDrawn(t, side, side, world)
		for _, x := range []float64{0, 0.7, -0.5} {
			c.Transform.Get(g.Find("wall")).SetPosition(mgl64.Vec3{x, 0, 0})
			picture := g.ShotFrom(x, 3, 0, 0, -90)
			lit, _ := brightness(g, picture, func(p geom.Vec) bool { return p.X < x-0.1 && p.X > -2 })
			if _, leak := brightness(g, picture, func(p geom.Vec) bool { return p.X > x+0.01 }); lit < 120 || leak > 0 {
				t.Errorf("%s, wall at %v: %d before it and %d behind", light, x, lit, leak)
			}
		}
	}
}

func TestLightsComeAndGoAndAShotDoesNotDependOnThePast(t *testing.T) {
	world := playtest.World("MATERIAL m color=0.5,0.5,0.5\n" + ground + "-1 0 -2\n1 0 -2\n1 1 -3\n-1 1 -3")
	lamp := c.LightData{At: mgl64.Vec3{0, 2, -4}, Color: mesh.White, Intensity: 1, Range: 6}
	fresh, used := playtest.NewDrawn(t, side, side, world), playtest.NewDrawn(t, side, side, world)
	unlit, e := used.ShotFrom(0, 2, 0, 0, -40), used.World.Spawn()
	c.Light.SetValue(fresh.World.Spawn(), lamp)
	c.Light.SetValue(e, lamp)
	for z := 60.0; z > 0; z -= 5 {
		used.ShotFrom(0, 2, z, 0, 0)
	}
	lit := used.ShotFrom(0, 2, 0, 0, -40)
	e.Remove()
	if playtest.Difference(lit, fresh.ShotFrom(0, 2, 0, 0, -40), 0) > 0 ||
		playtest.Difference(lit, unlit, 9) < 0.5 || playtest.Difference(used.Shot(), unlit, 0) > 0 {
		t.Error("the pictures are not as they should be")
	}
}

func TestFogAndSky(t *testing.T) {
	world := playtest.World("FOG color=0,0,1 range=8\nSKY color=0,1,0 horizon=1,1,0\nMATERIAL m color=1,0,0\n" + square)
	g := playtest.NewDrawn(t, 33, 33, world)
	wantPixel(t, g.ShotFrom(0, 0, 2, 0, 0), 16, 16, color.RGBA{191, 0, 64, 255})
	wantPixel(t, g.ShotFrom(0, 0, 2, 180, 0), 16, 16, color.RGBA{255, 255, 0, 255})
	wantPixel(t, g.ShotFrom(0, 0, 2, 0, 90), 16, 16, color.RGBA{0, 255, 0, 255})
}

func TestAMaterialsOwnShader(t *testing.T) {
	const world = "MATERIAL m shader=s.glsl reach=5\nTRANSLATE 5 0 0\n" + square
	g := playtest.NewDrawn(t, 32, 32, playtest.World(world, "s.glsl", `// é
		vec3 displace(vec3 p, vec3 n, vec2 uv, float time) { return p - vec3(50, 0, 0); }
		vec4 shade(vec4 color, vec3 p, vec2 uv, float time) { return vec4(1, 0, 0, 1); }`))
	wantPixel(t, g.ShotFrom(0, 0, 1, 0, 0), 16, 16, red) // moved into view, and no further than its reach

	const broken = "/* one\ntwo */\nvec3 displace(vec3 p, vec3 n, vec2 uv, float time) {\nreturn q;\n}"
	g = playtest.NewDrawn(t, 32, 32, playtest.World(world, "s.glsl", broken))
	if err := g.Step(0); err == nil || !strings.HasPrefix(err.Error(), "s.glsl:4: ") {
		t.Errorf("got %v", err)
	}
}

func TestCullingKeepsTheSoftEdgeOfAShadow(t *testing.T) {
	// The wall's shadow ends at z = 0, which is also where two of the lamp's voxels meet.
	world := "PLAYER at=0,0,0 eye=1.6\nLIGHT at=1,3,-6\nPOLYGON 4\n" + floorOf(256, 256, -256) +
		"-1 0 -4\n1 0 -4\n1 2 -4\n-1 2 -4\n"
	g := playtest.NewDrawn(t, 96, 64, playtest.World(world))
	culled := g.ShotFrom(0.3, 1.6, 0.2, 10, -45)
	c.Graphics.Get(g.World).Cull = render.CullNone
	if share := playtest.Difference(culled, g.Shot(), 2); share > 0 {
		t.Errorf("%v of the picture differs, want none", share)
	}
}
