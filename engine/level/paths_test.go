package level_test

import (
	"testing"

	"github.com/warren/warren/engine/level"
)

func TestWindowsPathsKeepTheirVolume(t *testing.T) {
	for name, want := range map[string]string{
		`\\nas\art\maps\..\a.txt`:  `\\nas\art/a.txt`,
		`//nas/art/a.txt`:          `\\nas\art/a.txt`,
		`\\nas\art\..\..\a.txt`:    `\\nas\art/a.txt`,
		`\\nas\art\`:               `\\nas\art`,
		`\\nas\art/a.txt`:          `\\nas\art/a.txt`,
		`\\wsl$\Ubuntu\home\a.txt`: `\\wsl$\Ubuntu/home/a.txt`,
		`\\?\UNC\nas\art\a.txt`:    `\\nas\art/a.txt`,
		`\\?\C:\maps\a.txt`:        `C:/maps/a.txt`,
		`\\.\C:\maps\a.txt`:        `\\.\C:/maps/a.txt`,
		`C:\..\a.txt`:              `C:/a.txt`,
		`C:\`:                      `C:/`,
		`maps\.\a.txt`:             `maps/a.txt`,
	} {
		if got := level.CleanPath(name, true); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestAWorldOnANetworkShare(t *testing.T) {
	fsys := files(
		`\\nas\art/w/a.txt`, "INCLUDE ..\\Parts\\m.obj\n"+`INCLUDE \\nas\other\b.txt`, `\\nas\other/b.txt`, triangle,
		`\\nas\art/parts/m.obj`, wall, `\\nas\art/parts/m.mtl`, "newmtl m\nmap_Kd ../t.png", `\\nas\art/t.png`, row(tan))
	for _, name := range []string{`\\nas\art\w\a.txt`, `\\nas\art\w\`} {
		l, _ := level.Load(fsys, name)
		if got := l.Summary().Triangles; got != 3 || len(l.Problems) > 0 {
			t.Errorf("%s: got %d triangles and %q, want 3 and no problems", name, got, l.Problems)
		}
	}
}
