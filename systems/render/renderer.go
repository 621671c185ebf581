//go:build cgo

package render

import (
	"cmp"
	"image"
	"slices"

	"github.com/warren/warren/engine/text"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/gfx"
)

type renderer struct {
	device    *gfx.Device
	screen    screen
	store     store
	shadows   shadows
	air       air
	rehearsal rehearsal
	overlay   overlay
	programs  map[variant]*program
	sampler   *gfx.Sampler
	sampling  c.Filter
	// rawTexels is set if shaders decode sRGB after filtering. A software rasteriser is much quicker that way.
	rawTexels bool
	painter

	problems text.Problems // with materials' shaders
	err      error
}

func newRenderer(device *gfx.Device) *renderer {
	r := &renderer{
		device: device, screen: screen{device: device}, store: newStore(device),
		programs: map[variant]*program{}, sampler: device.NewSampler(imageUnit, glowUnit, panoramaUnit),
	}
	r.store.forget, r.rawTexels = r.forget, device.Software && r.sampler.SkipDecoding()
	return r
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
	r.seconds, r.objects, r.additive, r.wireframe = app.Clock.Seconds(), frame.Scene.Objects, graphics.Additive, graphics.Wireframe
	r.readAir(app.World, frame)
	if len(frame.Passes) > 0 {
		if err := r.drawShadows(&frame.Lights); err != nil {
			return err
		}
	}
	if err := r.screen.prepare(display.Size, r.samples(graphics)); err != nil {
		return err
	}
	r.device.Clear(r.air.background, image.Rectangle{})
	if len(frame.Passes) > 0 {
		if app.Clock.Paused && app.Clock.Frame > 1 {
			r.rehearse(frame)
		}
		r.drawPass(&frame.Passes[0])
	}
	if r.screen.resolve(); display.Windowed || graphics.HUD {
		r.drawHUD(c.HUD.Get(app.World), display.Size)
	}
	if display.Windowed {
		r.screen.picture.CopyTo(r.screen.onWindow)
	}
	return cmp.Or(r.err, r.report(app))
}

// report passes on shaders' problems. A window carries on, so that they can be mended while it runs.
func (r *renderer) report(app *engine.App) error {
	problems := slices.Compact(r.problems)
	if r.problems = nil; len(problems) > 0 && c.Display.Get(app.World).Windowed {
		c.Trouble.Publish(app.World, problems)
		return nil
	}
	return problems.Err()
}
