//go:build cgo

package randomplay

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/collide"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/systems/internal/levels"
	"github.com/warren/warren/systems/scene"
)

// action is something that both games do, each with its own copy of the same random numbers.
type action struct {
	name   string
	weight int
	do     func(g *game, random *rand.Rand)
}

var actions = []action{
	{"walk", 10, walk},
	{"spawn a thing", 4, spawnThing},
	{"spawn a body", 2, spawnBody},
	{"spawn a lamp", 2, spawnLamp},
	{"remove", 4, remove},
	{"move", 4, move},
	{"reparent", 2, reparent},
	{"swap a mesh", 3, swapMesh},
	{"switch a light", 3, switchLight},
	{"signal", 2, signal},
	{"add a level", 1, addLevel},
	{"reload", 2, reload},
	{"change level", 3, changeLevel},
	{"leave and come back", 1, roundTrip},
	{"restart", 1, restart},
	{"save", 1, func(g *game, _ *rand.Rand) { g.earlierSave = g.save() }},
	{"load the earlier save", 1, loadEarlier},
}

func chooseAction(random *rand.Rand) action {
	var choices []action
	for _, a := range actions {
		for range a.weight {
			choices = append(choices, a)
		}
	}
	return choices[random.IntN(len(choices))]
}

// choose returns one of the entities that have a component, other than the player, or nil.
func (g *game) choose(random *rand.Rand, component ecs.IComponentType) *ecs.Entry {
	var choices []*ecs.Entry
	for e := range g.World.All() {
		// A sprite that has just been loaded has yet to be given its Triangles.
		has := e.HasComponent(component) || component.ID() == c.Triangles.ID() && e.HasComponent(c.Sprite)
		if has && !e.HasComponent(c.Player) {
			choices = append(choices, e)
		}
	}
	if len(choices) == 0 {
		return nil
	}
	return choices[random.IntN(len(choices))]
}

func walk(g *game, random *rand.Rand) {
	held := []string{"forward", "forward run", "forward jump", "back crouch", "left", "use", ""}[random.IntN(7)]
	g.Play(fmt.Sprintf("1 look=%d,%d\n%d %s", random.IntN(240)-120, random.IntN(21)-10, 1+random.IntN(50), held))
}

func spawn(g *game, random *rand.Rand, height float64) *ecs.Entry {
	return g.rules.spawnAt(g.World, spot(random, height), random.IntN(g.rules.looks()))
}

func spawnThing(g *game, random *rand.Rand) {
	e := spawn(g, random, 2)
	if random.IntN(4) == 0 {
		e.AddComponent(c.Persistent)
	}
}

func spawnBody(g *game, random *rand.Rand) {
	e := spawn(g, random, 1)
	c.Body.SetValue(e, collide.NewBody(0.8+random.Float64()))
	chaser.SetValue(e, g.Player().Entity())
	if target := g.choose(random, c.Transform); random.IntN(2) == 0 {
		chaser.SetValue(e, target.Entity())
	}
}

func randomLight(random *rand.Rand) c.LightData {
	light := c.LightData{At: mgl64.Vec3{0, 2, 0}, Color: mesh.White}
	light.Intensity = 0.3 + random.Float64()
	light.Range = 2 + 10*random.Float64()
	light.Pattern = []string{"", "", "", "mazg"}[random.IntN(4)]
	switch random.IntN(6) {
	case 0:
		light.Sun = true
		light.Toward = spot(random, -9).Add(mgl64.Vec3{0, -1, 0})
	case 1, 2:
		light.Cone = 30 + 100*random.Float64()
		light.Toward = spot(random, -9).Add(mgl64.Vec3{0, -1, 0})
	}
	return light
}

func spawnLamp(g *game, random *rand.Rand) {
	c.Light.SetValue(spawn(g, random, 1.5), randomLight(random))
}

func remove(g *game, random *rand.Rand) {
	kinds := []ecs.IComponentType{c.Transform, c.Triangles, c.Light, look, look}
	if e := g.choose(random, kinds[random.IntN(len(kinds))]); e != nil {
		e.Remove()
	}
}

func move(g *game, random *rand.Rand) {
	if e := g.choose(random, c.Transform); e != nil {
		transform := c.Transform.Get(e)
		transform.Translate(spot(random, 2).Mul(0.15))
		transform.Rotate(30*random.Float64(), mgl64.Vec3{0, 1, 0})
		transform.Jump = random.IntN(2) == 0
	}
}

func reparent(g *game, random *rand.Rand) {
	e, parent := g.choose(random, look), g.choose(random, c.Transform)
	if random.IntN(3) == 0 {
		parent = g.Player()
	}
	// Sectors stay in their level. One that was carried off would be loaded from a file that has changed since.
	if e != nil && !c.Within(parent, e) && !e.HasComponent(c.Sector) {
		place := c.Position(e)
		c.Transform.Get(e).Parent = parent.Entity()
		c.MoveTo(e, place)
	}
}

func swapMesh(g *game, random *rand.Rand) {
	if e := g.choose(random, c.Triangles); e != nil && !e.HasComponent(c.Opening) {
		g.rules.setLook(e, random.IntN(g.rules.looks()))
	}
}

func switchLight(g *game, random *rand.Rand) {
	e := g.choose(random, c.Light)
	switch {
	case e == nil:
	case random.IntN(3) == 0:
		e.RemoveComponent(c.Light)
	case random.IntN(4) == 0:
		c.Light.Get(e).Off = !c.Light.Get(e).Off
	case random.IntN(2) == 0:
		c.Light.Get(e).Intensity = float64(random.IntN(2))
	default:
		c.Light.SetValue(e, randomLight(random))
	}
}

func signal(g *game, random *rand.Rand) {
	if e := g.choose(random, c.Name); e != nil {
		c.Signal.Publish(g.World, c.Contact{Entity: e.Entity(), Body: g.Player().Entity()})
	}
}

func addLevel(g *game, random *rand.Rand) {
	root, err := scene.Load(g.World, g.files, "annex.txt")
	g.must(err)
	c.Transform.Get(root).SetPosition(spot(random, 0.5))
}

func reload(g *game, random *rand.Rand) { g.rewriteFurniture(furniture(random)) }

// rewriteFurniture does what the watcher does when a file is saved, without waiting for the disk.
func (g *game) rewriteFurniture(content []byte) {
	g.files["furniture.txt"] = &fstest.MapFile{Data: content}
	director := levels.Of(g.World)
	loader, names := director.CurrentLoader()
	loader.Forget("furniture.txt")
	source, err := loader.Load(names...)
	g.must(err)
	g.must(director.Reload(source).Err())
}

func changeLevel(g *game, random *rand.Rand) {
	file := levelFiles[random.IntN(len(levelFiles))]
	scene.ChangeTo(g.World, scene.Destination{Files: []string{file}, Fresh: random.IntN(5) == 0})
}

// roundTrip is its own judge: what stays in a level must be the same after a visit to another.
func roundTrip(g *game, random *rand.Rand) {
	here := c.Level.Get(g.World).Name
	away := levelFiles[(slices.Index(levelFiles, here)+1+random.IntN(2))%len(levelFiles)]
	before := g.whatStays()
	for _, file := range []string{away, here} {
		g.trouble = nil
		scene.Change(g.World, file)
		g.must(g.Step(0))
	}
	if after := g.whatStays(); !slices.Equal(after, before) {
		g.t.Fatalf("before leaving: %q\nafter coming back: %q\ntrouble: %v", before, after, g.trouble)
	}
}

// whatStays describes the entities that are not carried, in an order that does not depend on their indexes.
func (g *game) whatStays() (lines []string) {
	for e := range g.World.All() {
		carried := false
		for above := e; above != nil; above = c.Parent(above) {
			carried = carried || above.HasComponent(c.Player) || above.HasComponent(c.Persistent)
		}
		if !carried {
			lines = append(lines, strings.Join(g.describe(e, func(ecs.Entity) ecs.Entity { return 1 }), "; "))
		}
	}
	slices.Sort(lines)
	return lines
}

func restart(g *game, _ *rand.Rand) { c.Restart.Publish(g.World, struct{}{}) }

func loadEarlier(g *game, _ *rand.Rand) {
	if g.earlierSave != "" {
		g.load(g.earlierSave)
	}
}
