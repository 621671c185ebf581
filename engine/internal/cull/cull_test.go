package cull_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/cull"
	"github.com/warren/warren/engine/mesh"
)

// town is a scene of walls and crates, some of which share their meshes.
type town struct {
	cull.Scene
	*rand.Rand
	crate *mesh.Mesh
}

func box(size mgl64.Vec3) *mesh.Mesh {
	var b mesh.Builder
	b.Box(mesh.Plain(1, 1, 1), mgl64.Vec3{}, size)
	return b.Mesh()
}

func newTown(seed uint64, objects int) *town {
	t := &town{Rand: rand.New(rand.NewPCG(seed, 1)), crate: box(mgl64.Vec3{0.5, 0.5, 0.5})}
	t.Scale = 1
	for id := range objects {
		t.build(id)
	}
	t.Commit()
	return t
}

func (t *town) place() geom.Affine {
	turn := geom.Rotation(360*t.Float64(), geom.Up(1))
	place := geom.FromMat4(&turn)
	place.Origin = geom.Vec{X: 40*t.Float64() - 20, Y: t.Float64(), Z: 40*t.Float64() - 20}
	return place
}

func (t *town) build(id int) {
	m, place := t.crate, t.place()
	if t.IntN(4) == 0 {
		m = box(mgl64.Vec3{2 + 6*t.Float64(), 4, 0.2})
	}
	t.Set(id, m, &place)
}

// churn moves, replaces and removes objects over some frames.
func (t *town) churn(frames int) {
	for range frames {
		t.Begin(false)
		if id := t.IntN(len(t.Objects)); t.IntN(2) == 0 {
			t.Set(id, nil, nil)
		} else {
			t.build(id)
		}
		t.Commit()
	}
}

// rebuilt returns a scene with the same objects and no past.
func (t *town) rebuilt() *cull.Scene {
	fresh := &cull.Scene{Scale: t.Scale}
	for id, object := range t.Objects {
		fresh.Set(id, object.Mesh, &object.Place)
	}
	fresh.Commit()
	return fresh
}

func (t *town) view() cull.View {
	frame := t.place()
	frame.Origin.Y = 1.2
	view := cull.Perspective(frame, 70, 320, 200)
	view.Near, view.Far = 0.01, 100
	return view
}

type triangleID struct {
	object int32
	face   uint32
}

// countListed returns how often a list has each triangle.
func countListed(scene *cull.Scene, list *cull.List) map[triangleID]int {
	counts := map[triangleID]int{}
	draws := slices.Clone(list.Draws)
	for _, id := range list.Instances {
		draws = append(draws, cull.Draw{Object: id, Count: uint32(scene.Objects[id].Mesh.Len())})
	}
	for _, d := range draws {
		for face := d.First; face < d.First+d.Count; face++ {
			counts[triangleID{d.Object, face}]++
		}
	}
	return counts
}

// firstHit finds the triangle that a ray meets first, by trying them all.
func firstHit(scene *cull.Scene, eye, direction geom.Vec) (hit triangleID, ok bool) {
	nearest := math.Inf(1)
	for id, object := range scene.Objects {
		for face := range uint32(object.Mesh.Len()) {
			a, b, c := object.Mesh.Corners(face)
			a, b, c = object.Place.Point(a).Sub(eye), object.Place.Point(b).Sub(eye), object.Place.Point(c).Sub(eye)
			u, v, w := a.Cross(b).Dot(direction), b.Cross(c).Dot(direction), c.Cross(a).Dot(direction)
			normal := b.Sub(a).Cross(c.Sub(a))
			depth := normal.Dot(a) / normal.Dot(direction)
			if (min(u, v, w) > 0 || max(u, v, w) < 0) && depth > 0.01 && depth < nearest {
				nearest, hit, ok = depth, triangleID{int32(id), face}, true
			}
		}
	}
	return hit, ok
}

func TestEveryTriangleThatARayMeetsIsListed(t *testing.T) {
	var culler cull.Culler
	var list cull.List
	for seed := range uint64(10) {
		town := newTown(seed, 120)
		town.churn(50)
		view := town.view()
		for _, mode := range []cull.Mode{cull.All, cull.Frustum} {
			culler.Cull(&town.Scene, &view, mode, &list)
			listed := countListed(&town.Scene, &list)
			for range 200 {
				hit, ok := firstHit(&town.Scene, view.Eye(), view.Direction(2*town.Float64()-1, 0.6*town.Float64()-0.3))
				if ok && listed[hit] != 1 {
					t.Fatalf("seed %d, mode %v: %+v is listed %d times, want once", seed, mode, hit, listed[hit])
				}
			}
		}
	}
}

func TestOcclusionLeavesOutMuchOfWhatIsInTheFrustum(t *testing.T) {
	var culler cull.Culler
	var list cull.List
	town, triangles := newTown(1, 400), map[cull.Mode]int{}
	for range 20 {
		view := town.view()
		for _, mode := range []cull.Mode{cull.All, cull.Frustum} {
			culler.Cull(&town.Scene, &view, mode, &list)
			triangles[mode] += list.Stats.Triangles
		}
	}
	if triangles[cull.All] > triangles[cull.Frustum]/2 {
		t.Errorf("got %d of %d triangles, want half at most", triangles[cull.All], triangles[cull.Frustum])
	}
}

func TestCullingNothingListsEveryTriangleOnce(t *testing.T) {
	var culler cull.Culler
	var list cull.List
	town := newTown(2, 200)
	town.churn(50)
	view := town.view()
	culler.Cull(&town.Scene, &view, cull.None, &list)
	if got, want := len(countListed(&town.Scene, &list)), town.Triangles(); got != want || list.Stats.Triangles != want {
		t.Errorf("got %d different triangles among %d, want %d of each", got, list.Stats.Triangles, want)
	}
}

func TestBoundsKeepNoTraceOfThePast(t *testing.T) {
	town := newTown(3, 100)
	for frame := range 300 {
		town.churn(1)
		want := geom.NoBox()
		for id, object := range town.Objects {
			if object.Mesh != nil {
				want = want.Union(town.Box(id))
			}
		}
		const rounding = 1e-4
		if got := town.Bounds(); got.Min.Sub(want.Min).Len() > rounding || got.Max.Sub(want.Max).Len() > rounding {
			t.Fatalf("frame %d: got %v, want %v", frame, got, want)
		}
	}
}

func TestTheOrderOfInstancesKeepsNoTraceOfThePast(t *testing.T) {
	for _, objects := range []int{100, 6000} { // for each of the two sorts
		town := newTown(4, objects)
		town.churn(200)
		view := town.view()
		view.Frame.Origin = view.Frame.Z.Mul(30)
		var culler cull.Culler
		var got, want cull.List
		culler.Cull(&town.Scene, &view, cull.Frustum, &got)
		culler.Cull(town.rebuilt(), &view, cull.Frustum, &want)
		if len(want.Instances) < objects/5 || !slices.Equal(got.Instances, want.Instances) {
			t.Errorf("got %v of %d, want %v of %d",
				got.Instances[:5], len(got.Instances), want.Instances[:5], len(want.Instances))
		}
	}
}

func TestDrawsAtOneDistanceGoByTheirObjects(t *testing.T) {
	var scene cull.Scene
	place := geom.Shift(geom.Vec{Z: -20})
	for _, id := range []int{2, 0, 3, 1} {
		scene.Set(id, box(mgl64.Vec3{1, 1, 1}), &place)
		scene.Commit()
	}
	view := cull.Perspective(geom.Identity(), 70, 320, 200)
	view.Near, view.Far = 0.01, 100
	var culler cull.Culler
	var list cull.List
	culler.Cull(&scene, &view, cull.Frustum, &list)
	var got []int32
	for _, d := range list.Draws {
		got = append(got, d.Object)
	}
	if want := []int32{0, 1, 2, 3}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
