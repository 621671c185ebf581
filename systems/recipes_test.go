package systems_test

import (
	"math"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/assets"
	"github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/canvas"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/systems/playtest"
)

const recipeWorld = `PLAYER at=0,0,0 eye=1.6
POLYGON 4
-20 0 20
20 0 20
20 0 -20
-20 0 -20
ENTITY lamp at=0,2,0 range=6
SECTOR gate
5 0 -8
7 0 -8
7 2 -8
5 2 -8
ENTITY door name=north move=0,2,0 open=signal
`

func playRecipe(t *testing.T, build func(*engine.App) error) *playtest.Game {
	t.Helper()
	return playtest.New(t, playtest.World(recipeWorld), engine.Func("recipe", build))
}

func step(t *testing.T, g *playtest.Game) {
	t.Helper()
	if err := g.Step(engine.TickLength); err != nil {
		t.Fatal(err)
	}
}

func TestEveryRecipeOfTheManualIsInThisFile(t *testing.T) {
	page, _ := os.ReadFile("../docs/recipes.md")
	source, _ := os.ReadFile("recipes_test.go")
	words := func(code []byte) string { return strings.Join(strings.Fields(string(code)), " ") }
	snippets := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllSubmatch(page, -1)
	if len(snippets) == 0 {
		t.Fatal("found no recipe")
	}
	for _, snippet := range snippets {
		if !strings.Contains(words(source), words(snippet[1])) {
			t.Errorf("this recipe has no test:\n%s", snippet[1])
		}
	}
}

func TestRecipeOrder(t *testing.T) {
	g := playRecipe(t, func(app *engine.App) error {
		app.Add(engine.System{
			Name: "wind", Stage: engine.PreTick,
			After:           []string{"movement"}, // which sets the wish
			BeforeIfPresent: []string{"weather"},
			Run: func(app *engine.App) error {
				for e := range components.Body.Iter(app.World) {
					components.Body.Get(e).Wish[0] += 2
				}
				return nil
			},
		})
		return nil
	})
	g.Play("60")
	if got := g.Feet().X(); got < 1.5 {
		t.Errorf("the wind has blown the player to x = %v, want nearly 2", got)
	}
}

func TestRecipeDisable(t *testing.T) {
	g := playRecipe(t, func(app *engine.App) error {
		app.Disable("walkbob")
		return nil
	})
	g.Play("20 forward")
	if got := components.WalkBob.Get(g.Player()).Offset; got != 0 {
		t.Errorf("the eye has bobbed by %v, want 0", got)
	}
}

func TestRecipePlayer(t *testing.T) {
	g := playRecipe(t, func(app *engine.App) error {
		app.Add(engine.System{Name: "sprinter", Stage: engine.Startup, Run: func(app *engine.App) error {
			player := components.Player.MustFirst(app.World)
			components.Walker.Get(player).RunSpeed *= 2
			return nil
		}})
		return nil
	})
	if got, want := components.Walker.Get(g.Player()).RunSpeed, 2*components.NewWalker(1.6).RunSpeed; got != want {
		t.Errorf("got the speed %v, want %v", got, want)
	}
}

func TestRecipeClass(t *testing.T) {
	g := playRecipe(t, func(app *engine.App) error {
		err := components.Classes.Get(app.World).Register(components.Class{
			Name: "lamp", Help: "A warm light.",
			Keys: []components.Key{{Name: "range", Default: "10", Help: "How far it reaches."}},
			Spawn: func(e *ecs.Entry, keys *level.Keys) error {
				light := components.LightData{Color: mesh.RGB{1, 0.8, 0.6}, Intensity: 1}
				light.Range = keys.Positive("range", 10)
				components.Light.SetValue(e, light)
				return nil
			},
		})
		if err != nil {
			return err
		}
		return nil
	})
	if got := components.Light.Peek(components.Light.MustFirst(g.World)).Range; got != 6 {
		t.Errorf("got the range %v, want 6", got)
	}
}

func TestRecipeAction(t *testing.T) {
	g := playRecipe(t, func(app *engine.App) error {
		components.Controls.Get(app.World).Offer(components.Binding{Action: "whistle", Keys: []string{"q"}})
		app.Add(engine.System{Name: "whistle", Stage: engine.Tick, Run: func(app *engine.App) error {
			player := components.Player.MustFirst(app.World)
			if !components.Input.Get(player).Pressed("whistle") {
				return nil
			}
			door, err := components.Find(app.World, "north")
			if err != nil {
				return err
			}
			components.Signal.Publish(app.World, components.Contact{Entity: door.Entity()})
			return nil
		}})
		return nil
	})
	g.Play("1 whistle\n60")
	if got := components.Position(g.Find("gate")).Y(); got != 2 {
		t.Errorf("the gate has risen by %v, want 2", got)
	}
}

func TestRecipeEdit(t *testing.T) {
	g := playRecipe(t, func(app *engine.App) error {
		components.LevelLoaded.Subscribe(app.World, func(w ecs.World, _ components.LevelEvent) {
			gate, err := components.Find(w, "gate")
			if err != nil {
				return // this level has none
			}
			components.Triangles.Get(gate).Edit(func(triangles []mesh.Triangle) []mesh.Triangle {
				red := mesh.Plain(1, 0, 0)
				for i := range triangles {
					triangles[i].Material = red
				}
				return triangles
			})
		})
		return nil
	})
	if got := components.Triangles.Peek(g.Find("gate")).Mesh.Triangles()[0].Material.Color; got != (mesh.RGB{1, 0, 0}) {
		t.Errorf("the gate's color is %v, want red", got)
	}
}

func TestRecipeModel(t *testing.T) {
	const tolerance = 1e-6
	g := playRecipe(t, func(app *engine.App) error {
		key, err := level.LoadMesh(assets.FS, "props/key.txt")
		if err != nil {
			return err
		}
		e := app.World.Spawn()
		components.Transform.SetValue(e, components.At(mgl64.Vec3{0, 1, -3}))
		components.Triangles.SetValue(e, components.TrianglesData{Mesh: key})
		components.Animation.SetValue(e, components.AnimationData{Spin: 90, Hover: 0.1, Period: 2})
		return nil
	})
	g.Play("60")
	got := components.RenderTransform.Peek(components.Animation.MustFirst(g.World)).Yaw()
	if math.Abs(got-90) > tolerance {
		t.Errorf("it is drawn turned by %v, want 90", got)
	}
}

func TestRecipeSprite(t *testing.T) {
	g := playRecipe(t, func(app *engine.App) error {
		flame, err := level.LoadAnimation(assets.FS, "textures/flame.png", 8, 12)
		if err != nil {
			return err
		}
		e := app.World.Spawn()
		components.Transform.SetValue(e, components.At(mgl64.Vec3{3, 0, 0}))
		components.Sprite.SetValue(e, components.SpriteData{Texture: flame, Width: 0.6, Height: 0.9, Glows: true})
		return nil
	})
	g.Play("1")
	if got := components.RenderTransform.Peek(components.Sprite.MustFirst(g.World)).Z.X; got > -0.999 {
		t.Errorf("its face points %v along X, want -1, at the player", got)
	}
}

func TestRecipeHUD(t *testing.T) {
	g := playRecipe(t, func(app *engine.App) error {
		app.Add(engine.System{Name: "health-bar", Stage: engine.Update, Run: func(app *engine.App) error {
			const health = 0.75
			hud := components.HUD.Get(app.World)
			hud.Rect(30, 670, 200*health, 20, canvas.Color{0.8, 0.1, 0.1, 1})
			hud.Text(30, 650, canvas.Style{Size: 24, Color: canvas.Color{1, 1, 1, 1}}, "Health")
			return nil
		}})
		return nil
	})
	step(t, g)
	if got, want := len(components.HUD.Get(g.World).Quads), 1+len("Health"); got != want {
		t.Errorf("got %d quads, want %d", got, want)
	}
}

func TestRecipeMenu(t *testing.T) {
	g := playRecipe(t, func(app *engine.App) error {
		menu := components.Menu.Get(app.World)
		*menu = components.MenuData{Title: "My game", Items: []components.MenuItem{
			{Label: "Play", Choose: func(int) { *menu = components.MenuData{} }},
			{Label: "Quit", Choose: func(int) { app.Quit() }},
		}}
		return nil
	})
	step(t, g)
	paused := g.Clock.Paused
	components.Devices.Get(g.World).Keys = []components.KeyEvent{{Key: "enter", Amount: 1}}
	step(t, g)
	step(t, g)
	if !paused || g.Clock.Paused {
		t.Errorf("paused is %v and then %v, want true and then false", paused, g.Clock.Paused)
	}
}

func TestRecipeHeldItem(t *testing.T) {
	const tolerance = 1e-9
	g := playRecipe(t, func(app *engine.App) error {
		app.OnStart(func(app *engine.App) error {
			var barrel mesh.Builder
			barrel.Box(mesh.Plain(0.3, 0.3, 0.3), mgl64.Vec3{-0.02, -0.02, -0.3}, mgl64.Vec3{0.02, 0.02, 0})
			gun := app.World.Spawn()
			components.Triangles.SetValue(gun, components.TrianglesData{Mesh: barrel.Mesh()})
			components.Transform.SetValue(gun, components.TransformData{
				Matrix:   mgl64.Translate3D(0.15, -0.12, -0.2),
				Parent:   components.Player.MustFirst(app.World).Entity(),
				OnCamera: true,
			})
			return nil
		})
		return nil
	})
	g.Play("1 look=90,0")
	var gun *ecs.Entry
	for e := range components.Triangles.Iter(g.World) {
		if components.Parent(e) == g.Player() {
			gun = e
		}
	}
	if got, want := components.Position(gun), (mgl64.Vec3{-0.2, 1.48, -0.15}); got.Sub(want).Len() > tolerance {
		t.Errorf("facing -X, the gun is at %v, want %v", got, want)
	}
}

func TestRecipeHideAndTint(t *testing.T) {
	g := playRecipe(t, func(app *engine.App) error {
		components.LevelLoaded.Subscribe(app.World, func(w ecs.World, _ components.LevelEvent) {
			for e := range components.Sector.Iter(w) {
				if components.Sector.Get(e).Name == "gate" {
					e.AddComponent(components.Hidden)
				} else {
					components.Tint.SetValue(e, mesh.RGB{1, 0.5, 0.5})
				}
			}
		})
		return nil
	})
	if got, want := components.Hidden.MustFirst(g.World), g.Find("gate"); got != want {
		t.Errorf("%v is hidden, want %v", got, want)
	}
	if got, want := components.Tint.GetValue(components.Tint.MustFirst(g.World)), (mesh.RGB{1, 0.5, 0.5}); got != want {
		t.Errorf("the floor's tint is %v, want %v", got, want)
	}
}

type Radar struct{}

func (Radar) Requires() []string { return []string{"physics", "hud"} }

func (Radar) Build(*engine.App) error { return nil }

func TestRecipeRequires(t *testing.T) {
	playtest.New(t, Radar{})
	if _, err := engine.New(Radar{}); err == nil || !strings.Contains(err.Error(), "requires plugin physics") {
		t.Errorf("with no other plugin: got %v, want an error that names physics", err)
	}
}
