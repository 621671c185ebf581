package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/assets"
	c "github.com/warren/warren/components"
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
	if g.PlayFile(playthrough); !rules.Of(g.World).Won || len(c.Level.Get(g.World).Problems) > 0 {
		t.Errorf("%+v at %v; %v", rules.Of(g.World), g.Feet(), c.Level.Get(g.World).Problems)
	}
}

func TestTheGateNeedsEveryKeyAndTheWardenCatchesLoiterers(t *testing.T) {
	g := start(t)
	c.SendTo(g.Player(), c.HomeData{Feet: mgl64.Vec3{0, 0, -47}})
	if g.Play("200 forward"); g.Feet()[2] < -50.4 {
		t.Errorf("got to %v with no key", g.Feet())
	}
	c.SendTo(g.Player(), c.HomeData{Feet: mgl64.Vec3{0, 0, -10}})
	if g.Play("200 forward\n3000"); rules.Of(g.World).Caught != 1 || g.Feet().Sub(mgl64.Vec3{0, 0, -10}).Len() > 0.1 {
		t.Errorf("%+v at %v", rules.Of(g.World), g.Feet())
	}
}

func TestAGameSavedHalfWayCanBeWonLaterAndElsewhere(t *testing.T) {
	script, _ := os.ReadFile(playthrough)
	before, after, _ := strings.Cut(string(script), "0 // Across")
	g, other, name := start(t), start(t), filepath.Join(t.TempDir(), "save")
	if g.Play(before); save.Write(g.World, name) != nil {
		t.Fatal("cannot save")
	}
	g.Play("0 //" + after)
	for _, g := range []*playtest.Game{g, other} {
		if err := save.Read(g.World, name); err != nil || len(rules.Of(g.World).Keys) != 2 || rules.Of(g.World).Won {
			t.Fatalf("%v, %+v", err, rules.Of(g.World))
		}
		if g.Play("0 //" + after); !rules.Of(g.World).Won {
			t.Errorf("%+v at %v", rules.Of(g.World), g.Feet())
		}
	}
}
