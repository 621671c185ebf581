package level

import (
	"slices"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/level/internal/load"
	"github.com/warren/warren/engine/mesh"
)

func TestAFormatWithNoPatternMayBeBinary(t *testing.T) {
	packed := &load.Format{Extensions: []string{".bin"}, Read: func(r *load.Reader) {
		data, err := r.Files.ReadFile(r.File)
		if err != nil {
			r.Errorf("%v", err)
		}
		corners := make([]mesh.Vertex, len(data)/2)
		for i := range corners {
			corners[i].Position = mgl64.Vec3{float64(data[2*i]), float64(data[2*i+1])}
		}
		r.AddPolygon(r.DefaultMaterial(), corners)
		r.Contents.Sectors = []*Sector{{Name: r.Stem(), Matrix: mgl64.Ident4(), Mesh: r.FinishMesh()}}
	}}
	usual := formats
	t.Cleanup(func() { formats = usual })
	formats = append(slices.Clone(formats), packed)

	l, err := Load(fstest.MapFS{"folder/a.BIN": {Data: []byte{0, 0, 4, 0, 0, 3}}}, "folder")
	if got := l.Summary().Area; err != nil || got != 6 {
		t.Errorf("got an area of %v and the error %v, want 6 and none", got, err)
	}
}
