package playtest

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
)

// Difference returns the share of pixels in which some colour differs by more
// than tolerance, out of 255. Pictures of different sizes differ wholly.
func Difference(a, b image.Image, tolerance int) float64 {
	area := a.Bounds()
	if area != b.Bounds() {
		return 1
	}
	far := func(p, q uint32) bool { return int(max(p, q)>>8-min(p, q)>>8) > tolerance }
	differing := 0
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			ar, ag, ab, _ := a.At(x, y).RGBA()
			br, bg, bb, _ := b.At(x, y).RGBA()
			if far(ar, br) || far(ag, bg) || far(ab, bb) {
				differing++
			}
		}
	}
	return float64(differing) / float64(area.Dx()*area.Dy())
}

// Match fails the test unless a Shot looks like a PNG file, give or take what
// drivers differ by: 1% of the pixels may be off by more than 24. If
// WARREN_UPDATE is set in the environment, it writes the file instead.
func (g *Game) Match(name string) {
	g.t.Helper()
	got := g.Shot()
	if os.Getenv("WARREN_UPDATE") != "" {
		var encoded bytes.Buffer
		g.must(png.Encode(&encoded, got))
		g.must(os.MkdirAll(filepath.Dir(name), 0o777))
		g.must(os.WriteFile(name, encoded.Bytes(), 0o666))
	}
	stored, err := os.ReadFile(name)
	if err != nil {
		g.t.Fatalf("%v; run the test with WARREN_UPDATE=1 to write it", err)
	}
	want, err := png.Decode(bytes.NewReader(stored))
	g.must(err)
	if share := Difference(got, want, 24); share > 0.01 {
		g.t.Errorf("%.1f%% of the picture differs from %s; if it should, run the test with WARREN_UPDATE=1", 100*share, name)
	}
}
