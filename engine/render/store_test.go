//go:build cgo

package render_test

import (
	"image/color"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/internal/vertex"
	"github.com/warren/warren/engine/mesh"
)

func TestAMeshCanBeDrawnFromOtherVertices(t *testing.T) {
	for name, reach := range map[string]float64{"small": 1, "giant": 1e6} {
		s := newStage(t)
		var b mesh.Builder
		b.Flat(mesh.Plain(1, 1, 1), mgl64.Vec3{-reach, -reach, -2}, mgl64.Vec3{reach, -reach, -2}, mgl64.Vec3{0, reach, -2})
		m := b.Mesh()
		s.scene.SetMesh(s.scene.Add(0), m, &identity)
		s.mustDraw(t)

		green := color.RGBA{0, 255, 0, 255}
		data := vertex.FromMesh(m, false).Split([]uint32{0, 0, 1, 2}, [][3]uint32{{1, 2, 3}})
		vertex.Put(data, vertex.Color, slices.Repeat([]color.RGBA{green}, data.Len()))
		s.renderer.ReplaceVertices(m, data)
		s.mustDraw(t)
		picture, err := s.renderer.Screenshot()
		if err != nil {
			t.Fatal(err)
		}
		if got := picture.RGBAAt(16, 16); got != green {
			t.Errorf("%s: got %v in the middle, want %v", name, got, green)
		}
	}
}
