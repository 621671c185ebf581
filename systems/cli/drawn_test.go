//go:build cgo

package cli_test

import (
	"errors"
	"image"
	"image/jpeg"
	"image/png"
	"os"
	"strings"
	"testing"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/systems/cli"
	"github.com/warren/warren/systems/display"
	"github.com/warren/warren/systems/playtest"
)

// noWindow lets walk run with no display.
var noWindow = display.Plugin{Headless: true, Size: image.Pt(16, 12)}

func TestTheGamesDisplaySizeHoldsUnlessAFlagNamesOne(t *testing.T) {
	inNewFolder(t)
	for flags, want := range map[string]image.Point{"": {16, 12}, "--size 8x6": {8, 6}} {
		var got image.Point
		probe := eachFrame(func(app *engine.App) { got = c.Display.Get(app.World).Size })
		run(t, gameWith(noWindow, probe), "shot floor.txt -o a.png "+flags)
		if got != want {
			t.Errorf("%q: got %v, want %v", flags, got, want)
		}
	}
}

func TestAGameHasDebugKeysOnlyWithTheFlag(t *testing.T) {
	inNewFolder(t)
	for flags, want := range map[string]bool{"": false, "--debug": true} {
		var got bool
		probe := eachFrame(func(app *engine.App) {
			got = c.Controls.Get(app.World).Debug
			app.Quit()
		})
		run(t, gameWith(noWindow, probe), "walk floor.txt "+flags)
		if got != want {
			t.Errorf("%q: got %v, want %v", flags, got, want)
		}
	}
}

func contentsOf(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestARecordingIsOnDiskWhileTheGameRuns(t *testing.T) {
	inNewFolder(t, "run.in", "5 back\n")
	var got string
	probe := eachFrame(func(app *engine.App) {
		if app.Clock.Tick > 4 {
			got = contentsOf(t, "run.in")
			app.Quit()
		}
	})
	run(t, gameWith(noWindow, probe), "walk floor.txt --input walk.in --record run.in")
	if !strings.Contains(got, "3 forward\n") || strings.Contains(got, "back") {
		t.Errorf("got %q, want the new script alone", got)
	}
}

func TestAFailedFirstFrameLeavesTheOldRecording(t *testing.T) {
	inNewFolder(t)
	broken := engine.Func("broken", func(app *engine.App) error {
		app.Replace("render", func(*engine.App) error { return errors.New("no picture") })
		return nil
	})
	_, _, stderr := try(gameWith(noWindow, broken), "walk floor.txt --record walk.in")
	wantContains(t, stderr, "no picture")
	if got, want := contentsOf(t, "walk.in"), "3 forward\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAListThatLooksLikeAScriptIsNotRecordedOver(t *testing.T) {
	const want = "2 eggs\n1 onion\n"
	inNewFolder(t, "list.txt", want)
	_, _, stderr := try(gameWith(noWindow, eachFrame((*engine.App).Quit)), "walk floor.txt --record list.txt")
	wantContains(t, stderr, "it is not an input script")
	if got := contentsOf(t, "list.txt"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAJPEGShowsWhatThePNGDoes(t *testing.T) {
	inNewFolder(t)
	run(t, cli.Game{}, "shot floor.txt --size 160x120 -o a.png")
	run(t, cli.Game{}, "shot floor.txt --size 160x120 -o a.jpeg")
	exact, pngErr := png.Decode(strings.NewReader(contentsOf(t, "a.png")))
	lossy, jpegErr := jpeg.Decode(strings.NewReader(contentsOf(t, "a.jpeg")))
	if err := errors.Join(pngErr, jpegErr); err != nil {
		t.Fatal(err)
	}
	const tolerance, want = 16, 0.02
	if got := playtest.Difference(exact, lossy, tolerance); got > want {
		t.Errorf("got a difference in %v of the pixels, want at most %v", got, want)
	}
}

func TestFlagsHoldInALoadedGame(t *testing.T) {
	inNewFolder(t)
	type look struct {
		Tick     int
		FOV, Bob float64
		Lamp     bool
	}
	var got look
	probe := eachFrame(func(app *engine.App) {
		e := c.Player.MustFirst(app.World)
		got = look{min(app.Clock.Tick, 3), c.Camera.Get(e).FOV, c.WalkBob.Get(e).Height, e.HasComponent(c.Light)}
		app.Quit()
	})
	run(t, cli.Game{}, "sim floor.txt --input walk.in --save s")
	run(t, gameWith(noWindow, probe), "walk floor.txt --load s --fov 80 --no-bob --lamp")
	if want := (look{Tick: 3, FOV: 80, Lamp: true}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
