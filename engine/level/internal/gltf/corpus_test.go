package gltf_test

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/anim"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/mesh"
)

// corpus is a folder of other people's files, which is no part of the project.
const corpus = "../../../../../shared/corpus"

type corpusModel struct {
	Path, Kind string
	Answers    struct {
		Triangles, Lights int
		Area              float64
		Bounds            struct{ Min, Max mgl64.Vec3 }
		Needs             []string
		Clips             []struct {
			Name    string
			Seconds float64
		}
	}
}

func corpusModels(t *testing.T) []corpusModel {
	data, err := os.ReadFile(filepath.Join(corpus, "gltf/manifest.json"))
	if err != nil {
		t.Skip("no corpus beside the project")
	}
	var manifest struct{ Files []corpusModel }
	if err := json.Unmarshal(data, &manifest); err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(manifest.Files, func(m corpusModel) bool { return m.Kind != "gltf" })
}

func TestCorpusModelsGiveTheirAnswers(t *testing.T) {
	const draco = "KHR_draco_mesh_compression"
	for _, model := range corpusModels(t) {
		t.Run(model.Path, func(t *testing.T) {
			l, err := level.Load(nil, filepath.Join(corpus, model.Path))
			if slices.Contains(model.Answers.Needs, draco) {
				if err == nil || !strings.Contains(err.Error(), draco) {
					t.Errorf("got the error %v, want one that names %s", err, draco)
				}
				return
			}
			if len(l.Problems) > 0 {
				t.Fatal(l.Problems)
			}
			checkGeometry(t, l, model)
			checkClips(t, l.Roots[0].Model(), model)
		})
	}
}

func checkGeometry(t *testing.T, l *level.Level, model corpusModel) {
	const tolerance = 1e-3
	want := model.Answers
	got := l.Summary()
	if got.Triangles != want.Triangles || got.Lights != want.Lights {
		t.Errorf("got %d triangles and %d lights, want %d and %d", got.Triangles, got.Lights, want.Triangles, want.Lights)
	}
	if l.Roots[0].Model() != nil {
		got.Area, got.Bounds = measureAtRest(l.Roots[0])
	}
	if math.Abs(got.Area/want.Area-1) > tolerance {
		t.Errorf("got an area of %v, want %v", got.Area, want.Area)
	}
	off := max(got.Bounds.Min.Mgl().Sub(want.Bounds.Min).Len(), got.Bounds.Max.Mgl().Sub(want.Bounds.Max).Len())
	if off > tolerance*want.Bounds.Max.Sub(want.Bounds.Min).Len() {
		t.Errorf("got the bounds %v, want %v", got.Bounds, want.Bounds)
	}
}

func checkClips(t *testing.T, got *anim.Model, model corpusModel) {
	const tolerance = 1e-4
	var clips []*anim.Clip
	if got != nil {
		clips = got.Clips
	}
	if len(clips) != len(model.Answers.Clips) {
		t.Fatalf("got %d clips, want %d", len(clips), len(model.Answers.Clips))
	}
	for i, want := range model.Answers.Clips {
		if clips[i].Name != want.Name || math.Abs(clips[i].Seconds-want.Seconds) > tolerance {
			t.Errorf("got the clip %q of %v s, want %+v", clips[i].Name, clips[i].Seconds, want)
		}
	}
}

// restPlaces returns where each of a model's nodes is in its file.
func restPlaces(model *anim.Model) []geom.Affine {
	places := make([]geom.Affine, len(model.Nodes))
	for i, n := range model.Nodes {
		matrix := mgl64.Translate3D(n.Translation.X, n.Translation.Y, n.Translation.Z).
			Mul4(mgl64.Quat{W: n.Rotation[3], V: mgl64.Vec3(n.Rotation[:3])}.Mat4()).
			Mul4(mgl64.Scale3D(n.Scale.X, n.Scale.Y, n.Scale.Z))
		places[i] = geom.FromMat4(&matrix)
		if n.Parent != anim.NoParent {
			places[i] = places[n.Parent].Mul(&places[i])
		}
	}
	return places
}

// measureAtRest measures a file with its skins and default morph weights applied.
func measureAtRest(f *level.File) (area float64, bounds geom.Box) {
	places := restPlaces(f.Model())
	bounds = geom.NoBox()
	for _, s := range f.Sectors {
		shape := s.Mesh
		if shape == nil {
			continue
		}
		if shape.Rig != nil {
			pose := &mesh.Pose{Weights: f.Model().Nodes[s.Node].Weights}
			for _, joint := range shape.Rig.Joints {
				matrix := places[joint.Node].Mul(&joint.InverseBind).Mat4()
				var rows mesh.JointMatrix
				for i := range rows {
					for k := range rows[i] {
						rows[i][k] = float32(matrix.At(i, k))
					}
				}
				pose.Joints = append(pose.Joints, rows)
			}
			shape = shape.Posed(pose)
		}
		ownArea, ownBounds := shape.Measure(new(worldOf(s)))
		area += ownArea
		bounds = bounds.Union(ownBounds)
	}
	return area, bounds
}

// worldOf returns where a sector is in its file.
func worldOf(s *level.Sector) geom.Affine {
	matrix := mgl64.Ident4()
	for ; s != nil; s = s.Parent {
		matrix = s.Matrix.Mul4(matrix)
	}
	return geom.FromMat4(&matrix)
}

// The wanted intensities are a lamp's watts over 4π², which is how Blender lights a surface 1 m away.
func TestCorpusLightsAreAsBrightAsTheirAuthorsSawThem(t *testing.T) {
	corpusModels(t)
	const perWatt = 1 / (4 * math.Pi * math.Pi)
	for path, want := range map[string]float64{
		"playcanvas-lights/Lights.glb":                5 / math.Pi, // as written, as its reference pictures have it
		"playcanvas-lights/geometry-camera-light.glb": 1000 * perWatt,
		"tetra3d/sectors.glb":                         1000 * perWatt,
		"tetra3d/lighting.glb":                        2000 * perWatt,
		"tetra3d/baking.glb":                          500 * perWatt,
	} {
		l, err := level.Load(nil, filepath.Join(corpus, "gltf", path))
		if err != nil {
			t.Fatal(err)
		}
		wantNear(t, path, lightsOf(l)[0].Intensity, want)
	}
}
