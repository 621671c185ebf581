//go:build cgo

package randomplay

import (
	"fmt"
	"image"
	"image/color"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/collide"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/mesh"
)

var levelFiles = []string{"hall.txt", "yard.txt", "cave.txt"}

// box returns the six faces of a box, as the vertices of a sector file.
func box(low, high mgl64.Vec3) string {
	var b strings.Builder
	for _, face := range []string{"0132", "4675", "0451", "2376", "0264", "1573"} {
		for _, digit := range face {
			corner := low
			for axis := range 3 {
				if (digit-'0')>>axis&1 == 1 {
					corner[axis] = high[axis]
				}
			}
			fmt.Fprintf(&b, "%.3f %.3f %.3f\n", corner[0], corner[1], corner[2])
		}
	}
	return b.String()
}

// spot returns a place within the rooms, up to some height.
func spot(random *rand.Rand, height float64) mgl64.Vec3 {
	return mgl64.Vec3{10*random.Float64() - 5, height * random.Float64(), 10*random.Float64() - 5}
}

func commas(v mgl64.Vec3) string { return fmt.Sprintf("%.3f,%.3f,%.3f", v[0], v[1], v[2]) }

// furniture returns the file that every level includes, and that reloading changes.
func furniture(random *rand.Rand) []byte {
	var b strings.Builder
	fmt.Fprintf(&b, "POLYGON 4\nMATERIAL wood color=%.2f,0.5,0.3\n", random.Float64())
	for i := range 1 + random.IntN(3) {
		at := spot(random, 0.3).Add(mgl64.Vec3{0, 0.05, 0})
		fmt.Fprintf(&b, "SECTOR chest%d\n%s", i, box(at, at.Add(mgl64.Vec3{0.9, 0.5 + 2*random.Float64(), 0.7})))
	}
	for range random.IntN(3) {
		fmt.Fprintf(&b, "LIGHT at=%s range=7 color=1,0.8,0.6\n", commas(spot(random, 1).Add(mgl64.Vec3{0, 2.5, 0})))
	}
	for range random.IntN(4) {
		fmt.Fprintf(&b, "ENTITY coin at=%s\n", commas(spot(random, 1.5)))
	}
	return []byte(b.String())
}

// fixtures are a door, a lift, a trigger, a guard and the furniture.
func fixtures(exit string) string {
	return `INCLUDE furniture.txt
ENTITY guard at=3,0,3
ENTITY trigger at=-2,1,0 size=2,2,2 target=gate delay=0.2
ENTITY exit at=5.5,1,5.5 size=1,2,1 to=` + exit + `
MATERIAL steel color=0.4,0.5,0.7 specular=1,1,1
SECTOR gate
` + box(mgl64.Vec3{-1, 0.01, -3}, mgl64.Vec3{1, 2.2, -2.8}) + `ENTITY door name=door move=2,0,0 wait=0.5
SECTOR lift
` + box(mgl64.Vec3{-4, 0.02, 2}, mgl64.Vec3{-2, 0.2, 4}) + "ENTITY lift move=0,1.2,0 wait=0.5\n"
}

const mirror = "MIRROR\n-2 0.3 -5.9\n2 0.3 -5.9\n2 2.8 -5.9\n-2 2.8 -5.9\n"

const portals = `PORTAL west to=east
-5.9 0 1
-5.9 0 -1
-5.9 2.4 -1
-5.9 2.4 1
PORTAL east to=west
5.9 0 -1
5.9 0 1
5.9 2.4 1
5.9 2.4 -1
`

var robotModel = sync.OnceValue(func() []byte {
	data, err := os.ReadFile("../../../examples/character/robot.glb")
	if err != nil {
		panic(err)
	}
	return data
})

func newFiles(random *rand.Rand) fstest.MapFS {
	room := "POLYGON 4\n" + box(mgl64.Vec3{-6, 0, -6}, mgl64.Vec3{6, 4, 6})
	ground := "POLYGON 4\n" + box(mgl64.Vec3{-9, -1, -9}, mgl64.Vec3{9, 0, 9})
	post := box(mgl64.Vec3{0, 0.1, 0}, mgl64.Vec3{0.6, 1.1, 0.6})
	files := map[string]string{
		"hall.txt":  "PLAYER at=0,0,4 eye=1.6\nLIGHT at=0,3,0 range=12\n" + room + mirror + fixtures("yard.txt"),
		"yard.txt":  "PLAYER at=1,0,4 eye=1.2\nSUN toward=-1,-2,-1.5\nSKY color=0.3,0.5,0.9\n" + ground + fixtures("cave.txt"),
		"cave.txt":  "PLAYER at=0,0,1 yaw=90 eye=1.6\nFOG color=0.1,0.1,0.2 range=30\n" + room + portals + fixtures("hall.txt"),
		"annex.txt": "POLYGON 4\nLIGHT at=0,1.7,0 range=4\n" + post + "ENTITY coin at=0,1.3,1\n",
	}
	const bounceEvery = 8 // games; tracing paths after every change is slow
	if random.IntN(bounceEvery) == 0 {
		files["cave.txt"] += "\nBOUNCE\n"
	}
	fsys := fstest.MapFS{"furniture.txt": {Data: furniture(random)}}
	const robotEvery = 4 // games
	if random.IntN(robotEvery) == 0 {
		fsys["robot.glb"] = &fstest.MapFile{Data: robotModel()}
		files["hall.txt"] += "\nSECTOR robots\nINCLUDE robot.glb at=-1,0,1 play=walk\n"
		files["annex.txt"] += "INCLUDE robot.glb at=1,0,0 play=wave\n"
	}
	for name, content := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return fsys
}

// look says which of the looks an entity has, since a mesh cannot be saved.
var look = ecs.NewComponentType[int]()

// chaser is a body that walks towards another entity.
var chaser = ecs.NewComponentType[ecs.Entity]()

var (
	coin  = ecs.NewTag("Coin")
	score = ecs.NewResource[int]()
)

// rules is the game: coins, guards, and looks that come back after a load.
type rules struct{ meshes []*mesh.Mesh }

var spriteTexture = func() *mesh.Texture {
	picture := image.NewNRGBA(image.Rect(0, 0, 2, 2))
	picture.Set(0, 0, color.White)
	picture.Set(1, 1, color.NRGBA{R: 255, A: 255})
	return mesh.NewTexture(picture)
}()

func newRules() rules {
	var r rules
	for i, material := range []*mesh.Material{
		mesh.Plain(0.9, 0.2, 0.2),
		mesh.Plain(0.2, 0.9, 0.3),
		{Color: mesh.RGB{1, 0.8, 0.2}, Passable: true},
		{Color: mesh.RGB{0.3, 0.5, 1}, Transparency: 0.5},
		mesh.Textured(spriteTexture),
	} {
		var b mesh.Builder
		half := 0.2 + 0.11*float64(i)
		b.Box(material, mgl64.Vec3{-half, 0.013 * float64(i+1), -half}, mgl64.Vec3{half, 3 * half, half})
		r.meshes = append(r.meshes, b.Mesh())
	}
	return r
}

// looks is how many there are: each mesh, a sprite, and nothing.
func (r rules) looks() int { return len(r.meshes) + 2 }

func (r rules) setLook(e *ecs.Entry, n int) {
	look.SetValue(e, n)
	switch {
	case n < len(r.meshes):
		e.RemoveComponent(c.Sprite)
		c.Triangles.SetValue(e, c.TrianglesData{Mesh: r.meshes[n]})
	case n == len(r.meshes):
		e.RemoveComponent(c.Triangles) // or the old mesh would be solid until the next tick
		c.Sprite.SetValue(e, c.SpriteData{Texture: spriteTexture, Width: 0.8, Height: 1.1})
	default:
		e.RemoveComponent(c.Sprite)
		e.RemoveComponent(c.Triangles)
	}
}

func (r rules) spawnAt(w ecs.World, place mgl64.Vec3, look int) *ecs.Entry {
	e := w.Spawn()
	c.Transform.SetValue(e, c.At(place))
	r.setLook(e, look)
	return e
}

// furnish makes one thing for the first level, and one for the player to hold.
func (r rules) furnish(app *engine.App) error {
	r.spawnAt(app.World, mgl64.Vec3{4, 0, -2}, 3)
	held := r.spawnAt(app.World, mgl64.Vec3{0.7, 0.1, -1.5}, 0)
	c.Transform.Get(held).Parent = c.Player.MustFirst(app.World).Entity()
	return nil
}

func (r rules) Build(app *engine.App) error {
	const coinLook, chaseSpeed = 2, 2
	w := app.World
	c.Save(w, "look", look)
	c.Save(w, "coin", coin)
	c.Save(w, "chaser", chaser)
	c.SaveResource(w, "score", score)
	c.Restored.Subscribe(w, func(w ecs.World, _ struct{}) {
		for e := range look.Iter(w) {
			r.setLook(e, look.GetValue(e))
		}
	})
	c.LevelLoaded.Subscribe(w, func(w ecs.World, _ c.LevelEvent) { r.spawnAt(w, mgl64.Vec3{-4, 0, -4}, 1) })
	app.Add(engine.System{Name: "furnish", Stage: engine.Startup, After: []string{"player.spawn"}, Run: r.furnish})
	c.Entered.Subscribe(w, func(w ecs.World, contact c.Contact) {
		if e := w.Entry(contact.Entity); e.HasComponent(coin) {
			*score.Get(w) = 3*(*score.Get(w))%1000 + contact.Body.Index() // which depends on the order
			e.Remove()
		}
	})
	app.Add(engine.System{Name: "chase", Stage: engine.Tick, Run: func(*engine.App) error {
		for e := range chaser.Iter(w) {
			if target := w.Entry(chaser.GetValue(e)); target.Valid() && e.HasComponent(c.Body) {
				direction := c.WorldOf(target).Origin.Sub(c.WorldOf(e).Origin).Unit()
				c.Body.Get(e).Wish = direction.Mul(chaseSpeed).Mgl()
			}
		}
		return nil
	}})
	return c.Classes.Get(w).Register(
		c.Class{Name: "coin", Spawn: func(e *ecs.Entry, _ *level.Keys) error {
			e.AddComponent(coin)
			r.setLook(e, coinLook)
			c.Animation.SetValue(e, c.AnimationData{Spin: 100, Hover: 0.1})
			c.Trigger.SetValue(e, r.meshes[coinLook].Bounds())
			return nil
		}},
		c.Class{Name: "guard", Spawn: func(e *ecs.Entry, _ *level.Keys) error {
			c.Body.SetValue(e, collide.NewBody(1.4))
			r.setLook(e, 0)
			return nil
		}})
}
