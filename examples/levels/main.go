// Levels is a game of two levels. Collect the gems in the yard, go down to the
// cellar, and step on the shrine to save. L loads the save, in this run or a later one.
//
//	go run ./examples/levels
package main

import (
	"embed"
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/canvas"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/systems/cli"
	"github.com/warren/warren/systems/save"
)

//go:embed *.txt
var files embed.FS

var score = ecs.NewResource[int]()
var gem = ecs.NewTag("Gem")

// gems is the game's one plugin. Exits, and what a level remembers, need no code.
type gems struct{ saveFile string }

func (g gems) Build(app *engine.App) error {
	w := app.World
	c.SaveResource(w, "levels.score", score)
	c.Controls.Get(w).Offer(c.Binding{Action: "load", Keys: []string{"l"}, Instant: true})
	message := "Find the shrine in the cellar."

	c.Entered.Subscribe(w, func(w ecs.World, contact c.Contact) {
		if e := w.Entry(contact.Entity); e.HasComponent(gem) {
			*score.Get(w)++
			e.Remove()
		} else if shrine, _ := c.Find(w, "shrine"); e == shrine {
			message = outcome(save.Write(w, g.saveFile), "Saved. L loads.")
		}
	})
	app.Add(engine.System{Name: "gems", Stage: engine.Update, Run: func(*engine.App) error {
		if c.Controls.Get(w).Tapped("load") {
			message = outcome(save.Read(w, g.saveFile), "Loaded.")
		}
		style := canvas.Style{Size: 28, Color: canvas.Color{1, 1, 1, 1}, Shadow: true}
		c.HUD.Get(w).Text(30, 40, style, fmt.Sprintf("Gems: %d    %s", *score.Get(w), message))
		return nil
	}})
	return c.Classes.Get(w).Register(c.Class{Name: "gem", Spawn: spawnGem})
}

func spawnGem(e *ecs.Entry, _ *level.Keys) error {
	var b mesh.Builder
	green := &mesh.Material{Color: mesh.RGB{0.2, 0.9, 0.5}, Emissive: mesh.RGB{0.1, 0.5, 0.3}, Passable: true}
	b.Box(green, mgl64.Vec3{-0.15, -0.15, -0.15}, mgl64.Vec3{0.15, 0.15, 0.15})
	look := b.Mesh()
	e.AddComponent(gem)
	c.Triangles.SetValue(e, c.TrianglesData{Mesh: look})
	c.Animation.SetValue(e, c.AnimationData{Spin: 120, Hover: 0.05})
	c.Trigger.SetValue(e, look.Bounds().Grown(0.2))
	return nil
}

func outcome(err error, success string) string {
	if err != nil {
		return err.Error()
	}
	return success
}

func main() {
	plugins := []engine.Plugin{gems{saveFile: "levels-save.json"}}
	cli.Main(cli.Game{Name: "levels", FS: files, World: []string{"yard.txt"}, Plugins: plugins})
}
