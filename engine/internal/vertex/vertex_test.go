package vertex

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/gpu"
	"github.com/warren/warren/engine/mesh"
)

// triangle faces +Z. Its second corner is red, and the others have no colour.
func triangle(material *mesh.Material, red uint8) *mesh.Mesh {
	return mesh.New([]mesh.Triangle{{Material: material, Corners: [3]mesh.Vertex{
		{UV: [2]float32{5, 5}},
		{Position: mgl64.Vec3{2, 0, 0}, UV: [2]float32{6, 5}, Color: [4]uint8{red, 0, 0, red}},
		{Position: mgl64.Vec3{0, 2, 0}, UV: [2]float32{5, 6}},
	}}})
}

// full is an interleaved vertex with every stream that FromMesh makes.
type full struct {
	Position [3]float32
	UV       [2]float32
	Normal   [4]int16
	Color    [4]uint8
}

func wantVertex(t *testing.T, interleaved []byte, want full) {
	t.Helper()
	var got full
	if err := binary.Read(bytes.NewReader(interleaved), binary.NativeEndian, &got); err != nil || got != want {
		t.Errorf("got %v (%v), want %v", got, err, want)
	}
}

func TestAMeshHasOnlyTheStreamsThatItNeeds(t *testing.T) {
	unlit := &mesh.Material{Shading: mesh.Unlit}
	for name, c := range map[string]struct {
		data   *Data
		stride int
	}{
		"in an unlit scene":    {FromMesh(triangle(nil, 0), false), 20},
		"of an unlit material": {FromMesh(triangle(unlit, 0), true), 20},
		"with colours":         {FromMesh(triangle(nil, 255), false), 24},
		"lit":                  {FromMesh(triangle(nil, 0), true), 28},
		"displaced":            {FromMesh(triangle(&mesh.Material{Shader: &mesh.Shader{Reach: 1}}, 0), false), 28},
	} {
		if got := c.data.Streams().Stride(); got != c.stride {
			t.Errorf("%s: got %d bytes a vertex, want %d", name, got, c.stride)
		}
	}
}

func TestEveryStreamIsDescribedAndAligned(t *testing.T) {
	for s := range streamCount {
		if s.size() == 0 || s.size()%4 != 0 {
			t.Errorf("stream %d has %d bytes, want a multiple of 4", s, s.size())
		}
	}
}

func TestInterleavingKeepsEveryValue(t *testing.T) {
	d := FromMesh(triangle(nil, 255), true)
	second := int(d.Faces[0][1])
	wantVertex(t, d.Interleave(nil, second, second+1),
		full{[3]float32{2, 0, 0}, [2]float32{6, 5}, [4]int16{0, 0, 32767}, [4]uint8{255, 0, 0, 255}})
}

func TestInterleavingKeepsTheOrderOfVertices(t *testing.T) {
	d := FromMesh(triangle(nil, 255), true)
	want := slices.Concat(d.Interleave(nil, 1, 2), d.Interleave(nil, 2, 3))
	if got := d.Interleave(nil, 1, 3); !bytes.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheLayoutLeavesNoGapForAMissingStream(t *testing.T) {
	got := Set(0).With(Position).With(UV).With(Color).Geometry(3, 1).Layout.Attributes
	want := []gpu.Attribute{
		{Location: int(Position), Type: gpu.Float32, Components: 3, Offset: 0},
		{Location: int(UV), Type: gpu.Float32, Components: 2, Offset: 12},
		{Location: int(Color), Type: gpu.Unorm8, Components: 4, Offset: 20},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSplittingCopiesEveryStream(t *testing.T) {
	d := FromMesh(triangle(nil, 255), true)
	split := d.Split([]uint32{2, 1, 0, 1}, [][3]uint32{{2, 3, 0}})
	if got, want := split.Interleave(nil, 3, 4), d.Interleave(nil, 1, 2); !bytes.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got, want := Get[[2]float32](split, UV, 0), [2]float32{5, 6}; got != want {
		t.Errorf("got the UV %v, want %v", got, want)
	}
}

func TestInterpolationFollowsEachStreamsMeaning(t *testing.T) {
	d := FromMesh(triangle(nil, 255), true)
	turned := geom.Affine{X: geom.Vec{Z: -1}, Y: geom.Vec{Y: 1}, Z: geom.Vec{X: 1}, Origin: geom.Vec{X: 7}}
	for period, uv := range map[float64][2]float32{0: {5.25, 5}, 1: {0.25, 0}, 2: {1.25, 1}} {
		got := d.Interpolate(nil, &Cut{Weights: []geom.Vec{{X: 0.25}}, Place: &turned, Period: period})
		wantVertex(t, got, full{[3]float32{7, 0, -0.5}, uv, [4]int16{32767}, [4]uint8{255, 191, 191, 255}})
	}
}

func TestInterpolationWeighsAllThreeCorners(t *testing.T) {
	d := FromMesh(triangle(nil, 255), true)
	got := d.Interpolate(nil, &Cut{Weights: []geom.Vec{{X: 0.25, Y: 0.5}}, Place: new(geom.Identity())})
	wantVertex(t, got, full{
		[3]float32{0.5, 1, 0}, [2]float32{5.25, 5.5}, [4]int16{0, 0, 32767}, [4]uint8{255, 191, 191, 255},
	})
}

func TestAMirroredTriangleKeepsItsOutwardNormal(t *testing.T) {
	d := FromMesh(triangle(nil, 255), true)
	mirrored := geom.Identity()
	mirrored.X.X = -1
	got := d.Interpolate(nil, &Cut{Weights: []geom.Vec{{X: 1}}, Place: &mirrored})
	wantVertex(t, got, full{[3]float32{-2, 0, 0}, [2]float32{6, 5}, [4]int16{0, 0, 32767}, [4]uint8{255, 0, 0, 255}})
}

func TestRepeatsAreCountedFromTheCornerNearestToTheOrigin(t *testing.T) {
	d := FromMesh(triangle(nil, 255), true)
	shifted := geom.Identity()
	shifted.Origin.X = -2 // which puts the second corner, whose u is 6, at the origin
	got := d.Interpolate(nil, &Cut{Weights: []geom.Vec{{}, {X: 1}, {Y: 1}}, Place: &shifted, Period: 1})
	wantVertex(t, got, full{[3]float32{-2, 0, 0}, [2]float32{-1, 0}, [4]int16{0, 0, 32767}, [4]uint8{255, 255, 255, 255}})
}
