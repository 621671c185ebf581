//go:build cgo

package window

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"io"
	"log"
	"runtime"
	"strings"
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

	window           *glfw.Window
	windowed         image.Rectangle // where it was before it went full screen
	captured         bool
	pointer          [2]float64
	motion           [2]float64
	ignoreNextMotion bool // the next motion is the pointer being moved by GLFW, not by the player
	gamepads         [glfw.JoystickLast + 1]gamepad
	pressed          padState
	vsync            bool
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
	err = glfw.Init()
	if err == nil {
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
	inner, err := create(func() (*glfw.Window, error) { return glfw.CreateWindow(size.X, size.Y, title, nil, nil) })
	if err != nil {
		if openWindows == 0 {
			glfw.Terminate()
		}
		return nil, fmt.Errorf("cannot open a window with OpenGL 3.3; is a graphics driver installed? %w", err)
	}
	openWindows++
	w := &Window{window: inner, OnKey: func(string, float64) {}}
	inner.MakeContextCurrent()
	w.listen()
	return w, nil
}

// create returns either a window or an error. By itself, glfw.CreateWindow
// panics when no pixel format will do, and when the platform refuses it only
// logs the reason and returns two nils.
func create(createWindow func() (*glfw.Window, error)) (window *glfw.Window, err error) {
	var logged strings.Builder
	defer log.SetOutput(log.Writer())
	defer log.SetFlags(log.Flags())
	log.SetOutput(&logged)
	log.SetFlags(0)
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	window, err = createWindow()
	if window == nil && err == nil {
		err = errors.New(cmp.Or(strings.TrimSpace(logged.String()), "the system gave no reason"))
	}
	return window, err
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
	w.vsync = on
	w.Activate()
	if on {
		swapInterval(1)
	} else {
		swapInterval(0)
	}
}

// swapInterval is a variable so that a test can see it called: its effect needs a real monitor.
var swapInterval = glfw.SwapInterval

// Size returns the size in pixels. It is zero while the window is minimised.
func (w *Window) Size() image.Point {
	if w.window.GetAttrib(glfw.Iconified) == glfw.True {
		return image.Point{}
	}
	return image.Pt(w.window.GetFramebufferSize())
}

// Present shows the frame. If nothing was drawn it sleeps instead, so that a minimised window does not spin.
func (w *Window) Present(drawn bool) {
	if drawn {
		w.window.SwapBuffers()
	} else {
		const idleFrame = 20 * time.Millisecond
		time.Sleep(idleFrame)
	}
}

// Closing reports whether the player has asked for the window to close.
func (w *Window) Closing() bool { return w.window.ShouldClose() }

// SetFullscreen fills the monitor that the window is on, or goes back.
func (w *Window) SetFullscreen(on bool) {
	if fullscreen := w.window.GetMonitor() != nil; on == fullscreen {
		return
	}
	if on {
		corner := image.Pt(w.window.GetPos())
		size := image.Pt(w.window.GetSize())
		w.windowed = image.Rectangle{Min: corner, Max: corner.Add(size)}
		monitor := monitorAt(corner.Add(size.Div(2)))
		if monitor == nil {
			return
		}
		mode := monitor.GetVideoMode()
		w.window.SetMonitor(monitor, 0, 0, mode.Width, mode.Height, mode.RefreshRate)
	} else {
		w.window.SetMonitor(nil, w.windowed.Min.X, w.windowed.Min.Y, w.windowed.Dx(), w.windowed.Dy(), glfw.DontCare)
	}
	// On Windows, GLFW waits for the compositor in a window and for the driver
	// in full screen, and chooses between them only when the interval is set.
	w.SetVSync(w.vsync)
	w.ignoreNextMotion = true
}

// monitorAt returns the monitor that shows a point of the desktop, or else the first. It may be nil.
func monitorAt(point image.Point) (found *glfw.Monitor) {
	for _, monitor := range glfw.GetMonitors() {
		mode := monitor.GetVideoMode()
		if mode == nil {
			continue
		}
		area := image.Rect(0, 0, mode.Width, mode.Height).Add(image.Pt(monitor.GetPos()))
		if found == nil || point.In(area) {
			found = monitor
		}
	}
	return found
}

// Close destroys the window and its context.
func (w *Window) Close() {
	w.window.Destroy()
	openWindows--
	if openWindows == 0 {
		glfw.Terminate()
	}
}
