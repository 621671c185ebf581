//go:build cgo

package render_test

import (
	"flag"
	"fmt"
	"image"
	"image/color"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/engine/render"
	"github.com/warren/warren/engine/script"
	"github.com/warren/warren/systems/camera"
	"github.com/warren/warren/systems/playtest"
	"github.com/warren/warren/systems/scene"
)

var (
	seeds        = flag.Int("seeds", 1, "how many random histories to try")
	levelChanges = flag.Int("levels", 20, "how often to replace the level, in search of leaks")
)

const historyWidth, historyHeight = 96, 64

// change is something that happens to a game. It can be played on another, to bring that to the same state.
type change func(g *playtest.Game)

// history makes changes to a game, with frames drawn in between, and judges its pictures.
type history struct {
	*playtest.Game
	t       *testing.T
	world   engine.Plugin
	changes []change
}

func newHistory(t *testing.T, world string) *history {
	files := playtest.World(world, "s.txt", "MATERIAL m shadow=no\n"+square)
	return &history{Game: playtest.NewDrawn(t, historyWidth, historyHeight, files), t: t, world: files}
}

func (h *history) do(next change) {
	h.changes = append(h.changes, next)
	next(h.Game)
	stepUnseen(h.t, h.Game)
}

func (h *history) lookFrom(x, y, z, yaw, pitch float64) {
	pose := poseOf(x, y, z, yaw, pitch)
	h.do(func(g *playtest.Game) { camera.Hold(g.World, pose) })
	h.Shot()
}

func poseOf(x, y, z, yaw, pitch float64) script.Pose {
	return script.Pose{Eye: mgl64.Vec3{x, y, z}, Yaw: yaw, Pitch: pitch}
}

func stepUnseen(t *testing.T, g *playtest.Game) {
	display := c.Display.Get(g.World)
	size := display.Size
	display.Size = image.Point{}
	if err := g.Step(0); err != nil {
		t.Fatal(err)
	}
	display.Size = size
}

// wantFreshPicture compares the picture with the first one of an app that culls nothing.
func (h *history) wantFreshPicture() {
	h.t.Helper()
	got := h.Shot()
	fresh := playtest.NewDrawn(h.t, historyWidth, historyHeight, h.world)
	c.Graphics.Get(fresh.World).Cull = render.CullNone
	for _, next := range h.changes {
		next(fresh)
		stepUnseen(h.t, fresh)
	}
	// A shadow map's place in the atlas can change how a texel on an edge is rounded.
	const rounded = 3
	if pixels := playtest.Difference(got, fresh.Shot(), 2) * historyWidth * historyHeight; pixels > rounded {
		h.t.Errorf("after %d changes, %.0f pixels differ from those of a fresh app, want none", len(h.changes), pixels)
	}
	if err := fresh.Close(); err != nil {
		h.t.Fatal(err)
	}
}

func boxMesh(material *mesh.Material, size mgl64.Vec3) *mesh.Mesh {
	var b mesh.Builder
	b.Box(material, mgl64.Vec3{}, size)
	return b.Mesh()
}

// blinking returns a cut-out whose hole changes sides five times a second.
func blinking() *mesh.Material {
	frame := func(solid int) image.Image {
		picture := image.NewNRGBA(image.Rect(0, 0, 2, 1))
		picture.Set(solid, 0, color.White)
		return picture
	}
	return mesh.Textured(mesh.NewTexture(frame(0), frame(1)))
}

const (
	yard  = "PLAYER at=0,0,0 eye=1.6\nMATERIAL m color=0.8,0.8,0.8\nPOLYGON 4\n-9 0 -9\n-9 0 9\n9 0 9\n9 0 -9\n"
	crate = "SECTOR crate\n4.5 0 -5\n5.5 0 -5\n5.5 1 -5\n4.5 1 -5\n"
)

func TestALampForgetsWhatWasRemovedNearIt(t *testing.T) {
	for name, world := range map[string]string{
		"in a corner beyond its range": yard + "LIGHT at=0,2,0 range=6\n" + crate,
		"that cast no shadow":          yard + "LIGHT at=0,2,1 range=6\nINCLUDE s.txt name=crate\nINCLUDE s.txt at=3,0,0\n",
		"outside its cone":             yard + "LIGHT at=0,2,0 toward=-1,-1,0 cone=30 range=12\n" + crate,
	} {
		t.Run(name, func(t *testing.T) {
			h := newHistory(t, world)
			h.lookFrom(0, 2, 3, 0, -20)
			h.do(func(g *playtest.Game) { g.Find("crate").Remove() })
			h.lookFrom(0, 9, 40, 0, -10) // from where the maps are smaller, and are drawn again
			h.wantFreshPicture()
		})
	}
}

func TestASunsMapsShrinkWithTheWorld(t *testing.T) {
	const near = "PLAYER at=0,0,0 eye=0.1\nMATERIAL m color=1,1,1\nSUN toward=-1,-1,1\n" + ground +
		"0 0 -5\n9 0 -5\n9 9 -5\n0 9 -5\nSECTOR a\n" + square + "SECTOR b\n" + square
	g, want := drawn(t, near+"SECTOR far\nTRANSLATE 9000 0 0\n"+square), drawn(t, near)
	g.ShotFrom(4, 3, 20, 0, -7)
	g.Find("far").Remove()
	if share := playtest.Difference(g.Shot(), want.ShotFrom(4, 3, 20, 0, -7), 0); share > 0 {
		t.Errorf("%v of the picture differs from that of a world that was always small, want none", share)
	}
}

func TestADefaultRangeFollowsTheEyeHeight(t *testing.T) {
	g, want := drawn(t, yard+"LIGHT at=0,2,0\n"), drawn(t, yard+"LIGHT at=0,2,0 range=4\n")
	c.Light.Get(c.Light.MustFirst(g.World)).Range = 0
	g.ShotFrom(0, 2, 6, 0, -20)
	c.Level.Get(g.World).Eye = 0.5
	if share := playtest.Difference(g.Shot(), want.ShotFrom(0, 2, 6, 0, -20), 2); share > 0.001 {
		t.Errorf("%v of the picture differs from that with a range of 8 eye heights, want none", share)
	}
}

func TestTheShadowOfAnAnimatedCutOutFollowsTheClock(t *testing.T) {
	h := newHistory(t, yard+"LIGHT at=0,4,0 range=12\n")
	fence := boxMesh(blinking(), mgl64.Vec3{2, 0.01, 2})
	h.do(func(g *playtest.Game) {
		e := g.World.Spawn()
		c.Transform.SetValue(e, c.At(mgl64.Vec3{0, 2, 0}))
		c.Triangles.SetValue(e, c.TrianglesData{Mesh: fence})
	})
	h.lookFrom(1, 1.5, 6, 0, -20)
	h.do(func(g *playtest.Game) { g.Clock.Tick = 15 })
	h.wantFreshPicture()
}

func TestShadowsThatWerePlannedButNotDrawnAreDrawnLater(t *testing.T) {
	world := playtest.World(yard + "LIGHT at=5,2,-7 range=9\n" + crate)
	minimized := engine.Func("minimize", func(app *engine.App) error {
		minimize := func(app *engine.App) error {
			if app.Clock.Frame == 1 {
				c.Display.Get(app.World).Size = image.Point{}
			}
			return nil
		}
		app.Add(engine.System{Name: "minimize", Stage: engine.Render, Before: []string{"render"}, Run: minimize})
		return nil
	})
	g, fresh := playtest.NewDrawn(t, side, side, world, minimized), playtest.NewDrawn(t, side, side, world)
	camera.Hold(g.World, poseOf(4, 3, -1, 0, -40))
	if err := g.Step(0); err != nil {
		t.Fatal(err)
	}
	c.Display.Get(g.World).Size = image.Pt(side, side)
	if share := playtest.Difference(g.Shot(), fresh.ShotFrom(4, 3, -1, 0, -40), 0); share > 0 {
		t.Errorf("%v of the picture differs from that of a fresh app, want none", share)
	}
}

// shuffler makes random changes to a handful of entities, which it knows by name.
type shuffler struct {
	*rand.Rand
	meshes []*mesh.Mesh
}

func newShuffler(seed int) *shuffler {
	s := &shuffler{Rand: rand.New(rand.NewPCG(uint64(seed), 7))}
	glass := &mesh.Material{Color: mesh.RGB{0, 1, 1}, Transparency: 0.5}
	for _, material := range []*mesh.Material{mesh.Plain(1, 0.5, 0), mesh.Plain(0.3, 1, 0.3), glass, blinking()} {
		s.meshes = append(s.meshes, boxMesh(material, mgl64.Vec3{1, 1, 1}), boxMesh(material, mgl64.Vec3{6, 3, 0.5}))
	}
	return s
}

func (s *shuffler) between(low, high float64) float64 { return low + (high-low)*s.Float64() }

func (s *shuffler) place() mgl64.Vec3 {
	return mgl64.Vec3{s.between(-8, 8), s.between(0.01, 2), s.between(-8, 8)}
}

// actor returns the entity of a number, which it spawns if there is none.
func actor(g *playtest.Game, number int, at mgl64.Vec3) *ecs.Entry {
	name := fmt.Sprint("actor", number)
	if e, err := c.Find(g.World, name); err == nil {
		return e
	}
	e := g.World.Spawn()
	c.Name.SetValue(e, c.NameData{Name: name})
	c.Transform.SetValue(e, c.At(at))
	return e
}

func (s *shuffler) light() c.LightData {
	light := c.LightData{Color: mesh.RGB{s.Float32(), s.Float32(), 1}, Intensity: 0.6, Range: s.between(2, 12)}
	light.At = mgl64.Vec3{-0.5, 1.3, -0.5}
	light.Toward = mgl64.Vec3{s.between(-1, 1), -1, s.between(-1, 1)}
	switch s.IntN(6) {
	case 0:
		light.Sun, light.Intensity = true, 0.2
	case 1:
		light.Cone = s.between(20, 160)
	}
	return light
}

func (s *shuffler) change() change {
	const actors = 16
	number, at, yaw := s.IntN(actors), s.place(), s.between(0, 360)
	shape, light, parent, tick := s.meshes[s.IntN(len(s.meshes))], s.light(), s.IntN(actors), s.IntN(100)
	kind := s.IntN(16)
	return func(g *playtest.Game) {
		e := actor(g, number, at)
		switch kind {
		case 0, 1:
			e.Remove()
		case 2, 3, 4, 5:
			c.Triangles.SetValue(e, c.TrianglesData{Mesh: shape})
		case 6, 7, 8:
			c.Light.SetValue(e, light)
		case 9:
			e.RemoveComponent(c.Light)
		case 10:
			e.RemoveComponent(c.Triangles)
		case 11:
			if parent < number { // so that there is no cycle
				c.Transform.Get(e).Parent = actor(g, parent, at).Entity()
			}
		case 12:
			g.Clock.Tick = tick
		case 13:
			mirror := c.NewMirror(2, 2)
			mirror.Tint = mesh.RGB{0.8, 0.8, 0.8}
			c.Opening.SetValue(e, mirror)
		default:
			c.Transform.Get(e).SetPosition(at)
			c.Transform.Get(e).Rotate(yaw, mgl64.Vec3{0, 1, 0})
		}
	}
}

func TestAPictureDoesNotDependOnWhatCameBefore(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			h, s := newHistory(t, yard+"AMBIENT 0.2 0.2 0.2\n"), newShuffler(seed)
			for step := 1; step <= 120; step++ {
				h.do(s.change())
				switch s.IntN(4) {
				case 0:
					h.lookFrom(s.between(-6, 6), s.between(1, 5), s.between(4, 24), s.between(-30, 30), -15)
				case 1:
					h.Shot()
				}
				if step%30 == 0 {
					h.wantFreshPicture()
				}
			}
		})
	}
}

// levelFiles has some of everything that the renderer and the light planner keep.
var levelFiles = fstest.MapFS{
	"level.txt": {Data: []byte("SKY texture=t.png\nLIGHT at=0,1,1 range=5\nMATERIAL m texture=t.png\n" + square +
		"INCLUDE s.txt at=1,0,-1\nINCLUDE s.txt at=-1,0,-1\nMIRROR\n" + mouth)},
	"s.txt":  {Data: []byte("MATERIAL m shader=s.glsl\n" + square)},
	"s.glsl": {Data: []byte("vec4 shade(vec4 color, vec3 p, vec2 uv, float time) { return color.bgra; }")},
	"t.png":  {Data: []byte(column(slices.Repeat([]color.Color{red}, 256)...))},
}

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestReplacingTheLevelLeaksNothing(t *testing.T) {
	g := playtest.NewDrawn(t, 8, 8)
	c.Display.Get(g.World).Windowed = true
	replace := func(times int) (objects, heap int) {
		for range times {
			root, err := scene.Load(g.World, levelFiles, "level.txt")
			if err != nil {
				t.Fatal(err)
			}
			g.ShotFrom(0, 0.5, 3, 0, 0)
			root.Remove()
			g.Play("1") // some systems learn of removals only in a tick
		}
		g.Shot()
		return c.Frame.Get(g.World).Objects(), liveHeap()
	}
	objects, heap := replace(*levelChanges/4 + 1) // until buffers and the runtime have their sizes
	const steps = 32 << 10                        // entities are made in blocks
	gotObjects, gotHeap := replace(*levelChanges)
	if gotObjects != objects || gotHeap > heap+steps {
		t.Errorf("got %d OpenGL objects and a heap of %d, want %d and about %d", gotObjects, gotHeap, objects, heap)
	}
}
