package level_test

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/level"
)

// corpus is a folder of other people's files, which is no part of the project.
const corpus = "../../../shared/corpus"

type corpusFile struct {
	Path, Kind, Expect string
	Lacks              []string `json:"textures_not_supplied"`
	Answers            struct {
		Triangles, Brushes int
		Starts             []struct{ Origin mgl64.Vec3 } `json:"player_starts"`
		Area               float64
		Bounds             struct{ Min, Max mgl64.Vec3 }
	}
}

func eachCorpusFile(t *testing.T, kind string, check func(*testing.T, corpusFile, *level.Level)) {
	data, err := os.ReadFile(filepath.Join(corpus, "manifest.json"))
	if err != nil {
		t.Skip("no corpus beside the project")
	}
	var manifest struct{ Files []corpusFile }
	if err := json.Unmarshal(data, &manifest); err != nil {
		t.Fatal(err)
	}
	for _, f := range manifest.Files {
		if f.Kind != kind {
			continue
		}
		t.Run(f.Path, func(t *testing.T) {
			l, err := level.Load(nil, filepath.Join(corpus, f.Path))
			if (err != nil) != (f.Expect == "message") || f.Expect == "load-with-warning" && len(l.Problems) == 0 {
				t.Fatalf("expected %s, got %v", f.Expect, l.Problems)
			}
			if err == nil {
				check(t, f, l)
			}
		})
	}
}

func checkGeometry(t *testing.T, f corpusFile, l *level.Level) {
	const tightTolerance = 1e-5
	const looseTolerance = 1e-3
	got := l.Summary()
	want := f.Answers
	off := got.Bounds.Min.Sub(geom.V(want.Bounds.Min)).Len() + got.Bounds.Max.Sub(geom.V(want.Bounds.Max)).Len()
	if got.Triangles != want.Triangles || math.Abs(got.Area/want.Area-1) > looseTolerance ||
		off > tightTolerance*got.Bounds.Half().Len() {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestCorpusSectorFiles(t *testing.T) { eachCorpusFile(t, "nehe", checkGeometry) }

func TestCorpusOBJ(t *testing.T) { eachCorpusFile(t, "obj", checkGeometry) }

func TestCorpusMaps(t *testing.T) {
	eachCorpusFile(t, "map", func(t *testing.T, f corpusFile, l *level.Level) {
		if got := l.Summary().Brushes; got != f.Answers.Brushes {
			t.Errorf("%d brushes, want %d", got, f.Answers.Brushes)
		}
		if starts := f.Answers.Starts; len(starts) > 0 {
			if o := starts[0].Origin; l.Start.Feet != (mgl64.Vec3{o[0], o[2] - 24, -o[1]}.Mul(1.0 / 32)) {
				t.Errorf("the start is %v, for %v", l.Start.Feet, o)
			}
		}
		if want := len(f.Lacks) + 1 - min(1, len(f.Answers.Starts)); len(l.Problems) != want {
			t.Errorf("want %d problems, got\n%v", want, l.Problems)
		}
	})
}
