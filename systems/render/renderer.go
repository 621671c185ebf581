//go:build cgo

package render

import (
	"cmp"
	"image"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/gfx"
)

type renderer struct {
	device   *gfx.Device
	screen   screen
	store    store
	programs map[features]*program
	sampler  *gfx.Sampler
	sampling c.Filter
	painter
}

func newRenderer(device *gfx.Device) *renderer {
	return &renderer{
		device: device, screen: screen{device: device}, store: newStore(device),
		programs: map[features]*program{}, sampler: device.NewSampler(imageUnit),
	}
}

func (r *renderer) filter(graphics *c.GraphicsData) c.Filter {
	if r.device.Software {
		return cmp.Or(graphics.Filter, c.Trilinear)
	}
	return cmp.Or(graphics.Filter, c.Anisotropic)
}

func (r *renderer) samples(graphics *c.GraphicsData) int {
	if r.device.Software {
		return cmp.Or(graphics.Samples, 1)
	}
	return cmp.Or(graphics.Samples, 4)
}

func (r *renderer) render(app *engine.App) error {
	frame, graphics, display := c.Frame.Get(app.World), c.Graphics.Get(app.World), c.Display.Get(app.World)
	for _, m := range frame.Scene.Retired {
		r.store.release(m)
	}
	if display.Size.X <= 0 || display.Size.Y <= 0 {
		return nil
	}
	if filter := r.filter(graphics); filter != r.sampling {
		r.sampling = filter
		r.sampler.Set(gfx.Sampling{Linear: filter >= c.Linear, Mipmaps: filter >= c.Trilinear, Anisotropic: filter == c.Anisotropic})
	}
	if err := r.screen.prepare(display.Size, r.samples(graphics)); err != nil {
		return err
	}
	r.device.Clear([3]float32{}, image.Rectangle{})
	if frame.HasView {
		r.seconds, r.objects, r.additive = app.Clock.Seconds(), frame.Scene.Objects, graphics.Additive
		r.begin(&frame.View, gfx.State{Wireframe: graphics.Wireframe})
		r.drawOpaque(&frame.List)
		r.drawTranslucent(&frame.List)
	}
	if r.screen.resolve(); display.Windowed {
		r.screen.picture.CopyTo(r.screen.onWindow)
	}
	return r.err
}
