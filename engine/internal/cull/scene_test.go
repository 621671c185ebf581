package cull_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/cull"
	"github.com/warren/warren/engine/mesh"
)

func TestAHoldDoesNotMakeALoneObjectAnInstance(t *testing.T) {
	var scene cull.Scene
	crate, place := box(mgl64.Vec3{1, 1, 1}), geom.Shift(geom.Vec{Z: -20})
	scene.Set(0, crate, &place)
	scene.Hold(crate)
	scene.Commit()
	view := cull.Perspective(geom.Identity(), 70, 320, 200)
	view.Near, view.Far = 0.01, 100
	var culler cull.Culler
	var list cull.List
	culler.Cull(&scene, &view, cull.Frustum, &list)
	if len(list.Draws) != 1 || len(list.Instances) != 0 {
		t.Errorf("got %d draws and %d instances, want 1 and 0", len(list.Draws), len(list.Instances))
	}
}

func TestAHeldMeshIsRetiredOnlyOnceReleased(t *testing.T) {
	var scene cull.Scene
	crate, place := box(mgl64.Vec3{1, 1, 1}), geom.Identity()
	scene.Set(0, crate, &place)
	scene.Hold(crate)
	scene.Set(0, nil, nil)
	scene.Commit()
	whileHeld := len(scene.Retired)
	scene.Release(crate)
	scene.Commit()
	if whileHeld != 0 || len(scene.Retired) != 1 {
		t.Errorf("got %d retired while held and %d after, want 0 and 1", whileHeld, len(scene.Retired))
	}
}

// flag returns a mesh whose shadow changes with time.
func flag() *mesh.Mesh {
	material := mesh.Plain(1, 1, 1)
	material.Shader = &mesh.Shader{Displaces: true}
	var b mesh.Builder
	b.Box(material, mgl64.Vec3{}, mgl64.Vec3{1, 1, 1})
	return b.Mesh()
}

func TestJustTheAnimatedObjectsChangeWithTime(t *testing.T) {
	var scene cull.Scene
	waving := flag()
	meshes := []*mesh.Mesh{nil, waving, box(mgl64.Vec3{1, 1, 1})}
	random := rand.New(rand.NewPCG(5, 6))
	for frame := range 300 {
		id := random.IntN(20)
		place := geom.Shift(geom.Vec{X: float64(id)})
		scene.Set(id, meshes[random.IntN(len(meshes))], &place)
		scene.Begin(true)
		scene.Seconds++
		scene.Commit()
		var want []geom.Box
		for id, object := range scene.Objects {
			if object.Mesh == waving {
				want = append(want, scene.Box(id))
			}
		}
		got := slices.SortedFunc(slices.Values(scene.Changed), func(a, b geom.Box) int { return int(a.Min.X - b.Min.X) })
		if !slices.Equal(got, want) {
			t.Fatalf("frame %d: got %v, want %v", frame, got, want)
		}
	}
}

func BenchmarkUnloadingAnimatedObjects(b *testing.B) {
	const objects = 20_000
	var scene cull.Scene
	waving := flag()
	for b.Loop() {
		for _, m := range []*mesh.Mesh{waving, nil} {
			for id := range objects {
				place := geom.Shift(geom.Vec{X: float64(id)})
				scene.Set(id, m, &place)
			}
			scene.Commit()
		}
	}
}
