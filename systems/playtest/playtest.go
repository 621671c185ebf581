// Package playtest lets a game's own tests play it: start the real app with no
// window, feed it an input script, and look at its state and its pictures.
package playtest

import (
	"image"
	"os"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/script"
	"github.com/warren/warren/systems"
	"github.com/warren/warren/systems/camera"
	"github.com/warren/warren/systems/display"
	"github.com/warren/warren/systems/scene"
)

// Game is an app under test. Whatever goes wrong fails the test.
type Game struct {
	*engine.App
	t testing.TB
}

// New starts an app with these plugins on top of systems.Simulation. It needs
// no cgo, and is closed when the test ends.
func New(t testing.TB, plugins ...engine.Plugin) *Game {
	t.Helper()
	return start(t, systems.Simulation(plugins...))
}

// NewDrawn is New for an app that also draws pictures of the given size. It
// needs cgo and an OpenGL driver, but no display.
func NewDrawn(t testing.TB, width, height int, plugins ...engine.Plugin) *Game {
	t.Helper()
	// It comes last, so that it wins over a game's own display, which would open a window.
	screen := display.Plugin{Size: image.Pt(width, height), Headless: true}
	return start(t, systems.Defaults(append(slices.Clone(plugins), screen)...))
}

func start(t testing.TB, plugins []engine.Plugin) *Game {
	t.Helper()
	app, err := engine.New(plugins...)
	g := &Game{app, t}
	g.must(err)
	t.Cleanup(func() { g.must(app.Close()) })
	return g
}

func (g *Game) must(err error) {
	if err != nil {
		g.t.Helper()
		g.t.Fatal(err)
	}
}

// World returns a plugin that loads a world from the text of a sector file.
// Files that it needs follow, as names and contents in turn.
func World(content string, others ...string) engine.Plugin {
	files := fstest.MapFS{"world.txt": {Data: []byte(content)}}
	for i := 0; i+1 < len(others); i += 2 {
		files[others[i]] = &fstest.MapFile{Data: []byte(others[i+1])}
	}
	return scene.Plugin{FS: files, Files: []string{"world.txt"}}
}

// Play plays the text of an input script, such as "30 forward\n1 jump".
func (g *Game) Play(lines string) {
	g.t.Helper()
	g.Watch(lines, func() {})
}

// PlayFile plays a script that is on disk, such as a recording.
func (g *Game) PlayFile(name string) {
	g.t.Helper()
	lines, err := os.ReadFile(name)
	g.must(err)
	g.Play(string(lines))
}

// Watch is Play, and calls look after every tick. Nothing is drawn meanwhile.
func (g *Game) Watch(lines string, look func()) {
	g.t.Helper()
	steps, problems := script.Load(fstest.MapFS{"script": {Data: []byte(lines)}}, "script")
	controls := c.Controls.Get(g.World)
	screen := c.Display.Get(g.World)
	g.must(problems.Err())
	g.must(steps.Check(controls.Actions()))
	controls.Script = steps
	size := screen.Size
	for range steps.Ticks() {
		screen.Size = image.Point{}
		g.must(g.Step(engine.TickLength))
		screen.Size = size
		look()
	}
}

// Player returns the player's entity.
func (g *Game) Player() *ecs.Entry { return c.Player.MustFirst(g.World) }

// Feet returns where the player stands.
func (g *Game) Feet() mgl64.Vec3 { return c.Position(g.Player()) }

// Find returns the entity of that name.
func (g *Game) Find(name string) *ecs.Entry {
	g.t.Helper()
	e, err := c.Find(g.World, name)
	g.must(err)
	return e
}

// Shot draws a frame, with no time passing, and returns it. It waits until the light in view has settled.
func (g *Game) Shot() *image.RGBA {
	g.t.Helper()
	frame := c.Frame.Get(g.World)
	if frame.Screenshot == nil {
		g.t.Fatal("playtest: only a game from NewDrawn has pictures")
	}
	graphics := c.Graphics.Get(g.World)
	defer func(settle bool) { graphics.Settle = settle }(graphics.Settle)
	graphics.Settle = true
	g.must(g.Step(0))
	picture, err := frame.Screenshot()
	g.must(err)
	return picture
}

// ShotFrom is Shot from a pose. Later shots are from there too.
func (g *Game) ShotFrom(x, y, z, yaw, pitch float64) *image.RGBA {
	g.t.Helper()
	camera.Hold(g.World, script.Pose{Eye: mgl64.Vec3{x, y, z}, Yaw: yaw, Pitch: pitch})
	return g.Shot()
}
