//go:build cgo

package randomplay

import (
	"cmp"
	"fmt"
	"image"
	"image/png"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/render"
	"github.com/warren/warren/internal/fields"
	"github.com/warren/warren/internal/registry"
	"github.com/warren/warren/internal/text"
	"github.com/warren/warren/systems/playtest"
	"github.com/warren/warren/systems/save"
	"github.com/warren/warren/systems/scene"
)

const (
	defaultSeeds  = 5
	actionsInARun = 60
	historyShown  = 8
	// One action in so many is followed by a new judge, and by the game loading its own save.
	judgeEvery, reloadEvery = 12, 15

	// One seed in so many is drawn as on a GPU, which is slow without one.
	gpuEvery = 5

	width, height = 96, 54
	// Culling changes the order of drawing, which decides the odd pixel where two surfaces have the same depth.
	tolerance, pixelsAllowed = 2, 3
)

func TestRandomPlay(t *testing.T) {
	seeds, _ := strconv.Atoi(os.Getenv("WARREN_SEEDS"))
	for seed := range uint64(cmp.Or(seeds, defaultSeeds)) {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) { run(t, seed) })
	}
}

func run(t *testing.T, seed uint64) {
	random := rand.New(rand.NewPCG(seed, 0))
	files := newFiles(random)
	quality := "software"
	if seed%gpuEvery == gpuEvery-1 {
		quality = "gpu"
	}
	t.Setenv(c.QualityVariable, quality)
	played := newGame(t, files, render.CullAll)
	judge := newGame(t, files, render.CullNone)
	var history []string
	for range actionsInARun {
		a := chooseAction(random)
		history = append(history, a.name)
		actionSeed := random.Uint64()
		for _, g := range []*game{played, judge} {
			a.do(g, rand.New(rand.NewPCG(actionSeed, 0)))
			g.Play("1")
		}
		if random.IntN(reloadEvery) == 0 {
			history = append(history, "(the game loads its own save)")
			played.loadWhole(played.save())
		}
		if random.IntN(judgeEvery) == 0 {
			history = append(history, "(a fresh judge loads the game)")
			judge.must(judge.Close())
			judge = newGame(t, files, render.CullNone)
			judge.rewriteFurniture(played.files["furniture.txt"].Data)
			judge.earlierSave = played.earlierSave
			judge.loadWhole(played.save())
		}
		difference := compareStates(played, judge)
		if difference == "" && random.IntN(3) > 0 { // or else changes pile up between two frames
			difference = comparePictures(t, played, judge)
		}
		if difference != "" {
			t.Fatalf("%s\nafter: %s", difference, strings.Join(history[max(0, len(history)-historyShown):], ", "))
		}
	}
}

// game is one of the two apps.
type game struct {
	*playtest.Game
	t           *testing.T
	rules       rules
	files       fstest.MapFS
	trouble     text.Problems
	earlierSave string
}

func newGame(t *testing.T, files fstest.MapFS, mode render.CullMode) *game {
	g := &game{t: t, rules: newRules(), files: maps.Clone(files)}
	g.Game = playtest.NewDrawn(t, width, height, g.rules, scene.Plugin{FS: g.files, Files: levelFiles[:1]})
	c.Graphics.Get(g.World).Cull = mode
	c.Problems.Subscribe(g.World, func(_ ecs.World, p text.Problems) { g.trouble = append(g.trouble, p...) })
	return g
}

func (g *game) must(err error) {
	if err != nil {
		g.t.Helper()
		g.t.Fatal(err)
	}
}

func (g *game) save() string {
	name := filepath.Join(g.t.TempDir(), "save.json")
	g.must(save.Write(g.World, name))
	return name
}

func (g *game) load(name string) { g.must(save.Read(g.World, name)) }

// loadWhole loads a save that was made a moment ago, and so can lack nothing.
func (g *game) loadWhole(name string) {
	g.trouble = nil
	g.load(name)
	for _, problem := range g.trouble {
		// A coin may rightly be missing from the file that it was carried out of.
		if strings.Contains(problem.Message, "not restored") && !strings.Contains(problem.Message, "carried out") {
			g.t.Fatal(problem)
		}
	}
}

// state describes everything in a game, a line for each component. It gives an
// entity by its index, since the two games' generations differ.
func (g *game) state() []string {
	byIndex := func(e ecs.Entity) ecs.Entity {
		if !g.World.Valid(e) {
			return 1
		}
		return ecs.Entity(e.Index() + 2)
	}
	lines := []string{fmt.Sprintf("%s at tick %d with score %d", c.Level.Get(g.World).Name, g.Clock.Tick, *score.Get(g.World))}
	for e := range g.World.All() {
		for _, line := range g.describe(e, byIndex) {
			lines = append(lines, fmt.Sprintf("entity %d %s", e.Entity().Index(), line))
		}
	}
	return append(lines, "the end")
}

// describe gives an entity's place and saved components, but for the note of where it was carried from.
func (g *game) describe(e *ecs.Entry, rename fields.Rename) []string {
	lines := []string{fmt.Sprint("is at ", c.WorldOf(e))}
	for _, saved := range registry.Saved.Get(g.World).Components {
		if e.HasComponent(saved.Type) && saved.Name != "warren.origin" {
			data, err := fields.Encode(fields.Copy(e.Value(saved.Type), rename))
			g.must(err)
			lines = append(lines, fmt.Sprintf("has %s %s", saved.Name, data))
		}
	}
	return lines
}

func compareStates(played, judge *game) string {
	got, want := played.state(), judge.state()
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			return fmt.Sprintf("the game:  %s\nthe judge: %s", got[i], want[i])
		}
	}
	return ""
}

func comparePictures(t *testing.T, played, judge *game) string {
	got, want := played.Shot(), judge.Shot()
	differing := math.Round(playtest.Difference(got, want, tolerance) * width * height)
	if differing <= pixelsAllowed {
		return ""
	}
	for name, picture := range map[string]image.Image{"game.png": got, "judge.png": want} {
		file, err := os.Create(filepath.Join(t.ArtifactDir(), name))
		played.must(err)
		played.must(cmp.Or(png.Encode(file, picture), file.Close()))
	}
	return fmt.Sprintf("%v pixels differ; -artifacts keeps the pictures in %s", differing, t.ArtifactDir())
}
