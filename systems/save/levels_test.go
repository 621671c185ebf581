package save_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/systems/save"
	"github.com/warren/warren/systems/scene"
)

const door = "ENTITY door name=north move=0,2,0 open=signal wait=-1\n"

var (
	shut = mgl64.Vec3{}
	open = mgl64.Vec3{0, 2, 0}
)

func (g *game) wantLevel(want string) {
	g.t.Helper()
	if got := c.Level.Get(g.World).Name; got != want {
		g.t.Fatalf("the level is %s, want %s", got, want)
	}
}

func TestASaveKnowsItsLevelAndThoseThatWereLeft(t *testing.T) {
	small := strings.Replace(ground, "eye=1.6", "eye=0.5", 1)
	fsys := files("one.txt", ground+wall("gate")+door, "b/two.txt", small+wall("gate")+door+wall("box"))
	g := playFrom(t, fsys, "one.txt")
	g.open("north")
	pet.SetValue(g.Player(), petData{Friends: map[string][]ecs.Entity{"gate": {g.Find("gate").Entity()}}})
	g.goTo("b/two.txt")
	g.Find("box").Remove()

	for range 2 {
		g = playFrom(t, fsys, "one.txt").load(g.save())
		g.wantLevel("two.txt")
		g.wantAt("gate", shut)
		g.wantGone("box")
		if got := c.Camera.Get(g.Player()).Height; got != 0.5 {
			t.Errorf("the eye height is %v, want 0.5", got)
		}
	}
	g.goTo("one.txt")
	g.wantAt("gate", open)
	if got, want := pet.Get(g.Player()).Friends["gate"][0], g.Find("gate").Entity(); got != want {
		t.Errorf("the player remembers %v, want the first level's gate, %v", got, want)
	}
}

func TestLoadingForgetsLevelsThatWerePlayedAfterTheSave(t *testing.T) {
	g := playFrom(t, files("one.txt", ground, "two.txt", ground+wall("gate")+door), "one.txt")
	name := g.save()
	g.goTo("two.txt")
	g.open("north")
	g.goTo("one.txt")
	g.goTo("two.txt")
	g.load(name).wantLevel("one.txt")
	g.goTo("two.txt")
	g.wantAt("gate", shut)
}

func TestASaveMadeOnTheWayOutGoesOnToTheNextLevel(t *testing.T) {
	fsys := files("one.txt", ground, "two.txt", ground)
	g := playFrom(t, fsys, "one.txt")
	scene.Change(g.World, "two.txt")
	other := playFrom(t, fsys, "one.txt").load(g.save())
	other.Play("1")
	other.wantLevel("two.txt")
}

func TestASaveOfALevelThatCannotBeLoadedChangesNothing(t *testing.T) {
	g := playFrom(t, files("one.txt", ground+wall("gate")), "one.txt")
	name := g.save()
	for _, fsys := range []map[string]string{{}, {"one.txt": ground + "ENTITY door"}} {
		all := files("other.txt", ground+wall("gate"))
		for file, content := range fsys {
			all[file] = files(file, content)[file]
		}
		other := playFrom(t, all, "other.txt")
		gate := other.Find("gate")
		err := save.Read(other.World, name)
		if err == nil || !strings.Contains(err.Error(), "one.txt") || other.Find("gate") != gate {
			t.Errorf("got %v, want an error that names one.txt, and the same gate as before", err)
		}
		other.wantLevel("other.txt")
	}
}

func TestASaveOpensAfterTheGameHasMovedFromDiskToEmbeddedFiles(t *testing.T) {
	fsys := files("data/first/a.txt", ground, "data/first/b.txt", "POLYGON 4\n"+wall("rock"), "data/two.txt", ground+wall("box"))
	folder := t.TempDir()
	if err := os.CopyFS(folder, fsys); err != nil {
		t.Fatal(err)
	}
	g := playScene(t, scene.Plugin{Files: []string{filepath.Join(folder, "data", "first")}})
	g.Find("rock").Remove()
	g.goTo(filepath.Join(folder, "data", "two.txt"))
	g.Find("box").Remove()

	other := playFrom(t, fsys, "data/first").load(g.save())
	other.wantLevel("two.txt")
	other.wantGone("box")
	other.goTo("data/first")
	other.wantLevel("a.txt")
	other.wantGone("rock")
}

// addTwice adds two copies of one file, 100 apart.
func addTwice(t *testing.T, w ecs.World, content string) {
	t.Helper()
	for i := range 2 {
		root, err := scene.Load(w, files("extra.txt", content), "extra.txt")
		if err != nil {
			t.Fatal(err)
		}
		c.Transform.Get(root).SetPosition(mgl64.Vec3{100 * float64(i), 0, 0})
	}
}

// gateHeights returns the height of each sector called gate, by its distance along X.
func gateHeights(w ecs.World) map[float64]float64 {
	heights := map[float64]float64{}
	for e := range c.Sector.Iter(w) {
		if c.Sector.Get(e).Name == "gate" {
			heights[c.Position(e).X()] += 1 + c.Position(e).Y()
		}
	}
	return heights
}

func TestEachCopyOfAnAddedLevelKeepsItsOwnState(t *testing.T) {
	extra := "POLYGON 4\n" + wall("gate") + door
	withExtra := files("world.txt", ground, "extra.txt", extra)
	addAtStartup := atStartup(func(w ecs.World) { addTwice(t, w, extra) })
	addOnLoading := building(func(w ecs.World) {
		save.Loaded.Subscribe(w, func(w ecs.World, _ struct{}) { addTwice(t, w, extra) })
	})
	playOn := func(g *game, addNow bool) string {
		if addNow {
			addTwice(t, g.World, extra)
		}
		for e := range c.Name.Iter(g.World) {
			if c.Name.Peek(e).Name == "north" && c.Position(e).X() == 100 {
				c.Signal.Publish(g.World, c.Contact{Entity: e.Entity()})
			}
		}
		g.Play("120")
		return g.save()
	}
	sameRun := play(t, ground)
	for name, load := range map[string]func() *game{
		"in the same run":        func() *game { return sameRun.load(playOn(sameRun, true)) },
		"from the game's files":  func() *game { return playFrom(t, withExtra, "world.txt").load(playOn(play(t, ground), true)) },
		"added again at startup": func() *game { return play(t, ground, addAtStartup).load(playOn(play(t, ground, addAtStartup), false)) },
		"added again on Loaded":  func() *game { return play(t, ground, addOnLoading).load(playOn(play(t, ground), true)) },
		"both found and added again": func() *game {
			return playFrom(t, withExtra, "world.txt", addOnLoading).load(playOn(play(t, ground), true))
		},
	} {
		g := load()
		g.Play("2")
		if got := gateHeights(g.World); len(got) != 2 || got[0] != 1 || got[100] != 3 {
			t.Errorf("%s: got %v, want one shut gate at 0 and one open gate at 100", name, got)
		}
	}
}

func TestAnAddedLevelThatNobodyHasIsReported(t *testing.T) {
	g := play(t, ground)
	addTwice(t, g.World, ground)
	play(t, ground).loadMissing(g.save(), "extra.txt")
}

func TestALevelAddedAfterTheSaveIsRemovedByLoading(t *testing.T) {
	g := play(t, ground)
	name, entities := g.save(), g.World.Len()
	addTwice(t, g.World, ground)
	if got := g.load(name).World.Len(); got != entities {
		t.Errorf("got %d entities, want %d", got, entities)
	}
}

func TestWhatWasCarriedOutOfItsLevelComesBackComplete(t *testing.T) {
	fsys := files("one.txt", ground+wall("shield")+"ENTITY coin at=1,1,1\n", "two.txt", ground)
	torch := atStartup(func(w ecs.World) { named(spawnAt(w, 1, 2, 3), "torch").AddComponent(coin) })
	g := playFrom(t, fsys, "one.txt", torch)
	for _, name := range []string{"shield", "torch"} {
		c.Transform.Get(g.Find(name)).Parent = g.Player().Entity()
	}
	g.goTo("two.txt")
	name := g.save()
	for _, other := range []*game{g, playFrom(t, fsys, "one.txt", torch)} {
		other.load(name)
		shield := other.Find("shield")
		if !shield.HasComponent(c.Triangles) || c.Parent(shield) != other.Player() {
			t.Errorf("the shield has a mesh: %v, and the parent %v; want a mesh and the player", shield.HasComponent(c.Triangles), c.Parent(shield))
		}
		if got := coinPlaces(other.World); len(got) != 2 {
			t.Errorf("%d entities have the unsaved tag, want the torch and the coin on the shield", len(got))
		}
	}
}

func TestTheFirstLevelIsRememberedWhetherItIsNamedByFolderOrByFiles(t *testing.T) {
	fsys := files("first/a.txt", ground, "first/b.txt", "POLYGON 4\n"+wall("rock"), "two.txt", ground)
	g := playFrom(t, fsys, "first")
	g.Find("rock").Remove()
	inFirst := g.save()
	g.goTo("two.txt")
	inSecond := g.save()

	other := playScene(t, scene.Plugin{FS: fsys, Files: []string{"first/b.txt", "first/a.txt"}})
	other.load(inFirst).wantGone("rock")
	other.load(inSecond).goTo("first/b.txt")
	other.wantLevel("b.txt")
	other.wantGone("rock")
}
