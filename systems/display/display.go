//go:build cgo

package display

import (
	"cmp"
	"image"
	"slices"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/internal/window"
)

// Build opens the window or the context.
func (p Plugin) Build(app *engine.App) error {
	display := c.Display.Get(app.World)
	if p.Size != (image.Point{}) {
		display.Size = p.Size
	}
	var s state
	var err error
	if p.Headless {
		err = openHeadless(app)
	} else {
		err = s.open(app, p)
	}
	app.Add(
		engine.System{
			Name: "display.poll", Stage: engine.Input, Before: []string{"input.read"}, Run: s.inWindow(s.poll),
		},
		engine.System{Name: "display.obey", Stage: engine.Update, Run: s.inWindow(s.applyRequests)},
		engine.System{Name: "display.present", Stage: engine.Render, Run: s.inWindow(s.present)})
	return err
}

func openHeadless(app *engine.App) error {
	context, err := window.OpenHeadless()
	if err == nil {
		c.Display.Get(app.World).Context = context
		app.OnClose(func() error {
			context.Close()
			return nil
		})
	}
	return err
}

type state struct {
	window     *window.Window
	mouseFreed bool // the player has let the mouse go
}

func (s *state) open(app *engine.App, p Plugin) (err error) {
	display := c.Display.Get(app.World)
	devices := c.Devices.Get(app.World)
	s.window, err = window.Open(cmp.Or(p.Title, "Warren"), display.Size)
	if err != nil {
		return err
	}
	app.OnClose(func() error {
		s.window.Close()
		return nil
	})
	s.window.SetVSync(!p.NoVSync)
	s.window.OnKey = func(key string, amount float64) {
		devices.Keys = append(devices.Keys, c.KeyEvent{Key: key, Amount: amount})
	}
	display.Context = s.window
	display.Windowed = true
	display.Captured = true
	display.Size = s.window.Size()
	c.Controls.Get(app.World).Offer(
		c.Binding{Action: Quit, Keys: []string{"escape"}, Instant: true},
		c.Binding{Action: Fullscreen, Keys: []string{"f11", "f1"}, Instant: true},
		c.Binding{Action: FreeMouse, Keys: []string{"tab"}, Instant: true})
	return nil
}

// inWindow makes a system that does nothing without a window.
func (s *state) inWindow(run func(*engine.App)) func(*engine.App) error {
	return func(app *engine.App) error {
		if s.window != nil {
			run(app)
		}
		return nil
	}
}

func (s *state) poll(app *engine.App) {
	devices := c.Devices.Get(app.World)
	devices.Motion = s.window.Poll()
	devices.Pointer = s.window.Pointer()
	devices.Focused = s.window.Focused()
	c.Display.Get(app.World).Size = s.window.Size()
}

// applyRequests makes the window follow the Display resource, and the keys for quitting, full screen and the mouse.
func (s *state) applyRequests(app *engine.App) {
	display := c.Display.Get(app.World)
	controls := c.Controls.Get(app.World)
	if controls.Tapped(Quit) || s.window.Closing() {
		app.Quit()
	}
	if controls.Tapped(Fullscreen) {
		display.Fullscreen = !display.Fullscreen
	}
	if controls.Tapped(FreeMouse) {
		s.mouseFreed = !s.mouseFreed
	} else if slices.Contains(c.Devices.Get(app.World).Keys, c.KeyEvent{Key: "mouse-left", Amount: 1}) {
		s.mouseFreed = false
	}
	s.window.SetFullscreen(display.Fullscreen)
	s.window.Capture(display.Captured && !s.mouseFreed)
}

func (s *state) present(app *engine.App) {
	frame := image.Rectangle{Max: c.Display.Get(app.World).Size}
	s.window.Present(!frame.Empty())
}
