package cli_test

import (
	"encoding/json"
	"maps"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/internal/text"
	"github.com/warren/warren/systems/cli"
	"github.com/warren/warren/systems/input"
	"github.com/warren/warren/systems/player"
	"github.com/warren/warren/systems/scene"
)

const floor = "POLYGON 4\n-9 0 9\n9 0 9\n9 0 -9\n-9 0 -9\n"

// inNewFolder moves to a folder with floor.txt, walk.in, and other files given as names and contents in turn.
func inNewFolder(t *testing.T, others ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	files := append([]string{"floor.txt", floor, "walk.in", "3 forward\n"}, others...)
	for i := 0; i < len(files); i += 2 {
		if err := os.WriteFile(files[i], []byte(files[i+1]), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func try(game cli.Game, line string) (status int, stdout, stderr string) {
	var out, log strings.Builder
	status = cli.Run(game, strings.Fields(line), &out, &log)
	return status, out.String(), log.String()
}

// run returns the standard output of a command that has to succeed.
func run(t *testing.T, game cli.Game, line string) string {
	t.Helper()
	status, stdout, stderr := try(game, line)
	if status != 0 {
		t.Fatalf("%s: got status %d, want 0\n%s", line, status, stderr)
	}
	return stdout
}

func gameWith(plugins ...engine.Plugin) cli.Game { return cli.Game{Plugins: plugins} }

// eachFrame is a plugin that calls a function in every frame.
func eachFrame(look func(*engine.App)) engine.Plugin {
	return engine.Func("probe", func(app *engine.App) error {
		app.Add(engine.System{Name: "probe", Stage: engine.Update, Run: func(app *engine.App) error {
			look(app)
			return nil
		}})
		return nil
	})
}

func wantContains(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("got %q, want %q in it", got, want)
	}
}

func TestFlagsKeepTheGamesPlayerSettings(t *testing.T) {
	inNewFolder(t)
	for _, flag := range []string{"--no-bob", "--classic"} {
		var got float64
		probe := eachFrame(func(app *engine.App) { got = c.Camera.Get(c.Player.MustFirst(app.World)).FOV })
		run(t, gameWith(&player.Plugin{FOV: 99}, probe), "sim floor.txt --input walk.in "+flag)
		if got != 99 {
			t.Errorf("%s: got a field of view of %v, want 99", flag, got)
		}
	}
}

func TestAScriptKeepsTheGamesRecorder(t *testing.T) {
	inNewFolder(t)
	var recorded strings.Builder
	run(t, gameWith(input.Plugin{Record: &recorded}), "sim floor.txt --input walk.in")
	wantContains(t, recorded.String(), "3 forward")
}

func TestFlagsAndTheGamesSceneSettingsCombine(t *testing.T) {
	inNewFolder(t)
	const upright = `"bounds":{"min":[-9,-9,0],"max":[9,9,0]}`
	files := fstest.MapFS{"own.txt": {Data: []byte(floor)}}
	for line, settings := range map[string]scene.Plugin{
		"check --json floor.txt": {Loader: &level.Loader{FS: files, ZUp: true}},
		"check --json --z-up":    {FS: files, Files: []string{"own.txt"}},
	} {
		wantContains(t, run(t, gameWith(settings), line), upright)
	}
}

func TestASystemsErrorIsPrintedWithItsName(t *testing.T) {
	failing := engine.Func("rules", func(app *engine.App) error {
		app.Add(engine.System{Name: "score", Stage: engine.Startup, Run: func(*engine.App) error {
			return os.ErrClosed
		}})
		return nil
	})
	_, _, stderr := try(gameWith(failing), "check")
	wantContains(t, stderr, "system score of plugin rules: file already closed")
}

func TestWalksHelpSaysWhenDebugKeysWork(t *testing.T) {
	const condition = "With --debug, V flies"
	for _, test := range []struct {
		game cli.Game
		want bool
	}{{cli.Game{}, false}, {cli.Game{World: []string{"levels"}}, true}, {gameWith(player.Plugin{}), true}} {
		help := strings.Join(strings.Fields(run(t, test.game, "walk --help")), " ")
		if got := strings.Contains(help, condition); got != test.want {
			t.Errorf("%+v: %q in the help: got %v, want %v", test.game, condition, got, test.want)
		}
	}
}

func TestTroubleIsPrintedOnce(t *testing.T) {
	inNewFolder(t)
	problems := text.Problems{{File: "next.txt", Line: 2, Severity: text.Error, Message: "oh"}}
	game := gameWith(eachFrame(func(app *engine.App) { c.Problems.Publish(app.World, problems) }))
	_, _, got := try(game, "sim floor.txt --input walk.in")
	if want := "next.txt:2: oh\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEntitiesThatShareANameAreToldApart(t *testing.T) {
	inNewFolder(t, "hut.txt", `SECTOR walls
ENTITY place name=bed at=1,0,0
`, "town.txt", `SECTOR ground
ENTITY place name=well at=2,0,0
ENTITY place name=well at=3,0,0
ENTITY place name="well#2" at=4,0,0
INCLUDE hut.txt name=north at=10,0,0
INCLUDE hut.txt name=south at=20,0,0
INCLUDE hut.txt name=south at=30,0,0
`)
	var state struct {
		Entities map[string]struct{ At [3]float64 }
	}
	if err := json.Unmarshal([]byte(run(t, cli.Game{}, "sim floor.txt town.txt --entities")), &state); err != nil {
		t.Fatal(err)
	}
	got := map[string]float64{}
	for name, entity := range state.Entities {
		got[name] = entity.At[0]
	}
	want := map[string]float64{
		"floor": 0, "town": 0, "ground": 0, "well": 2, "well#3": 3, "well#2": 4,
		"north": 10, "north/walls": 10, "north/bed": 11,
		"south": 20, "south/walls": 20, "south/bed": 21,
		"south#2": 30, "south/walls#2": 30, "south/bed#2": 31,
	}
	if !maps.Equal(got, want) {
		t.Errorf("got x coordinates %v, want %v", got, want)
	}
}

func TestAGamesResourceIsSavedAndLoaded(t *testing.T) {
	inNewFolder(t)
	count := ecs.NewResource[int]()
	game := gameWith(engine.Func("count", func(app *engine.App) error {
		c.SaveResource(app.World, "count", count)
		c.Report(app.World, "count", func() int { return *count.Get(app.World) })
		app.Add(engine.System{Name: "count", Stage: engine.Tick, Run: func(app *engine.App) error {
			*count.Get(app.World)++
			return nil
		}})
		return nil
	}))
	run(t, game, "sim floor.txt --input walk.in --save s")
	wantContains(t, run(t, game, "sim floor.txt --input walk.in --load s"), `"count":6}`)
}
