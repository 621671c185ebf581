//go:build cgo

package render_test

import (
	"cmp"
	"image"
	"testing"
	"testing/fstest"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/script"
	"github.com/warren/warren/systems/camera"
	"github.com/warren/warren/systems/playtest"
	"github.com/warren/warren/systems/scene"
)

// windowed starts a game that the renderer takes to have a window.
func windowed(t *testing.T, world string) *playtest.Game {
	g := playtest.NewDrawn(t, 32, 32, playtest.World(world))
	c.Display.Get(g.World).Windowed = true
	return g
}

// liveShot returns a frame as a player would get it. Game.Shot waits for the light, and readies nothing ahead.
func liveShot(g *playtest.Game, pose script.Pose) *image.RGBA {
	camera.Hold(g.World, pose)
	stepErr := g.Step(0)
	picture, err := c.Frame.Get(g.World).Screenshot()
	if err := cmp.Or(stepErr, err); err != nil {
		panic(err)
	}
	return picture
}

// behind has surfaces at z = 3 that need shaders of their own, and no textures.
const behind = "SECTOR behind\nTRANSLATE 0 0 3\nMATERIAL glossy color=1,0,0 specular=1,1,1\n" + square +
	"TRANSLATE 0 0 -0.5\nMATERIAL glass color=0,1,0 opacity=0.5\n" + square

const ahead = "AMBIENT 1 1 1\nMATERIAL m color=1,1,1\n" + square

// objectsMadeByTurning returns how many OpenGL objects, which here are programs, it takes to look back.
func objectsMadeByTurning(g *playtest.Game) int {
	frame := c.Frame.Get(g.World)
	liveShot(g, poseOf(0, 0, 1, 0, 0))
	before := frame.Objects()
	liveShot(g, poseOf(0, 0, 1, 180, 0))
	return frame.Objects() - before
}

func TestAWindowHasItsShadersReadyBeforeTheyAreSeen(t *testing.T) {
	if made := objectsMadeByTurning(windowed(t, ahead+behind)); made != 0 {
		t.Errorf("%d programs were made at first sight, want none", made)
	}
}

func TestAWindowReadiesTheShadersOfWhatIsLoadedLater(t *testing.T) {
	g := windowed(t, ahead)
	liveShot(g, poseOf(0, 0, 1, 0, 0))
	if _, err := scene.Load(g.World, fstest.MapFS{"b.txt": {Data: []byte(behind)}}, "b.txt"); err != nil {
		t.Fatal(err)
	}
	if made := objectsMadeByTurning(g); made != 0 {
		t.Errorf("%d programs were made at first sight, want none", made)
	}
}

func TestAGameWithNoWindowHasItsShadersReadyToo(t *testing.T) {
	if made := objectsMadeByTurning(playtest.NewDrawn(t, 32, 32, playtest.World(ahead+behind))); made != 0 {
		t.Errorf("%d programs were made at first sight, want none", made)
	}
}

func TestWarmingUpLeavesNoMarkOnThePicture(t *testing.T) {
	world := yard + "LIGHT at=5,2,-7 range=9\nSUN toward=1,-2,0\n" + crate + "MIRROR\n" + mouth
	warmed, plain := windowed(t, world), windowed(t, world)
	plain.Clock.Paused = true // whose first frame readies nothing
	got, want := liveShot(warmed, poseOf(4, 3, 2, 0, -30)), liveShot(plain, poseOf(4, 3, 2, 0, -30))
	warmedObjects, plainObjects := c.Frame.Get(warmed.World).Objects(), c.Frame.Get(plain.World).Objects()
	if warmedObjects <= plainObjects {
		t.Fatalf("got %d OpenGL objects with warming up and %d without, want more with it", warmedObjects, plainObjects)
	}
	if share := playtest.Difference(got, want, 0); share > 0 {
		t.Errorf("%v of the picture differs, want none", share)
	}
}
