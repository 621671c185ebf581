package scene_test

import (
	"fmt"
	"io/fs"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/internal/text"
	"github.com/warren/warren/systems/playtest"
	"github.com/warren/warren/systems/scene"
)

// floor returns a square floor at a height.
func floor(y float64) string {
	return fmt.Sprintf("POLYGON 4\n-20 %v 20\n20 %[1]v 20\n20 %[1]v -20\n-20 %[1]v -20\n", y)
}

const gate = `SECTOR gate
5 0 -8
7 0 -8
7 2 -8
5 2 -8
ENTITY door name=north move=0,2,0 open=signal wait=-1
`

// twoLevels returns a first level with an exit 3 units ahead, and a second that has a gate of the same name.
func twoLevels() fstest.MapFS {
	one := "PLAYER at=0,0,0 eye=1.6\n" + floor(0) + `ENTITY exit at=0,1,-3 size=2,2,1 to=below/two.txt
ENTITY place name=back at=0,0,-3 yaw=180
ENTITY place name=marker at=9,0,9
` + gate
	two := "PLAYER at=4,-10,4 yaw=90 eye=0.4\n" + floor(-10) + `ENTITY exit name=up to=..\one.txt place=back
ENTITY trigger at=9,9,9 size=1,1,1 target=north
` + gate
	return fstest.MapFS{"maps/one.txt": {Data: []byte(one)}, "maps/below/two.txt": {Data: []byte(two)}}
}

const one, two = "maps/one.txt", "maps/below/two.txt"

type tripData struct{ Friend ecs.Entity }

var friend = ecs.NewComponentType[tripData]()

// trip is a game on some levels, and the trouble that it has had.
type trip struct {
	*playtest.Game
	t       testing.TB
	trouble text.Problems
}

func newTrip(t testing.TB, files fs.FS, plugins ...engine.Plugin) *trip {
	g := &trip{t: t}
	listen := engine.Func("listen", func(app *engine.App) error {
		c.Save(app.World, "friend", friend)
		c.Problems.Subscribe(app.World, func(_ ecs.World, p text.Problems) { g.trouble = append(g.trouble, p...) })
		return nil
	})
	g.Game = playtest.New(t, append(plugins, listen, scene.Plugin{FS: files, Files: []string{one}})...)
	return g
}

// goTo changes level, with no tick passing.
func (g *trip) goTo(file string) {
	g.t.Helper()
	scene.Change(g.World, file)
	g.step(0)
}

func (g *trip) step(elapsed time.Duration) {
	g.t.Helper()
	if err := g.Step(elapsed); err != nil {
		g.t.Fatal(err)
	}
}

func (g *trip) signal(name string) {
	c.Signal.Publish(g.World, c.Contact{Entity: g.Find(name).Entity()})
}

func (g *trip) wantLevel(want string) {
	g.t.Helper()
	if got := c.Level.Get(g.World).Name; got != want {
		g.t.Fatalf("the level is %s, want %s; trouble: %v", got, want, g.trouble)
	}
}

func (g *trip) wantAt(e *ecs.Entry, want mgl64.Vec3) {
	g.t.Helper()
	const tolerance = 1e-6
	if got := c.Position(e); got.Sub(want).Len() > tolerance {
		g.t.Errorf("%s is at %v, want %v", c.Describe(e), got, want)
	}
}

func (g *trip) walkThroughExit() {
	g.t.Helper()
	for i := 0; i < 100 && c.Level.Get(g.World).Name == "one.txt"; i++ {
		g.Play("1 forward")
	}
	g.wantLevel("two.txt")
}

func TestAnExitTakesThePlayerToTheNextStartAtRest(t *testing.T) {
	g := newTrip(t, twoLevels())
	player := g.Player()
	g.walkThroughExit()
	g.Play("30")
	g.wantAt(player, mgl64.Vec3{4, -10, 4})
	if got := c.Camera.Get(player).Yaw; got != 90 {
		t.Errorf("the yaw is %v, want 90", got)
	}
	if got, want := c.Home.GetValue(player), (c.HomeData{Feet: mgl64.Vec3{4, -10, 4}, Yaw: 90}); got != want {
		t.Errorf("home is %v, want %v", got, want)
	}
	if len(g.trouble) > 0 {
		t.Errorf("got trouble, though the two gates never stand together: %v", g.trouble)
	}
}

func TestThePlayerMovesAsIfTheNewLevelWereTheFirst(t *testing.T) {
	const tolerance = 1e-6
	const script = "40 forward run\n1 jump\n20 left\n20 crouch"
	direct := playtest.New(t, scene.Plugin{FS: twoLevels(), Files: []string{two}})
	direct.Play(script)
	g := newTrip(t, twoLevels())
	g.goTo(two)
	g.Play(script)
	if got, want := c.Eye(g.Player()).Origin, c.Eye(direct.Player()).Origin; got.Sub(want).Len() > tolerance {
		t.Errorf("the eye ends at %v, want %v", got, want)
	}
}

func TestAFastPlayerStaysAsFastForTheNewEyeHeight(t *testing.T) {
	const tolerance = 1e-9
	g := newTrip(t, twoLevels())
	c.Walker.Get(g.Player()).Speed *= 2
	g.goTo(two)
	if got, want := c.Walker.Get(g.Player()).Speed, 2*c.NewWalker(0.4).Speed; math.Abs(got-want) > tolerance {
		t.Errorf("the speed is %v, want %v", got, want)
	}
}

func TestThePlayerFindsTheFloorOfALevelWithNoStart(t *testing.T) {
	files := twoLevels()
	files[two].Data = []byte(floor(7))
	g := newTrip(t, files)
	g.goTo(two)
	if got := g.Feet().Y(); got != 7 {
		t.Errorf("the feet are at height %v, want 7", got)
	}
}

func TestAPlayerWhoArrivesInsideAnExitMustStepOutFirst(t *testing.T) {
	g := newTrip(t, twoLevels())
	g.goTo(two)
	g.signal("up")
	g.Play("60")
	g.wantLevel("one.txt")
	g.wantAt(g.Player(), mgl64.Vec3{0, 0, -3})
	g.Play("30 forward\n60 back")
	g.wantLevel("two.txt")
}

func TestAMissingPlaceIsReportedAndTheStartIsUsed(t *testing.T) {
	g := newTrip(t, twoLevels())
	scene.ChangeTo(g.World, scene.Destination{Files: []string{two}, Place: "nowhere"})
	g.step(0)
	g.wantAt(g.Player(), mgl64.Vec3{4, -10, 4})
	if !strings.Contains(g.trouble.Error(), `"nowhere"`) {
		t.Errorf("got the trouble %q, want it to name the place", g.trouble)
	}
}

func spawnUnder(parent *ecs.Entry) *ecs.Entry {
	e := parent.World.Spawn()
	c.Transform.SetValue(e, c.TransformData{Parent: parent.Entity()})
	return e
}

func TestOnlyThePlayerAndWhatIsPersistentCarryOver(t *testing.T) {
	g := newTrip(t, twoLevels())
	pet := spawnUnder(g.Find("marker"))
	pet.AddComponent(c.Persistent)
	entities := []struct {
		what    string
		entry   *ecs.Entry
		carried bool
	}{
		{"a child of a child of the player", spawnUnder(spawnUnder(g.Player())), true},
		{"a persistent child of the level", pet, true},
		{"its child", spawnUnder(pet), true},
		{"a loose entity", g.World.Spawn(), false},
		{"a sector", g.Find("gate"), false},
	}
	g.goTo(two)
	g.Play("2")
	for _, e := range entities {
		if e.entry.Valid() != e.carried {
			t.Errorf("%s: alive is %v, want %v", e.what, e.entry.Valid(), e.carried)
		}
	}
	g.wantAt(pet, mgl64.Vec3{9, 0, 9})
}

func TestWhatIsCarriedOutOfALevelIsNotThereAgain(t *testing.T) {
	g := newTrip(t, twoLevels())
	marker := g.Find("marker")
	c.Transform.Get(marker).Parent = g.Player().Entity()
	g.goTo(two)
	g.goTo(one)
	if found, _ := c.FindAll(g.World, nil, "marker"); !slices.Equal(found, []*ecs.Entry{marker}) {
		t.Errorf("found %d markers, want only the one that was carried", len(found))
	}
}

func TestALevelIsFoundAsItWasLeft(t *testing.T) {
	g := newTrip(t, twoLevels())
	var b mesh.Builder
	b.Box(mesh.Plain(1, 0, 0), mgl64.Vec3{8, 0, 8}, mgl64.Vec3{9, 1, 9})
	box := c.TrianglesData{Mesh: b.Mesh()}
	dropped := g.World.Spawn()
	c.Name.SetValue(dropped, c.NameData{Name: "dropped"})
	c.Triangles.SetValue(dropped, box)
	c.Triangles.SetValue(g.Find("gate"), box)
	g.Find("marker").Remove()
	g.signal("north")
	g.Play("120")

	for range 2 {
		g.goTo(two)
		g.wantAt(g.Find("gate"), mgl64.Vec3{})
		g.goTo(one)
		g.wantAt(g.Find("gate"), mgl64.Vec3{0, 2, 0})
		if _, err := c.Find(g.World, "marker"); err == nil {
			t.Error("the marker is back, want it gone")
		}
		for _, name := range []string{"dropped", "gate"} {
			if e := g.Find(name); !e.HasComponent(c.Triangles) || c.Triangles.GetValue(e) != box {
				t.Errorf("%s has lost the mesh that it was given", name)
			}
		}
	}
}

func TestReferencesBetweenALevelAndWhatIsCarriedOutliveATrip(t *testing.T) {
	g := newTrip(t, twoLevels())
	friend.SetValue(g.Player(), tripData{g.Find("marker").Entity()})
	friend.SetValue(g.Find("gate"), tripData{g.Player().Entity()})
	g.goTo(two)
	g.goTo(one)
	if got, want := friend.Get(g.Player()).Friend, g.Find("marker").Entity(); got != want {
		t.Errorf("the player's friend is %v, want %v", got, want)
	}
	if got, want := friend.Get(g.Find("gate")).Friend, g.Player().Entity(); got != want {
		t.Errorf("the gate's friend is %v, want %v", got, want)
	}
}

func TestWhatWasMadeAtStartupBelongsToTheFirstLevel(t *testing.T) {
	lamp := engine.Func("lamp", func(app *engine.App) error {
		app.Add(engine.System{Name: "lamp", Stage: engine.Startup, Run: func(app *engine.App) error {
			marker, err := c.Find(app.World, "marker")
			c.Name.SetValue(spawnUnder(marker), c.NameData{Name: "lamp"})
			return err
		}})
		return nil
	})
	g := newTrip(t, twoLevels(), lamp)
	g.goTo(two)
	if _, err := c.Find(g.World, "lamp"); err == nil {
		t.Error("the lamp is in the second level, want it left behind")
	}
	scene.ChangeTo(g.World, scene.Destination{Files: []string{one}, Fresh: true})
	g.Play("2")
	g.wantAt(g.Find("lamp"), mgl64.Vec3{9, 0, 9})
}

func TestFreshForgetsHowALevelWasLeft(t *testing.T) {
	g := newTrip(t, twoLevels())
	g.signal("north")
	g.Play("120")
	g.goTo(two)
	scene.ChangeTo(g.World, scene.Destination{Files: []string{one}, Fresh: true})
	g.step(0)
	g.wantLevel("one.txt")
	g.wantAt(g.Find("gate"), mgl64.Vec3{})
}

func TestRestartFollowsTheCurrentLevel(t *testing.T) {
	g := newTrip(t, twoLevels())
	g.goTo(two)
	g.signal("north")
	g.Play("200 forward")
	c.Restart.Publish(g.World, struct{}{})
	g.step(0)
	g.wantLevel("two.txt")
	g.wantAt(g.Find("gate"), mgl64.Vec3{})
	g.wantAt(g.Player(), mgl64.Vec3{4, -10, 4})
}

func TestRestartBringsBackALevelWhoseRootWasRemoved(t *testing.T) {
	g := newTrip(t, twoLevels())
	root := g.Find("gate")
	for c.Parent(root) != nil {
		root = c.Parent(root)
	}
	root.Remove()
	g.Play("2")
	c.Restart.Publish(g.World, struct{}{})
	g.Play("30")
	g.wantAt(g.Find("marker"), mgl64.Vec3{9, 0, 9})
	g.wantAt(g.Player(), mgl64.Vec3{})
}

func TestALevelThatFailsToLoadLeavesTheOldOneStanding(t *testing.T) {
	for want, content := range map[string]string{
		"two.txt:6: broken vertex": floor(0) + "1 2 x",
		"two.txt:6: door":          floor(0) + "ENTITY door",
		"two.txt:6: trigger":       floor(0) + "ENTITY trigger size=1,1,1 target=marker", // only the old level has one
		"two.txt: file does not":   "",
	} {
		files := twoLevels()
		files[two].Data = []byte(content)
		if content == "" {
			delete(files, two)
		}
		g := newTrip(t, files)
		gate := g.Find("gate")
		entities := g.World.Len()
		g.Play("90 forward")
		g.wantLevel("one.txt")
		if !strings.Contains(g.trouble.Error(), want) {
			t.Errorf("got the trouble %q, want %q", g.trouble, want)
		}
		if g.Find("gate") != gate || g.World.Len() != entities || c.Level.Get(g.World).Eye != 1.6 {
			t.Errorf("%s: the old level has changed: %d entities, want %d", want, g.World.Len(), entities)
		}
		if g.Clock.Tick != 90 || g.Feet().Z() > -5 {
			t.Errorf("%s: at %v after %d ticks, want to have walked on for 90", want, g.Feet(), g.Clock.Tick)
		}
	}
}

func TestALevelsEventsComeInOrder(t *testing.T) {
	var got []string
	listener := engine.Func("listener", func(app *engine.App) error {
		note := func(what string) func(ecs.World, c.LevelEvent) {
			return func(w ecs.World, event c.LevelEvent) {
				gates, _ := c.FindAll(w, nil, "gate")
				got = append(got, fmt.Sprintf("%s %s, cause %d, gates %d", what, event.Name, event.Cause, len(gates)))
			}
		}
		c.LevelLoaded.Subscribe(app.World, note("loaded"))
		c.LevelEntered.Subscribe(app.World, note("entered"))
		c.LevelLeft.Subscribe(app.World, note("left"))
		c.LevelUnloaded.Subscribe(app.World, note("unloaded"))
		return nil
	})
	newTrip(t, twoLevels(), listener).goTo(two)
	want := []string{
		"loaded one.txt, cause 0, gates 1", "entered one.txt, cause 0, gates 1",
		"left one.txt, cause 1, gates 1", "unloaded one.txt, cause 1, gates 0",
		"loaded two.txt, cause 1, gates 1", "entered two.txt, cause 1, gates 1",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// slowFS makes whoever opens one file wait until ready is closed.
type slowFS struct {
	fstest.MapFS
	name  string
	ready chan struct{}
}

func (s slowFS) Open(name string) (fs.File, error) {
	if name == s.name {
		<-s.ready
	}
	return s.MapFS.Open(name)
}

func TestAWindowGoesOnDrawingWhileTheNextLevelIsRead(t *testing.T) {
	files := slowFS{twoLevels(), two, make(chan struct{})}
	g := newTrip(t, files)
	c.Display.Get(g.World).Windowed = true
	g.Play("5")
	scene.Change(g.World, two)
	for range 10 {
		g.step(engine.TickLength)
	}
	g.wantLevel("one.txt")
	if g.Clock.Frame != 15 || g.Clock.Tick != 5 {
		t.Errorf("got %d frames and %d ticks, want 15 and 5", g.Clock.Frame, g.Clock.Tick)
	}
	close(files.ready)
	for g.Clock.Loading {
		g.step(0)
	}
	g.wantLevel("two.txt")
}

func TestALevelChangesAtTheSameTickAtAnyFrameRate(t *testing.T) {
	const ticks = 120
	feetAt := func(frame time.Duration) mgl64.Vec3 {
		var feet mgl64.Vec3
		walk := engine.Func("walk", func(app *engine.App) error {
			app.Add(engine.System{Name: "walk", Stage: engine.Tick, Run: func(app *engine.App) error {
				player := c.Player.MustFirst(app.World)
				c.Body.Get(player).Wish = mgl64.Vec3{0, 0, -3}
				if app.Clock.Tick == ticks {
					feet = c.Position(player)
				}
				return nil
			}})
			return nil
		})
		g := newTrip(t, twoLevels(), walk)
		c.Display.Get(g.World).Windowed = true
		for g.Clock.Tick < ticks {
			g.step(frame)
		}
		g.wantLevel("two.txt")
		return feet
	}
	if got, want := feetAt(130*time.Millisecond), feetAt(engine.TickLength); got != want {
		t.Errorf("at 8 frames a second the feet are at %v, want %v", got, want)
	}
}

func TestAThousandChangesLeakNothing(t *testing.T) {
	g := newTrip(t, twoLevels())
	usageAfter := func(changes int) (entities int, heap int64) {
		for i := range changes {
			g.goTo([]string{two, one}[i%2])
			g.signal("north")
			g.Play("1")
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return g.World.Len(), int64(stats.HeapAlloc)
	}
	const changes, bytesEach = 1000, 50 // the ECS allocates in blocks, so the heap wavers a little
	entitiesBefore, heapBefore := usageAfter(100)
	entities, heap := usageAfter(changes)
	if entities != entitiesBefore || heap-heapBefore > changes*bytesEach {
		t.Errorf("entities went from %d to %d and the heap grew by %d bytes, want no growth",
			entitiesBefore, entities, heap-heapBefore)
	}
}

func TestAnExitToAMissingLevelIsAWarning(t *testing.T) {
	files := twoLevels()
	files[one].Data = []byte(floor(0) + "ENTITY exit size=1,1,1 to=BELOW/Two.txt\nENTITY exit size=1,1,1 to=tow.txt")
	got := c.Level.Get(newTrip(t, files).World).Problems.Error()
	if want := `maps/one.txt:7: warning: exit: it leads to "tow.txt": file does not exist`; got != want {
		t.Errorf("got the problems %q, want %q", got, want)
	}
}

func TestAnExitCanAskForItsLevelAfresh(t *testing.T) {
	files := twoLevels()
	files[two].Data = []byte(floor(0) + "ENTITY exit name=up to=../ONE.txt fresh=yes")
	g := newTrip(t, files)
	g.Find("marker").Remove()
	g.goTo(two)
	g.signal("up")
	g.Play("1")
	g.wantAt(g.Find("marker"), mgl64.Vec3{9, 0, 9})
}

func TestOnlyThePlayerTakesAnExit(t *testing.T) {
	g := newTrip(t, twoLevels())
	guard := g.World.Spawn(c.Body)
	c.Transform.SetValue(guard, c.At(mgl64.Vec3{0, 0, -3}))
	g.Play("5")
	g.wantLevel("one.txt")
}

func TestAGamesOwnClassCalledExitWins(t *testing.T) {
	spawned := 0
	own := engine.Func("own", func(app *engine.App) error {
		return c.Classes.Get(app.World).Register(c.Class{Name: "exit", Spawn: func(*ecs.Entry, *level.Keys) error {
			spawned++
			return nil
		}})
	})
	newTrip(t, twoLevels(), own)
	if spawned != 1 {
		t.Errorf("the game's class ran %d times, want once", spawned)
	}
}

func TestRestartPutsBackWhatWasPickedUpAndKeepsWhatWasMadeAtStartup(t *testing.T) {
	var manager *ecs.Entry
	g := newTrip(t, twoLevels(), engine.Func("manager", func(app *engine.App) error {
		manager = app.World.Spawn()
		return nil
	}))
	manager.AddComponent(c.Triangles)
	for _, trip := range [][]string{nil, {two, one}} {
		g.Find("marker").AddComponent(c.Persistent)
		for _, file := range trip {
			g.goTo(file)
		}
		c.Restart.Publish(g.World, struct{}{})
		g.Play("1")
		if g.Find("marker").HasComponent(c.Persistent) {
			t.Errorf("after going to %v, the marker is the one that was picked up, want a fresh one", trip)
		}
		if trip == nil && (!manager.Valid() || manager.HasComponent(c.Triangles)) {
			t.Errorf("what was made at startup is alive: %v, want it alive and without its later mesh", manager.Valid())
		}
	}
}

func TestAFailedChangeLeavesSavedResourcesAsTheyWere(t *testing.T) {
	enemies := ecs.NewResource[int]()
	counting := engine.Func("counting", func(app *engine.App) error {
		c.SaveResource(app.World, "enemies", enemies)
		return c.Classes.Get(app.World).Register(c.Class{Name: "enemy", Spawn: func(e *ecs.Entry, _ *level.Keys) error {
			*enemies.Get(e.World)++
			return nil
		}})
	})
	files := twoLevels()
	files[two].Data = []byte(floor(0) + "ENTITY enemy\nENTITY door")
	g := newTrip(t, files, counting)
	g.goTo(two)
	if got := *enemies.Get(g.World); got != 0 {
		t.Errorf("got %d enemies, want 0", got)
	}
}

func TestALaterLevelIsReadWithTheFirstOnesSettings(t *testing.T) {
	files := twoLevels()
	files[two].Data = []byte(floor(0) + "ENTITY place name=top at=0,0,5")
	g := playtest.New(t, scene.Plugin{Loader: &level.Loader{FS: files, ZUp: true}, Files: []string{one}})
	scene.Change(g.World, two)
	g.Play("1")
	if got := c.Position(g.Find("top")); got != (mgl64.Vec3{0, 5, 0}) {
		t.Errorf("got %v, want Z turned into Y", got)
	}
}
