package sound_test

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/audio"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/systems/playtest"
)

var hum = c.SoundData{Clip: &audio.Clip{Samples: slices.Repeat([]float32{0.5}, 44100)}, Volume: 1, Range: 4}

func spawnAt(g *playtest.Game, x float64) *ecs.Entry {
	e := g.World.Spawn(c.Transform)
	c.Transform.Get(e).SetPosition(mgl64.Vec3{x, 0, 0})
	return e
}

// heard returns the loudness of a sound at the entity that place returns.
func heard(t *testing.T, place func(*playtest.Game) *ecs.Entry) [2]float64 {
	g := playtest.New(t)
	g.Play("1")
	c.Play.Publish(g.World, c.Playing{SoundData: hum, At: place(g).Entity()})
	g.Play("1")
	return loudness(g)
}

func TestARemovedEntitySoundsFromWhereItWas(t *testing.T) {
	want := heard(t, func(g *playtest.Game) *ecs.Entry { return spawnAt(g, 2) })
	if want[0] <= 0 || want[0] >= want[1] {
		t.Fatalf("a living entity gives %v, want it louder on the right", want)
	}
	for name, place := range map[string]func(*playtest.Game) *ecs.Entry{
		"after a while in the world": func(g *playtest.Game) *ecs.Entry {
			e := spawnAt(g, 2)
			g.Play("1")
			e.Remove()
			return e
		},
		"at once": func(g *playtest.Game) *ecs.Entry {
			e := spawnAt(g, 2)
			e.Remove()
			return e
		},
		"before another that took its slot": func(g *playtest.Game) *ecs.Entry {
			e := spawnAt(g, 2)
			e.Remove()
			spawnAt(g, -1).Remove()
			return e
		},
		"with its parent": func(g *playtest.Game) *ecs.Entry {
			parent := spawnAt(g, 5)
			e := spawnAt(g, -3)
			c.Transform.Get(e).Parent = parent.Entity()
			g.Play("1")
			parent.Remove()
			g.Play("1")
			return e
		},
	} {
		if got := heard(t, place); got != want {
			t.Errorf("removed %s: got %v, want %v", name, got, want)
		}
	}
}
