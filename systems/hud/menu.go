package hud

import (
	"math"
	"slices"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/canvas"
)

// menu runs components.Menu.
type menu struct {
	wasOpen bool
	lines   []string        // its text, wrapped
	pointer [2]float64      // where the mouse was in the frame before
	down    map[string]bool // the keys that are held
}

// These sizes are in the canvas's units.
const (
	menuWidth       = 560
	menuMargin      = 50 // between the items and the sides of the panel
	menuTitleSize   = 64
	menuTitleHeight = 110
	menuTextSize    = 22
	menuLineHeight  = 30
	menuItemPadding = 18
	menuTextGap     = 20 // between the text and the first item
	menuTitleGap    = 50 // between the middle of the title and the text
	maxItemSize     = 28
	maxRowHeight    = 50
	maxListHeight   = 500 // the rows of a longer list are made lower to fit
)

// pressThreshold is the amount from which a stick or a trigger counts as pressed.
const pressThreshold = 0.5

// layout returns where the first item's top is, and how high each is.
func (s *menu) layout(m *c.MenuData) (top, rowHeight float64) {
	rowHeight = min(maxRowHeight, maxListHeight/float64(len(m.Items)))
	headerHeight := menuTitleHeight + menuLineHeight*float64(len(s.lines))
	return (canvas.Height-headerHeight-rowHeight*float64(len(m.Items)))/2 + headerHeight, rowHeight
}

// handleKeys takes the key presses that an open menu answers to, before they can become actions.
func (s *menu) handleKeys(app *engine.App) {
	m := c.Menu.Get(app.World)
	devices := c.Devices.Get(app.World)
	if s.down == nil {
		s.down = map[string]bool{}
	}
	hovered := -1 // the item under the mouse
	if m.Open() {
		top, rowHeight := s.layout(m)
		row := int(math.Floor((devices.Pointer[1]*canvas.Height - top) / rowHeight))
		fromMiddle := math.Abs(devices.Pointer[0]-0.5) * c.HUD.Get(app.World).Width()
		if row >= 0 && row < len(m.Items) && fromMiddle < menuWidth/2 {
			hovered = row
		}
		if hovered >= 0 && s.wasOpen && devices.Pointer != s.pointer && m.Listen == nil {
			m.Selected = hovered
		}
	}
	s.pointer = devices.Pointer
	devices.Keys = slices.DeleteFunc(devices.Keys, func(k c.KeyEvent) bool {
		justPressed := k.Amount >= pressThreshold && !s.down[k.Key]
		s.down[k.Key] = k.Amount >= pressThreshold
		return justPressed && m.Open() && press(m, k.Key, hovered)
	})
}

// press applies a key to a menu, and reports whether the menu has a use for that key.
func press(m *c.MenuData, key string, hovered int) (taken bool) {
	if listen := m.Listen; listen != nil {
		m.Listen = nil
		listen(key)
		return true
	}
	m.Selected = max(0, min(m.Selected, len(m.Items)-1))
	// A direction of 0 activates the item. One of -1 or 1 steps through its values, if it has any.
	choose := func(direction int) {
		if item := m.Items[m.Selected]; item.Choose != nil && (direction == 0 || item.Value != nil) {
			item.Choose(direction)
		}
	}
	switch key {
	case "up", "w", "pad-up", "left-stick-up":
		m.Selected = (m.Selected + len(m.Items) - 1) % len(m.Items)
	case "down", "s", "pad-down", "left-stick-down":
		m.Selected = (m.Selected + 1) % len(m.Items)
	case "left", "a", "pad-left", "left-stick-left", "mouse-right":
		choose(-1)
	case "right", "d", "pad-right", "left-stick-right":
		choose(1)
	case "enter", "keypad-enter", "space", "pad-a":
		choose(0)
	case "mouse-left":
		if hovered >= 0 {
			m.Selected = hovered
			choose(0)
		}
	case "escape", "pad-b", "pad-start":
		if m.Back != nil {
			m.Back()
		}
	default:
		return false
	}
	return true
}

func (s *menu) draw(app *engine.App, hud *canvas.Canvas) {
	m := c.Menu.Get(app.World)
	if m.Open() != s.wasOpen {
		s.wasOpen = m.Open()
		app.Clock.Paused = m.Open()
		c.Display.Get(app.World).Captured = !m.Open()
	}
	if !m.Open() {
		return
	}
	s.lines = nil
	if m.Text != "" {
		s.lines = hud.Wrap(m.Text, menuTextSize, menuWidth)
	}
	middle := hud.Width() / 2
	top, rowHeight := s.layout(m)
	hud.Rect(middle-menuWidth/2-menuMargin, 0, menuWidth+2*menuMargin, canvas.Height, panelColor)
	y := top - menuTextGap
	textStyle := canvas.Style{Size: menuTextSize, Color: textColor.Faded(0.8), Align: 0.5}
	for _, line := range slices.Backward(s.lines) {
		hud.Text(middle, y-menuLineHeight/2, textStyle, line)
		y -= menuLineHeight
	}
	titleStyle := canvas.Style{Size: menuTitleSize, Color: accentColor, Align: 0.5, Shadow: true}
	hud.Text(middle, y-menuTitleGap, titleStyle, m.Title)
	for i, item := range m.Items {
		y := top + (float64(i)+0.5)*rowHeight
		style := canvas.Style{Size: min(maxItemSize, rowHeight*0.66), Color: textColor, Align: 0.5}
		if i == m.Selected {
			hud.Rect(middle-menuWidth/2, y-rowHeight/2, menuWidth, rowHeight, accentColor.Faded(0.16))
			style.Color = accentColor
		}
		if item.Value == nil {
			hud.Text(middle, y, style, item.Label)
			continue
		}
		value := item.Value()
		if m.Listen != nil && i == m.Selected {
			value = "press a key"
		}
		style.Align = 0
		hud.Text(middle-menuWidth/2+menuItemPadding, y, style, item.Label)
		style.Align = 1
		hud.Text(middle+menuWidth/2-menuItemPadding, y, style, value)
	}
}
