//go:build cgo

package render_test

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/systems/player"
	"github.com/warren/warren/systems/playtest"
	"github.com/warren/warren/systems/scene"
)

// square faces +Z, and fills the view from 0,0,1.
const square = "POLYGON 4\n-1 -1 0 0 0\n1 -1 0 1 0\n1 1 0 1 1\n-1 1 0 0 1\n"

var (
	black = color.RGBA{0, 0, 0, 255}
	red   = color.RGBA{255, 0, 0, 255}
	blue  = color.RGBA{0, 0, 255, 255}
)

// column returns a PNG file one pixel wide, from the top down.
func column(colors ...color.Color) string {
	picture := image.NewNRGBA(image.Rect(0, 0, 1, len(colors)))
	for y, c := range colors {
		picture.Set(0, y, c)
	}
	return encodePNG(picture)
}

func encodePNG(picture image.Image) string {
	var file bytes.Buffer
	_ = png.Encode(&file, picture)
	return file.String()
}

func wantPixel(t *testing.T, picture *image.RGBA, x, y int, want color.RGBA) {
	t.Helper()
	got, off := picture.RGBAAt(x, y), func(a, b uint8) bool { return max(a, b)-min(a, b) > 2 }
	if off(got.R, want.R) || off(got.G, want.G) || off(got.B, want.B) {
		t.Errorf("pixel %d,%d is %v, want %v", x, y, got, want)
	}
}

func TestVZeroIsTheBottomOfAPicture(t *testing.T) {
	g := playtest.NewDrawn(t, 32, 32, playtest.World("MATERIAL m texture=t.png\n"+square, "t.png", column(red, blue)))
	c.Graphics.Get(g.World).Filter = c.Nearest
	picture := g.ShotFrom(0, 0, 1, 0, 0)
	wantPixel(t, picture, 16, 8, red)
	wantPixel(t, picture, 16, 24, blue)
}

func TestOneSidedFacesKeepTheirFrontWhenMirrored(t *testing.T) {
	for _, copies := range []string{"INCLUDE s.txt scale=-1,1,1", "INCLUDE s.txt scale=-1,1,1\nINCLUDE s.txt at=9,0,0"} {
		g := playtest.NewDrawn(t, 32, 32, playtest.World(copies, "s.txt", "MATERIAL m color=1,0,0 sides=1\n"+square))
		wantPixel(t, g.ShotFrom(0, 0, 1, 0, 0), 16, 16, red)
		wantPixel(t, g.ShotFrom(0, 0, -1, 180, 0), 16, 16, black)
	}
}

func TestSeeingThrough(t *testing.T) {
	const back = "SECTOR back\nTRANSLATE 0 0 -0.5\nMATERIAL b color=0,0,1\n" + square
	shot := func(front string, additive bool) *image.RGBA {
		world := playtest.World("MATERIAL m "+front+"\n"+square+back, "t.png", column(red, color.Transparent))
		g := playtest.NewDrawn(t, 32, 32, world)
		*c.Graphics.Get(g.World) = c.GraphicsData{Additive: additive, Filter: c.Nearest}
		return g.ShotFrom(0, 0, 1, 0, 0)
	}
	wantPixel(t, shot("color=1,0,0", true), 16, 16, color.RGBA{255, 0, 255, 255})
	wantPixel(t, shot("color=1,0,0 opacity=0.25", false), 16, 16, color.RGBA{64, 0, 191, 255})
	wantPixel(t, shot("texture=t.png", false), 16, 8, red)
	wantPixel(t, shot("texture=t.png", false), 16, 24, blue)
}

func TestEditsAndLoadsShowInTheNextFrame(t *testing.T) {
	g := playtest.NewDrawn(t, 32, 32)
	other := playtest.NewDrawn(t, 32, 32, playtest.World("MATERIAL m color=0,0,1\n"+square))
	wantPixel(t, g.ShotFrom(0, 0, 1, 0, 0), 16, 16, black)
	root, err := scene.Load(g.World, fstest.MapFS{"wall.txt": {Data: []byte("MATERIAL m color=1,0,0\n" + square)}}, "wall.txt")
	if err != nil {
		t.Fatal(err)
	}
	wantPixel(t, g.Shot(), 16, 16, red)
	wantPixel(t, other.ShotFrom(0, 0, 1, 0, 0), 16, 16, blue)
	c.Triangles.Get(g.Find("wall")).Edit(func(all []mesh.Triangle) []mesh.Triangle {
		all[0].Material, all[1].Material = mesh.Plain(0, 0, 1), mesh.Plain(0, 0, 1)
		return all
	})
	wantPixel(t, g.Shot(), 16, 16, blue)
	root.Remove()
	wantPixel(t, g.Shot(), 16, 16, black)
}

func TestFarFromTheOriginLooksTheSame(t *testing.T) {
	shot := func(at float64) *image.RGBA {
		g := playtest.NewDrawn(t, 128, 128, playtest.World(square))
		c.Transform.Get(g.Find("world")).Translate(mgl64.Vec3{at, 0, at})
		return g.ShotFrom(at+0.31, 0.1, at+0.53, 20, 5)
	}
	if share := playtest.Difference(shot(0), shot(5e6), 2); share > 0 {
		t.Errorf("%v of the pixels differ", share)
	}
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	world := playtest.World("INCLUDE s.txt at=0,0,-2\nINCLUDE s.txt at=1,0,-3\nMATERIAL m opacity=0.5\nTRANSLATE 0 0 -1\n"+square,
		"s.txt", square)
	g := playtest.NewDrawn(t, 64, 64, world)
	c.Devices.Get(g.World).Keys = []c.KeyEvent{{Key: "left", Amount: 1}, {Key: "w", Amount: 1}}
	frame := func() { _ = g.Step(engine.TickLength * 2 / 3) }
	for range 300 {
		frame()
	}
	if n := testing.AllocsPerRun(300, frame); n != 0 {
		t.Errorf("%v allocations a frame", n)
	}
}

func TestClassicDrawsTheLessonsFirstFrame(t *testing.T) {
	const lesson = "../../../shared/corpus/nehe/nehe-opengl/"
	file, err := os.ReadFile(lesson + "first-frame.png")
	if err != nil {
		t.Skip("no corpus beside the project")
	}
	want, _ := png.Decode(bytes.NewReader(file))
	load := func() (*level.Level, error) {
		return (&level.Loader{Texture: lesson + "Mud.bmp"}).Load(lesson + "vc-World.txt")
	}
	g := playtest.NewDrawn(t, 640, 480, scene.Plugin{Load: load}, player.Plugin{Classic: true})
	*c.Graphics.Get(g.World) = c.GraphicsData{Filter: c.Nearest, Samples: 1}
	share := playtest.Difference(g.Shot(), want, 0)
	t.Log("differing:", share)
	if share > 0.02 {
		t.Fail()
	}
}

func TestNothingToDrawOnAndATextureOfTheLargestSize(t *testing.T) {
	world := playtest.World("MATERIAL m texture=t.png\n"+square, "t.png", column(slices.Repeat([]color.Color{red}, 16384)...))
	g := playtest.NewDrawn(t, 32, 32, world)
	c.Display.Get(g.World).Size = image.Point{}
	if err := g.Step(time.Second); err != nil {
		t.Fatal(err)
	}
	c.Display.Get(g.World).Size = image.Pt(40, 20)
	wantPixel(t, g.ShotFrom(0, 0, 1, 0, 0), 20, 10, red)
}
