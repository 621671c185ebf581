package save_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/collide"
	"github.com/warren/warren/engine/ecs"
)

// These tests are about the entities that plugins make.

func named(e *ecs.Entry, name string) *ecs.Entry {
	c.Name.SetValue(e, c.NameData{Name: name})
	return e
}

func TestABodyKeepsItsPlaceUnderAPluginsGroup(t *testing.T) {
	g := play(t, ground)
	body := named(spawnAt(g.World, 1, 0, 0), "guard")
	c.Body.SetValue(body, collide.NewBody(1.6))
	c.Transform.Get(body).Parent = spawnAt(g.World, 5, 0, 5).Entity()
	g.Play("5")
	name := g.save()
	entities := g.World.Len()

	for _, other := range []*game{g, play(t, ground)} {
		for range 3 {
			other.load(name).Play("2")
			other.wantAt("guard", mgl64.Vec3{6, 0, 5})
			if c.Parent(other.Find("guard")) == nil || other.World.Len() != entities {
				t.Fatalf("got %d entities and the parent %v, want %d and a parent",
					other.World.Len(), c.Parent(other.Find("guard")), entities)
			}
		}
	}
}

func TestAReferenceToALivingUnsavedEntityStillLeadsToIt(t *testing.T) {
	g := play(t, ground)
	bowl := g.World.Spawn(coin)
	pet.SetValue(g.World.Spawn(), petData{Friends: map[string][]ecs.Entity{"bowl": {bowl.Entity()}}})
	g.load(g.save())
	if got := pet.Get(pet.MustFirst(g.World)).Friends["bowl"][0]; got != bowl.Entity() || !bowl.HasComponent(coin) {
		t.Errorf("got %v, want the living %v", got, bowl.Entity())
	}
}

func TestAReferenceToAnEntityMadeAtStartupLeadsToTheNextRunsOwn(t *testing.T) {
	bowl := atStartup(func(w ecs.World) { w.Spawn(coin) })
	g := play(t, ground, bowl)
	pet.SetValue(g.World.Spawn(), petData{Friends: map[string][]ecs.Entity{"bowl": {coin.MustFirst(g.World).Entity()}}})
	other := play(t, ground+wall("which-shifts-every-number"), bowl).load(g.save())
	got := pet.Get(pet.MustFirst(other.World)).Friends["bowl"][0]
	if want := coin.MustFirst(other.World).Entity(); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAPluginsCameraIsLeftAlone(t *testing.T) {
	var early *ecs.Entry
	g := play(t, ground, atStartup(func(w ecs.World) { early = w.Spawn(c.Transform, c.Camera, coin) }))
	late := g.World.Spawn(c.Transform, c.Camera, coin)
	g.Play("2")
	entities := g.World.Len()
	g.load(g.save())
	if !early.HasComponent(coin) || !late.HasComponent(coin) || g.World.Len() != entities {
		t.Errorf("alive: %v and %v, among %d entities; want both, among %d",
			early.Valid(), late.Valid(), g.World.Len(), entities)
	}
}

func TestAnEntityMadeAtStartupIsRestoredAndNotDoubled(t *testing.T) {
	dog := atStartup(func(w ecs.World) { pet.SetValue(w.Spawn(coin), petData{Name: "Rex"}) })
	g := play(t, ground, dog)
	pet.Get(pet.MustFirst(g.World)).Name = "Max"
	alive := g.save()
	pet.MustFirst(g.World).Remove()
	dead := g.save()

	for _, other := range []*game{g, play(t, ground, dog)} {
		e := pet.MustFirst(other.load(alive).World)
		if other.count(pet) != 1 || pet.Get(e).Name != "Max" || !e.HasComponent(coin) {
			t.Errorf("got %d pets, the first %+v; want one called Max, with its unsaved tag",
				other.count(pet), pet.Get(e))
		}
		if got := other.load(dead).count(pet); got != 0 {
			t.Errorf("got %d pets from the later save, want none", got)
		}
	}
}

func TestWhatIsMadeOnLevelLoadedIsPartOfTheLevel(t *testing.T) {
	decorate := building(func(w ecs.World) {
		c.LevelLoaded.Subscribe(w, func(w ecs.World, _ c.LevelEvent) {
			named(spawnAt(w, 1, 0, 0), "kept").AddComponent(coin)
			named(spawnAt(w, 2, 0, 0), "taken")
		})
	})
	g := play(t, ground, decorate)
	c.Transform.Get(g.Find("kept")).Translate(mgl64.Vec3{0, 4, 0})
	g.Find("taken").Remove()
	name := g.save()
	for _, other := range []*game{g, play(t, ground, decorate)} {
		other.load(name).wantAt("kept", mgl64.Vec3{1, 4, 0})
		other.wantGone("taken")
	}
}

func TestClassesSeeTheSavedResources(t *testing.T) {
	hard := building(func(w ecs.World) {
		c.LevelLoaded.Subscribe(w, func(w ecs.World, _ c.LevelEvent) {
			named(spawnAt(w, float64(*score.Get(w)), 0, 0), "boss")
		})
	})
	fsys := files("one.txt", ground, "two.txt", ground)
	g := playFrom(t, fsys, "one.txt", hard)
	*score.Get(g.World) = 7
	g.goTo("two.txt")
	playFrom(t, fsys, "one.txt", hard).load(g.save()).wantAt("boss", mgl64.Vec3{7, 0, 0})
}

func TestAFieldThatIsLeftOutKeepsWhatTheGameGaveIt(t *testing.T) {
	type enemyData struct {
		Health int
		Shout  func() string `json:"-"`
	}
	enemy := ecs.NewComponentType[enemyData]()
	register := building(func(w ecs.World) {
		c.Save(w, "enemy", enemy)
		c.LevelLoaded.Subscribe(w, func(w ecs.World, _ c.LevelEvent) {
			enemy.SetValue(w.Spawn(), enemyData{10, func() string { return "halt" }})
		})
	})
	g := play(t, ground, register)
	enemy.Get(enemy.MustFirst(g.World)).Health = 4
	g.load(g.save())
	if got := enemy.GetValue(enemy.MustFirst(g.World)); got.Health != 4 || got.Shout == nil {
		t.Errorf("got %+v, want 4 and a function", got)
	}
}

func TestEntitiesThatArePlacedByChanceKeepTheirState(t *testing.T) {
	place := 0.0
	scatter := func(w ecs.World) {
		for range 3 {
			place += 7
			pet.SetValue(spawnAt(w, place, 0, 0), petData{Name: "wild"})
		}
	}
	pets := func(g *game) (all []string) {
		for e := range pet.Iter(g.World) {
			all = append(all, fmt.Sprint(pet.Get(e).Name, c.Position(e)))
		}
		return all
	}
	onLoading := building(func(w ecs.World) {
		c.LevelLoaded.Subscribe(w, func(w ecs.World, _ c.LevelEvent) { scatter(w) })
	})
	for _, plugin := range []engine.Plugin{atStartup(scatter), onLoading} {
		g := play(t, ground, plugin)
		pet.MustFirst(g.World).Remove()
		pet.Get(pet.MustFirst(g.World)).Name = "tame"
		if got, want := pets(play(t, ground, plugin).load(g.save())), pets(g); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnUnnamedEntityThatGainsAComponentKeepsItsState(t *testing.T) {
	extra := ecs.NewTag()
	version := func(components ...ecs.IComponentType) []engine.Plugin {
		return []engine.Plugin{
			building(func(w ecs.World) { c.Save(w, "extra", extra) }),
			atStartup(func(w ecs.World) { w.CreateMany(2, components...) }),
		}
	}
	g := play(t, ground, version(pet)...)
	pet.Get(pet.MustFirst(g.World)).Name = "first"
	e := pet.MustFirst(play(t, ground, version(pet, extra)...).load(g.save()).World)
	if got := pet.Get(e).Name; got != "first" || !e.HasComponent(extra) {
		t.Errorf("got %q, with the new component: %v; want first and true", got, e.HasComponent(extra))
	}
}

func TestAnotherRunsEntityOfTheSameNumberIsNotTakenOver(t *testing.T) {
	g := play(t, ground)
	bowl := g.World.Spawn()
	pet.SetValue(g.Player(), petData{Friends: map[string][]ecs.Entity{"bowl": {bowl.Entity()}}})
	other := play(t, ground)
	stranger := other.World.Spawn()
	got := pet.Get(other.load(g.save()).Player()).Friends["bowl"][0]
	if stranger.Entity() != bowl.Entity() || got == stranger.Entity() || !other.World.Valid(got) {
		t.Errorf("the bowl was %v and is %v, want a new entity and not the stranger, %v",
			bowl.Entity(), got, stranger.Entity())
	}
}

func TestWhatLevelLoadedWritesToANewResourceIsKept(t *testing.T) {
	title := ecs.NewResource[string]()
	fsys := files("one.txt", ground, "two.txt", ground)
	g := playFrom(t, fsys, "one.txt")
	g.goTo("two.txt")
	later := playFrom(t, fsys, "one.txt", building(func(w ecs.World) {
		c.SaveResource(w, "title", title)
		c.LevelLoaded.Subscribe(w, func(w ecs.World, event c.LevelEvent) { *title.Get(w) = event.Name })
	}))
	if got := *title.Get(later.load(g.save()).World); got != "two.txt" {
		t.Errorf("got %q, want two.txt", got)
	}
}
