package load

import "testing"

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
		if got := cleanPath(name, true); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}
