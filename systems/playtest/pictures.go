package playtest

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/systems/internal/safefile"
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

// What drivers differ by: this share of the pixels may be off by more than this much.
const (
	matchShare     = 0.01
	matchTolerance = 24
)

// Match fails the test unless a Shot looks like a PNG file, give or take what
// drivers differ by: 1% of the pixels may be off by more than 24. If
// WARREN_UPDATE is set in the environment, it writes the file instead.
//
// Unless the game has chosen a Graphics.Quality, the picture is drawn with
// SoftwareQuality on every driver, so that one file serves machines with and without a GPU.
func (g *Game) Match(name string) {
	g.t.Helper()
	graphics := c.Graphics.Get(g.World)
	chosen := graphics.Quality
	graphics.Quality = cmp.Or(chosen, c.SoftwareQuality)
	got := g.Shot()
	graphics.Quality = chosen

	if os.Getenv("WARREN_UPDATE") != "" {
		var encoded bytes.Buffer
		g.must(png.Encode(&encoded, got))
		g.must(os.MkdirAll(filepath.Dir(name), 0o777))
		g.must(safefile.Write(name, encoded.Bytes()))
	}
	stored, err := os.ReadFile(name)
	if err != nil {
		g.t.Fatalf("%v; run the test with WARREN_UPDATE=1 to write it", err)
	}
	want, err := png.Decode(bytes.NewReader(stored))
	g.must(err)
	if share := Difference(got, want, matchTolerance); share > matchShare {
		g.t.Errorf("%.1f%% of the picture differs from %s; if it should, run the test with WARREN_UPDATE=1",
			100*share, name)
	}
}

// RunInBothQualities runs a package's tests twice: as they are drawn on a software
// rasteriser, and as on a GPU. If WARREN_QUALITY is set, it runs them once. Call it from TestMain:
//
//	func TestMain(m *testing.M) { os.Exit(playtest.RunInBothQualities(m)) }
func RunInBothQualities(m *testing.M) int {
	if os.Getenv(c.QualityVariable) != "" {
		return m.Run()
	}
	for _, quality := range []string{"software", "gpu"} {
		if err := os.Setenv(c.QualityVariable, quality); err != nil {
			fmt.Println(err)
			return 1
		}
		if code := m.Run(); code != 0 {
			fmt.Printf("that was with %s=%s\n", c.QualityVariable, quality)
			return code
		}
	}
	return 0
}
