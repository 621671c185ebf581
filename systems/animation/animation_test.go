package animation_test

import (
	"errors"
	"image"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/engine/script"
	"github.com/warren/warren/systems/culling"
	"github.com/warren/warren/systems/playtest"
	"github.com/warren/warren/systems/save"
)

var floor = playtest.World("PLAYER at=0,0,5 eye=1\nPOLYGON 4\n-20 0 20\n20 0 20\n20 0 -20\n-20 0 -20\n")

func step(t *testing.T, g *playtest.Game, elapsed time.Duration) {
	t.Helper()
	if err := g.Step(elapsed); err != nil {
		t.Fatal(err)
	}
}

func spawn(g *playtest.Game, at mgl64.Vec3, animation c.AnimationData) *ecs.Entry {
	e := g.World.Spawn(c.Transform)
	c.Transform.Get(e).SetPosition(at)
	c.Animation.SetValue(e, animation)
	return e
}

// walls returns solid frames, each a unit further along -Z than the last.
func walls(n int) []*mesh.Mesh {
	frames := make([]*mesh.Mesh, n)
	for i := range frames {
		var b mesh.Builder
		b.Box(mesh.Default(), mgl64.Vec3{-9, 0, -float64(i) - 0.1}, mgl64.Vec3{9, 3, -float64(i)})
		frames[i] = b.Mesh()
	}
	return frames
}

func TestAFlipBookPlaysFromItsFirstFrame(t *testing.T) {
	for once, want := range map[bool][]int{false: {0, 0, 1, 1, 2, 2, 0, 0, 1}, true: {0, 0, 1, 1, 2, 2, 2, 2, 2}} {
		g := playtest.New(t, floor)
		g.Play("21")
		frames := walls(3)
		e := spawn(g, mgl64.Vec3{}, c.AnimationData{Frames: frames, Period: 0.1, Once: once})
		step(t, g, 0)
		var got []int
		for range want {
			got = append(got, slices.Index(frames, c.Triangles.Peek(e).Mesh))
			g.Play("1")
		}
		if !slices.Equal(got, want) {
			t.Errorf("Once=%v: got frames %v, want %v", once, got, want)
		}
	}
}

func TestPlayingOnceEndsWithOneEvent(t *testing.T) {
	g := playtest.New(t, floor)
	var got []int
	c.AnimationEnded.Subscribe(g.World, func(ecs.World, ecs.Entity) { got = append(got, g.Clock.Tick) })
	spawn(g, mgl64.Vec3{}, c.AnimationData{Frames: walls(3), Period: 0.5, Once: true})
	spawn(g, mgl64.Vec3{}, c.AnimationData{Frames: walls(3), Period: 0.2})
	g.Play("100")
	if want := []int{30}; !slices.Equal(got, want) {
		t.Errorf("got events in ticks %v, want %v", got, want)
	}
}

func TestASolidFlipBookIsTheSameAtAnyFrameRate(t *testing.T) {
	const ticks = 120
	walk := func(frame time.Duration) []mgl64.Vec3 {
		var path []mgl64.Vec3
		trace := engine.Func("trace", func(app *engine.App) error {
			app.Add(engine.System{Name: "trace", Stage: engine.PostTick, Run: func(app *engine.App) error {
				path = append(path, c.Position(c.Player.MustFirst(app.World)))
				return nil
			}})
			return nil
		})
		g := playtest.New(t, floor, trace)
		spawn(g, mgl64.Vec3{0, 0, 4.5}, c.AnimationData{Frames: walls(4), Period: 2})
		c.Controls.Get(g.World).Script = script.Script{{
			Ticks: ticks, Held: []script.Hold{{Action: c.Forward, Amount: 1}},
		}}
		for len(path) < ticks {
			step(t, g, frame)
		}
		return path[:ticks]
	}
	want := walk(engine.TickLength)
	for _, frame := range []time.Duration{3 * time.Millisecond, 41 * time.Millisecond, 220 * time.Millisecond} {
		if got := walk(frame); !slices.Equal(got, want) {
			t.Errorf("with frames of %v the path differs: it ends at %v, want %v", frame, got[ticks-1], want[ticks-1])
		}
	}
}

func TestTheRulesRaysMeetTheFrameThatIsDue(t *testing.T) {
	frames := walls(3)
	var got []float64
	g := playtest.New(t, floor, engine.Func("look", func(app *engine.App) error {
		app.Add(engine.System{Name: "look", Stage: engine.Tick, Run: func(app *engine.App) error {
			hit, _ := c.Solids.Get(app.World).Ray(mgl64.Vec3{5, 1, 1}, mgl64.Vec3{0, 0, -1}, 10, ecs.Null)
			got = append(got, math.Round(hit.Distance))
			return nil
		}})
		return nil
	}))
	spawn(g, mgl64.Vec3{}, c.AnimationData{Frames: frames, Period: 0.1})
	step(t, g, 6*engine.TickLength)
	if want := []float64{1, 2, 2, 3, 3, 1}; !slices.Equal(got, want) {
		t.Errorf("got distances %v, want %v", got, want)
	}
}

func TestASaveHoldsAFlipBooksProgress(t *testing.T) {
	frames := walls(6)
	class := engine.Func("class", func(app *engine.App) error {
		return c.Classes.Get(app.World).Register(c.Class{Name: "book", Spawn: func(e *ecs.Entry, _ *level.Keys) error {
			c.Animation.SetValue(e, c.AnimationData{Frames: frames, Once: true})
			return nil
		}})
	})
	world := playtest.World("0 0 0\n0 0 1\n1 0 0\nENTITY book name=book at=0,0,-5")
	file := filepath.Join(t.TempDir(), "save")
	before := playtest.New(t, class, world)
	after := playtest.New(t, class, world)
	before.Play("35")
	if err := errors.Join(save.Write(before.World, file), save.Read(after.World, file)); err != nil {
		t.Fatal(err)
	}
	after.Play("5")
	if got, want := slices.Index(frames, c.Triangles.Peek(after.Find("book")).Mesh), 4; got != want {
		t.Errorf("got frame %d, want %d", got, want)
	}
}

// retired counts the meshes that the renderer is told to drop, over some ticks.
func retired(t *testing.T, g *playtest.Game, ticks int) (count int) {
	t.Helper()
	for range ticks {
		step(t, g, engine.TickLength)
		count += c.Frame.Get(g.World).Stats.RetiredMeshes
	}
	return count
}

func TestAFlipBooksFramesStayUploaded(t *testing.T) {
	g := playtest.New(t, floor, culling.Plugin{})
	spawn(g, mgl64.Vec3{}, c.AnimationData{Frames: walls(3), Period: 0.1})
	if got := retired(t, g, 200); got != 0 {
		t.Errorf("got %d meshes dropped, want 0", got)
	}
}

func TestARemovedFlipBooksFramesAreDropped(t *testing.T) {
	g := playtest.New(t, floor, culling.Plugin{})
	spawn(g, mgl64.Vec3{}, c.AnimationData{Frames: walls(2), Period: 0.1})
	e := spawn(g, mgl64.Vec3{}, c.AnimationData{Frames: walls(3), Period: 0.1})
	g.Play("20")
	e.Remove()
	if got := retired(t, g, 200); got != 3 {
		t.Errorf("got %d meshes dropped, want 3", got)
	}
}

func TestAnimatingAllocatesNothing(t *testing.T) {
	g := playtest.New(t, floor, culling.Plugin{})
	parent := spawn(g, mgl64.Vec3{}, c.AnimationData{Frames: walls(3), Period: 0.05, Spin: 90})
	child := spawn(g, mgl64.Vec3{1, 0, 0}, c.AnimationData{Hover: 1})
	c.Transform.Get(child).Parent = parent.Entity()
	c.Display.Get(g.World).Size = image.Point{}
	g.Play("200")
	if got := testing.AllocsPerRun(100, func() { step(t, g, engine.TickLength) }); got != 0 {
		t.Errorf("got %v allocations a frame, want 0", got)
	}
}

func TestAHoveringSpriteFacesTheCamera(t *testing.T) {
	g := playtest.New(t, floor)
	e := spawn(g, mgl64.Vec3{-3, 0, 5}, c.AnimationData{Hover: 0.5, Period: 1})
	texture := mesh.NewTexture(image.NewNRGBA(image.Rect(0, 0, 1, 1)))
	c.Sprite.SetValue(e, c.SpriteData{Texture: texture, Width: 1, Height: 1})
	g.Play("15")
	want := geom.Affine{X: geom.Vec{Z: -1}, Y: geom.Up(1), Z: geom.Vec{X: 1}, Origin: geom.Vec{X: -3, Y: 0.5, Z: 5}}
	if got := c.RenderTransform.GetValue(e); !near(got.Mat4(), want.Mat4()) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestASpinningEntityIsDrawnBetweenTicks(t *testing.T) {
	const tolerance = 1e-3
	g := playtest.New(t, floor, engine.Func("slide", func(app *engine.App) error {
		app.Add(engine.System{Name: "slide", Stage: engine.Tick, Run: func(app *engine.App) error {
			c.Transform.Get(c.Animation.MustFirst(app.World)).Translate(mgl64.Vec3{1, 0, 0})
			return nil
		}})
		return nil
	}))
	e := spawn(g, mgl64.Vec3{}, c.AnimationData{Spin: 90})
	g.Play("2")
	step(t, g, engine.TickLength/2)
	if got, want := c.RenderTransform.Peek(e).Origin.X, 2.5; math.Abs(got-want) > tolerance {
		t.Errorf("got x = %v, want %v", got, want)
	}
}

func near(a, b mgl64.Mat4) bool {
	const tolerance = 1e-6
	return a.ApproxFuncEqual(b, func(x, y float64) bool { return math.Abs(x-y) < tolerance })
}

// expectedPose multiplies out an entity's transforms and animations from the top.
func expectedPose(e *ecs.Entry) mgl64.Mat4 {
	pose := c.Transform.Peek(e).Matrix
	if e.HasComponent(c.Animation) {
		a := c.Animation.Get(e)
		seconds := float64(a.Ticks) / engine.TickRate
		hover := mgl64.Translate3D(0, a.Hover*math.Sin(2*math.Pi*seconds), 0)
		pose = pose.Mul4(hover).Mul4(mgl64.HomogRotate3DY(mgl64.DegToRad(a.Spin * seconds)))
	}
	if parent := c.Parent(e); parent != nil {
		pose = expectedPose(parent).Mul4(pose)
	}
	return pose
}

func TestChildrenFollowAnimatedParentsAsTheWorldChanges(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	g := playtest.New(t, floor)
	var all []*ecs.Entry
	for range 1000 {
		if len(all) < 12 {
			all = append(all, g.World.Spawn(c.Transform))
		}
		e, other := all[r.IntN(len(all))], all[r.IntN(len(all))]
		switch r.IntN(8) {
		case 0:
			e.Remove()
		case 1:
			e.RemoveComponent(c.Animation)
		case 2:
			c.Animation.SetValue(e, c.AnimationData{Spin: 400 * r.Float64(), Hover: r.Float64()})
		case 3:
			c.Transform.Get(e).Translate(mgl64.Vec3{r.Float64(), r.Float64(), r.Float64()})
			c.Transform.Get(e).Rotate(360*r.Float64(), mgl64.Vec3{1, 0, 0})
		case 4:
			c.Transform.Get(e).Parent = ecs.Null
		default:
			if !c.Within(other, e) {
				c.Transform.Get(e).Parent = other.Entity()
			}
		}
		g.Play("1")
		all = slices.DeleteFunc(all, func(e *ecs.Entry) bool { return !e.Valid() })
		for _, e := range all {
			if got, want := c.RenderTransform.Peek(e).Mat4(), expectedPose(e); !near(got, want) {
				t.Fatalf("tick %d: %v is drawn at\n%vwant\n%v", g.Clock.Tick, e.Entity(), got, want)
			}
		}
	}
}

func BenchmarkTenThousand(b *testing.B) {
	for name, animation := range map[string]c.AnimationData{
		"spinning":   {Spin: 90, Hover: 0.1},
		"flip-books": {Frames: walls(8), Period: 0.5},
	} {
		b.Run(name, func(b *testing.B) {
			g := playtest.New(b, floor, culling.Plugin{})
			c.Display.Get(g.World).Size = image.Point{}
			look := c.TrianglesData{Mesh: walls(1)[0]}
			for i := range 10_000 {
				e := spawn(g, mgl64.Vec3{float64(i%100) * 20, 10, float64(i/100) * 20}, animation)
				c.Triangles.SetValue(e, look)
			}
			g.Play("60")
			for b.Loop() {
				if err := g.Step(engine.TickLength); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestAMeshThatTakesASpritesPlaceStays(t *testing.T) {
	g := playtest.New(t, floor)
	e := g.World.Spawn(c.Transform)
	c.Sprite.SetValue(e, c.SpriteData{Texture: mesh.Placeholder(), Width: 1, Height: 1})
	g.Play("1")
	var b mesh.Builder
	b.Box(mesh.Plain(1, 0, 0), mgl64.Vec3{}, mgl64.Vec3{1, 1, 1})
	want := c.TrianglesData{Mesh: b.Mesh()}
	e.RemoveComponent(c.Sprite)
	c.Triangles.SetValue(e, want)
	g.Play("1")
	if !e.HasComponent(c.Triangles) || c.Triangles.GetValue(e) != want {
		t.Error("the entity has lost the mesh that it was given")
	}
}

func TestASpriteOnTheCameraTurnsWithTheView(t *testing.T) {
	g := playtest.New(t, floor)
	held := g.World.Spawn()
	c.Transform.SetValue(held, c.TransformData{
		Matrix:   mgl64.Translate3D(0.2, 0, -1),
		Parent:   g.Player().Entity(),
		OnCamera: true,
	})
	flash := g.World.Spawn()
	c.Transform.SetValue(flash, c.TransformData{Parent: held.Entity()})
	sprites := map[string]*ecs.Entry{"on the camera": held, "its child": flash}
	for _, e := range sprites {
		c.Sprite.SetValue(e, c.SpriteData{Texture: mesh.Placeholder(), Width: 1, Height: 1})
	}
	g.Play("2 look=30,40")
	want := c.Frame.Get(g.World).View.Frame.Mat4().Mul4(c.Transform.Peek(held).Matrix)
	for name, e := range sprites {
		if got := c.RenderTransform.Peek(e).Mat4(); !near(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}
