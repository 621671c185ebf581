package settings_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/internal/text"
	"github.com/warren/warren/systems/playtest"
	"github.com/warren/warren/systems/save"
	"github.com/warren/warren/systems/settings"
)

// session is a game in a pretended window, with a settings file.
type session struct {
	*playtest.Game
	t       *testing.T
	file    string
	trouble text.Problems
}

func startWith(t *testing.T, content string, plugins ...engine.Plugin) *session {
	s := &session{t: t, file: filepath.Join(t.TempDir(), "settings.txt")}
	s.overwrite(content)
	window := engine.Func("window", func(app *engine.App) error {
		c.Display.Get(app.World).Windowed = true
		c.Problems.Subscribe(app.World, func(_ ecs.World, problems text.Problems) { s.trouble = problems })
		return nil
	})
	floor := playtest.World("POLYGON 4\n-9 0 9\n9 0 9\n9 0 -9\n-9 0 -9")
	s.Game = playtest.New(t, append([]engine.Plugin{floor, settings.Plugin{File: s.file}, window}, plugins...)...)
	s.Play("1")
	return s
}

func (s *session) overwrite(content string) {
	if err := os.WriteFile(s.file, []byte(content), 0o666); err != nil {
		s.t.Fatal(err)
	}
}

func (s *session) wantFile(want string) {
	s.t.Helper()
	if got, err := os.ReadFile(s.file); err != nil || string(got) != want {
		s.t.Errorf("the file is %q (%v), want %q", got, err, want)
	}
}

func (s *session) inMenu(keys string) {
	settings.Open(s.World, func() { *c.Menu.Get(s.World) = c.MenuData{} })
	press(s.Game, keys)
}

// Presses in the menu.
const (
	invertLook = "down enter"
	widenView  = "down down right"
	toggleBob  = "down down down enter"
	openKeys   = "up up enter"
)

// flags stands for --fov 100 --no-bob.
var flags = engine.Func("flags", func(app *engine.App) error {
	app.Add(engine.System{Name: "flags", Stage: engine.Startup, Run: func(app *engine.App) error {
		player := c.Player.MustFirst(app.World)
		c.Camera.Get(player).FOV = 100
		c.WalkBob.Get(player).Height = 0
		return nil
	}})
	return nil
})

func TestOnlyWhatThePlayerChangedIsRewritten(t *testing.T) {
	s := startWith(t, "# mine\r\n\r\nFOV = 70   # wide // really\r\nVolume: 0,5 // quiet\r\ncolour blue\r\n")
	s.inMenu(widenView)
	s.inMenu(invertLook)
	s.wantFile("# mine\r\n\r\nfov 75   # wide // really\r\nVolume: 0,5 // quiet\r\ncolour blue\r\ninvert on\r\n")
}

func TestFlagsAreNotStored(t *testing.T) {
	s := startWith(t, "fov 70\nbob on\n", flags)
	s.inMenu(invertLook)
	s.wantFile("fov 70\nbob on\ninvert on\n")
}

func TestTheMenuCanUndoAFlag(t *testing.T) {
	want := c.WalkBob.Get(startWith(t, "").Player()).Height
	s := startWith(t, "", flags)
	s.inMenu(toggleBob)
	if got := c.WalkBob.Get(s.Player()).Height; got != want {
		t.Errorf("the bob's height is %v, want %v", got, want)
	}
	s.wantFile("bob on\n")
}

func TestEditsMadeWhileTheGameRunsAreKept(t *testing.T) {
	s := startWith(t, "fov 70\n")
	s.overwrite("fov 80\nfov 90 # this one counts\nvolume 0.2\n")
	s.inMenu(widenView)
	s.wantFile("fov 80\nfov 75 # this one counts\nvolume 0.2\n")
}

func TestAFileThatCannotBeReadIsNotReplacedUntilItIsMended(t *testing.T) {
	const binary = "fov 70\n\x00\x01"
	s := startWith(t, binary)
	s.inMenu(invertLook)
	s.wantFile(binary)
	s.overwrite("")
	s.inMenu(toggleBob)
	s.wantFile("invert on\nbob off\n")
}

func TestAWrongLineIsToldOfAndChangesNothing(t *testing.T) {
	fresh := startWith(t, "")
	for line, want := range map[string]string{
		"bind jump spcae":       `there is no key "spcae"; did you mean space?`,
		"bind jump j spcae":     `there is no key "spcae"`,
		"bind jupm j":           `there is no action "jupm"; did you mean jump?`,
		"bind":                  "a name and a value",
		"fvo 70":                "did you mean fov?",
		"fov 500":               "fov is a number from 40 to 110",
		"fov 70 80":             "fov is a number",
		"invert sometimes":      "invert is on or off",
		`bind jump "left-shift`: "a quote is not closed",
	} {
		s := startWith(t, "# first\n"+line)
		got := s.trouble.Error()
		if !strings.HasPrefix(got, s.file+":2: warning") || !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want the file, line 2 and %q", line, got, want)
		}
		gotKeys := c.Controls.Get(s.World).Find(c.Jump).Keys
		wantKeys := c.Controls.Get(fresh.World).Find(c.Jump).Keys
		if !slices.Equal(gotKeys, wantKeys) {
			t.Errorf("%s: jump has %v, want %v", line, gotKeys, wantKeys)
		}
	}
}

func TestLinesAsPeopleTypeThem(t *testing.T) {
	for _, content := range []string{
		"bind jump j pad-y\nvolume 0.5", "BIND Jump = J, Pad-Y\nVolume=0,5", "bind,jump,j,pad-y\nvolume,0.5",
		"bind;jump;j;pad-y\nvolume;0,5;", "\tbind jump: j pad-y // mine\r\nvolume: .5 # half",
	} {
		s := startWith(t, content)
		keys := c.Controls.Get(s.World).Find(c.Jump).Keys
		volume := c.Audio.Get(s.World).Volume
		if s.trouble != nil || !slices.Equal(keys, []string{"j", "pad-y"}) || volume != 0.5 {
			t.Errorf("%q: got %v, volume %v and %v; want [j pad-y] and 0.5", content, keys, volume, s.trouble)
		}
	}
}

// The first release stored every binding, those for debugging too.
func TestAStoredBindingDoesNotTurnOnADebugAction(t *testing.T) {
	stored, err := os.ReadFile("testdata/first-release.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, debug := range []bool{false, true} {
		s := startWith(t, string(stored), engine.Func("debug", func(app *engine.App) error {
			controls := c.Controls.Get(app.World)
			controls.Offer(c.Binding{Action: "blend", Keys: []string{"b"}, Instant: true, Debug: true})
			controls.Debug = debug
			return nil
		}))
		press(s.Game, "v b")
		blended := c.Controls.Get(s.World).Tapped("blend")
		flying := c.Walker.Get(s.Player()).Flying
		if blended != debug || flying != debug {
			t.Errorf("got blend %v and fly %v, want both %v", blended, flying, debug)
		}
	}
}

func TestTheMenuShowsFlightOnlyInAGameThatHasIt(t *testing.T) {
	for _, want := range []bool{false, true} {
		s := startWith(t, "bind fly v")
		c.Controls.Get(s.World).Debug = true
		if want {
			c.Controls.Get(s.World).Bind(c.Fly, "v")
		}
		s.inMenu(openKeys)
		for _, action := range []c.Action{c.Fly, c.RollLeft} {
			isAction := func(item c.MenuItem) bool { return item.Label == string(action) }
			if got := slices.ContainsFunc(c.Menu.Get(s.World).Items, isAction); got != want {
				t.Errorf("%s is in the menu: got %v, want %v", action, got, want)
			}
		}
	}
}

func TestTheViewOutlivesThePlayer(t *testing.T) {
	reset := func(player *ecs.Entry) {
		c.Camera.SetValue(player, c.CameraData{FOV: 50})
		c.WalkBob.SetValue(player, c.WalkBobData{Height: 0.01, Stride: 1})
	}
	events := map[string]func(*session){
		"made anew": func(s *session) {
			s.Player().Remove()
			s.Play("1")
			reset(s.World.Spawn(c.Player, c.Transform))
		},
		"restored from a save": func(s *session) {
			reset(s.Player())
			c.Restored.Publish(s.World, struct{}{})
		},
		"given another eye height": func(s *session) {
			reset(s.Player())
			c.Level.Get(s.World).Eye = 2
		},
	}
	choices := map[string]func() *session{
		"the file": func() *session { return startWith(t, "fov 100\nbob off") },
		"flags":    func() *session { return startWith(t, "fov 70\nbob on", flags) },
		"the menu": func() *session {
			s := startWith(t, "fov 95")
			s.inMenu(widenView)
			s.inMenu(toggleBob + " escape")
			return s
		},
	}
	for choice, start := range choices {
		for event, happen := range events {
			s := start()
			happen(s)
			s.Play("1")
			fov := c.Camera.Get(s.Player()).FOV
			bob := c.WalkBob.Get(s.Player()).Height
			if fov != 100 || bob != 0 {
				t.Errorf("set by %s, then %s: got fov %v and bob %v, want 100 and 0", choice, event, fov, bob)
			}
		}
	}
}

func TestAGameMayZoom(t *testing.T) {
	s := startWith(t, "fov 100")
	c.Camera.Get(s.Player()).FOV = 20
	s.Play("2")
	if got := c.Camera.Get(s.Player()).FOV; got != 20 {
		t.Errorf("got %v, want 20", got)
	}
}

func TestAGameWithNoBobOrNoPlayerStillHasSettings(t *testing.T) {
	removeBob := func(e *ecs.Entry) { e.RemoveComponent(c.WalkBob) }
	for _, remove := range []func(*ecs.Entry){(*ecs.Entry).Remove, removeBob} {
		s := startWith(t, "bob on\n")
		remove(s.Player())
		s.inMenu(invertLook)
		s.wantFile("bob on\ninvert on\n")
	}
}

func FuzzFile(f *testing.F) {
	f.Add("bind jump = j, pad-y # mine\nfov: 70\nbob off\nvolume 0,5")
	f.Fuzz(func(t *testing.T, content string) {
		s := startWith(t, content)
		want := !c.Controls.Get(s.World).InvertLook
		c.Controls.Get(s.World).InvertLook = want
		if settings.Write(s.World) != nil {
			return
		}
		if got := c.Controls.Get(start(t, s.file).World).InvertLook; got != want {
			t.Errorf("invert reads back as %v, want %v", got, want)
		}
	})
}

func TestASaveDoesNotBringBackTheViewThatItWasMadeWith(t *testing.T) {
	slot := filepath.Join(t.TempDir(), "save.json")
	if err := save.Write(startWith(t, "", save.Plugin{}, flags).World, slot); err != nil {
		t.Fatal(err)
	}
	s := startWith(t, "fov 70", save.Plugin{})
	wantBob := c.WalkBob.Get(s.Player()).Height
	if err := save.Read(s.World, slot); err != nil {
		t.Fatal(err)
	}
	s.Play("1")
	fov := c.Camera.Get(s.Player()).FOV
	bob := c.WalkBob.Get(s.Player()).Height
	if fov != 70 || bob != wantBob {
		t.Errorf("got fov %v and bob %v, want 70 and %v", fov, bob, wantBob)
	}
}
