package save_test

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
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
	fsys := files("data/first/a.txt", ground, "data/first/b.txt", "POLYGON 4\n"+wall("rock"),
		"data/two.txt", ground+wall("box"))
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
func addTwice(t *testing.T, w ecs.World, fsys fs.FS) {
	t.Helper()
	for i := range 2 {
		root, err := scene.Load(w, fsys, "extra.txt")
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
	own := files("world.txt", ground, "extra.txt", "POLYGON 4\n"+wall("gate")+door)
	foreign := files("extra.txt", string(own["extra.txt"].Data))
	start := func(plugins ...engine.Plugin) *game { return playFrom(t, own, "world.txt", plugins...) }
	addOnLoading := func(fsys fs.FS) engine.Plugin {
		return building(func(w ecs.World) {
			save.Loaded.Subscribe(w, func(w ecs.World, _ struct{}) { addTwice(t, w, fsys) })
		})
	}
	addAtStartup := atStartup(func(w ecs.World) { addTwice(t, w, foreign) })
	addWithLevel := building(func(w ecs.World) {
		c.LevelLoaded.Subscribe(w, func(w ecs.World, _ c.LevelEvent) { addTwice(t, w, foreign) })
	})
	sameRun := start()
	for _, test := range []struct {
		name          string
		saved, loaded *game
		addFrom       fs.FS
	}{
		{"in the same run", sameRun, sameRun, foreign},
		{"from the game's files", start(), start(), own},
		{"added again on Loaded", start(), start(addOnLoading(foreign)), foreign},
		{"both found and added again", start(), start(addOnLoading(own)), own},
		{"added at startup", start(addAtStartup), start(addAtStartup), nil},
		{"added on LevelLoaded", start(addWithLevel), start(addWithLevel), nil},
	} {
		g := test.saved
		if test.addFrom != nil {
			addTwice(t, g.World, test.addFrom)
		}
		for e := range c.Name.Iter(g.World) {
			if c.Name.Peek(e).Name == "north" && c.Position(e).X() == 100 {
				c.Signal.Publish(g.World, c.Contact{Entity: e.Entity()})
			}
		}
		g.Play("120")
		test.loaded.load(g.save()).Play("2")
		if got := gateHeights(test.loaded.World); len(got) != 2 || got[0] != 1 || got[100] != 3 {
			t.Errorf("%s: got %v, want one shut gate at 0 and one open gate at 100", test.name, got)
		}
	}
}

func TestReferencesIntoALevelThatAPluginBringsLaterAreKept(t *testing.T) {
	foreign := files("extra.txt", "POLYGON 4\n"+wall("shelf"))
	add := func(w ecs.World, _ struct{}) { _, _ = scene.Load(w, foreign, "extra.txt") }
	g := play(t, ground)
	add(g.World, struct{}{})
	cat := named(g.World.Spawn(pet), "cat")
	c.Transform.SetValue(cat, c.TransformData{Parent: g.Find("shelf").Entity()})

	other := play(t, ground, building(func(w ecs.World) { c.Restored.Subscribe(w, add) }))
	other.load(g.save()).Play("2")
	if got := c.Parent(other.Find("cat")); got != other.Find("shelf") {
		t.Errorf("the cat's parent is %v, want the shelf", got)
	}
}

func TestAddedLevelsOfOneNameFromTwoPlacesStayApart(t *testing.T) {
	g := playFrom(t, files("world.txt", ground, "chunk.txt", "POLYGON 4\n"+wall("unrelated")), "world.txt")
	for _, sector := range []string{"a", "b"} {
		if _, err := scene.Load(g.World, files("chunk.txt", "POLYGON 4\n"+wall(sector)), "chunk.txt"); err != nil {
			t.Fatal(err)
		}
	}
	g.load(g.save())
	g.wantAt("a", shut)
	g.wantAt("b", shut)
	g.wantGone("unrelated")
}

func TestALevelAddedFromDiskToAnEmbeddedGameComesBack(t *testing.T) {
	name := filepath.Join(t.TempDir(), "extra.txt")
	_ = os.WriteFile(name, []byte("POLYGON 4\n"+wall("shelf")), 0o666)
	g := play(t, ground)
	if _, err := scene.Load(g.World, nil, name); err != nil {
		t.Fatal(err)
	}
	play(t, ground).load(g.save()).wantAt("shelf", shut)
}

func TestAnAddedLevelThatNobodyHasIsReported(t *testing.T) {
	g := play(t, ground)
	addTwice(t, g.World, files("extra.txt", ground))
	play(t, ground).loadMissing(g.save(), "extra.txt")
}

func TestALevelAddedAfterTheSaveIsRemovedByLoading(t *testing.T) {
	g := play(t, ground)
	name := g.save()
	entities := g.World.Len()
	addTwice(t, g.World, files("extra.txt", ground))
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
			t.Errorf("the shield has a mesh: %v, and the parent %v; want a mesh and the player",
				shield.HasComponent(c.Triangles), c.Parent(shield))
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

func TestLevelsThatShareTheirFirstFileAreToldApart(t *testing.T) {
	fsys := files("base.txt", ground, "a.txt", "POLYGON 4\n"+wall("a"), "b.txt", "POLYGON 4\n"+wall("b"))
	g := playScene(t, scene.Plugin{FS: fsys, Files: []string{"base.txt", "a.txt"}})
	name := g.save()
	scene.Change(g.World, "base.txt", "b.txt")
	g.Play("1")
	g.wantGone("a")
	g.load(name).wantGone("b")
	playScene(t, scene.Plugin{FS: fsys, Files: []string{"base.txt", "b.txt"}}).load(name).wantGone("b")
}

func TestLoadingCallsOffAChangeThatIsUnderWay(t *testing.T) {
	g := playFrom(t, files("one.txt", ground, "two.txt", ground), "one.txt")
	name := g.save()
	scene.Change(g.World, "two.txt")
	g.load(name).Play("2")
	g.wantLevel("one.txt")
}

func TestASaveOnArrivingInsideAnExitStaysThere(t *testing.T) {
	fsys := files("one.txt", ground, "two.txt", ground+"ENTITY exit at=0,1,0 size=2,2,2 to=one.txt")
	var name string
	var g *game
	g = playFrom(t, fsys, "one.txt", building(func(w ecs.World) {
		c.LevelEntered.Subscribe(w, func(_ ecs.World, event c.LevelEvent) {
			if event.Cause == c.LevelChanged {
				name = g.save()
			}
		})
	}))
	g.goTo("two.txt")
	other := playFrom(t, fsys, "one.txt").load(name)
	other.Play("5")
	other.wantLevel("two.txt")
}

func TestAResourcesReferenceOutlivesATripAndASave(t *testing.T) {
	goal := ecs.NewResource[ecs.Entity]()
	register := building(func(w ecs.World) { c.SaveResource(w, "goal", goal) })
	fsys := files("one.txt", ground+wall("gate"), "two.txt", ground)
	g := playFrom(t, fsys, "one.txt", register)
	*goal.Get(g.World) = g.Find("gate").Entity()
	bag := named(g.World.Spawn(c.Persistent), "bag")
	pet.SetValue(g.Find("gate"), petData{Friends: map[string][]ecs.Entity{"bag": {bag.Entity()}}})
	g.goTo("two.txt")

	other := playFrom(t, fsys, "one.txt", register).load(g.save())
	other.goTo("one.txt")
	gate := other.Find("gate")
	if got := *goal.Get(other.World); got != gate.Entity() {
		t.Errorf("the goal is %v, want the gate, %v", got, gate.Entity())
	}
	if got, want := pet.Get(gate).Friends["bag"][0], other.Find("bag").Entity(); got != want {
		t.Errorf("the gate remembers %v, want the bag, %v", got, want)
	}
}

func TestWhatThePlayerStartedWithAndPutDownStaysInItsLevel(t *testing.T) {
	fsys := files("one.txt", ground, "two.txt", ground)
	torch := atStartup(func(w ecs.World) {
		e := named(w.Spawn(coin), "torch")
		c.Transform.SetValue(e, c.TransformData{Parent: c.Player.MustFirst(w).Entity()})
	})
	g := playFrom(t, fsys, "one.txt", torch)
	c.Transform.SetValue(g.Find("torch"), c.At(mgl64.Vec3{3, 0, 3}))
	g.goTo("two.txt")

	other := playFrom(t, fsys, "one.txt", torch).load(g.save())
	other.wantGone("torch")
	other.goTo("one.txt")
	other.wantAt("torch", mgl64.Vec3{3, 0, 3})
	if !other.Find("torch").HasComponent(coin) {
		t.Error("the torch has lost its unsaved tag")
	}
}

func TestSavingAndLoadingAreRefusedWhileALevelIsHalfMade(t *testing.T) {
	g := playFrom(t, files("one.txt", ground, "two.txt", ground), "one.txt")
	name := g.save()
	var errs []error
	c.LevelLeft.Subscribe(g.World, func(w ecs.World, _ c.LevelEvent) { errs = append(errs, save.Read(w, name)) })
	c.LevelLoaded.Subscribe(g.World, func(w ecs.World, _ c.LevelEvent) {
		errs = append(errs, save.Read(w, name), save.Write(w, name))
	})
	g.goTo("two.txt")
	if len(errs) != 3 || slices.Contains(errs, nil) {
		t.Errorf("got the errors %v, want three", errs)
	}
}

func TestAddedLevelsThatHaveLostEntitiesKeepTheirIndexes(t *testing.T) {
	fsys := files("world.txt", ground, "extra.txt", "POLYGON 4\n"+wall("gate")+wall("box"))
	g := playFrom(t, fsys, "world.txt")
	addTwice(t, g.World, fsys)
	addTwice(t, g.World, fsys)
	var boxes []*ecs.Entry
	for e := range c.Name.Iter(g.World) {
		if c.Name.Get(e).Name == "box" {
			boxes = append(boxes, e)
		}
	}
	spawnAt(g.World, 0, 0, 0)
	for _, box := range boxes[:2] {
		box.Remove()
		pet.SetValue(spawnAt(g.World, 1, 0, 0), petData{Name: "takes the box's index"})
	}
	namesByIndex := func(w ecs.World) map[int]string {
		names := map[int]string{}
		for e := range c.Name.Iter(w) {
			names[e.Entity().Index()] = c.Name.Get(e).Name
		}
		return names
	}
	want := namesByIndex(g.World)
	got := namesByIndex(playFrom(t, fsys, "world.txt").load(g.save()).World)
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
