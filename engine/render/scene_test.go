package render_test

import (
	"image"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/engine/render"
)

var identity = geom.Identity()

// redTriangle covers the middle of frontFrame.
func redTriangle() *mesh.Mesh {
	corners := [3]mesh.Vertex{
		{Position: mgl64.Vec3{-1, -1, -3}}, {Position: mgl64.Vec3{1, -1, -3}}, {Position: mgl64.Vec3{0, 1, -3}},
	}
	return mesh.New([]mesh.Triangle{{Corners: corners, Material: mesh.Plain(1, 0, 0)}})
}

// frontFrame looks along -Z from the origin.
func frontFrame() render.Frame {
	view := render.Perspective(identity, 60, 32, 32)
	view.Near, view.Far = 0.1, 100
	return render.Frame{Size: image.Pt(32, 32), View: &view}
}

func cullFront(scene *render.Scene) render.Stats {
	frame := frontFrame()
	scene.Commit(frame.Settings)
	return scene.Cull(&frame)
}

func TestAStaleHandleDoesNotReachTheNextObjectAtItsIndex(t *testing.T) {
	var scene render.Scene
	scene.Begin(0, 1)
	stale := scene.Add(3)
	m := redTriangle()
	scene.SetMesh(scene.Add(3), m, &identity)
	scene.SetMesh(stale, nil, nil)
	scene.Remove(stale)
	scene.Remove(render.Handle{})
	if got := cullFront(&scene).SceneTriangles; got != m.Len() {
		t.Errorf("got %d triangles, want %d", got, m.Len())
	}
}

func TestANewObjectKeepsNothingOfTheLastAtItsIndex(t *testing.T) {
	var scene render.Scene
	scene.Begin(0, 1)
	scene.SetMesh(scene.Add(3), redTriangle(), &identity)
	scene.Add(3)
	if got := cullFront(&scene).SceneTriangles; got != 0 {
		t.Errorf("got %d triangles, want 0", got)
	}
}

func TestAPortalDoesNotLeadToWhatReplacedItsExit(t *testing.T) {
	facingEye := func(z float64) geom.Opening {
		corners := [4]geom.Vec{{X: -1, Y: -1, Z: z}, {X: 1, Y: -1, Z: z}, {X: 1, Y: 1, Z: z}, {X: -1, Y: 1, Z: z}}
		return geom.NewOpening(corners, &identity)
	}
	var scene render.Scene
	scene.Begin(0, 1)
	exit := scene.Add(1)
	scene.SetOpening(exit, &render.Opening{Shape: facingEye(50)})
	scene.SetOpening(scene.Add(0), &render.Opening{Shape: facingEye(-3), Portal: true, Exit: exit})
	before := cullFront(&scene).Views

	scene.Begin(0, 1)
	scene.SetOpening(scene.Add(1), &render.Opening{Shape: facingEye(50)})
	if after := cullFront(&scene).Views; before != 2 || after != 1 {
		t.Errorf("got %d views and then %d, want 2 and then 1", before, after)
	}
}
