package save_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/systems/playtest"
	"github.com/warren/warren/systems/save"
)

type petData struct {
	Name    string
	Friends map[string][]ecs.Entity
}

var pet = ecs.NewComponentType[petData]()

func start(t *testing.T) *playtest.Game {
	return playtest.New(t, save.Plugin{}, playtest.World("-9 0 9\n9 0 9\n0 0 -9\nSECTOR box\nSECTOR rock"), engine.Func("pets", func(app *engine.App) error {
		c.Save(app.World, "pet", pet)
		return nil
	}))
}

// Version 1 of the format must open for ever: never write this file again.
const first = "testdata/version1.json"

func TestASaveComesBackWithItsReferences(t *testing.T) {
	g, name := start(t), filepath.Join(t.TempDir(), "new", "save")
	g.Play("30 forward\n20")
	rex := g.World.Spawn()
	pet.SetValue(rex, petData{"Rex", map[string][]ecs.Entity{"best": {g.Player().Entity(), g.Find("rock").Entity(), rex.Entity(), ecs.Null}}})
	g.Find("box").Remove()
	if err := save.Write(g.World, name); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{name, first} {
		other := start(t)
		other.World.CreateMany(9, pet)
		if err := save.Read(other.World, name); err != nil {
			t.Fatal(err)
		}
		rex = pet.MustFirst(other.World)
		want := [4]ecs.Entity{other.Player().Entity(), other.Find("rock").Entity(), rex.Entity(), ecs.Null}
		if _, err := c.Find(other.World, "box"); err == nil || [4]ecs.Entity(pet.Get(rex).Friends["best"]) != want || other.Feet().Sub(g.Feet()).Len() > 1e-3 {
			t.Errorf("%s: %v at %v", name, pet.Get(rex), other.Feet())
		}
	}
}

func TestABadSaveIsNamedAndLeftAlone(t *testing.T) {
	good, _ := os.ReadFile(first)
	for content, want := range map[string]string{
		string(good[:len(good)/2]): "damaged", "": "damaged", strings.Replace(string(good), "Rex", "Rax", 1): "damaged",
		strings.Replace(string(good), `"version":1`, `"version":3`, 1): "newer",
	} {
		g, name := start(t), filepath.Join(t.TempDir(), "save")
		_ = os.WriteFile(name, []byte(content), 0o666)
		for _, err := range []error{save.Read(g.World, name), save.Write(g.World, name)} {
			if after, _ := os.ReadFile(name); err == nil || !strings.Contains(err.Error(), want) || !bytes.Equal(after, []byte(content)) {
				t.Errorf("got %v, want %s", err, want)
			}
		}
	}
}
