//go:build cgo

package render_test

import (
	"image"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/systems/internal/levels"
	"github.com/warren/warren/systems/playtest"
	"github.com/warren/warren/systems/scene"
)

// coloredRoom is open at the front. It has a red wall on the left, a green one on the right, and a block.
var coloredRoom = append(model{
	floorPanel(2),
	{geom.Vec{X: -2, Y: 4, Z: 2}, geom.Vec{X: 4}, geom.Vec{Z: -4}, lightGray},
	{geom.Vec{X: -2, Z: -2}, geom.Vec{X: 4}, geom.Up(4), lightGray},
	{geom.Vec{X: -2, Z: -2}, geom.Vec{Z: 4}, geom.Up(4), [3]float32{0.9, 0.1, 0.1}},
	{geom.Vec{X: 2, Z: -2}, geom.Vec{Z: 4}, geom.Up(4), [3]float32{0.1, 0.9, 0.1}},
}, boxPanels(geom.Vec{X: -0.5, Z: -0.4}, geom.Vec{X: 1.2, Y: 2, Z: 1.2}, 0.4)...)

var roomLamp = judgedLamp{geom.Vec{X: 0.6, Y: 3, Z: 0.2}, 9, 0.8}

var beforeRoom = poseOf(0, 2, 5.4, 0, 0)

func TestBouncedLightIsThatOfAPathTracer(t *testing.T) {
	for _, options := range []string{"", "specular=0.01,0.01,0.01"} { // shaders add the lamp to the second
		m := coloredRoom
		world := person + "BOUNCE\nAMBIENT 0 0 0\n" + roomLamp.text() + m.text(options)
		g := playtest.NewDrawn(t, side, side, playtest.World(world))
		picture := g.ShotFrom(0, 2, 5.4, 0, 0)

		random := rand.New(rand.NewPCG(1, 2))
		var count, sum, worst, withoutBounce int
		for i := 0; i < side*side; i += 41 {
			x, y := i%side, i/side
			at := m.seen(g, picture, x, y)
			if !m.isInner(g, picture, x, y) || isNearAShadowsEdge(m, roomLamp, at) {
				continue
			}
			direct, bounced := m.direct(roomLamp, at.at, at.normal), m.bounced(random, roomLamp, at, 600)
			for k, got := range picture.Pix[4*i:][:3] {
				color := linear(m[at.panel].color[k])
				apart := levelsApart(got, color*(direct+bounced[k]))
				count++
				sum += apart
				worst = max(worst, apart)
				withoutBounce += levelsApart(got, color*direct)
			}
		}
		if count < 150 || withoutBounce < 15*count {
			t.Fatalf("%q: got %d values, %d levels from direct light alone; want more of both", options, count, withoutBounce)
		}
		if mean := float64(sum) / float64(count); mean > 2.5 || worst > 16 {
			t.Errorf("%q: got %.1f levels from the path tracer on average and %d at worst, want 2.5 and 16", options, mean, worst)
		}
	}
}

func TestBounceKeepsAmbientLightOutOfCorners(t *testing.T) {
	const reach = 4 * 1.6
	m := append(model{floorPanel(12)}, boxPanels(geom.Vec{Z: -3}, geom.Vec{X: 10, Y: 4, Z: 2}, 0)...)
	g := playtest.NewDrawn(t, side, side, playtest.World(person+"BOUNCE\nAMBIENT 1 1 1\n"+m.text("")))
	picture := g.ShotFrom(0, 8, 2, 0, -90)
	random := rand.New(rand.NewPCG(3, 4))
	darkest := 1.0
	for y := range side {
		at := m.seen(g, picture, side/2, y)
		if at.panel != 0 || !m.isInner(g, picture, side/2, y) {
			continue
		}
		const rays = 2000
		open := 0.0
		for range rays {
			open += min(1, m.cast(at.at, randomDirection(random, at.normal)).distance/reach) / rays
		}
		darkest = min(darkest, open)
		if got := picture.RGBAAt(side/2, y).R; levelsApart(got, linear(0.8)*open) > 5 {
			t.Errorf("got %d at %v, want %d", got, at.at, encoded(linear(0.8)*open))
		}
	}
	if darkest > 0.7 {
		t.Errorf("the darkest point that was judged is %v open, want one in the corner", darkest)
	}
}

func largestDifference(a, b *image.RGBA) (most uint8) {
	for i := range a.Pix {
		most = max(most, max(a.Pix[i], b.Pix[i])-min(a.Pix[i], b.Pix[i]))
	}
	return most
}

// patience is the most frames that light may take to settle. How many it takes depends on the machine.
const patience = 20000

// settle plays until the light in view has settled, and returns the last picture and the largest step between two.
func settle(t *testing.T, g *playtest.Game) (last *image.RGBA, largestStep uint8) {
	last = liveShot(g, beforeRoom)
	for frame := 0; stats(g).Stats.Unsettled > 0; frame++ {
		if frame == patience {
			t.Fatalf("after %d frames, got %+v, want it settled", frame, stats(g).Stats)
		}
		next := liveShot(g, beforeRoom)
		largestStep = max(largestStep, largestDifference(last, next))
		last = next
	}
	return last, largestStep
}

func TestBouncedLightFadesToWhatAFreshGameShows(t *testing.T) {
	world := person + "BOUNCE\nAMBIENT 0 0 0\n" + strings.Replace(roomLamp.text(), "\n", " name=lamp\n", 1) + coloredRoom.text("")
	moveLamp := func(g *playtest.Game) { c.Light.Get(g.Find("lamp")).At = mgl64.Vec3{-1.5, 3, 1.5} }
	g, fresh := drawn(t, world), drawn(t, world)
	settle(t, g)
	playFrames(t, g, 40)
	moveLamp(g)
	directOnly := liveShot(g, beforeRoom)
	got, largestStep := settle(t, g)
	if change := largestDifference(directOnly, got); change < 30 || largestStep > change/4 {
		t.Errorf("the light changed by %d, and by %d in one frame; want 30 or more, in small steps", change, largestStep)
	}
	moveLamp(fresh)
	wantSame(t, "settled", got, fresh.ShotFrom(0, 2, 5.4, 0, 0), 0)
}

func TestTheBounceOfAFlickeringLampFollowsItsMove(t *testing.T) {
	lamp := strings.Replace(roomLamp.text(), "\n", " name=lamp pattern=mn\n", 1)
	world := person + "BOUNCE\nAMBIENT 0 0 0\n" + lamp + coloredRoom.text("")
	g := drawn(t, world)
	settle(t, g)
	playFrames(t, g, 40)
	for _, x := range []float64{0.5, -1.5} { // the second move comes too soon to be followed at once
		c.Light.Get(g.Find("lamp")).At = mgl64.Vec3{x, 3, 1.5}
		playFrames(t, g, 1)
	}
	playFrames(t, g, 40)
	for frame := 0; frame < patience && stats(g).Stats.Unsettled > 0; frame++ {
		playFrames(t, g, 1) // with time going on, so that it keeps flickering
	}
	got := liveShot(g, beforeRoom)
	wantSame(t, "as played", got, g.ShotFrom(0, 2, 5.4, 0, 0), 0)
}

func TestAFlickeringLampBouncesItsDimmestLight(t *testing.T) {
	shot := func(options string) *image.RGBA {
		lamp := "LIGHT at=0.6,3,0.2 range=9 " + options + "\n"
		return drawn(t, person+"BOUNCE\nAMBIENT 0 0 0\n"+lamp+coloredRoom.text("")).ShotFrom(0, 2, 5.4, 0, 0)
	}
	wantSame(t, "a strobe in its dark phase", shot("pattern=aaz"), shot("intensity=0"), 0)
	wantSame(t, "a lamp at its dimmest", shot("pattern=ggm"), shot("intensity=0.5"), 1)
}

func TestChangingTheStrengthOfBounceTracesNoPaths(t *testing.T) {
	world := person + "AMBIENT 0.1 0.1 0.1\n" + roomLamp.text() + coloredRoom.text("")
	g := drawn(t, "BOUNCE\n"+world)
	before := g.ShotFrom(0, 2, 5.4, 0, 0)
	for e := range c.Bounce.Iter(g.World) {
		c.Bounce.SetValue(e, 0.25)
	}
	got := g.ShotFrom(0, 2, 5.4, 0, 0)
	if paths := stats(g).Stats.LightPaths; paths > 0 || largestDifference(before, got) < 20 {
		t.Errorf("got %d paths and a change of %d, want none and 20 or more", paths, largestDifference(before, got))
	}
	wantSame(t, "at a quarter", got, drawn(t, "BOUNCE 0.25\n"+world).ShotFrom(0, 2, 5.4, 0, 0), 0)
}

// reload does what saving one of a level's files does.
func reload(t *testing.T, g *playtest.Game, file string) {
	t.Helper()
	director := levels.Of(g.World)
	loader, names := director.CurrentLoader()
	loader.Forget(file)
	source, err := loader.Load(names...)
	if err != nil || director.Reload(source).Err() != nil {
		t.Fatal("the level does not load again: ", err)
	}
}

func TestSavingAMapAsItIsRedoesNoLight(t *testing.T) {
	g := playMap(t, "", "", mapEntity("light", "origin=0 0 100", ""))
	before := floorLight(g, 0)
	reload(t, g, "a.map")
	if after := floorLight(g, 0); after != before || stats(g).Stats.LightWork > 0 {
		t.Errorf("got %v for %v, with the work of %d; want no change and no work", after, before, stats(g).Stats.LightWork)
	}
}

func TestSavingALevelRedoesOnlyTheLightThatTheChangeReaches(t *testing.T) {
	twoRooms := func(blockAt float64) *fstest.MapFile {
		world := person + "BOUNCE\n"
		for _, x := range []float64{-4, 4} {
			floor := floorPanel(3)
			floor.corner.X += x
			room := append(boxPanels(geom.Vec{X: x}, geom.Vec{X: 6, Y: 3, Z: 6}, 0), floor)
			world += room.text("") + judgedLamp{geom.Vec{X: x, Y: 2.5}, 5, 1}.text()
		}
		world += boxPanels(geom.Vec{X: 4, Z: blockAt}, geom.Vec{X: 1.3, Y: 1, Z: 1.3}, 0).text("")
		return &fstest.MapFile{Data: []byte(world)}
	}
	start := func(files fstest.MapFS) *playtest.Game {
		return playtest.NewDrawn(t, 48, 48, scene.Plugin{FS: files, Files: []string{"world.txt"}})
	}
	inWest := func(g *playtest.Game) *image.RGBA { return g.ShotFrom(-4, 1.6, 2, 60, -20) }
	inEast := func(g *playtest.Game) *image.RGBA { return g.ShotFrom(4, 1.6, 2, 0, -20) }
	files := fstest.MapFS{"world.txt": twoRooms(-1)}
	g := start(files)
	west := inWest(g)
	inEast(g)

	files["world.txt"] = twoRooms(-1.5)
	reload(t, g, "world.txt")
	wantSame(t, "the other room", inWest(g), west, 0)
	if got := stats(g).Stats; got.LightPaths > 0 || got.LightWork > 0 {
		t.Errorf("the other room took %+v, want no work", got)
	}
	wantSame(t, "the changed room", inEast(g), inEast(start(files)), 0)
}

func TestTheCornellBoxHasItsWallsColorsOnItsFloor(t *testing.T) {
	const folder = "../../../shared/corpus/obj/tinyobjloader/"
	obj, err := os.ReadFile(folder + "cornell_box.obj")
	if err != nil {
		t.Skip("there is no corpus")
	}
	mtl, _ := os.ReadFile(folder + "cornell_box.mtl") // without it there are no colors, and the test fails
	redness := func(bounce string) (left, right float64) {
		world := bounce + person + "AMBIENT 0 0 0\nINCLUDE box.obj scale=0.01\nLIGHT at=2.78,5,2.8 range=12 intensity=0.4\n"
		g := playtest.NewDrawn(t, side, side, playtest.World(world, "box.obj", string(obj), "cornell_box.mtl", string(mtl)))
		at := func(x float64) float64 {
			pixel := g.ShotFrom(x, 0.5, 0.4, 180, -90).RGBAAt(side/2, side/2)
			return float64(pixel.R) - float64(pixel.G)
		}
		return at(5.3), at(0.2)
	}
	if left, right := redness(""); math.Abs(left)+math.Abs(right) > 2 {
		t.Errorf("with no bounce, got %v and %v more red than green, want gray", left, right)
	}
	if left, right := redness("BOUNCE\n"); left < 10 || right > -10 {
		t.Errorf("got %v more red than green by the red wall and %v by the green one, want 10 and -10", left, right)
	}
}
