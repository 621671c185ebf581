//go:build !cgo

package sound

import "github.com/warren/warren/engine/audio"

// connect does nothing: without cgo there is no window, and so no speaker.
func connect(*audio.Mixer) {}
