// Package display gives an app somewhere to draw: a window, whose input it
// passes to components.Devices, or a context with no display at all. It needs cgo.
package display

import (
	"image"

	"github.com/warren/warren/components"
)

// Plugin adds the systems "display.poll", "display.obey" and "display.present".
// An app with a window must be made and run on the main goroutine.
type Plugin struct {
	Title    string
	Size     image.Point // 1280x720 by default
	Headless bool
	NoVSync  bool
}

// Requires names the plugin that reads what the window reports.
func (Plugin) Requires() []string { return []string{"input"} }

// The actions that a window answers to.
const (
	Quit       components.Action = "quit"
	Fullscreen components.Action = "fullscreen"
	FreeMouse  components.Action = "free-mouse"
)
