package save_test

import (
	"os"
	"strings"
	"testing"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
)

// heldPet makes a pet in an OnStart callback. Its coin is not saved, so only a pet of the start keeps it.
var heldPet = engine.Func("held-pet", func(app *engine.App) error {
	app.OnStart(func(app *engine.App) error {
		e := app.World.Spawn(pet, coin)
		c.Transform.SetValue(e, c.TransformData{Parent: c.Player.MustFirst(app.World).Entity(), OnCamera: true})
		return nil
	})
	return nil
})

func TestWhatOnStartMakesIsPartOfTheStart(t *testing.T) {
	for name, act := range map[string]func(*game) *game{
		"loaded":                func(g *game) *game { return g.load(g.save()) },
		"loaded in another run": func(g *game) *game { return play(t, ground, heldPet).load(g.save()) },
		"removed and loaded": func(g *game) *game {
			file := g.save()
			pet.MustFirst(g.World).Remove()
			return g.load(file)
		},
		"restarted": func(g *game) *game {
			c.Restart.Publish(g.World, struct{}{})
			return g
		},
	} {
		g := play(t, ground, heldPet)
		g.Play("2")
		g = act(g)
		g.Play("2")
		var got []*ecs.Entry
		for e := range pet.Iter(g.World) {
			got = append(got, e)
		}
		if len(got) != 1 || !got[0].HasComponent(coin) {
			t.Errorf("%s: got %v, want one pet with its coin", name, got)
		}
	}
}

func TestDerivedTransformsAreNotSaved(t *testing.T) {
	g := play(t, ground)
	g.World.Spawn(pet, c.Transform)
	g.Play("2 forward")
	data, err := os.ReadFile(g.save())
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{c.WorldTransform.Name(), c.RenderTransform.Name()} {
		if strings.Contains(string(data), name) {
			t.Errorf("got a save with %s, want none", name)
		}
	}
}

func TestOnStartFindsThePlayerPlaced(t *testing.T) {
	play(t, ground, engine.Func("look", func(app *engine.App) error {
		app.OnStart(func(app *engine.App) error {
			if got := c.Player.MustFirst(app.World); !got.HasComponent(c.WorldTransform) {
				t.Errorf("got %v, want it to have a WorldTransform", got)
			}
			return nil
		})
		return nil
	}))
}
