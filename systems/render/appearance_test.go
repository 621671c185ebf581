//go:build cgo

package render_test

import (
	"image"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/systems/playtest"
)

const litYard = yard + "LIGHT at=0,3,0 range=12\n"

// card returns an upright triangle of one material.
func card(material *mesh.Material) *mesh.Mesh {
	corners := [3]mesh.Vertex{
		{Position: mgl64.Vec3{-1, 0, 0}}, {Position: mgl64.Vec3{1, 0, 0}}, {Position: mgl64.Vec3{0, 2, 0}},
	}
	return mesh.New([]mesh.Triangle{{Corners: corners, Material: material}})
}

func spawnMesh(g *playtest.Game, m *mesh.Mesh, x, z float64) *ecs.Entry {
	e := g.World.Spawn(c.Transform, c.Triangles)
	c.Transform.Get(e).SetPosition(mgl64.Vec3{x, 0, z})
	c.Triangles.Get(e).Mesh = m
	return e
}

func overview(g *playtest.Game) *image.RGBA { return g.ShotFrom(0, 5, 4, 0, -40) }

func wantSame(t *testing.T, what string, got, want *image.RGBA, tolerance int) {
	t.Helper()
	if share := playtest.Difference(got, want, tolerance); share > 0 {
		t.Errorf("%s: %v of the picture differs, want none", what, share)
	}
}

func TestHidingAnEntityHidesAllBelowItWithTheirShadowsAndLights(t *testing.T) {
	g := drawn(t, litYard)
	empty := overview(g)
	parent := spawnMesh(g, card(mesh.Plain(1, 0, 0)), -1, -2)
	child := spawnMesh(g, card(mesh.Plain(0, 0, 1)), 2, 0)
	c.Transform.Get(child).Parent = parent.Entity()
	grandchild := spawnMesh(g, nil, 1, 1)
	c.Transform.Get(grandchild).Parent = child.Entity()
	c.Light.SetValue(grandchild, c.LightData{At: mgl64.Vec3{0, 1, 0}, Color: mesh.White, Intensity: 1})
	c.Opening.SetValue(grandchild, c.NewMirror(1, 1))
	shown := overview(g)
	if playtest.Difference(shown, empty, 0) == 0 {
		t.Fatal("the entities are not in view")
	}

	parent.AddComponent(c.Hidden)
	wantSame(t, "hidden", overview(g), empty, 0)
	parent.RemoveComponent(c.Hidden)
	wantSame(t, "shown again", overview(g), shown, 0)
}

func TestAHiddenEntityIsStillSolid(t *testing.T) {
	g := drawn(t, yard)
	spawnMesh(g, card(nil), 0, -2).AddComponent(c.Hidden)
	g.Play("200 forward")
	if got := g.Feet().Z(); got < -2 || got > -1 {
		t.Errorf("the player stopped at z = %v, want just short of -2", got)
	}
}

func TestAHiddenMeshStaysUploadedUntilItsEntityGoes(t *testing.T) {
	g := drawn(t, yard)
	e := spawnMesh(g, card(nil), 0, -2)
	g.Shot()
	e.AddComponent(c.Hidden)
	g.Shot()
	onHiding := c.Frame.Get(g.World).Stats.RetiredMeshes
	e.Remove()
	g.Shot()
	if onRemoval := c.Frame.Get(g.World).Stats.RetiredMeshes; onHiding != 0 || onRemoval != 1 {
		t.Errorf("got %d meshes freed on hiding and %d on removal, want 0 and 1", onHiding, onRemoval)
	}
}

func TestHiddenFollowsAChangingHierarchy(t *testing.T) {
	g := playtest.NewDrawn(t, 8, 8, playtest.World(yard))
	random, m := rand.New(rand.NewPCG(1, 2)), card(nil)
	entities := make([]*ecs.Entry, 12)
	pick := func() *ecs.Entry {
		i := random.IntN(len(entities))
		if entities[i] == nil || !entities[i].Valid() {
			entities[i] = spawnMesh(g, m, 0, 0)
		}
		return entities[i]
	}
	for frame := range 400 {
		for range 3 {
			changeAtRandom(random, pick(), pick())
		}
		g.Shot()
		if got, want := c.Frame.Get(g.World).Stats.SceneTriangles, shownTriangles(g.World); got != want {
			t.Fatalf("frame %d: got %d triangles, want %d", frame, got, want)
		}
	}
}

func changeAtRandom(random *rand.Rand, e, other *ecs.Entry) {
	switch random.IntN(8) {
	case 0:
		e.AddComponent(c.Hidden)
	case 1, 2:
		e.RemoveComponent(c.Hidden)
	case 3:
		e.Remove()
	case 4:
		c.Transform.Get(e).Parent = ecs.Null
	default:
		if !c.Within(other, e) {
			c.Transform.Get(e).Parent = other.Entity()
		}
	}
}

// shownTriangles counts the triangles of the entities with no hidden ancestor.
func shownTriangles(w ecs.World) (count int) {
	for e := range c.Triangles.Iter(w) {
		above := e
		for above != nil && !above.HasComponent(c.Hidden) {
			above = c.Parent(above)
		}
		if above == nil {
			count += c.Triangles.Peek(e).Mesh.Len()
		}
	}
	return count
}

func TestATintLooksLikeAMaterialOfThatColor(t *testing.T) {
	for name, world := range map[string]string{"lit": litYard, "unlit": yard} {
		for _, transparency := range []float32{0, 0.5} {
			colored := func(r, g, b float32) *mesh.Mesh {
				return card(&mesh.Material{Color: mesh.RGB{r, g, b}, Transparency: transparency})
			}
			tinted, built, shared := drawn(t, world), drawn(t, world), colored(1, 1, 1)
			spawnMesh(tinted, shared, -2, -2)
			e := spawnMesh(tinted, shared, 2, -2)
			spawnMesh(tinted, shared, 0, 8) // the other game has cards there, which cut the floor's lightmap
			plain := overview(tinted)
			c.Tint.SetValue(e, mesh.RGB{1, 0.5, 0})
			// Each mesh has a copy out of sight, so that in both games the cards are instances, and come after the floor.
			// With antialiasing, the order changes where a pixel that they share with the floor is shaded.
			for i, m := range []*mesh.Mesh{shared, colored(1, 0.5, 0)} {
				spawnMesh(built, m, float64(4*i-2), -2)
				spawnMesh(built, m, 0, 8)
			}

			wantSame(t, name, overview(tinted), overview(built), 1)
			e.RemoveComponent(c.Tint)
			wantSame(t, name+", with the tint removed", overview(tinted), plain, 0)
		}
	}
}

func TestHiddenAndTintedEntitiesAllocateNothingInASteadyFrame(t *testing.T) {
	g := drawn(t, litYard)
	m := card(nil)
	hidden, tinted := spawnMesh(g, m, -2, -2), spawnMesh(g, m, 2, -2)
	hidden.AddComponent(c.Hidden)
	c.Tint.SetValue(tinted, mesh.RGB{1, 0, 0})
	overview(g)
	got := testing.AllocsPerRun(20, func() {
		c.Transform.Get(hidden).Translate(mgl64.Vec3{0.01, 0, 0})
		c.Tint.Get(tinted)[1] += 0.01
		if err := g.Step(0); err != nil {
			t.Fatal(err)
		}
	})
	if got != 0 {
		t.Errorf("got %v allocations a frame, want 0", got)
	}
}
