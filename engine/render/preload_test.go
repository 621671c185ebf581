//go:build cgo

package render_test

import (
	"image"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/engine/render"
)

// addBehind adds boxes of several kinds behind the eye, from an index on.
func (s *stage) addBehind(index int) {
	texture := func() *mesh.Texture { return mesh.NewTexture(image.NewGray(image.Rect(0, 0, 256, 256))) }
	for i, material := range []*mesh.Material{
		{Texture: texture(), Specular: mesh.White},
		{Texture: texture(), Blending: mesh.BlendMask},
		{Glow: texture(), Blending: mesh.BlendAdd, Shading: mesh.Unlit},
	} {
		var b mesh.Builder
		b.Box(material, mgl64.Vec3{float64(i - 1), 0, 5}, mgl64.Vec3{float64(i) - 0.5, 0.5, 6})
		s.scene.SetMesh(s.scene.Add(index+i), b.Mesh(), &identity)
	}
}

// turningReadies reports whether turning round uploads or compiles anything.
func (s *stage) turningReadies(t *testing.T) bool {
	t.Helper()
	before, objects := s.renderer.Readied(), s.renderer.Objects()
	axes := &s.frame.View.Frame
	axes.X, axes.Z = axes.X.Mul(-1), axes.Z.Mul(-1)
	s.mustDraw(t)
	return s.renderer.Readied() != before || s.renderer.Objects() != objects
}

func TestTurningRoundAfterTheFirstFrameUploadsAndCompilesNothing(t *testing.T) {
	for amount, want := range map[render.Preload]bool{render.PreloadAll: false, render.PreloadNone: true} {
		s := newStage(t)
		s.frame.Preload = amount
		s.addBehind(1)
		s.mustDraw(t)
		if got := s.turningReadies(t); got != want {
			t.Errorf("with Preload %d: got work %v, want %v", amount, got, want)
		}
	}
}

func TestWhatComesLaterIsReadiedAsItComes(t *testing.T) {
	s := newStage(t)
	s.mustDraw(t)
	s.addBehind(1)
	s.mustDraw(t)
	if s.turningReadies(t) {
		t.Error("turning round uploaded or compiled something, want nothing")
	}
}

func TestAMeshThatComesLaterIsUploadedThoughItNeedsNoNewShader(t *testing.T) {
	s := newStage(t)
	for index := 1; index <= 2; index++ {
		var b mesh.Builder
		b.Box(nil, mgl64.Vec3{0, 0, 5}, mgl64.Vec3{1, 1, 6}) // behind the eye
		box := b.Mesh()
		s.scene.SetMesh(s.scene.Add(index), box, &identity)
		s.mustDraw(t)
		if !s.renderer.Uploaded(box) {
			t.Errorf("box %d is not uploaded, want it to be after one frame", index)
		}
	}
}

func TestTheFirstLightReadiesEverythingAgain(t *testing.T) {
	s := newStage(t)
	s.addBehind(1)
	s.mustDraw(t)
	s.frame.Environment.Ambient = &mesh.White
	s.mustDraw(t)
	if s.turningReadies(t) {
		t.Error("turning round uploaded or compiled something, want nothing")
	}
}

func TestPreloadingALittleEachFrameGetsThereInTheEnd(t *testing.T) {
	s := newStage(t)
	s.frame.Preload = render.PreloadSome
	s.addBehind(1)
	s.mustDraw(t)
	first := s.renderer.Readied()
	for range 5 {
		s.mustDraw(t)
	}
	if last := s.renderer.Readied(); last[0] == first[0] || last[1] == first[1] || s.turningReadies(t) {
		t.Errorf("got %v after one frame and %v after six, want more each time and then no more", first, last)
	}
}

func TestALargeWorldIsReadiedAroundTheEye(t *testing.T) {
	const inBudget, spacing = 16, 10
	var b mesh.Builder
	for i := range render.PreloadTriangles / inBudget {
		x := float64(i) * 1e-4
		b.Flat(nil, mgl64.Vec3{x, 0, 5}, mgl64.Vec3{x + 1, 0, 5}, mgl64.Vec3{x, 1, 5})
	}
	model := b.Mesh()

	// A row of meshes runs along X, behind the eye.
	s := newStage(t)
	row := make([]*mesh.Mesh, 4*inBudget)
	for i := range row {
		row[i] = new(*model)
		place := identity
		place.Origin.X = float64(i * spacing)
		s.scene.SetMesh(s.scene.Add(i), row[i], &place)
	}
	wantUploaded := func(when string, wanted func(i int) bool) {
		t.Helper()
		for i, m := range row {
			if got := s.renderer.Uploaded(m); got != wanted(i) {
				t.Fatalf("%s: got uploaded = %v for mesh %d, want %v", when, got, i, !got)
			}
		}
	}
	s.mustDraw(t)
	wantUploaded("after loading", func(i int) bool { return i < inBudget })

	last := len(row) - 1
	s.frame.View.Frame.Origin = geom.Vec{X: float64(last * spacing)}
	s.mustDraw(t)
	wantUploaded("a frame after moving", func(i int) bool { return i < inBudget || i == last })
	for range 2 * inBudget {
		s.mustDraw(t)
	}
	wantUploaded("long after moving", func(i int) bool { return i < inBudget || i > last-inBudget })
}
