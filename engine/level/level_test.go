package level_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/level/internal/leveltest"
)

func TestFolder(t *testing.T) {
	l, err := level.Load(leveltest.Files("w/a.txt", "INCLUDE c.txt\nPLAYER yaw=5", "w/b.TXT",
		"PLAYER yaw=7\n"+leveltest.Triangle, "w/c.txt", "PLAYER yaw=9\n"+leveltest.Triangle,
		"w/README.txt", "My rooms\n1. Walk about\nLight is dim here\n", "w/notes.md", "x"), "w")
	if err != nil || len(l.Roots) != 2 || l.Summary().Triangles != 2 || l.Start.Yaw != 5 || len(l.Problems) != 1 ||
		l.Problems[0].File != "w/README.txt" {
		t.Errorf("%d roots, start %+v, problems %v", len(l.Roots), l.Start, l.Problems)
	}
}

func TestExpansionIsRefusedBeforeItIsDone(t *testing.T) {
	nest := func(depth, copies int, innermost string) error {
		pairs := []string{fmt.Sprint(depth), innermost}
		for i := range depth {
			pairs = append(pairs, fmt.Sprint(i), strings.Repeat(fmt.Sprintln("INCLUDE", i+1), copies))
		}
		_, err := level.Load(leveltest.Files(pairs...), "0")
		return err
	}
	if err := nest(32, 1, leveltest.Triangle); err != nil {
		t.Error(err)
	}
	for want, err := range map[string]error{
		"limit of 32": nest(33, 1, leveltest.Triangle), "100 million": nest(30, 9, leveltest.Triangle),
		"too many entities": nest(7, 10, leveltest.Triangle),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestNames(t *testing.T) {
	var names level.Names[int]
	top := &level.Scope{Name: "top"}
	east := &level.Scope{Name: "east", Parent: top}
	west := &level.Scope{Name: "west", Parent: top}
	names.Add(east, "door", 1)
	names.Add(west, "Door", 2)
	own, _ := names.Find(east, "door")
	picked, _ := names.Find(east, "west/door")
	if _, err := names.Find(top, "door"); err == nil || own[0] != 1 || picked[0] != 2 {
		t.Errorf("got %v, %v, %v", own, picked, err)
	}
}

func TestAWorldOnANetworkShare(t *testing.T) {
	const wall = "mtllib m.mtl\n" + leveltest.Square + "usemtl m\nf 1 2 3 4\n"
	fsys := leveltest.Files(
		`\\nas\art/w/a.txt`, "INCLUDE ..\\Parts\\m.obj\n"+`INCLUDE \\nas\other\b.txt`, `\\nas\other/b.txt`,
		leveltest.Triangle,
		`\\nas\art/parts/m.obj`, wall, `\\nas\art/parts/m.mtl`, "newmtl m\nmap_Kd ../t.png", `\\nas\art/t.png`,
		leveltest.GrayPNG(1, 1))
	for _, name := range []string{`\\nas\art\w\a.txt`, `\\nas\art\w\`} {
		l, _ := level.Load(fsys, name)
		if got := l.Summary().Triangles; got != 3 || len(l.Problems) > 0 {
			t.Errorf("%s: got %d triangles and %q, want 3 and no problems", name, got, l.Problems)
		}
	}
}
