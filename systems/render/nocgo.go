//go:build !cgo

package render

import (
	"errors"

	"github.com/warren/warren/engine"
)

// Build fails, since this program cannot call OpenGL.
func (Plugin) Build(*engine.App) error {
	return errors.New("this program was built without cgo, so it can only `check` and `sim`")
}
