//go:build cgo

package render_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"math"
	"os"
	"path"
	"testing"

	"golang.org/x/image/draw"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/systems/camera"
	"github.com/warren/warren/systems/playtest"
	"github.com/warren/warren/systems/scene"
)

const corpus = "../../../shared/corpus"

// referencePicture is one that three.js drew of a model in the corpus.
type referencePicture struct {
	Path, Model, Clip string
	Time              float64
	Ambient           float32
	Sun               *struct{ Toward [3]float64 }
	Camera            struct {
		Position              [3]float64
		Yaw, Pitch, Near, Far float64
	}
}

// thumbnail returns the colors of a picture that has been shrunk, so that edges and fine detail do not count.
func thumbnail(picture image.Image) []uint8 {
	small := image.NewRGBA(image.Rect(0, 0, 80, 45))
	draw.BiLinear.Scale(small, small.Rect, picture, picture.Bounds(), draw.Src, nil)
	for i := 3; i < len(small.Pix); i += 4 {
		small.Pix[i] = 0
	}
	return small.Pix
}

func (r *referencePicture) drawnByWarren(t *testing.T) *image.RGBA {
	ambient := mesh.FromLinear([3]float32{r.Ambient})[0]
	world := fmt.Sprintf("AMBIENT %[1]v %[1]v %[1]v\nPLAYER eye=%v\n", ambient, min(1.6, 16*r.Camera.Near))
	if r.Sun != nil {
		world += fmt.Sprintf("SUN toward=%v,%v,%v\n", r.Sun.Toward[0], r.Sun.Toward[1], r.Sun.Toward[2])
	}
	light := path.Join(t.TempDir(), "light.txt")
	if err := os.WriteFile(light, []byte(world), 0o666); err != nil {
		t.Fatal(err)
	}
	g := playtest.NewDrawn(t, 240, 180, scene.Plugin{Files: []string{light, path.Join(corpus, r.Model)}})
	if r.Clip != "" {
		model, _ := c.Animator.First(g.World)
		if err := c.Animator.Get(model).Start(c.Motion{Clip: r.Clip, Skip: r.Time}); err != nil {
			t.Fatal(err)
		}
		c.Animator.Get(model).Paused = true
		g.Play("2")
	}
	at := r.Camera.Position
	pose := poseOf(at[0], at[1], at[2], r.Camera.Yaw, r.Camera.Pitch)
	lens := camera.Hold(g.World, pose)
	lens.Near, lens.Far = r.Camera.Near, r.Camera.Far
	return g.Shot()
}

func TestCorpusModelsLookAsTheirReferencesDo(t *testing.T) {
	data, err := os.ReadFile(corpus + "/gltf/manifest.json")
	if err != nil {
		t.Skip("there is no corpus")
	}
	var manifest struct{ Pictures []referencePicture }
	if err := json.Unmarshal(data, &manifest); err != nil || len(manifest.Pictures) == 0 {
		t.Fatal("the manifest lists no pictures: ", err)
	}
	for _, reference := range manifest.Pictures {
		file, err := os.Open(path.Join(corpus, reference.Path))
		if err != nil {
			t.Fatal(err)
		}
		picture, err := png.Decode(file)
		if err := cmp.Or(err, file.Close()); err != nil {
			t.Fatal(err)
		}
		var apart, fromBlack float64
		got := thumbnail(reference.drawnByWarren(t))
		for i, want := range thumbnail(picture) {
			apart += math.Abs(float64(got[i]) - float64(want))
			fromBlack += float64(want)
		}
		if apart > 0.2*fromBlack {
			t.Errorf("%s: got %.2f of the difference that a black picture has, want at most 0.2", reference.Path, apart/fromBlack)
		}
	}
}
