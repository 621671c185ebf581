package save_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
)

// version2 was saved in the game below, and must open for ever: it pins the spelling
// of every kind of key by which a save knows an entity. Never write it again.
const version2 = "testdata/version2.json"

func TestAStoredSaveOfVersion2OpensWhole(t *testing.T) {
	fsys := files(
		"one.txt", ground+`INCLUDE room.txt at=0.25,0,0
INCLUDE room.txt at=-1.5,0,0
ENTITY coin at=3,1,1
ENTITY coin at=3,1,1
ENTITY coin at=4,1,1 yaw=10
ENTITY coin at=4,1,1 yaw=20
LIGHT at=1,2,3
MIRROR
0 0 -9
1 0 -9
1 1 -9
0 1 -9
`+wall("gate")+door,
		"room.txt", "ENTITY coin at=0,1,0",
		"two.map", "{\n\"classname\" \"worldspawn\"\n"+brush(-512, -512, -16, 512, 512, 0)+"}\n"+
			"{\n\"classname\" \"info_player_start\"\n\"origin\" \"0 0 24\"\n}\n"+
			"{\n\"classname\" \"func_door\"\n\"angle\" \"-1\"\n\"wait\" \"-1\"\n"+brush(32, -32, 0, 48, 32, 72)+"}\n")
	dogs := atStartup(func(w ecs.World) { w.CreateMany(2, pet) })
	g := playFrom(t, fsys, "one.txt", dogs)
	g.loadMissing(version2, "placeholder").wantLevel("two.map")
	var risen []float64
	for e := range c.Sector.Iter(g.World) {
		risen = append(risen, c.Position(e).Y())
	}
	if want := []float64{0, 2}; !slices.Equal(risen, want) || *score.Get(g.World) != 4 {
		t.Errorf("the map's sectors are at heights %v and the score is %d, want %v and 4",
			risen, *score.Get(g.World), want)
	}

	if strings.Contains(g.problems.Error(), "not restored") {
		t.Errorf("got the problems %q, want only the texture", g.problems)
	}

	g.problems = nil
	g.goTo("one.txt")
	g.wantAt("gate", mgl64.Vec3{0, 2, 0})
	if got, want := coinPlaces(g.World), []float64{-1.5, 3, 4}; !slices.Equal(got, want) {
		t.Errorf("got coins at %v, want %v", got, want)
	}
	_, lit := c.Light.First(g.World)
	_, mirrored := c.Opening.First(g.World)
	if lit || mirrored || g.count(pet) != 1 || len(g.problems) > 0 {
		t.Errorf("got a light: %v, a mirror: %v, %d pets and the problems %q; want one pet and nothing else",
			lit, mirrored, g.count(pet), g.problems)
	}
}
