//go:build cgo

package render

import (
	"fmt"
	"image"
	"os"
	"sync"
	"time"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/gfx"
)

// Build prepares the context.
func (Plugin) Build(app *engine.App) error {
	context := c.Display.Get(app.World).Context
	context.Activate()
	device, err := gfx.Open(context.ProcAddress)
	if err != nil {
		return err
	}
	r, err := newRenderer(device)
	if err != nil {
		return err
	}
	var saving sync.WaitGroup
	app.OnClose(func() error { // the context takes its objects with it
		saving.Wait()
		return nil
	})

	frame, controls, graphics := c.Frame.Get(app.World), c.Controls.Get(app.World), c.Graphics.Get(app.World)
	frame.Renderer = device.Renderer
	frame.Configure = func() {
		r.handleKeys(controls, graphics)
		r.configure(frame, graphics)
	}
	frame.Objects = func() int { return device.Objects }
	frame.Finish = func() error {
		context.Activate()
		device.Finish()
		return device.Err()
	}
	frame.Screenshot = func() (*image.RGBA, error) {
		context.Activate()
		return r.screen.read()
	}
	controls.Offer(
		c.Binding{Action: NextFilter, Keys: []string{"f"}, Instant: true, Debug: true},
		c.Binding{Action: Blend, Keys: []string{"b"}, Instant: true, Debug: true},
		c.Binding{Action: Wireframe, Keys: []string{"f5"}, Instant: true, Debug: true},
		c.Binding{Action: Screenshot, Keys: []string{"f12"}, Instant: true})

	draw := func(app *engine.App) error {
		context.Activate()
		if err := r.render(app); err != nil {
			return err
		}
		if controls.Tapped(Screenshot) {
			r.takeScreenshot(&saving)
		}
		return nil
	}
	app.Add(engine.System{Name: "render", Stage: engine.Render, Before: []string{"display.present"}, Run: draw})
	return nil
}

func (r *renderer) handleKeys(controls *c.ControlsData, graphics *c.GraphicsData) {
	if controls.Tapped(NextFilter) {
		graphics.Filter = r.chooseQuality(graphics).filter%c.Anisotropic + 1
	}
	if controls.Tapped(Blend) {
		graphics.Additive = !graphics.Additive
	}
	if controls.Tapped(Wireframe) {
		graphics.Wireframe = !graphics.Wireframe
	}
}

// takeScreenshot saves the last frame in the working folder, on another goroutine, and says how that went.
func (r *renderer) takeScreenshot(saving *sync.WaitGroup) {
	picture, err := r.screen.read()
	saving.Go(func() {
		var name string
		if err == nil {
			name, err = saveScreenshot(".", picture, time.Now())
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, "the screenshot was not saved:", err)
			return
		}
		fmt.Fprintln(os.Stderr, "saved", name)
	})
}
