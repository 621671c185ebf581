//go:build cgo

package render_test

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"strings"
	"testing"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/render"
	"github.com/warren/warren/internal/text"
	"github.com/warren/warren/systems/playtest"
	"github.com/warren/warren/systems/scene"
)

// floorOf returns a quadrilateral in the plane y = 0 that reaches half to each side, and from z = near to far.
func floorOf(half, near, far float64) string {
	return fmt.Sprintf("%v 0 %v\n%v 0 %v\n%v 0 %v\n%v 0 %v\n", -half, near, half, near, half, far, -half, far)
}

// countPixels returns how many pixels from a row down have a red that passes a test.
func countPixels(picture *image.RGBA, firstRow int, passes func(red uint8) bool) (count int) {
	for i := picture.PixOffset(0, firstRow); i < len(picture.Pix); i += 4 {
		if passes(picture.Pix[i]) {
			count++
		}
	}
	return count
}

func TestNothingShowsThroughWhereAnOpeningMeetsTheFloor(t *testing.T) {
	const (
		white = "PLAYER at=0,0,3 eye=1.6\nPOLYGON 4\nMATERIAL f color=1,1,1\n"
		wide  = "-30 0 0\n30 0 0\n30 3 0\n-30 3 0\n"
	)
	for name, world := range map[string]string{
		"a mirror on a floor":       white + floorOf(50, 50, -50) + "MIRROR\n" + wide,
		"a mirror at a floor's end": white + floorOf(30, 50, 0) + "MIRROR\n" + wide,
		"a mirror on a black wall":  white + floorOf(30, 50, 0) + "MATERIAL k color=0,0,0\n" + wide + "MIRROR\n" + wide,
		"a portal": white + floorOf(50, 50, -50) + "PORTAL a to=b\n" + wide +
			"SECTOR far\nTRANSLATE 500 0 0\nMATERIAL f color=1,1,1\n" + floorOf(50, 50, -50) + "PORTAL b to=a\n" + wide,
	} {
		g := playtest.NewDrawn(t, 400, 200, playtest.World(world))
		for _, yaw := range []float64{10, -4, 23} {
			picture := g.ShotFrom(0, 1.6, 3, yaw, 0)
			if dark := countPixels(picture, 120, func(red uint8) bool { return red < 255 }); dark > 0 {
				t.Errorf("%s, at yaw %v: %d pixels of the floor are not white, want none", name, yaw, dark)
			}
		}
	}
}

func TestAntialiasingLetsNoLightThroughASeam(t *testing.T) {
	// The floor goes on under the wall as a second polygon, and the lamp lights only that one.
	world := "AMBIENT 0 0 0\nMATERIAL m color=1,1,1\nPOLYGON 4\n" + floorOf(20, 40, 0) + floorOf(20, 0, -9) +
		"-20 0 0\n20 0 0\n20 5 0\n-20 5 0\n-20 0 -0.1\n20 0 -0.1\n20 5 -0.1\n-20 5 -0.1\nLIGHT at=0,1,-1 range=20\n"
	g := playtest.NewDrawn(t, 160, 120, playtest.World(world))
	c.Graphics.Get(g.World).Samples = 4
	for _, pitch := range []float64{0, -1.1, -2.3, -3.6} {
		picture := g.ShotFrom(0, 1, 12, 7, pitch)
		if lit := countPixels(picture, 0, func(red uint8) bool { return red > 0 }); lit > 0 {
			t.Errorf("at pitch %v, %d pixels are lit, want none", pitch, lit)
		}
	}
}

func TestAntialiasingDoesNotShowWhereASurfaceIsCut(t *testing.T) {
	world := "AMBIENT 0 0 0\nSUN toward=1,-2,1\nMATERIAL m color=1,1,1\nPOLYGON 4\n" + floorOf(20, 5, -40)
	g := playtest.NewDrawn(t, 160, 120, playtest.World(world))
	c.Graphics.Get(g.World).Samples = 4
	picture := g.ShotFrom(0, 1, 0, 20, -20)
	want := picture.RGBAAt(80, 100).R
	if other := countPixels(picture, 40, func(red uint8) bool { return red != want }); other > 0 || want == 0 {
		t.Errorf("%d pixels of an evenly lit floor are not %d, want none", other, want)
	}
}

func TestTranslucencyBlendsInLinearLightInALitWorld(t *testing.T) {
	const world = "AMBIENT 1 1 1\nMATERIAL m color=1,0,0 opacity=0.25\n" + square +
		"SECTOR back\nTRANSLATE 0 0 -0.5\nMATERIAL b color=0,0.5,1\n" + square
	g := playtest.NewDrawn(t, 32, 32, playtest.World(world))
	want := color.RGBA{encoded(0.25), encoded(0.75 * linear(0.5)), encoded(0.75), 255}
	wantPixel(t, g.ShotFrom(0, 0, 1, 0, 0), 16, 16, want)
}

func TestAdditiveBlendingStaysInStoredValuesInALitWorld(t *testing.T) {
	const world = "AMBIENT 1 1 1\nMATERIAL m color=0.5,0,0 opacity=0.5\n" + square +
		"SECTOR back\nTRANSLATE 0 0 -0.5\nMATERIAL b color=0.5,0,0\n" + square
	g := playtest.NewDrawn(t, 32, 32, playtest.World(world))
	c.Graphics.Get(g.World).Additive = true
	wantPixel(t, g.ShotFrom(0, 0, 1, 0, 0), 16, 16, color.RGBA{191, 0, 0, 255})
}

func suns(count int) string { return strings.Repeat("SUN toward=0,0,-1 intensity=0.05\n", count) }

func TestEverySunUpToTheLimitShines(t *testing.T) {
	g := playtest.NewDrawn(t, 32, 32, playtest.World("AMBIENT 0 0 0\nMATERIAL m color=1,1,1\n"+suns(5)+square))
	want := encoded(5 * 0.05)
	wantPixel(t, g.ShotFrom(0, 0, 1, 0, 0), 16, 16, color.RGBA{want, want, want, 255})
}

// collectTrouble returns a list that the game's problems will be appended to.
func collectTrouble(g *playtest.Game) *text.Problems {
	var all text.Problems
	c.Problems.Subscribe(g.World, func(_ ecs.World, problems text.Problems) { all = append(all, problems...) })
	return &all
}

func TestTooManySunsAreReportedOnce(t *testing.T) {
	g := playtest.NewDrawn(t, 8, 8, playtest.World(suns(render.MaxSuns+1)+square))
	trouble := collectTrouble(g)
	g.Shot()
	g.Shot()
	if want := "render: warning: there are 9 suns, and only the brightest 8 shine"; trouble.Error() != want {
		t.Errorf("got %q, want %q", trouble.Error(), want)
	}
}

func TestAFloorOfAnySizeLooksLikeASmallOne(t *testing.T) {
	const (
		start = "PLAYER at=0,0,0 eye=1.6\nPOLYGON 4\n"
		wall  = "-1 0 -4\n1 0 -4\n1 2 -4\n-1 2 -4\n"
		sun   = "SUN toward=1,-2,1\n"
	)
	shot := func(world string) image.Image {
		g := playtest.NewDrawn(t, 96, 64, playtest.World(start+world, "floor.txt", "POLYGON 4\n"+floorOf(1e7, 1e7, -1e7)))
		return g.ShotFrom(0.3, 1.6, 0.2, 10, -45)
	}
	for name, worlds := range map[string][2]string{
		"unlit":       {floorOf(1e7, 1e7, -1e7), floorOf(256, 256, -256)},
		"under a sun": {sun + wall + floorOf(1e7, 1e7, -1e7), sun + wall + floorOf(256, 256, -256)},
		"under a lamp": {
			"LIGHT at=1,3,-6\n" + wall + floorOf(1e6, 1e6, -1e6),
			"LIGHT at=1,3,-6\n" + wall + floorOf(256, 256, -256),
		},
		"shared": {"INCLUDE floor.txt\nINCLUDE floor.txt at=0,-9,0\n", floorOf(256, 256, -256)},
		"scaled": {
			"MATERIAL m color=1,0,0\nSCALE 1e7 1 -1e7\n" + floorOf(1, 1, -1),
			"MATERIAL m color=1,0,0\n" + floorOf(256, 256, -256),
		},
	} {
		if share := playtest.Difference(shot(worlds[0]), shot(worlds[1]), 12); share > 0.005 {
			t.Errorf("%s: %v of the picture differs, want none", name, share)
		}
	}
}

func TestEveryFilterFinishesAWallThatIsSeenEdgeOn(t *testing.T) {
	g := playtest.NewDrawn(t, 161, 91, scene.Plugin{Files: []string{"../../examples/effects/room.txt"}})
	graphics := c.Graphics.Get(g.World)
	for graphics.Filter = c.Nearest; graphics.Filter <= c.Anisotropic; graphics.Filter++ {
		for _, graphics.Samples = range []int{1, 4, 64} {
			picture := g.ShotFrom(3.999, 1, 0, 0, 0)
			if drawn := countPixels(picture, 0, func(red uint8) bool { return red > 0 }); drawn < 161*91/3 {
				t.Errorf("with %+v, %d pixels are drawn, want a third at least", *graphics, drawn)
			}
		}
	}
}

func TestAnisotropicFilteringKeepsStripesThatRunIntoTheDistance(t *testing.T) {
	contrast := func(filter c.Filter) float64 {
		// One stripe in two is white. Each is half a unit wide, and runs along Z.
		world := "MATERIAL m texture=t.png\nPOLYGON 4\n-9 0 0 0 0\n9 0 0 0 18\n9 0 -60 60 18\n-9 0 -60 60 0\n"
		stripes := image.NewGray(image.Rect(0, 0, 16, 16))
		for i := range 16 * 8 {
			stripes.Pix[i] = 255
		}
		g := playtest.NewDrawn(t, 96, 96, playtest.World(world, "t.png", encodePNG(stripes)))
		c.Graphics.Get(g.World).Filter = filter
		picture, sum := g.ShotFrom(0, 1, 0, 0, 0), 0.0
		for x := 30; x < 66; x++ {
			sum += math.Abs(float64(picture.RGBAAt(x, 56).R) - 128)
		}
		return sum / 36
	}
	if sharp, blurred := contrast(c.Anisotropic), contrast(c.Trilinear); sharp < 60 || blurred > 30 {
		t.Errorf("got a contrast of %.0f, and %.0f with trilinear filtering; want over 60 and under 30", sharp, blurred)
	}
}

func TestTheEnvironmentForcesAQuality(t *testing.T) {
	for name, want := range map[string]bool{"gpu": true, "software": false} {
		t.Setenv(c.QualityVariable, name)
		g := playtest.NewDrawn(t, 32, 32, playtest.World("MATERIAL m color=1,0,0\n"+square))
		blended := countPixels(g.ShotFrom(0, 0.3, 4, 10, 10), 0, func(red uint8) bool { return red > 0 && red < 255 })
		if got := blended > 0; got != want {
			t.Errorf("%s: got antialiasing %v, want %v", name, got, want)
		}
	}
}

func TestChangingTheQualityGivesTheSamePictureAsStartingWithIt(t *testing.T) {
	world := scene.Plugin{Files: []string{"../../examples/effects/light.txt"}}
	changed, fresh := playtest.NewDrawn(t, 96, 64, world), playtest.NewDrawn(t, 96, 64, world)
	c.Graphics.Get(changed.World).Quality = c.GPUQuality
	changed.Shot()
	c.Graphics.Get(changed.World).Quality = c.SoftwareQuality
	c.Graphics.Get(fresh.World).Quality = c.SoftwareQuality
	if share := playtest.Difference(changed.Shot(), fresh.Shot(), 0); share > 0 {
		t.Errorf("%v of the picture differs, want none", share)
	}
}
