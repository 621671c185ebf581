//go:build cgo

package render_test

import (
	"errors"
	"image"
	"runtime"
	"strings"
	"testing"

	"github.com/warren/warren/engine/internal/gpu"
	"github.com/warren/warren/engine/render"
	"github.com/warren/warren/internal/text"
	"github.com/warren/warren/internal/window"
)

// stage is a scene with a renderer, and a second device that lets a test call OpenGL in the same context.
type stage struct {
	scene    render.Scene
	frame    render.Frame
	renderer *render.Renderer
	device   *gpu.Device
}

func newStage(t *testing.T) *stage {
	t.Helper()
	runtime.LockOSThread()
	context, err := window.OpenHeadless()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(context.Close)
	s := &stage{frame: frontFrame()}
	s.renderer, err = render.NewRenderer(context, &s.scene)
	if err != nil {
		t.Fatal(err)
	}
	s.device, err = gpu.Open(context.ProcAddress)
	if err != nil {
		t.Fatal(err)
	}
	s.scene.Begin(0, 1)
	s.scene.SetMesh(s.scene.Add(0), redTriangle(), &identity)
	return s
}

func (s *stage) draw() error {
	s.scene.Commit(s.frame.Settings)
	s.scene.Cull(&s.frame)
	err := s.renderer.Draw(&s.frame)
	s.scene.Begin(0, 1)
	return err
}

func (s *stage) mustDraw(t *testing.T) {
	t.Helper()
	if err := s.draw(); err != nil {
		t.Fatal(err)
	}
}

func TestASceneIsDrawnWithNoEntities(t *testing.T) {
	s := newStage(t)
	s.mustDraw(t)
	picture, err := s.renderer.Screenshot()
	if err != nil {
		t.Fatal(err)
	}
	if got := picture.RGBAAt(16, 16); got.R != 255 || got.G != 0 {
		t.Errorf("got %v in the middle, want red", got)
	}
}

// aSecond is enough frames for a window to look at the driver's errors.
const aSecond = 60

func TestAWindowStopsWhenTheDriverIsOutOfMemory(t *testing.T) {
	s := newStage(t)
	s.frame.Windowed = true
	s.mustDraw(t)
	s.device.NewGeometry(gpu.GeometryDesc{Vertices: 1 << 44, Layout: gpu.Layout{Stride: 20}})
	var err error
	for frame := 0; frame < aSecond && err == nil; frame++ {
		err = s.draw()
	}
	if !errors.Is(err, gpu.ErrOutOfMemory) {
		t.Errorf("got %v, want %v", err, gpu.ErrOutOfMemory)
	}
}

func TestAWindowReportsOtherErrorsOfTheDriverOnce(t *testing.T) {
	s := newStage(t)
	s.frame.Windowed = true
	s.mustDraw(t)
	var problems text.Problems
	for range 2 * aSecond {
		s.device.Viewport(image.Rectangle{Max: image.Pt(-1, -1)})
		s.mustDraw(t)
		problems = append(problems, s.renderer.TakeProblems()...)
	}
	if len(problems) != 1 || !strings.Contains(problems.Error(), "GL_INVALID_VALUE") {
		t.Errorf("got %q, want one warning of GL_INVALID_VALUE", problems.Error())
	}
}
