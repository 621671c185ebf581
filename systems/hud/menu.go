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
	lines   []string // of its text
	pointer [2]float64
	down    map[string]bool
}

const menuWidth = 560

// layout returns where the first item's top is, and how high each is.
func (s *menu) layout(m *c.MenuData) (top, step float64) {
	step = min(50, 500/float64(len(m.Items)))
	above := 110 + 30*float64(len(s.lines))
	return (canvas.Height-above-step*float64(len(m.Items)))/2 + above, step
}

// steer takes the key presses that an open menu answers to, before they can become actions.
func (s *menu) steer(app *engine.App) {
	m, devices := c.Menu.Get(app.World), c.Devices.Get(app.World)
	if s.down == nil {
		s.down = map[string]bool{}
	}
	over := -1
	if m.Open() {
		top, step := s.layout(m)
		row := int(math.Floor((devices.Pointer[1]*canvas.Height - top) / step))
		if row >= 0 && row < len(m.Items) && math.Abs(devices.Pointer[0]-0.5)*c.HUD.Get(app.World).Width() < menuWidth/2 {
			over = row
		}
		if over >= 0 && s.wasOpen && devices.Pointer != s.pointer && m.Listen == nil {
			m.Selected = over
		}
	}
	s.pointer = devices.Pointer
	devices.Keys = slices.DeleteFunc(devices.Keys, func(k c.KeyEvent) bool {
		fresh := k.Amount >= 0.5 && !s.down[k.Key]
		s.down[k.Key] = k.Amount >= 0.5
		return fresh && m.Open() && press(m, k.Key, over)
	})
}

func press(m *c.MenuData, key string, over int) (taken bool) {
	if listen := m.Listen; listen != nil {
		m.Listen = nil
		listen(key)
		return true
	}
	m.Selected = max(0, min(m.Selected, len(m.Items)-1))
	choose := func(way int) {
		if item := m.Items[m.Selected]; item.Choose != nil && (way == 0 || item.Value != nil) {
			item.Choose(way)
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
		if over >= 0 {
			m.Selected = over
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
		s.lines = hud.Wrap(m.Text, 22, menuWidth)
	}
	middle := hud.Width() / 2
	top, step := s.layout(m)
	hud.Rect(middle-menuWidth/2-50, 0, menuWidth+100, canvas.Height, night)
	y := top - 20
	for _, line := range slices.Backward(s.lines) {
		hud.Text(middle, y-15, canvas.Style{Size: 22, Color: paper.Faded(0.8), Align: 0.5}, line)
		y -= 30
	}
	hud.Text(middle, y-50, canvas.Style{Size: 64, Color: gold, Align: 0.5, Shadow: true}, m.Title)
	for i, item := range m.Items {
		y, style := top+(float64(i)+0.5)*step, canvas.Style{Size: min(28, step*0.66), Color: paper, Align: 0.5}
		if i == m.Selected {
			hud.Rect(middle-menuWidth/2, y-step/2, menuWidth, step, gold.Faded(0.16))
			style.Color = gold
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
		hud.Text(middle-menuWidth/2+18, y, style, item.Label)
		style.Align = 1
		hud.Text(middle+menuWidth/2-18, y, style, value)
	}
}
