package save_test

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/systems"
	"github.com/warren/warren/systems/save"
)

func TestReferencesLeadToTheSameEntities(t *testing.T) {
	world := ground + wall("rock")
	g := play(t, world)
	rex, dead := g.World.Spawn(), g.World.Spawn()
	dead.Remove()
	friends := []ecs.Entity{g.Player().Entity(), g.Find("rock").Entity(), rex.Entity(), ecs.Null, dead.Entity()}
	pet.SetValue(rex, petData{"Rex", map[string][]ecs.Entity{"best": friends}})

	other := play(t, world)
	other.World.CreateMany(9, pet)
	other.load(g.save())
	rex = pet.MustFirst(other.World)
	got := pet.Get(rex).Friends["best"]
	want := [4]ecs.Entity{other.Player().Entity(), other.Find("rock").Entity(), rex.Entity(), ecs.Null}
	if [4]ecs.Entity(got) != want || other.count(pet) != 1 {
		t.Errorf("got %d pets and the friends %v, want one with %v", other.count(pet), got, want)
	}
	if got[4] == ecs.Null || other.World.Valid(got[4]) {
		t.Errorf("the dead friend is %v, want a dead entity", got[4])
	}
}

func TestChangesOutliveASecondSave(t *testing.T) {
	world := ground + wall("rock") + wall("box")
	g := play(t, world)
	c.Transform.Get(g.Find("rock")).SetPosition(mgl64.Vec3{1, 2, 3})
	g.Find("box").Remove()
	for range 3 {
		g.Play("2")
		g = play(t, world).load(g.save())
		g.wantAt("rock", mgl64.Vec3{1, 2, 3})
		g.wantGone("box")
	}
}

func TestLoadingUndoesWhatHappenedAfterTheSave(t *testing.T) {
	g := play(t, ground+wall("rock")+wall("box"))
	*score.Get(g.World) = 3
	g.Play("10")
	name := g.save()

	*score.Get(g.World) = 9
	c.Transform.Get(g.Find("rock")).SetPosition(mgl64.Vec3{1, 2, 3})
	g.Find("box").Remove()
	g.World.Spawn(pet)
	g.Player().AddComponent(pet)
	g.Play("30 forward")
	g.load(name)
	g.wantAt("rock", mgl64.Vec3{})
	g.wantAt("box", mgl64.Vec3{})
	if got := *score.Get(g.World); got != 3 || g.count(pet) != 0 || g.Clock.Tick != 10 || g.Feet() != (mgl64.Vec3{}) {
		t.Errorf("got score %d, %d pets, tick %d and feet %v; want 3, 0, 10 and the origin",
			got, g.count(pet), g.Clock.Tick, g.Feet())
	}
}

func TestLoadingDoesNotFireTheTriggerThatThePlayerStandsIn(t *testing.T) {
	world := ground + "ENTITY trigger at=0,1,0 size=4,2,4"
	entries := 0
	counter := building(func(w ecs.World) { c.Entered.Subscribe(w, func(ecs.World, c.Contact) { entries++ }) })
	g := play(t, world, counter)
	g.Play("5")
	name := g.save()
	g.load(name).Play("5")
	play(t, world, counter).load(name).Play("5")
	if entries != 1 {
		t.Errorf("the trigger was entered %d times, want once", entries)
	}
}

func TestAHeldKeyIsNotPressedAgainByLoading(t *testing.T) {
	g := play(t, ground)
	g.Play("120 jump") // long enough to land
	other := play(t, ground).load(g.save())
	other.Play("10 jump")
	if got := other.Feet().Y(); got != 0 {
		t.Errorf("the feet are at height %v, want 0", got)
	}
}

func TestARemovedPlayerReturnsWithAllItsComponents(t *testing.T) {
	unsaved := ecs.NewComponentType[string]()
	g := play(t, ground, atStartup(func(w ecs.World) { unsaved.SetValue(c.Player.MustFirst(w), "from startup") }))
	g.Play("30 forward\n30")
	feet := g.Feet()
	name := g.save()
	g.Player().Remove()
	g.Play("2")
	g.load(name).Play("2")
	if g.Feet() != feet || !g.Player().HasComponent(unsaved) {
		t.Errorf("the player is at %v, with its own component: %v; want %v and true",
			g.Feet(), g.Player().HasComponent(unsaved), feet)
	}
}

func TestALevelWhoseRootWasRemovedCanBeLoadedAgain(t *testing.T) {
	g := play(t, ground+wall("rock"))
	whole := g.save()
	c.Parent(c.Parent(g.Find("rock"))).Remove()
	empty := g.save()
	g.load(whole).wantAt("rock", mgl64.Vec3{})
	g.load(empty).wantGone("rock")
}

func TestTheFieldOfViewAndTheBobAreNotLoaded(t *testing.T) {
	g := play(t, ground)
	name := g.save()
	c.Camera.Get(g.Player()).FOV = 95
	c.WalkBob.Get(g.Player()).Height = 0
	g.load(name)
	fov := c.Camera.Get(g.Player()).FOV
	bob := c.WalkBob.Get(g.Player()).Height
	if fov != 95 || bob != 0 {
		t.Errorf("got the field of view %v and the bob %v, want 95 and 0", fov, bob)
	}
}

func TestInfinityIsSaved(t *testing.T) {
	best := ecs.NewResource[struct{ Seconds float64 }]()
	register := building(func(w ecs.World) { c.SaveResource(w, "best", best) })
	g := play(t, ground, register)
	best.Get(g.World).Seconds = math.Inf(1)
	if got := best.Get(play(t, ground, register).load(g.save()).World).Seconds; !math.IsInf(got, 1) {
		t.Errorf("got %v, want +Inf", got)
	}
}

func TestWhatCannotBeSavedIsRefusedWhenItIsRegistered(t *testing.T) {
	for want, register := range map[string]func(ecs.World){
		"field health":  func(w ecs.World) { c.Save(w, "a", ecs.NewComponentType[struct{ health int }]()) },
		"field OnDeath": func(w ecs.World) { c.SaveResource(w, "a", ecs.NewResource[struct{ OnDeath func() }]()) },
		`as "body"`:     func(w ecs.World) { c.Save(w, "body", pet) },
	} {
		_, err := engine.New(systems.Simulation(building(register))...)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestABadSaveIsNamedAndLeftAlone(t *testing.T) {
	g := play(t, ground)
	pet.SetValue(g.World.Spawn(), petData{Name: "Rex"})
	data, _ := os.ReadFile(g.save())
	good := string(data)
	for content, want := range map[string]string{
		good[:len(good)/2]:                     "damaged",
		"":                                     "damaged",
		ground:                                 "not a saved game",
		strings.Replace(good, "Rex", "Rax", 1): "damaged",
		strings.Replace(good, `"version":2`, `"version":3`, 1): "newer",
	} {
		name := filepath.Join(t.TempDir(), "save")
		_ = os.WriteFile(name, []byte(content), 0o666)
		for _, err := range []error{save.Read(g.World, name), save.Write(g.World, name)} {
			after, _ := os.ReadFile(name)
			if err == nil || !strings.Contains(err.Error(), want) || !bytes.Equal(after, []byte(content)) {
				t.Errorf("got %v and the file %.40q, want %q and %.40q", err, after, want, content)
			}
		}
	}
}

func TestASaveThatAnEditorHasRewrittenOpens(t *testing.T) {
	g := play(t, ground)
	*score.Get(g.World) = 4
	name := g.save()
	data, _ := os.ReadFile(name)
	rewritten := "\uFEFF" + strings.ReplaceAll(string(data), `{"`, "{\r\n\t\"") + "\r\n"
	_ = os.WriteFile(name, []byte(rewritten), 0o666)
	if got := *score.Get(play(t, ground).load(name).World); got != 4 {
		t.Errorf("got the score %d, want 4", got)
	}
}

func TestASaveAtACheckpointHoldsWhatTheSameTickSetOff(t *testing.T) {
	const box = " at=0,1,0 size=2,2,2"
	world := ground + "ENTITY trigger name=checkpoint" + box + "\n" +
		"ENTITY trigger target=north once=yes" + box + "\n" + wall("gate") + door
	g := play(t, world)
	var name string
	c.Entered.Subscribe(g.World, func(_ ecs.World, contact c.Contact) {
		if contact.Entity == g.Find("checkpoint").Entity() {
			name = g.save()
		}
	})
	g.Play("1")
	other := play(t, world).load(name)
	other.Play("120")
	other.wantAt("gate", open)
}

func TestASignalThatIsStillQueuedIsNotLost(t *testing.T) {
	world := ground + wall("gate") + door
	g := play(t, world)
	c.Signal.Publish(g.World, c.Contact{Entity: g.Find("north").Entity()})
	other := play(t, world).load(g.save())
	other.Play("120")
	other.wantAt("gate", open)
}

func TestHidingAndTintingAreSaved(t *testing.T) {
	world := ground + wall("gate") + wall("box")
	red := mesh.RGB{1, 0, 0}
	g := play(t, world)
	g.Find("gate").AddComponent(c.Hidden)
	c.Tint.SetValue(g.Find("box"), red)

	loaded := play(t, world).load(g.save())
	if !loaded.Find("gate").HasComponent(c.Hidden) {
		t.Error("the gate is no longer hidden")
	}
	if box := loaded.Find("box"); !box.HasComponent(c.Tint) || c.Tint.GetValue(box) != red {
		t.Error("the box is no longer red")
	}
}
