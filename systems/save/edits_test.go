package save_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
)

// These tests edit the level or the game between saving and loading.

// coinPlaces returns where the coins are along X, in order.
func coinPlaces(w ecs.World) []float64 {
	var places []float64
	for e := range coin.Iter(w) {
		places = append(places, c.Position(e).X())
	}
	slices.Sort(places)
	return places
}

func TestTakenCoinsStayTakenHoweverTheFileIsShuffledAndAddedTo(t *testing.T) {
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 0))
		write := func(places []int) string {
			var b strings.Builder
			b.WriteString(ground)
			for _, i := range random.Perm(len(places)) {
				filler := []string{"", "// a comment\n", fmt.Sprintf("SECTOR s%d\n", random.IntN(1000))}[random.IntN(3)]
				fmt.Fprintf(&b, "%sENTITY coin at=%d,1,0\n", filler, places[i])
			}
			return b.String()
		}
		places := random.Perm(12)
		g := play(t, write(places[:8]))
		for e := range coin.Iter(g.World) {
			if random.IntN(2) == 0 {
				e.Remove()
			}
		}
		want := coinPlaces(g.World)
		for _, added := range places[8:] {
			want = append(want, float64(added))
		}
		slices.Sort(want)
		if got := coinPlaces(play(t, write(places)).load(g.save()).World); !slices.Equal(got, want) {
			t.Fatalf("seed %d: got coins at %v, want %v", seed, got, want)
		}
	}
}

func TestOneOfTwoCoinsInOnePlaceStaysTaken(t *testing.T) {
	world := ground + "ENTITY coin at=1,1,1\nENTITY coin at=1,1,1\n"
	g := play(t, world)
	coin.MustFirst(g.World).Remove()
	if got := coinPlaces(play(t, world).load(g.save()).World); len(got) != 1 {
		t.Errorf("got %d coins, want 1", len(got))
	}
}

func TestEachIncludedCopyKeepsItsOwnCoinWhenAnotherIsInserted(t *testing.T) {
	start := func(includes string) *game {
		return playFrom(t, files("world.txt", ground+includes, "room.txt", "ENTITY coin at=0,1,0"), "world.txt")
	}
	g := start("INCLUDE room.txt at=2,0,0\n")
	coin.MustFirst(g.World).Remove()
	edited := start("INCLUDE room.txt at=1,0,0\nINCLUDE room.txt at=2,0,0\nINCLUDE room.txt at=3,0,0\n")
	if got, want := coinPlaces(edited.load(g.save()).World), []float64{1, 3}; !slices.Equal(got, want) {
		t.Errorf("got coins at %v, want %v", got, want)
	}
}

func TestADoorOutlivesEditsToIt(t *testing.T) {
	const moved = "TRANSLATE 3 0 0\n"
	unnamed := strings.Replace(door, "name=north ", "", 1)
	for _, test := range []struct {
		edit, before, after string
		opened              bool
		want                mgl64.Vec3
	}{
		{"an untouched door is moved", door, moved + door, false, mgl64.Vec3{3, 0, 0}},
		{"an open door is moved", door, moved + door, true, mgl64.Vec3{3, 2, 0}},
		{"it opens further", door, strings.Replace(door, "0,2,0", "0,5,0", 1), true, mgl64.Vec3{0, 5, 0}},
		{"it is given a name", unnamed, door, true, open},
		{"another door is added", door, door + wall("other") + unnamed, true, open},
	} {
		g := play(t, ground+wall("gate")+test.before)
		if test.opened {
			g.open("gate")
		}
		edited := play(t, ground+wall("gate")+test.after).load(g.save())
		edited.Play("5")
		if got := c.Position(edited.Find("gate")); got != test.want {
			t.Errorf("%s: the gate is at %v, want %v", test.edit, got, test.want)
		}
	}
}

func TestADoorThatIsAddedAfterTheSaveWorks(t *testing.T) {
	g := play(t, ground+wall("gate"))
	pet.SetValue(g.Find("gate"), petData{Name: "so that the save mentions it"})
	edited := play(t, ground+wall("gate")+door).load(g.save())
	edited.open("north")
	edited.wantAt("gate", open)
}

func TestWhatHasGoneFromTheLevelIsReported(t *testing.T) {
	g := play(t, ground+wall("gate")+door+wall("box"))
	g.open("north")
	g.Find("box").Remove()
	name := g.save()
	play(t, ground+wall("box")).loadMissing(name, `sector "gate" of file "world" is no longer there`).wantGone("box")
	play(t, ground+wall("gate")).loadMissing(name, `no longer has the component "fixtures.slider"`)
}

// brush returns a box in a Quake map.
func brush(x0, y0, z0, x1, y1, z1 int) string {
	return fmt.Sprintf(`{
( %[1]d 0 0 ) ( %[1]d 1 0 ) ( %[1]d 0 1 ) a 0 0 0 1 1
( %[4]d 0 0 ) ( %[4]d 0 1 ) ( %[4]d 1 0 ) a 0 0 0 1 1
( 0 %[2]d 0 ) ( 0 %[2]d 1 ) ( 1 %[2]d 0 ) a 0 0 0 1 1
( 0 %[5]d 0 ) ( 1 %[5]d 0 ) ( 0 %[5]d 1 ) a 0 0 0 1 1
( 0 0 %[3]d ) ( 1 0 %[3]d ) ( 0 1 %[3]d ) a 0 0 0 1 1
( 0 0 %[6]d ) ( 0 1 %[6]d ) ( 1 0 %[6]d ) a 0 0 0 1 1
}
`, x0, y0, z0, x1, y1, z1)
}

func TestAMapsDoorsOutliveACommentAndANewDoor(t *testing.T) {
	entity := func(keys, brushes string) string {
		return "{\n" + strings.ReplaceAll(keys, "'", `"`) + "\n" + brushes + "}\n"
	}
	world := entity("'classname' 'worldspawn'", brush(-512, -512, -16, 512, 512, 0)) +
		entity("'classname' 'info_player_start'\n'origin' '0 0 24'", "")
	const doorKeys = "'classname' 'func_door'\n'angle' '-1'\n'wait' '-1'"
	played := entity(doorKeys+"\n'targetname' 'far'", brush(256, 0, 0, 272, 64, 72)) +
		entity(doorKeys, brush(32, -32, 0, 48, 32, 72)) +
		entity("'classname' 'trigger_once'\n'target' 'far'", brush(-32, -32, 0, 32, 32, 64))
	heights := func(g *game) (sum float64) {
		for e := range c.Sector.Iter(g.World) {
			sum += c.Position(e).Y()
		}
		return sum
	}
	g := playFrom(t, files("a.map", world+played), "a.map")
	g.Play("120")
	if got := heights(g); got != 4 {
		t.Fatalf("before saving, the doors have risen by %v in all, want 2 each", got)
	}

	edited := "// a comment\n" + world + entity(doorKeys, brush(-400, 0, 0, -384, 64, 72)) + played
	if got := heights(playFrom(t, files("a.map", edited), "a.map").load(g.save())); got != 4 {
		t.Errorf("after loading, the doors have risen by %v in all, want the same two", got)
	}
}

func TestThePlayerIsSizedForALevelsNewEyeHeight(t *testing.T) {
	g := play(t, ground)
	g.Play("30 forward\n30")
	edited := play(t, strings.Replace(ground, "at=0,0,0 eye=1.6", "at=9,0,9 eye=0.8", 1))
	want := c.Walker.GetValue(edited.Player())
	player := edited.load(g.save()).Player()
	got := c.Walker.GetValue(player)
	if !mgl64.FloatEqual(got.Speed, want.Speed) || c.Camera.Get(player).Height != 0.8 {
		t.Errorf("got the speed %v and the eye height %v, want %v and 0.8",
			got.Speed, c.Camera.Get(player).Height, want.Speed)
	}
	if edited.Feet() != g.Feet() {
		t.Errorf("the feet are at %v, want %v", edited.Feet(), g.Feet())
	}
}

func TestALaterGameCanTuneThePlayerAndAddComponents(t *testing.T) {
	name := play(t, ground).save()
	later := play(t, ground, atStartup(func(w ecs.World) {
		c.Walker.Get(c.Player.MustFirst(w)).Speed = 11
		pet.SetValue(c.Player.MustFirst(w), petData{Name: "new"})
	}))
	player := later.load(name).Player()
	if speed := c.Walker.Get(player).Speed; speed != 11 || !player.HasComponent(pet) || pet.Get(player).Name != "new" {
		t.Errorf("got the speed %v and a pet: %v; want 11 and the new pet", speed, player.HasComponent(pet))
	}
}

func TestALaterGameMayChangeItsComponentsFields(t *testing.T) {
	type before struct{ Kept, Dropped, Retyped int }
	type after struct {
		Kept, Added int
		Retyped     string
	}
	old := ecs.NewComponentType[before]()
	current := ecs.NewComponentType(after{Added: 5, Retyped: "default"})
	g := play(t, ground, building(func(w ecs.World) { c.Save(w, "thing", old) }))
	old.SetValue(g.World.Spawn(), before{1, 2, 3})
	name := g.save()

	later := play(t, ground, building(func(w ecs.World) { c.Save(w, "thing", current) }))
	later.loadMissing(name, "no field Dropped").loadMissing(name, "field Retyped")
	if got, want := current.GetValue(current.MustFirst(later.World)), (after{1, 5, "default"}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	play(t, ground).loadMissing(name, `no longer saves the component "thing"`)
}

func TestAnIncludeThatIsGivenANameKeepsItsState(t *testing.T) {
	start := func(keys string) *game {
		return playFrom(t, files("world.txt", ground+"INCLUDE room.txt"+keys, "room.txt", "ENTITY coin at=0,1,0"),
			"world.txt")
	}
	g := start("")
	coin.MustFirst(g.World).Remove()
	if got := coinPlaces(start(" name=hall").load(g.save()).World); got != nil {
		t.Errorf("got coins at %v, want none", got)
	}
}

func TestALaterGameCanTuneThePlayerInALevelOfAnotherEyeHeight(t *testing.T) {
	fsys := files("one.txt", ground, "two.txt", strings.Replace(ground, "eye=1.6", "eye=0.8", 1))
	g := playFrom(t, fsys, "one.txt")
	g.goTo("two.txt")
	later := playFrom(t, fsys, "one.txt", atStartup(func(w ecs.World) {
		c.Walker.Get(c.Player.MustFirst(w)).Speed = 16
	}))
	if got := c.Walker.Get(later.load(g.save()).Player()).Speed; got != 8 {
		t.Errorf("got the speed %v, want 8", got)
	}
}

func TestAPlayerWhoseParentHasGoneFromTheLevelGoesHome(t *testing.T) {
	g := play(t, ground+wall("cart"))
	c.Transform.Get(g.Player()).Parent = g.Find("cart").Entity()
	g.Play("30 forward")
	edited := play(t, ground).loadMissing(g.save(), `"cart"`)
	edited.Play("2")
	if got := edited.Feet(); got != (mgl64.Vec3{}) {
		t.Errorf("the feet are at %v, want the start", got)
	}
}
