//go:build cgo

package render

import (
	"image"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/gfx"
)

type renderer struct {
	device         *gfx.Device
	defaultQuality c.Quality
	quality        quality
	sampler        *gfx.Sampler
	programs       map[variant]*program

	screen      screen
	store       store
	shadows     shadows
	environment environment
	overlay     overlay
	clipper     clipper
	warmUp      warmUp
	problems    problems
	painter
}

func newRenderer(device *gfx.Device) (*renderer, error) {
	automatic, err := defaultQuality(device)
	if err != nil {
		return nil, err
	}
	r := &renderer{
		device:         device,
		defaultQuality: automatic,
		sampler:        device.NewSampler(imageUnit, glowUnit, panoramaUnit),
		programs:       map[variant]*program{},
		screen:         screen{device: device},
		store:          newStore(device),
	}
	r.store.forget = r.forget
	return r, nil
}

// render draws the frame that culling has planned.
func (r *renderer) render(app *engine.App) error {
	frame, graphics, display := c.Frame.Get(app.World), c.Graphics.Get(app.World), c.Display.Get(app.World)
	for _, m := range frame.Scene.Retired {
		r.store.release(m)
	}
	r.warmUp.notice(frame.Scene.Added)
	if display.Size.X <= 0 || display.Size.Y <= 0 {
		return nil
	}

	r.sampler.Set(r.quality.sampling)
	r.seconds = frame.Scene.Seconds
	r.objects, r.giantSize = frame.Scene.Objects, frame.Scene.GiantSize()
	r.additive, r.wireframe = graphics.Additive, graphics.Wireframe
	r.readEnvironment(app.World, frame)
	hasView := len(frame.Passes) > 0
	if hasView {
		if err := r.drawShadows(&frame.Lights); err != nil {
			return err
		}
	}
	if err := r.screen.prepare(display.Size, r.quality.samples); err != nil {
		return err
	}
	if hasView {
		r.warmUpShaders(app)
	}
	r.device.Clear(r.environment.background, image.Rectangle{})
	if hasView {
		r.drawPass(&frame.Passes[0])
	}
	r.screen.resolve()
	if display.Windowed || graphics.HUD {
		r.drawHUD(c.HUD.Get(app.World), display.Size)
	}
	if display.Windowed {
		r.screen.picture.CopyTo(r.screen.onWindow)
	}
	return r.report(app)
}
