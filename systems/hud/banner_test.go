package hud_test

import (
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/internal/text"
	"github.com/warren/warren/systems/playtest"
)

var (
	failure = text.Problem{File: "two.txt", Line: 3, Severity: text.Error, Message: "broken vertex"}
	warning = text.Problem{File: "two.txt", Line: 9, Severity: text.Warning, Message: "no such texture"}
)

// troubled returns a game in a pretended window, which has just been told of some problems.
func troubled(t *testing.T, problems ...text.Problem) *playtest.Game {
	g := playtest.New(t)
	c.Display.Get(g.World).Windowed = true
	c.Problems.Publish(g.World, problems)
	wait(t, g, 0)
	return g
}

func wait(t *testing.T, g *playtest.Game, duration time.Duration) {
	t.Helper()
	if err := g.Step(duration); err != nil {
		t.Fatal(err)
	}
}

func showsBanner(g *playtest.Game) bool { return len(c.HUD.Get(g.World).Quads) > 0 }

func TestHowLongTroubleIsShown(t *testing.T) {
	for _, test := range []struct {
		name             string
		problem          text.Problem
		debug, unfocused bool
		wantStays        bool
	}{
		{name: "an error in a game", problem: failure},
		{name: "a warning in a game", problem: warning},
		{name: "a warning while debugging", problem: warning, debug: true},
		{name: "an error while debugging", problem: failure, debug: true, wantStays: true},
		{name: "a warning that nobody is there to read", problem: warning, unfocused: true, wantStays: true},
	} {
		g := troubled(t, test.problem)
		c.Controls.Get(g.World).Debug = test.debug
		c.Devices.Get(g.World).Focused = !test.unfocused
		wait(t, g, 3*time.Second)
		if !showsBanner(g) {
			t.Errorf("%s: it is gone after 3 seconds, want it shown", test.name)
		}
		wait(t, g, 30*time.Second)
		if got := showsBanner(g); got != test.wantStays {
			t.Errorf("%s: shown after half a minute is %v, want %v", test.name, got, test.wantStays)
		}
	}
}

func TestTheAllClearEndsTheBanner(t *testing.T) {
	g := troubled(t, failure)
	c.Problems.Publish(g.World, nil)
	wait(t, g, 0)
	if showsBanner(g) {
		t.Error("it is still shown, want it gone")
	}
}

func TestLongTroubleFitsTheTopHalfOfTheScreen(t *testing.T) {
	long := failure
	long.File = strings.Repeat("folder/", 60) + "two.txt"
	g := troubled(t, slices.Repeat([]text.Problem{long}, 6)...)
	size := c.Display.Get(g.World).Size
	want := image.Rect(0, 0, size.X, size.Y/2).Inset(-1)
	for _, quad := range c.HUD.Get(g.World).Quads {
		for _, end := range []image.Point{{int(quad[0]), int(quad[1])}, {int(quad[2]), int(quad[3])}} {
			if !end.In(want) {
				t.Fatalf("something is drawn at %v, want it within %v", end, want)
			}
		}
	}
}

func TestAStandingBannerAllocatesNothing(t *testing.T) {
	g := troubled(t, failure)
	if got := testing.AllocsPerRun(10, func() { _ = g.Step(0) }); got != 0 {
		t.Errorf("got %v allocations a frame, want 0", got)
	}
}
