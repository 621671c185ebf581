package level_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/anim"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/mesh"
)

const modelCorpus = "../../../shared/corpus/"

type measuredShape struct {
	Area   float64
	Bounds struct{ Min, Max mgl64.Vec3 }
}

type modelAnswers struct {
	measuredShape
	Needs []string
	Clips []struct {
		Name    string
		Seconds float64
	}
	Poses []struct {
		measuredShape
		Clip string
		Time float64
	}
}

// forEachModel runs a subtest for each of the corpus's glTF files that Warren reads.
func forEachModel(t *testing.T, test func(*testing.T, *level.Level, modelAnswers)) {
	data, err := os.ReadFile(modelCorpus + "gltf/manifest.json")
	if err != nil {
		t.Skip("there is no corpus")
	}
	var manifest struct {
		Files []struct {
			Path, Kind string
			Answers    modelAnswers
		}
	}
	if err := json.Unmarshal(data, &manifest); err != nil {
		t.Fatal(err)
	}
	for _, file := range manifest.Files {
		if file.Kind != "gltf" || slices.Contains(file.Answers.Needs, "KHR_draco_mesh_compression") {
			continue
		}
		t.Run(file.Path, func(t *testing.T) {
			l, err := level.Load(nil, modelCorpus+file.Path)
			if err != nil {
				t.Fatal(err)
			}
			test(t, l, file.Answers)
		})
	}
}

func checkShape(t *testing.T, pose string, got level.Summary, want measuredShape) {
	t.Helper()
	const tolerance = 0.001
	if math.Abs(got.Area-want.Area) > tolerance*want.Area {
		t.Errorf("%s: got area %v, want %v", pose, got.Area, want.Area)
	}
	low, high := got.Bounds.Extent()
	off := max(low.Sub(want.Bounds.Min).Len(), high.Sub(want.Bounds.Max).Len())
	if off > tolerance*want.Bounds.Max.Sub(want.Bounds.Min).Len() {
		t.Errorf("%s: got bounds %v, want %v", pose, got.Bounds, want.Bounds)
	}
}

func TestCorpusModelsHaveTheirClipsAndPoses(t *testing.T) {
	forEachModel(t, func(t *testing.T, l *level.Level, want modelAnswers) {
		checkShape(t, "at rest", l.Summary(), want.measuredShape)
		for _, pose := range want.Poses {
			checkShape(t, pose.Clip, l.SummaryAt(pose.Clip, pose.Time), pose.measuredShape)
		}
		clips := l.Clips()
		if len(clips) != len(want.Clips) {
			t.Fatalf("got %d clips, want %d", len(clips), len(want.Clips))
		}
		for i, clip := range want.Clips {
			if clips[i].Name != clip.Name || math.Abs(clips[i].Seconds-clip.Seconds) > 1e-5 {
				t.Errorf("got the clip %q of %v seconds, want %v", clips[i].Name, clips[i].Seconds, clip)
			}
		}
	})
}

func TestCorpusMeshesStayWithinTheirBounds(t *testing.T) {
	forEachModel(t, func(t *testing.T, l *level.Level, _ modelAnswers) {
		file := l.Roots[0]
		model := file.Model()
		if model == nil || len(model.Clips) == 0 {
			return
		}
		random := rand.New(rand.NewPCG(1, 2))
		sampleAtRandom := func(pose *anim.Pose) {
			clip := model.Clips[random.IntN(len(model.Clips))]
			model.Sample(clip, random.Float64()*clip.Seconds, pose)
		}
		var pose, other anim.Pose
		for round := range 80 {
			sampleAtRandom(&pose)
			blended := round%2 == 1
			if blended {
				sampleAtRandom(&other)
				model.Blend(&pose, &other, random.Float64(), nil)
			}
			matrices := model.Matrices(&pose, nil)
			for _, s := range file.Sectors {
				if s.Mesh == nil || s.Mesh.Rig == nil {
					continue
				}
				var shape mesh.Pose
				model.Shape(&pose, matrices, s.Node, s.Mesh.Rig, &shape)
				_, got := s.Mesh.Posed(&shape).Measure(new(geom.Identity()))
				want := model.Bounds(s.Mesh).Clips
				if blended {
					want = model.Bounds(s.Mesh).Reach
				}
				if !want.Contains(got) {
					t.Fatalf("round %d: %s takes up %v, want it within %v", round, s.Name, got, want)
				}
			}
		}
	})
}
