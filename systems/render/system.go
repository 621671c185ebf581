//go:build cgo

package render

import (
	"errors"
	"fmt"
	"image"
	"image/png"
	"io/fs"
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
	r := newRenderer(device)
	var saving sync.WaitGroup
	app.OnClose(func() error { saving.Wait(); return nil }) // the context takes its objects with it

	frame, controls := c.Frame.Get(app.World), c.Controls.Get(app.World)
	frame.Renderer = device.Renderer
	frame.Lights.SetQuality(largestTile(device), device.MaxTexture)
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
	app.Add(engine.System{Name: "render", Stage: engine.Render, Before: []string{"display.present"}, Run: func(app *engine.App) error {
		context.Activate()
		r.obey(controls, c.Graphics.Get(app.World))
		if err := r.render(app); err != nil || !controls.Tapped(Screenshot) {
			return err
		}
		if picture, err := r.screen.read(); err == nil {
			saving.Go(func() { fmt.Fprintln(os.Stderr, save(picture)) })
		}
		return nil
	}})
	return nil
}

func (r *renderer) obey(controls *c.ControlsData, graphics *c.GraphicsData) {
	if controls.Tapped(NextFilter) {
		graphics.Filter = r.filter(graphics)%c.Anisotropic + 1
	}
	graphics.Additive = graphics.Additive != controls.Tapped(Blend)
	graphics.Wireframe = graphics.Wireframe != controls.Tapped(Wireframe)
}

// save writes a screenshot under a new name in the working folder, and says how that went.
func save(picture image.Image) string {
	stamp := time.Now().Format("2006-01-02-150405")
	for n := 1; ; n++ {
		name := fmt.Sprintf("screenshot-%s-%d.png", stamp, n)
		f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		if err == nil {
			if err = errors.Join(png.Encode(f, picture), f.Close()); err != nil {
				_ = os.Remove(name) // half a picture is of no use
			}
		}
		if err != nil {
			return "the screenshot was not saved: " + err.Error()
		}
		return "saved " + name
	}
}
