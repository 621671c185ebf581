package save_test

import (
	"os"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/systems/save"
)

// The saves in testdata were written by released builds, and must open for ever. Never write them again.

func yard(t *testing.T) *game {
	t.Helper()
	content, err := os.ReadFile("testdata/yard.txt")
	if err != nil {
		t.Fatal(err)
	}
	return playFrom(t, files("yard.txt", string(content), "two.txt", ground), "yard.txt")
}

func TestVersion1OpensWholeAndIsSavedAgainWhole(t *testing.T) {
	const tolerance = 1e-9
	elsewhere := yard(t)
	elsewhere.goTo("two.txt")
	const name = "testdata/yard-save.json"
	for _, g := range []*game{yard(t).load(name), elsewhere.load(name), yard(t).load(yard(t).load(name).save())} {
		signals := 0
		c.Signal.Subscribe(g.World, func(ecs.World, c.Contact) { signals++ })
		if want := (mgl64.Vec3{0, 0, -4.8}); g.Feet().Sub(want).Len() > tolerance {
			t.Errorf("the feet are at %v, want %v", g.Feet(), want)
		}
		g.Play("60 back") // through the trigger
		g.wantAt("gate", open)
		g.wantGone("crate")
		if signals != 0 {
			t.Errorf("the trigger sent %d signals, want it spent", signals)
		}
	}
}

func TestVersion1KeepsItsReferences(t *testing.T) {
	g := play(t, "-9 0 9\n9 0 9\n0 0 -9\nSECTOR box\nSECTOR rock")
	g.World.CreateMany(9, pet)
	rex := pet.MustFirst(g.load("testdata/version1.json").World)
	want := [4]ecs.Entity{g.Player().Entity(), g.Find("rock").Entity(), rex.Entity(), ecs.Null}
	if got := [4]ecs.Entity(pet.Get(rex).Friends["best"]); got != want || g.count(pet) != 1 {
		t.Errorf("got %d pets and the friends %v, want one with %v", g.count(pet), got, want)
	}
	g.wantGone("box")
}

func TestVersion1DoesNotDoubleAnEntityMadeAtStartup(t *testing.T) {
	dog := atStartup(func(w ecs.World) { pet.SetValue(w.Spawn(coin), petData{Name: "unnamed"}) })
	g := play(t, "-9 0 9\n9 0 9\n0 0 -9\nSECTOR box\nSECTOR rock", dog).load("testdata/version1.json")
	if rex := pet.MustFirst(g.World); g.count(pet) != 1 || pet.Get(rex).Name != "Rex" || !rex.HasComponent(coin) {
		t.Errorf("got %d pets, the first %+v; want one called Rex, with its unsaved tag", g.count(pet), pet.Get(rex))
	}
}

func TestVersion1OfAnotherLevelIsRefused(t *testing.T) {
	g := play(t, ground)
	err := save.Read(g.World, "testdata/yard-save.json")
	if err == nil || !strings.Contains(err.Error(), "another level") || g.Feet() != (mgl64.Vec3{}) {
		t.Errorf("got %v with the feet at %v, want a refusal and no change", err, g.Feet())
	}
}
