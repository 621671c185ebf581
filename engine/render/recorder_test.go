package render

import (
	"fmt"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/cull"
	"github.com/warren/warren/engine/internal/freelist"
	"github.com/warren/warren/engine/internal/gpu"
	"github.com/warren/warren/engine/internal/vertex"
	"github.com/warren/warren/engine/mesh"
)

// fakeStore hands out places in one page, and uploads nothing.
type fakeStore struct {
	page      page
	triangles int
	meshes    map[*mesh.Mesh]*storedMesh
	materials map[*mesh.Material]*material
}

func (s *fakeStore) mesh(m *mesh.Mesh) *storedMesh {
	if s.meshes[m] == nil {
		s.meshes[m] = &storedMesh{
			mesh: m, page: &s.page, triangles: freelist.Span{First: s.triangles, Size: m.Len()},
			diagonal: 2 * m.Bounds().Half().Len(),
		}
		s.triangles += m.Len()
	}
	return s.meshes[m]
}

func (s *fakeStore) material(m *mesh.Material) *material {
	if s.materials[m] == nil {
		s.materials[m] = &material{Material: m}
	}
	return s.materials[m]
}

// newRecorder looks along -Z from the origin, at an object for each mesh. Their triangles are stored in that order.
func newRecorder(meshes ...*mesh.Mesh) *recorder {
	view := Perspective(geom.Identity(), 60, 32, 32)
	view.Near, view.Far = 0.1, 100
	store := &fakeStore{meshes: map[*mesh.Mesh]*storedMesh{}, materials: map[*mesh.Material]*material{}}
	store.page.streams = vertex.Needed(meshes[0], false)
	r := &recorder{pass: pass{view: &view}, resources: store, giantSize: 1000}
	for _, m := range meshes {
		store.mesh(m)
		r.objects = append(r.objects, cull.Object{Mesh: m, Place: geom.Identity()})
	}
	r.begin()
	return r
}

// triangleAt returns a triangle that lies so far ahead, and reaches so far to each side.
func triangleAt(m *mesh.Material, distance, reach float64) *mesh.Mesh {
	var b mesh.Builder
	b.Flat(m, mgl64.Vec3{-reach, -reach, -distance}, mgl64.Vec3{reach, -reach, -distance}, mgl64.Vec3{0, reach, -distance})
	return b.Mesh()
}

// everyObject lists the first triangle of each object.
func everyObject(r *recorder) (draws []cull.Draw) {
	for id, o := range r.objects {
		draws = append(draws, cull.Draw{Material: o.Mesh.Material(0), Object: int32(id), Count: 1})
	}
	return draws
}

// wantCommands compares a list with words for its commands. One that draws ranges is the list of their first triangles.
func wantCommands(t *testing.T, list *commandList, want ...string) {
	t.Helper()
	var got []string
	for _, c := range list.commands {
		switch c.operation {
		case drawRanges:
			var triangles []int
			for i := c.part.First; i < c.part.End(); i++ {
				_, first, _ := list.ranges.At(i)
				triangles = append(triangles, first)
			}
			got = append(got, fmt.Sprint(triangles))
		case setInstances:
			got = append(got, fmt.Sprint("set ", c.part.Size))
		case drawInstanced:
			got = append(got, fmt.Sprint(c.copies, " copies, mirrored ", c.state.Mirrored))
		case drawPolygon:
			got = append(got, fmt.Sprint(c.part.Size/c.stored.page.streams.Stride(), " corners"))
		case flush:
			got = append(got, "flush")
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

var (
	stone = mesh.Plain(1, 1, 1)
	wood  = mesh.Plain(1, 0.5, 0)
	glass = &mesh.Material{Transparency: 0.5}
	flame = &mesh.Material{Blending: mesh.BlendAdd}
)

func TestOpaqueTrianglesTakeOneCallForEachMaterialNearestFirst(t *testing.T) {
	r := newRecorder(triangleAt(wood, 1, 1), triangleAt(stone, 2, 1), triangleAt(glass, 3, 1), triangleAt(wood, 4, 1),
		triangleAt(&mesh.Material{Invisible: true}, 5, 1))
	wantCommands(t, r.opaque(everyObject(r), nil), "[0 3]", "[1]")
}

func TestAnotherTransformOrTintTakesAnotherCall(t *testing.T) {
	r := newRecorder(triangleAt(wood, 1, 1), triangleAt(wood, 2, 1), triangleAt(wood, 3, 1))
	r.objects[0].Place.Origin.X = 1
	r.tints = map[int32]mesh.RGB{2: {1, 0, 0}}
	wantCommands(t, r.opaque(everyObject(r), nil), "[0]", "[1]", "[2]")
}

func TestTranslucentTrianglesGoFromBackToFront(t *testing.T) {
	r := newRecorder(triangleAt(glass, 1, 1), triangleAt(glass, 4, 1), triangleAt(flame, 2, 1), triangleAt(glass, 3, 1),
		triangleAt(stone, 5, 1))
	list := r.translucent(everyObject(r), nil)
	wantCommands(t, list, "[1 3]", "[2]", "[0]")
	if got, want := list.commands[1].state, (gpu.State{Blend: gpu.BlendAdd, Depth: gpu.DepthTestOnly}); got != want {
		t.Errorf("got the state %+v for the flame, want %+v", got, want)
	}
}

func TestAShadowMapHasOnlyCastersWithThePlainestProgram(t *testing.T) {
	r := newRecorder(triangleAt(&mesh.Material{NoShadow: true}, 1, 1), triangleAt(flame, 2, 1), triangleAt(wood, 3, 1))
	r.pass.casting = true
	r.pass.features = linearLight | lamps | foggy
	list := r.opaque(everyObject(r), nil)
	wantCommands(t, list, "[2]")
	if got := list.commands[0].variant; got != (variant{}) {
		t.Errorf("got the variant %+v, want one with no features", got)
	}
}

func TestCopiesAreInstancedByWindingUnlessTinted(t *testing.T) {
	m := triangleAt(wood, 1, 1)
	r := newRecorder(m, m, m, m)
	r.objects[1].Place.X.X = -1
	r.tints = map[int32]mesh.RGB{2: {1, 0, 0}}
	wantCommands(t, r.instanced([]int32{0, 1, 2, 3}),
		"[0]", "set 2", "2 copies, mirrored false", "set 1", "1 copies, mirrored true")
}

func TestAGiantTriangleIsClippedToTheViewInItsTurn(t *testing.T) {
	r := newRecorder(triangleAt(wood, 1, 1), triangleAt(wood, 2, 1e6), triangleAt(wood, 3, 1))
	wantCommands(t, r.opaque(everyObject(r), nil), "[0]", "4 corners", "[2]")
}

func TestASoftwareRasterizerIsFlushedEarly(t *testing.T) {
	r := newRecorder(triangleAt(wood, 1, 1), triangleAt(wood, 2, 1))
	r.pass.quality.flushes = true
	r.unflushed = firstFlush - 1
	wantCommands(t, r.opaque(everyObject(r), nil), "[0]", "flush", "[1]")
}

func TestAGPUIsNotFlushedEarly(t *testing.T) {
	r := newRecorder(triangleAt(wood, 1, 1), triangleAt(wood, 2, 1))
	r.unflushed = firstFlush - 1
	wantCommands(t, r.opaque(everyObject(r), nil), "[0 1]")
}

func TestTintsDoNotSplitAShadowMapsCalls(t *testing.T) {
	r := newRecorder(triangleAt(wood, 1, 1), triangleAt(wood, 2, 1))
	r.pass.casting = true
	r.tints = map[int32]mesh.RGB{1: {1, 0, 0}}
	wantCommands(t, r.opaque(everyObject(r), nil), "[0 1]")
}

func TestAMirroredObjectIsDrawnWithTheOtherWinding(t *testing.T) {
	for scale, want := range map[float64]bool{1: false, -1: true} {
		r := newRecorder(triangleAt(wood, 1, 1))
		r.objects[0].Place.X.X = scale
		if got := r.opaque(everyObject(r), nil).commands[0].state.Mirrored; got != want {
			t.Errorf("scaled by %v: got mirrored %v, want %v", scale, got, want)
		}
	}
}

func TestRecordingAgainAllocatesNothing(t *testing.T) {
	r := newRecorder(triangleAt(wood, 1, 1), triangleAt(stone, 2, 1e6), triangleAt(glass, 3, 1))
	draws, copies := everyObject(r), []int32{0}
	got := testing.AllocsPerRun(10, func() {
		r.opaque(draws, nil)
		r.instanced(copies)
		r.translucent(draws, nil)
	})
	if got != 0 {
		t.Errorf("got %v allocations, want 0", got)
	}
}
