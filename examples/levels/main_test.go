package main

import (
	"path/filepath"
	"testing"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/systems/playtest"
	"github.com/warren/warren/systems/scene"
)

func TestASaveInTheCellarRemembersTheYard(t *testing.T) {
	game := gems{saveFile: filepath.Join(t.TempDir(), "save.json")}
	world := scene.Plugin{FS: files, Files: []string{"yard.txt"}}
	playtest.New(t, game, world).Play("280 forward") // over a gem, down, over another, and on to the shrine

	later := playtest.New(t, game, world)
	c.Devices.Get(later.World).Keys = []c.KeyEvent{{Key: "l", Amount: 1}}
	later.Play("1")
	if got := c.Level.Get(later.World).Name; got != "cellar.txt" || *score.Get(later.World) != 2 {
		t.Fatalf("loaded into %s with %d gems, want cellar.txt with 2", got, *score.Get(later.World))
	}

	later.Play("130 back\n30")
	gemsLeft := 0
	for range gem.Iter(later.World) {
		gemsLeft++
	}
	if got := c.Level.Get(later.World).Name; got != "yard.txt" || gemsLeft != 2 {
		t.Errorf("came back to %s with %d gems in it, want yard.txt with 2", got, gemsLeft)
	}
}
