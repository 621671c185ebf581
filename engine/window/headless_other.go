//go:build cgo && !linux

package window

import (
	"image"
	"runtime"
)

// Headless is an OpenGL context with nothing to see. These systems have no
// EGL, so it is a hidden window.
type Headless struct{ *Window }

// OpenHeadless makes a context. On macOS, call it from the main goroutine.
func OpenHeadless() (*Headless, error) {
	runtime.LockOSThread()
	w, err := open("", image.Pt(1, 1), false)
	if err != nil {
		runtime.UnlockOSThread()
		return nil, err
	}
	return &Headless{w}, nil
}

// Close destroys the context.
func (h *Headless) Close() {
	h.Window.Close()
	runtime.UnlockOSThread()
}
