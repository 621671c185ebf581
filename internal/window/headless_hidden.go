//go:build cgo && !linux && !darwin

package window

import (
	"image"
	"runtime"
	"sync"
)

// Headless is an OpenGL context with nothing to see. Windows has no context
// without a window, so it is a hidden one. It belongs to the goroutine that made it.
type Headless struct{ *Window }

// glfwLock lets parallel tests open and close contexts, since GLFW guards none of its own lists.
var glfwLock sync.Mutex

// OpenHeadless makes a context.
func OpenHeadless() (*Headless, error) {
	glfwLock.Lock()
	defer glfwLock.Unlock()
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
	glfwLock.Lock()
	defer glfwLock.Unlock()
	h.Window.Close()
	runtime.UnlockOSThread()
}
