package gltf_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/level/internal/leveltest"
	"github.com/warren/warren/engine/mesh"
)

func TestStripsAndFansWindLikeTheirFirstTriangle(t *testing.T) {
	for mode, order := range map[int][]uint8{5: {0, 1, 3, 2}, 6: {0, 1, 2, 3}} {
		m := triangle().add("VEC3", []float32{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}).add("SCALAR", order).
			primitive(fmt.Sprintf(`"attributes":{"POSITION":2},"indices":3,"mode":%d`, mode)).firstMesh(t)
		want(t, "triangles", m.Len(), 2)
		for face := range uint32(m.Len()) {
			a, b, c := m.Corners(face)
			want(t, fmt.Sprint("a normal in mode ", mode), b.Sub(a).Cross(c.Sub(a)), geom.Vec{Z: 1})
		}
	}
}

func TestPointsAndLinesAreSkippedAndDegenerateTrianglesCount(t *testing.T) {
	const positions = `"attributes":{"POSITION":0}`
	m := triangle().add("SCALAR", []uint16{0, 1, 2, 1, 1, 1}).
		primitive(positions + `,"mode":0},{` + positions + `,"mode":3},{` + positions + `,"indices":2`)
	want(t, "triangles", m.load(t).Summary().Triangles, 2)
}

// sparse has positions with no buffer view, of which two are replaced.
func sparse() *model {
	return triangle().view(bytesOf[uint16](1, 2), "").view(bytesOf[float32](3, 0, 0, 0, 5, 0), "").
		accessor(`"type":"VEC3","componentType":5126,"count":3,` +
			`"sparse":{"count":2,"indices":{"bufferView":2,"componentType":5123},"values":{"bufferView":3}}`).
		primitive(`"attributes":{"POSITION":2}`)
}

func TestSparseAccessors(t *testing.T) {
	leveltest.WantBounds(t, sparse().load(t), mgl64.Vec3{}, mgl64.Vec3{3, 5, 0})
}

func TestInterleavedNormalizedAccessors(t *testing.T) {
	m := triangle().view(bytesOf[int8](9, -128, 0, 0, 9, 127, 0, 0, 9, 0, 127, 0), `,"byteStride":4`).
		accessor(`"bufferView":2,"byteOffset":1,"type":"VEC3","componentType":5120,"count":3,` + normalized).
		primitive(`"attributes":{"POSITION":2}`)
	leveltest.WantBounds(t, m.load(t), mgl64.Vec3{-1, 0, 0}, mgl64.Vec3{1, 1, 0})
}

// compressed has the indices 0, 1 and 2 in meshopt's packing, and a fallback buffer that does not exist.
func compressed() *model {
	m := triangle()
	packed := []byte{0xd1, 0, 4, 4, 0, 0, 0, 0}
	const view = `{"buffer":1,"byteLength":6,"extensions":{"KHR_meshopt_compression":` +
		`{"buffer":0,"byteOffset":%d,"byteLength":%d,"byteStride":2,"count":3,"mode":"INDICES"}}}`
	m.views = append(m.views, fmt.Sprintf(view, len(m.data), len(packed)))
	m.data = append(m.data, packed...)
	return m.accessor(`"bufferView":2,"type":"SCALAR","componentType":5123,"count":3`).
		primitive(`"attributes":{"POSITION":0},"indices":2`).set("extensionsRequired", `["KHR_meshopt_compression"]`)
}

func TestCompressedViews(t *testing.T) { want(t, "area", compressed().load(t).Summary().Area, 2) }

func TestAPrimitiveWithNoNormalsIsFlat(t *testing.T) {
	want(t, "detail", triangle().firstMesh(t).Details[0], mesh.Detail{Crease: mesh.Flat})
}

func TestNormalsAndColorsAreKept(t *testing.T) {
	m := triangle().add("VEC3", slices.Repeat([]float32{0, 0.6, 0.8}, 3)).
		add("VEC4", slices.Repeat([]uint16{65535, 32768, 0, 0}, 3), normalized).
		primitive(`"attributes":{"POSITION":0,"NORMAL":2,"COLOR_0":3}`).firstMesh(t)
	want(t, "detail", m.Details[0], mesh.Detail{Normal: [3]float32{0, 0.6, 0.8}, Color: [4]uint8{255, 188, 0, 1}})
}

func TestEqualGeometryIsShared(t *testing.T) {
	const meshOf = `{"primitives":[{"attributes":{"POSITION":%d},"material":%d}]}`
	l := triangle().add("VEC3", []float32{0, 0, 0, 2, 0, 0, 0, 2, 0}).add("VEC3", []float32{0, 0, 0, 2, 0, 0, 0, 3, 0}).
		set("materials", `[{},{"doubleSided":true}]`).
		set("meshes", fmt.Sprintf("["+meshOf+","+meshOf+","+meshOf+","+meshOf+"]", 0, 0, 2, 0, 0, 1, 3, 0)).
		set("nodes", `[{"mesh":0},{"name":"linked","mesh":0},{"name":"copy","mesh":1},
			{"name":"painted","mesh":2},{"name":"other","mesh":3}]`).load(t)
	first := l.Roots[0].Sectors[0].Mesh
	want(t, "the mesh of a linked node", sectorNamed(t, l, "linked").Mesh, first)
	want(t, "the mesh of a copy", sectorNamed(t, l, "copy").Mesh, first)
	painted := sectorNamed(t, l, "painted").Mesh
	want(t, "the points of another material", &painted.Points[0], &first.Points[0])
	want(t, "whether that material is one-sided", painted.Material(0).OneSided, false)
	want(t, "the height of another shape", sectorNamed(t, l, "other").Mesh.Bounds().Max.Y, 3)
}

func TestASharedMeshCountsOnceTowardTheMemory(t *testing.T) {
	leveltest.SetMemoryLimit(t, 10_000_000)
	const copies, triangles = 200, 3000
	l := triangle().add("SCALAR", slices.Repeat([]uint8{0, 1, 2}, triangles)).
		primitive(`"attributes":{"POSITION":0},"indices":2`).
		set("nodes", "["+strings.Repeat(`{"mesh":0},`, copies)+"{}]").load(t)
	want(t, "triangles", l.Summary().Triangles, copies*triangles)
}
