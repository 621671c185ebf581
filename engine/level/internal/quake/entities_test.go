package quake_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/level/internal/leveltest"
)

// mapEntityText returns an entity. Its keys are written "a=1 b=2,3", with commas for the spaces in a value.
func mapEntityText(class, keys, brushes string) string {
	text := fmt.Sprintf("{\n\"classname\" %q\n", class)
	for pair := range strings.FieldsSeq(keys) {
		key, value, _ := strings.Cut(pair, "=")
		text += fmt.Sprintf("%q %q\n", key, strings.ReplaceAll(value, ",", " "))
	}
	return text + brushes + "}\n"
}

const clipFace = "clip 0 0 0 1 1"

// loadMapEntities loads a map for some game, whose world is one cube.
func loadMapEntities(t *testing.T, game, entities string) *level.Level {
	t.Helper()
	content := "// Game: " + game + "\n" + mapEntityText("worldspawn", "", cube(clipFace)) + entities
	l, err := level.Load(fstest.MapFS{"a.map": {Data: []byte(content)}}, "a.map")
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func translatedEntities(l *level.Level) (entities []level.Entity) {
	for _, sector := range l.Roots[0].Sectors {
		entities = append(entities, sector.Entities...)
	}
	return entities
}

// checkTranslation compares the class and some keys of a map's only entity with "class key=value ...".
func checkTranslation(t *testing.T, game, entity, want string) {
	t.Helper()
	entities := translatedEntities(loadMapEntities(t, game, entity))
	if len(entities) != 1 {
		t.Errorf("got %d entities, want one %s", len(entities), want)
		return
	}
	got := entities[0].Class
	for _, pair := range strings.Fields(want)[1:] {
		key, _, _ := strings.Cut(pair, "=")
		got += " " + key + "=" + entities[0].Keys.Text(key, "")
	}
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWhichEntityIsTheStart(t *testing.T) {
	// In each pair the second is the better start.
	for _, pair := range [][2]string{
		{"info_player_intermission", "info_player_deathmatch"},
		{"info_player_camera", "info_player_coop"},
		{"info_player_spectator", "team_CTF_redspawn"},
		{"info_player_intermission", "team_human_spawn"},
		{"team_CTF_redplayer", "info_player_deathmatch"},
		{"info_player_deathmatch", "info_player_start"},
		{"info_player_start2", "info_player_start"},
		{"info_player_start targetname=base2", "info_player_start"},
		{"info_player_start spawnflags=512", "info_player_start"},
	} {
		worseClass, worseKeys, _ := strings.Cut(pair[0], " ")
		worse := mapEntityText(worseClass, "origin=0,-900,400 "+worseKeys, "")
		better := mapEntityText(pair[1], "origin=64,0,24", "")
		for _, entities := range []string{worse + better, better + worse} {
			start := loadMapEntities(t, "Quake", entities).Start
			if want := (mgl64.Vec3{2, 0, 0}); start == nil || start.Feet != want {
				t.Errorf("%v: got the start %+v, want feet at %v", pair, start, want)
			}
		}
	}
}

func TestACameraAloneIsNoStart(t *testing.T) {
	l := loadMapEntities(t, "Quake", mapEntityText("info_player_intermission", "origin=0,-900,400", ""))
	if l.Start.Placed() {
		t.Errorf("got the start %+v, want none", l.Start)
	}
}

func TestAnEntityOfAnUnknownClassKeepsItsPlaceAndFacing(t *testing.T) {
	checkTranslation(t, "Quake", mapEntityText("target_position", "origin=32,64,96 angle=180", ""),
		"target_position at=1,3,-2 yaw=90")
	checkTranslation(t, "Quake", mapEntityText("func_static", "angle=180",
		leveltest.Brush(64, 0, 0, 128, 64, 64, clipFace)),
		"func_static at=3,1,-1 yaw=90")
}

func TestAChangeOfLevelBecomesAnExit(t *testing.T) {
	volume := leveltest.Brush(64, 0, 0, 128, 32, 128, clipFace)
	for keys, want := range map[string]string{
		"map=e1m2":                    "exit at=3,2,-0.5 size=2,4,1 to=e1m2.map place=",
		"map=e1m2.bsp targetname=out": "exit name=out to=e1m2.map",
		"map=base2$base1":             "exit to=base2.map place=base1",
		"map=intro.cin+*base2$door":   "exit to=base2.map place=door",
	} {
		checkTranslation(t, "Quake", mapEntityText("trigger_changelevel", keys, volume), want)
	}
	checkTranslation(t, "Quake 2", mapEntityText("target_changelevel", "targetname=out map=base2", ""),
		"exit name=out to=base2.map")
}

func TestWhatIsLeftOutAtNormalSkill(t *testing.T) {
	for _, class := range []string{"func_door", "func_wall", "func_illusionary", "func_train"} {
		l := loadMapEntities(t, "Quake", mapEntityText(class, "spawnflags=512",
			leveltest.Brush(64, 0, 0, 96, 32, 32, clipFace)))
		if got := l.Summary(); got.Bounds.Max.X != 1 {
			t.Errorf("%s: got %+v, want the world's cube alone", class, got)
		}
	}
}

func TestDoorsAreLinkedAsABruteForceSearchLinksThem(t *testing.T) {
	const count, side = 60, 16
	random := rand.New(rand.NewPCG(3, 4))
	var corners [count][2]int
	var entities strings.Builder
	for i := range corners {
		x, y := 8*random.IntN(30), 8*random.IntN(30)
		corners[i] = [2]int{x, y}
		entities.WriteString(mapEntityText("func_door", "", leveltest.Brush(x, y, 0, x+side, y+side, side, clipFace)))
	}
	var group [count]int
	for i := range group {
		group[i] = i
	}
	for range count {
		for i, a := range corners {
			for j, b := range corners {
				if max(a[0]-b[0], b[0]-a[0], a[1]-b[1], b[1]-a[1]) <= side {
					group[i] = min(group[i], group[j])
				}
			}
		}
	}
	doors := translatedEntities(loadMapEntities(t, "Quake", entities.String()))
	for i := range count {
		for j := range i {
			team := doors[i].Keys.Text("team", "")
			got := team != "" && team == doors[j].Keys.Text("team", "")
			if want := group[i] == group[j]; got != want {
				t.Errorf("the doors at %v and %v: got linked %v, want %v", corners[i], corners[j], got, want)
			}
		}
	}
}

func TestLaterGamesGiveSpawnflagsOtherMeanings(t *testing.T) {
	volume := leveltest.Brush(64, 0, 0, 128, 32, 128, clipFace)
	for _, test := range []struct{ game, class, keys, want string }{
		{"Quake", "trigger_multiple", "spawnflags=1", "trigger on=signal"},
		{"Quake 2", "trigger_multiple", "spawnflags=1", "trigger on="}, // monsters fire it too
		{"Quake 2", "func_door", "spawnflags=8", "door wait=3"},        // monsters do not open it
		{"Half-Life", "func_door", "spawnflags=512", "door wait=3"},    // likewise
		{"Quake 3", "trigger_teleport", "targetname=port", "teleporter armed="},
	} {
		checkTranslation(t, test.game, mapEntityText(test.class, test.keys, volume), test.want)
	}
}

func TestAChangeOfLevelWithNoMapIsAWarning(t *testing.T) {
	const want = `trigger_changelevel does nothing: its "map" key names no map`
	for _, keys := range []string{"", "map=", "map=,", "map=$door"} {
		start := mapEntityText("info_player_start", "", "")
		l := loadMapEntities(t, "Quake", start+mapEntityText("trigger_changelevel", keys, cube(clipFace)))
		if len(l.Problems) != 1 || !strings.Contains(l.Problems.Error(), want) {
			t.Errorf("%q: got %q, want %q", keys, l.Problems, want)
		}
	}
}

func TestWhichBrushEntitiesAreThereAndSolid(t *testing.T) {
	const absent, passable, solid = "absent", "passable", "solid"
	for _, test := range []struct{ game, class, spawnflags, want string }{
		{"Quake", "func_episodegate", "1", absent},
		{"Quake", "func_bossgate", "0", solid},
		{"Quake", "func_unheard_of", "0", solid},
		{"Quake", "func_wall", "1", solid},
		{"Quake", "func_door", "8", solid},
		{"Quake 2", "func_killbox", "0", absent},
		{"Quake 2", "func_wall", "0", solid},
		{"Quake 2", "func_wall", "1", absent},
		{"Quake 2", "func_wall", "2", absent},
		{"Quake 2", "func_wall", "7", solid},
		{"Quake 2", "func_explosive", "1", absent},
		{"Quake 2", "func_object", "1", absent},
		{"Quake 2", "func_door", "8", solid},
		{"Half-Life", "env_bubbles", "0", absent},
		{"Half-Life", "game_zone_player", "0", absent},
		{"Half-Life", "func_escapezone", "0", absent},
		{"Half-Life", "func_wall_toggle", "0", solid},
		{"Half-Life", "func_wall_toggle", "1", absent},
		{"Half-Life", "func_door", "0", solid},
		{"Half-Life", "func_door", "8", passable},
		{"Half-Life", "func_door_rotating", "8", passable},
		{"Half-Life", "func_rotating", "8", solid},
		{"Half-Life", "func_rotating", "64", passable},
		{"Half-Life", "func_conveyor", "2", passable},
	} {
		entity := mapEntityText(test.class, "targetname=it spawnflags="+test.spawnflags, cube("wall 0 0 0 1 1"))
		got := absent
		for _, sector := range loadMapEntities(t, test.game, entity).Roots[0].Sectors[1:] {
			got = solid
			if sector.Mesh.Triangles()[0].Material.Passable {
				got = passable
			}
		}
		if got != test.want {
			t.Errorf("%s's %s with flags %s: got %s, want %s", test.game, test.class, test.spawnflags, got, test.want)
		}
	}
}

func TestAHalfLifeStartHasItsFeetOnTheFloor(t *testing.T) {
	start := mapEntityText("info_player_start", "origin=64,0,36 targetname=in", "")
	if got, want := loadMapEntities(t, "Half-Life", start).Start.Feet, (mgl64.Vec3{2, 0, 0}); got != want {
		t.Errorf("got feet at %v, want %v", got, want)
	}
	checkTranslation(t, "Half-Life", start, "place at=2,0,0")
}
