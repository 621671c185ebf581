package save_test

import (
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/internal/text"
	"github.com/warren/warren/systems/playtest"
	"github.com/warren/warren/systems/save"
	"github.com/warren/warren/systems/scene"
)

type petData struct {
	Name    string
	Friends map[string][]ecs.Entity
}

var (
	pet   = ecs.NewComponentType[petData]()
	score = ecs.NewResource[int]()
	coin  = ecs.NewTag("Coin")
)

const ground = "PLAYER at=0,0,0 eye=1.6\nPOLYGON 4\n-20 0 20\n20 0 20\n20 0 -20\n-20 0 -20\n"

// wall returns a sector of one upright square.
func wall(name string) string { return "SECTOR " + name + "\n5 0 -8\n7 0 -8\n7 2 -8\n5 2 -8\n" }

// files makes a file system of names and contents in turn.
func files(namesAndContents ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for i := 0; i < len(namesAndContents); i += 2 {
		fsys[namesAndContents[i]] = &fstest.MapFile{Data: []byte(namesAndContents[i+1])}
	}
	return fsys
}

// game is a game that saves pets and a score, and the problems that it has met.
type game struct {
	*playtest.Game
	t        *testing.T
	problems text.Problems
}

// play starts a game whose one level is world.txt.
func play(t *testing.T, world string, plugins ...engine.Plugin) *game {
	t.Helper()
	return playFrom(t, files("world.txt", world), "world.txt", plugins...)
}

func playFrom(t *testing.T, fsys fstest.MapFS, first string, plugins ...engine.Plugin) *game {
	t.Helper()
	return playScene(t, scene.Plugin{FS: fsys, Files: []string{first}}, plugins...)
}

func playScene(t *testing.T, levels scene.Plugin, plugins ...engine.Plugin) *game {
	t.Helper()
	g := &game{t: t}
	rules := engine.Func("rules", func(app *engine.App) error {
		c.Save(app.World, "pet", pet)
		c.SaveResource(app.World, "score", score)
		c.Problems.Subscribe(app.World, func(_ ecs.World, p text.Problems) { g.problems = append(g.problems, p...) })
		return c.Classes.Get(app.World).Register(c.Class{Name: "coin", Spawn: func(e *ecs.Entry, _ *level.Keys) error {
			e.AddComponent(coin)
			return nil
		}})
	})
	g.Game = playtest.New(t, append([]engine.Plugin{save.Plugin{}, levels, rules}, plugins...)...)
	return g
}

// atStartup returns a plugin that does something at the end of the Startup stage.
func atStartup(run func(ecs.World)) engine.Plugin {
	return engine.Func("at-startup", func(app *engine.App) error {
		app.Add(engine.System{Name: "at-startup", Stage: engine.Startup, Run: func(app *engine.App) error {
			run(app.World)
			return nil
		}})
		return nil
	})
}

// building returns a plugin that does something as it is built.
func building(build func(ecs.World)) engine.Plugin {
	return engine.Func("building", func(app *engine.App) error {
		build(app.World)
		return nil
	})
}

// save writes a new file, and returns its name.
func (g *game) save() string {
	g.t.Helper()
	name := filepath.Join(g.t.TempDir(), "new folder", "save.json")
	if err := save.Write(g.World, name); err != nil {
		g.t.Fatal(err)
	}
	return name
}

// load reads a save, from which nothing may be missing.
func (g *game) load(name string) *game {
	g.t.Helper()
	return g.loadMissing(name, "")
}

// loadMissing reads a save, which must report something with these words, or nothing if there are none.
func (g *game) loadMissing(name, want string) *game {
	g.t.Helper()
	g.problems = nil
	if err := save.Read(g.World, name); err != nil {
		g.t.Fatal(err)
	}
	if got := g.problems.Error(); !strings.Contains(got, want) || want == "" && got != "" {
		g.t.Errorf("loading reported %q, want %q", got, want)
	}
	return g
}

func (g *game) goTo(file string) {
	scene.Change(g.World, file)
	g.Play("1")
}

func (g *game) open(door string) {
	c.Signal.Publish(g.World, c.Contact{Entity: g.Find(door).Entity()})
	g.Play("120")
}

func (g *game) wantAt(name string, want mgl64.Vec3) {
	g.t.Helper()
	const tolerance = 1e-9
	if got := c.Position(g.Find(name)); got.Sub(want).Len() > tolerance {
		g.t.Errorf("%s is at %v, want %v", name, got, want)
	}
}

func (g *game) wantGone(name string) {
	g.t.Helper()
	if found, _ := c.FindAll(g.World, nil, name); found != nil {
		g.t.Errorf("%s is there, want it gone", name)
	}
}

func (g *game) count(component *ecs.ComponentType[petData]) (n int) {
	for range component.Iter(g.World) {
		n++
	}
	return n
}

func spawnAt(w ecs.World, x, y, z float64) *ecs.Entry {
	e := w.Spawn()
	c.Transform.SetValue(e, c.At(mgl64.Vec3{x, y, z}))
	return e
}
