package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/assets"
	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/game/rules"
	"github.com/warren/warren/systems/playtest"
	"github.com/warren/warren/systems/save"
	"github.com/warren/warren/systems/scene"
)

const playthrough = "testdata/playthrough.txt"

var world = scene.Plugin{FS: assets.FS, Files: []string{assets.World}}

func start(t *testing.T) *playtest.Game {
	return playtest.New(t, append(plugins(t.TempDir()), world)...)
}

func TestThePlaythroughWins(t *testing.T) {
	g := start(t)
	g.PlayFile(playthrough)
	if !rules.Of(g.World).Won || len(c.Level.Get(g.World).Problems) > 0 {
		t.Errorf("%+v at %v; %v", rules.Of(g.World), g.Feet(), c.Level.Get(g.World).Problems)
	}
}

func TestTheGateNeedsEveryKeyAndTheWardenCatchesLoiterers(t *testing.T) {
	g := start(t)
	c.SendTo(g.Player(), c.HomeData{Feet: mgl64.Vec3{0, 0, -47}})
	g.Play("200 forward")
	if g.Feet()[2] < -50.4 {
		t.Errorf("got to %v with no key", g.Feet())
	}
	c.SendTo(g.Player(), c.HomeData{Feet: mgl64.Vec3{0, 0, -10}})
	g.Play("200 forward\n3000")
	if rules.Of(g.World).Caught != 1 || g.Feet().Sub(mgl64.Vec3{0, 0, -10}).Len() > 0.1 {
		t.Errorf("%+v at %v", rules.Of(g.World), g.Feet())
	}
}

func TestAGameSavedHalfWayCanBeWonLaterAndElsewhere(t *testing.T) {
	script, _ := os.ReadFile(playthrough)
	before, after, _ := strings.Cut(string(script), "0 // Across")
	g := start(t)
	other := start(t)
	name := filepath.Join(t.TempDir(), "save")
	g.Play(before)
	if save.Write(g.World, name) != nil {
		t.Fatal("cannot save")
	}
	g.Play("0 //" + after)
	for _, g := range []*playtest.Game{g, other} {
		if err := save.Read(g.World, name); err != nil || len(rules.Of(g.World).Keys) != 2 || rules.Of(g.World).Won {
			t.Fatalf("%v, %+v", err, rules.Of(g.World))
		}
		g.Play("0 //" + after)
		if !rules.Of(g.World).Won {
			t.Errorf("%+v at %v", rules.Of(g.World), g.Feet())
		}
	}
}

// The file was written by a released build, and must open for ever.
func TestASaveOfVersion1CanBeWon(t *testing.T) {
	const tolerance = 1e-3
	g := start(t)
	var problems level.Problems
	c.Problems.Subscribe(g.World, func(_ ecs.World, p level.Problems) { problems = append(problems, p...) })
	if err := save.Read(g.World, "testdata/version1-save.json"); err != nil || problems != nil {
		t.Fatalf("got %v and the problems %v, want neither", err, problems)
	}
	if want := (mgl64.Vec3{19.076, 4, 0.664}); g.Feet().Sub(want).Len() > tolerance {
		t.Errorf("the feet are at %v, want %v", g.Feet(), want)
	}
	if got, want := rules.Of(g.World).Keys, []string{"amber", "jade"}; !slices.Equal(got, want) {
		t.Errorf("got the keys %v, want %v", got, want)
	}
	script, _ := os.ReadFile(playthrough)
	_, rest, _ := strings.Cut(string(script), "0 // Across")
	g.Play("0 //" + rest)
	if !rules.Of(g.World).Won {
		t.Errorf("got %+v at %v, want a win", rules.Of(g.World), g.Feet())
	}
}
