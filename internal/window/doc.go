// Package window is the only user of GLFW. It makes OpenGL 3.3 contexts, in a
// window or with no display at all, and reports what the player's hands do.
// A Window belongs to the main goroutine. Without cgo the package is empty.
package window

import "errors"

// ErrNoDisplay is why a window cannot open on a server or in a container.
var ErrNoDisplay = errors.New("there is no display to open a window on; " +
	"`shot`, `sim`, `check` and `bench` work without one")
