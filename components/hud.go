package components

import (
	"github.com/warren/warren/engine/canvas"
	"github.com/warren/warren/engine/ecs"
)

// HUD is drawn over the frame. It is empty at the start of each frame: draw on it in the Update stage.
var HUD = ecs.NewResource[canvas.Canvas]()

// Menu is the menu that is open. While it has items, the game is paused and the mouse is free.
var Menu = ecs.NewResource[MenuData]()

// MenuData is a list to choose from, with keys, a gamepad or the mouse.
type MenuData struct {
	Title, Text string
	Items       []MenuItem
	Selected    int
	// Back is called for Esc. It may be nil.
	Back func()
	// Listen, if set, is called with the next key that is pressed, and nothing else answers to that key.
	Listen func(key string)
}

// MenuItem is one line of a menu.
type MenuItem struct {
	Label string
	Value func() string // shown on the right; may be nil
	// Choose is called with 0 for Enter or a click, and with -1 and 1 for left and right if the item has a Value.
	Choose func(direction int)
}

// Open reports whether there is a menu.
func (m *MenuData) Open() bool { return len(m.Items) > 0 }
