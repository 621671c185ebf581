package animation_test

import (
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/collide"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/systems/internal/drawing"
	"github.com/warren/warren/systems/internal/levels"
	"github.com/warren/warren/systems/playtest"
	"github.com/warren/warren/systems/save"
	"github.com/warren/warren/systems/scene"
)

const ground = "PLAYER at=-5,0,0 yaw=-90 eye=1.6\nPOLYGON 4\n-9 0 9\n9 0 9\n9 0 -9\n-9 0 -9\n"

func succeed(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

func robotFiles(world string) fstest.MapFS {
	return fstest.MapFS{
		"world.txt":  {Data: []byte(world)},
		"other.txt":  {Data: []byte(ground)},
		"robot.gltf": {Data: []byte(robot("wave"))},
	}
}

func newGameOf(t *testing.T, files fs.FS, plugins ...engine.Plugin) *playtest.Game {
	return playtest.New(t, append(plugins, scene.Plugin{FS: files, Files: []string{"world.txt"}})...)
}

func withRobot(t *testing.T, options string) (*playtest.Game, *ecs.Entry) {
	g := newGameOf(t, robotFiles(ground+"INCLUDE robot.gltf "+options))
	return g, g.Find("robot")
}

func checkPoint(t *testing.T, what string, got, want mgl64.Vec3) {
	t.Helper()
	if got.Sub(want).Len() > 1e-5 {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// drawnHips returns how far along X the renderer would draw the hips.
func drawnHips(g *playtest.Game) float64 {
	return float64(drawing.Posed.Peek(g.Find("body")).Poser.Pose().Joints[0][0][3])
}

func TestASectorBelowAJointFollowsTheClipThatIsIncluded(t *testing.T) {
	g, _ := withRobot(t, "play=Walk at=0,3,0")
	g.Play("75")
	checkPoint(t, "the sword", c.WorldTransform.Peek(g.Find("sword")).Position(), mgl64.Vec3{0.25, 4, 5})
}

func TestAnUnknownClipInAnIncludeIsAProblemWithItsLine(t *testing.T) {
	for line, want := range map[string]string{
		"INCLUDE robot.gltf play=wlak": `world.txt:7: INCLUDE robot.gltf: the model has no clip "wlak"; did you mean walk?`,
		"INCLUDE other.txt play=walk":  `world.txt:7: INCLUDE: play="walk", but other.txt has no clips`,
	} {
		if _, err := level.Load(robotFiles(ground+line), "world.txt"); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAnAnimatedPlatformCarriesThePlayer(t *testing.T) {
	g, hero := withRobot(t, "")
	c.Transform.Get(g.Player()).Teleport(mgl64.Vec3{20, 0.1, 0})
	g.Play("30")
	succeed(t, c.Animator.Get(hero).Start(c.Motion{Clip: "rise", Once: true}))
	g.Play("60")
	if got := g.Feet().Y(); math.Abs(got-1) > 0.02 {
		t.Errorf("got a height of %v, want 1", got)
	}
}

func TestARiggedMeshIsNotSolid(t *testing.T) {
	for _, rig := range []*mesh.Rig{nil, {}} {
		g := playtest.New(t, playtest.World(ground))
		var builder mesh.Builder
		builder.Flat(nil, mgl64.Vec3{0, 0, -9}, mgl64.Vec3{0, 0, 9}, mgl64.Vec3{0, 9, 0})
		wall := builder.Mesh()
		wall.Rig = rig
		c.Triangles.SetValue(g.World.Spawn(c.Transform), c.TrianglesData{Mesh: wall})
		g.Play("120 forward")
		if got, want := g.Feet().X() > 0, rig != nil; got != want {
			t.Errorf("with the rig %v: got through the wall: %v, want %v", rig, got, want)
		}
	}
}

func TestAModelWithABodyWalksAndItsPartsAreNotInItsWay(t *testing.T) {
	files := robotFiles(ground)
	g := newGameOf(t, files)
	enemy, err := scene.Load(g.World, files, "robot.gltf")
	succeed(t, err)
	c.MoveTo(enemy, mgl64.Vec3{0, 1, 0})
	c.Body.SetValue(enemy, c.Body.GetValue(g.Player()))
	c.Body.Get(enemy).Wish = mgl64.Vec3{2, 0, 0}
	succeed(t, c.Animator.Get(enemy).Play("walk"))
	g.Play("90")
	feet := c.Position(enemy)
	if feet.X() < 1 || math.Abs(feet.Y()) > 0.02 {
		t.Errorf("got feet at %v, want them on the ground and past x = 1", feet)
	}
	checkPoint(t, "the sword", c.Position(g.Find("sword")), feet.Add(mgl64.Vec3{0.5, 1, 5}))
}

func TestDrawingLiesBetweenTicksAndPausingStopsIt(t *testing.T) {
	g, _ := withRobot(t, "play=walk")
	g.Play("30")
	succeed(t, g.Step(engine.TickLength/4))
	const want = 30.25 / 60
	if got := drawnHips(g); math.Abs(got-want) > 1e-5 {
		t.Errorf("got %v, want %v", got, want)
	}
	pose := drawing.Posed.Peek(g.Find("body")).Poser.Pose
	version := pose().Version
	g.Clock.Paused = true
	succeed(t, g.Step(5*engine.TickLength))
	if got := pose().Version; got != version {
		t.Errorf("got version %d while paused, want %d", got, version)
	}
}

func TestTheBoundsWidenWhileAJointIsTurned(t *testing.T) {
	g, hero := withRobot(t, "")
	bounds := func() geom.Box {
		g.Play("2")
		return drawing.Posed.Peek(g.Find("body")).Bounds
	}
	tight := bounds()
	underneath := geom.Around(geom.Vec{Y: -2}, geom.Vec{})
	succeed(t, c.Animator.Get(hero).Turn("hips", 0, 180, 0))
	if got := bounds(); tight.Contains(underneath) || !got.Contains(underneath) {
		t.Errorf("got %v and then %v, want only the second to reach y = -2", tight, got)
	}
	succeed(t, c.Animator.Get(hero).Turn("hips", 0, 0, 0))
	if got := bounds(); got != tight {
		t.Errorf("got %v after the turn, want %v", got, tight)
	}
}

func TestWhatHangsFromAJointFollowsClipsAndTurns(t *testing.T) {
	g, hero := withRobot(t, "play=walk at=0,0,3")
	torch := g.World.Spawn()
	succeed(t, c.Attach(torch, hero, c.AttachmentData{Joint: "hand", Offset: mgl64.Translate3D(0, 0, 2)}))
	checkPoint(t, "the torch at first", c.Position(torch), mgl64.Vec3{0, 1, 5})
	succeed(t, c.Animator.Get(hero).Turn("hand", 90, 0, 0))
	g.Play("30")
	checkPoint(t, "the torch", c.Position(torch), mgl64.Vec3{2.5, 1, 3})
	hand, err := c.JointWorld(hero, "hand")
	succeed(t, err)
	checkPoint(t, "the hand", hand.Position(), mgl64.Vec3{0.5, 1, 3})
}

func TestANodeThatNoClipMovesCanBeTurned(t *testing.T) {
	g, hero := withRobot(t, "")
	for _, yaw := range []float64{30, 0} {
		succeed(t, c.Animator.Get(hero).Turn("turret", yaw, 0, 0))
		g.Play("2")
		if got := c.WorldOf(g.Find("turret")).Yaw(); math.Abs(got-yaw) > 1e-9 {
			t.Errorf("got a yaw of %v, want %v", got, yaw)
		}
	}
}

// recordClips lists the events of clips, each with its tick.
func recordClips(g *playtest.Game) *[]string {
	var log []string
	note := func(_ ecs.World, event c.ClipEvent) {
		name := c.Name.Peek(g.World.Entry(event.Entity)).Name
		log = append(log, fmt.Sprintf("%d %s %s %q", g.Clock.Tick, name, event.Clip, event.Mark))
	}
	c.ClipEnded.Subscribe(g.World, note)
	c.ClipMarked.Subscribe(g.World, note)
	return &log
}

func TestClipsSendEvents(t *testing.T) {
	g, hero := withRobot(t, "play=walk")
	got := recordClips(g)
	succeed(t, c.Animator.Get(hero).Mark("walk", 0.25, "footstep"))
	succeed(t, c.Animator.Get(hero).Start(c.Motion{Clip: "wave", Below: "hand", Once: true}))
	g.Play("90")
	want := []string{`16 robot walk "footstep"`, `30 robot wave ""`, `76 robot walk "footstep"`}
	if !slices.Equal(*got, want) {
		t.Errorf("got %q, want %q", *got, want)
	}
}

// loadsRobot is a plugin that adds the robot as the game starts.
type loadsRobot struct{ files fs.FS }

func (p loadsRobot) Build(app *engine.App) error {
	app.OnStart(func(app *engine.App) error {
		_, err := scene.Load(app.World, p.files, "robot.gltf")
		return err
	})
	return nil
}

// beBusy leaves a robot in the middle of two fades, with a layer, a turn, a mark and a torch.
func beBusy(t *testing.T, g *playtest.Game) {
	hero := g.Find("robot")
	animator := c.Animator.Get(hero)
	torch := g.World.Spawn()
	c.Name.SetValue(torch, c.NameData{Name: "torch"})
	torch.AddComponent(keepsake)
	succeed(t, c.Attach(torch, hero, c.AttachmentData{Joint: "hand"}))
	succeed(t, animator.Play("walk"))
	succeed(t, animator.Mark("walk", 0.7, "footstep"))
	g.Play("7")
	succeed(t, animator.Start(c.Motion{Clip: "rise", Fade: 0.9}))
	g.Play("11")
	gaits := []c.BlendClip{{Clip: "walk", Value: 0}, {Clip: "wave", Value: 3}}
	succeed(t, animator.Start(c.Motion{Blend: gaits, Parameter: 1, Fade: 0.7}))
	succeed(t, animator.Start(c.Motion{Clip: "wave", Below: "hand", Once: true, Fade: 0.3}))
	succeed(t, animator.Turn("hips", 33, 12, 5))
	g.Play("5")
}

var keepsake = ecs.NewTag("keepsake")

type savesKeepsakes struct{}

func (savesKeepsakes) Build(app *engine.App) error {
	c.Save(app.World, "test.keepsake", keepsake)
	return nil
}

// trace plays on, and returns all that can be seen of the robot in each tick.
func trace(g *playtest.Game) []string {
	log := recordClips(g)
	g.Watch("70", func() {
		pose := drawing.Posed.Peek(g.Find("body")).Poser.Pose()
		*log = append(*log, fmt.Sprint(c.WorldOf(g.Find("sword")), c.WorldOf(g.Find("torch")), pose.Joints))
	})
	return slices.Clone(*log)
}

func TestASaveInMidFadeGoesOnExactly(t *testing.T) {
	for _, origin := range []string{"included", "made by a class", "loaded at the start", "loaded in play"} {
		t.Run(origin, func(t *testing.T) {
			files := robotFiles(ground)
			plugins := []engine.Plugin{savesKeepsakes{}}
			switch origin {
			case "included":
				files = robotFiles(ground + "INCLUDE robot.gltf play=wave")
			case "made by a class":
				files = robotFiles(ground + "ENTITY enemy at=0,1,0")
				plugins = append(plugins, enemyClass{files})
			case "loaded at the start":
				plugins = append(plugins, loadsRobot{files})
			}
			g := newGameOf(t, files, plugins...)
			if origin == "loaded in play" {
				_, err := scene.Load(g.World, files, "robot.gltf")
				succeed(t, err)
			}
			beBusy(t, g)
			slot := filepath.Join(t.TempDir(), "slot.json")
			succeed(t, save.Write(g.World, slot))
			want := trace(g)
			for run, game := range []*playtest.Game{g, newGameOf(t, files, plugins...)} {
				succeed(t, save.Read(game.World, slot))
				if got := trace(game); !slices.Equal(got, want) {
					t.Errorf("run %d: got\n%v, want\n%v", run, got[0], want[0])
				}
			}
		})
	}
}

func TestAModelGoesOnWhenThePlayerComesBack(t *testing.T) {
	files := robotFiles(ground)
	for _, plugins := range [][]engine.Plugin{nil, {loadsRobot{files}}} {
		g := newGameOf(t, files, plugins...)
		if plugins == nil {
			_, err := scene.Load(g.World, files, "robot.gltf")
			succeed(t, err)
		}
		succeed(t, c.Animator.Get(g.Find("robot")).Play("walk"))
		g.Play("15")
		scene.Change(g.World, "other.txt")
		g.Play("10")
		scene.Change(g.World, "world.txt")
		g.Play("15")
		checkPoint(t, "the sword", c.Position(g.Find("sword")), mgl64.Vec3{0.5, 1, 5})
		checkPoint(t, "the hips", mgl64.Vec3{drawnHips(g)}, mgl64.Vec3{0.5})
	}
}

func TestASaveOutlivesAClip(t *testing.T) {
	files := robotFiles(ground + "INCLUDE robot.gltf")
	g := newGameOf(t, files)
	succeed(t, c.Animator.Get(g.Find("robot")).Play("wave"))
	slot := filepath.Join(t.TempDir(), "slot.json")
	succeed(t, save.Write(g.World, slot))

	files["robot.gltf"].Data = []byte(robot("salute"))
	g = newGameOf(t, files)
	var got string
	c.Problems.Subscribe(g.World, func(_ ecs.World, problems level.Problems) { got += problems.Error() })
	succeed(t, save.Read(g.World, slot))
	g.Play("5")
	if want := `no longer has the clip "wave"`; !strings.Contains(got, want) {
		t.Errorf("got the problems %q, want %q among them", got, want)
	}
}

func TestAReloadedModelKeepsTheClipsThatItStillHas(t *testing.T) {
	files := robotFiles(ground + "INCLUDE robot.gltf play=rise")
	g := newGameOf(t, files)
	animator := c.Animator.Get(g.Find("robot"))
	succeed(t, animator.Play("walk"))
	succeed(t, animator.Start(c.Motion{Clip: "wave", Below: "hand"}))
	g.Play("15")
	reload := func() string {
		source, err := level.Load(files, "world.txt")
		succeed(t, err)
		problems := levels.Of(g.World).Reload(source)
		g.Play("15")
		return problems.Error()
	}

	files["robot.gltf"].Data = []byte(robot("salute"))
	if got, want := reload(), `no longer has the clip "wave"`; !strings.Contains(got, want) {
		t.Errorf("got the problems %q, want %q among them", got, want)
	}
	checkPoint(t, "the sword", c.Position(g.Find("sword")), mgl64.Vec3{0.5, 1, 5})
	checkPoint(t, "the hips", mgl64.Vec3{drawnHips(g)}, mgl64.Vec3{0.5})

	files["world.txt"].Data = []byte(ground + "INCLUDE robot.gltf play=salute")
	reload()
	checkPoint(t, "the sword, with another play=", c.Position(g.Find("sword")), mgl64.Vec3{0, 1.5, 5})
}

func TestCopiesShareTheirModelUntilItsFileChanges(t *testing.T) {
	files := robotFiles(ground)
	g := newGameOf(t, files)
	load := func() *c.AnimatorData {
		e, err := scene.Load(g.World, files, "robot.gltf")
		succeed(t, err)
		return c.Animator.Get(e)
	}
	if first, second := load(), load(); first.Model != second.Model {
		t.Error("got two models, want one")
	}
	files["robot.gltf"].Data = []byte(robot("salute"))
	succeed(t, load().Play("salute"))
}

func TestRemovedCharactersLeaveTheOthersPlaying(t *testing.T) {
	files := robotFiles(ground)
	g := newGameOf(t, files)
	for range 4 {
		e, err := scene.Load(g.World, files, "robot.gltf")
		succeed(t, err)
		succeed(t, c.Animator.Get(e).Play("walk"))
	}
	for range 3 {
		g.Play("5")
		c.Animator.MustFirst(g.World).Remove()
	}
	g.Play("15")
	checkPoint(t, "the hips", mgl64.Vec3{drawnHips(g)}, mgl64.Vec3{0.5})
}

func TestASteadyFrameOfCharactersAllocatesNothing(t *testing.T) {
	g, hero := withRobot(t, "")
	succeed(t, c.Attach(g.World.Spawn(), hero, c.AttachmentData{Joint: "hand"}))
	animator := c.Animator.Get(hero)
	succeed(t, animator.Mark("walk", 0.5, "footstep"))
	succeed(t, animator.Start(c.Motion{Clip: "wave", Below: "hand"}))
	gaits := []c.BlendClip{{Clip: "walk", Value: 0}, {Clip: "rise", Value: 1}}
	twoSeconds := func() {
		for i := range 2 * engine.TickRate {
			succeed(t, animator.Start(c.Motion{Blend: gaits, Parameter: float64(i) / 500}))
			succeed(t, animator.Turn("hand", float64(1+i), 0, 0))
			succeed(t, g.Step(engine.TickLength))
			poseAll(g)
		}
	}
	twoSeconds()
	if got := testing.AllocsPerRun(2, twoSeconds); got != 0 {
		t.Errorf("got %v allocations in two seconds, want 0", got)
	}
}

// enemyClass is a plugin whose class "enemy" has a Body, with a robot below it.
type enemyClass struct{ files fs.FS }

func (p enemyClass) Build(app *engine.App) error {
	return c.Classes.Get(app.World).Register(c.Class{Name: "enemy", Spawn: func(e *ecs.Entry, _ *level.Keys) error {
		model, err := scene.Load(e.World, p.files, "robot.gltf")
		if err != nil {
			return err
		}
		c.Body.SetValue(e, collide.NewBody(1.6))
		c.Transform.Get(model).Parent = e.Entity()
		return c.Animator.Get(model).Play("wave")
	}})
}

func TestAModelThatIsCarriedGoesOnInTheNextLevelAndItsSaves(t *testing.T) {
	for _, world := range []string{"", "INCLUDE robot.gltf"} {
		files := robotFiles(ground + world)
		g := newGameOf(t, files)
		if world == "" {
			_, err := scene.Load(g.World, files, "robot.gltf")
			succeed(t, err)
		}
		g.Find("robot").AddComponent(c.Persistent)
		succeed(t, c.Animator.Get(g.Find("robot")).Play("walk"))
		scene.Change(g.World, "other.txt")
		g.Play("15")
		slot := filepath.Join(t.TempDir(), "slot.json")
		succeed(t, save.Write(g.World, slot))
		later := newGameOf(t, files)
		succeed(t, save.Read(later.World, slot))
		for run, game := range []*playtest.Game{g, later} {
			game.Play("15")
			what := fmt.Sprintf("%q, run %d", world, run)
			checkPoint(t, what+": the sword", c.Position(game.Find("sword")), mgl64.Vec3{0.5, 1, 5})
			checkPoint(t, what+": the hips", mgl64.Vec3{drawnHips(game)}, mgl64.Vec3{0.5})
		}
	}
}
