//go:build cgo

package window

import (
	"fmt"
	"image"
	"io"
	"log"
	"runtime"
	"time"
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// GLFW must be called from the thread that the process began on.
func init() { runtime.LockOSThread() }

// Window is a window with an OpenGL context.
type Window struct {
	// OnKey is told of each key, button and stick that moves, by name. The
	// amount is 1 when fully pressed and 0 when released.
	OnKey func(name string, amount float64)

	window   *glfw.Window
	windowed image.Rectangle // where it was before it went full screen
	captured bool
	pointer  [2]float64
	motion   [2]float64
	settling bool // the next motion is the pointer being moved by GLFW, not by the player
	pad      padState
}

var openWindows int // GLFW is shut down with the last of them

// start initialises GLFW. With no display, its Init logs and claims success,
// and the next call panics.
func start() (err error) {
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.Discard)
	defer func() {
		if recover() != nil {
			err = ErrNoDisplay
		}
	}()
	if err = glfw.Init(); err == nil {
		glfw.DefaultWindowHints()
	}
	return err
}

// Open opens a window whose size is in the desktop's units, not in pixels.
func Open(title string, size image.Point) (*Window, error) { return open(title, size, true) }

func open(title string, size image.Point, visible bool) (*Window, error) {
	if err := start(); err != nil {
		return nil, err
	}
	glfw.WindowHint(glfw.ContextVersionMajor, 3)
	glfw.WindowHint(glfw.ContextVersionMinor, 3)
	glfw.WindowHint(glfw.OpenGLProfile, glfw.OpenGLCoreProfile)
	glfw.WindowHint(glfw.OpenGLForwardCompatible, glfw.True)
	glfw.WindowHint(glfw.ScaleToMonitor, glfw.True)
	glfw.WindowHint(glfw.DepthBits, 0) // frames are drawn elsewhere and copied in
	glfw.WindowHint(glfw.StencilBits, 0)
	if !visible {
		glfw.WindowHint(glfw.Visible, glfw.False)
	}
	inner, err := glfw.CreateWindow(size.X, size.Y, title, nil, nil)
	if err != nil {
		return nil, fmt.Errorf("cannot open a window with OpenGL 3.3: %w", err)
	}
	openWindows++
	w := &Window{window: inner, OnKey: func(string, float64) {}}
	inner.MakeContextCurrent()
	w.listen()
	return w, nil
}

// Activate makes the window's context the current one.
func (w *Window) Activate() {
	if glfw.GetCurrentContext() != w.window {
		w.window.MakeContextCurrent()
	}
}

// ProcAddress finds an OpenGL function.
func (*Window) ProcAddress(name string) unsafe.Pointer { return glfw.GetProcAddress(name) }

// SetVSync makes Present wait for the monitor, or not.
func (w *Window) SetVSync(on bool) {
	if w.Activate(); on {
		glfw.SwapInterval(1)
	} else {
		glfw.SwapInterval(0)
	}
}

// Size returns the size in pixels. It is zero while the window is minimised.
func (w *Window) Size() image.Point {
	if w.window.GetAttrib(glfw.Iconified) == glfw.True {
		return image.Point{}
	}
	return image.Pt(w.window.GetFramebufferSize())
}

// Present shows the frame. A window with nothing to show rests instead.
func (w *Window) Present(drawn bool) {
	if drawn {
		w.window.SwapBuffers()
	} else {
		time.Sleep(20 * time.Millisecond)
	}
}

// Closing reports whether the player has asked for the window to close.
func (w *Window) Closing() bool { return w.window.ShouldClose() }

// SetFullscreen fills the monitor that the window is on, or goes back.
func (w *Window) SetFullscreen(on bool) {
	switch monitor := w.window.GetMonitor(); {
	case on == (monitor != nil):
		return
	case on:
		at := image.Pt(w.window.GetPos())
		w.windowed = image.Rectangle{at, at.Add(image.Pt(w.window.GetSize()))}
		if monitor = monitorAt(at.Add(w.windowed.Size().Div(2))); monitor != nil {
			mode := monitor.GetVideoMode()
			w.window.SetMonitor(monitor, 0, 0, mode.Width, mode.Height, mode.RefreshRate)
		}
	default:
		w.window.SetMonitor(nil, w.windowed.Min.X, w.windowed.Min.Y, w.windowed.Dx(), w.windowed.Dy(), glfw.DontCare)
	}
	w.settling = true
}

func monitorAt(p image.Point) (found *glfw.Monitor) {
	for _, m := range glfw.GetMonitors() {
		if mode := m.GetVideoMode(); mode != nil && (found == nil || p.Sub(image.Pt(m.GetPos())).In(image.Rect(0, 0, mode.Width, mode.Height))) {
			found = m
		}
	}
	return found
}

// Close destroys the window and its context.
func (w *Window) Close() {
	w.window.Destroy()
	if openWindows--; openWindows == 0 {
		glfw.Terminate()
	}
}
