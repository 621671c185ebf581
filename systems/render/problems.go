//go:build cgo

package render

import (
	"errors"
	"fmt"
	"slices"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/gfx"
	"github.com/warren/warren/engine/lighting"
	"github.com/warren/warren/engine/text"
)

// problems is what has gone wrong in drawing.
type problems struct {
	fatal   error
	pending text.Problems // not yet reported

	warnedOfSuns, warnedOfLamps, warnedOfDriver bool
}

// warnOnce adds a warning, unless warned says that it has been given.
func (p *problems) warnOnce(warned *bool, message string) {
	if !*warned {
		*warned = true
		p.pending = append(p.pending, text.Problem{File: "render", Severity: text.Warning, Message: message})
	}
}

// report passes on the frame's problems. A window carries on after an error in
// a material's shader, so that it can be mended while the game runs.
func (r *renderer) report(app *engine.App) error {
	p, windowed := &r.problems, c.Display.Get(app.World).Windowed
	p.checkLights(&c.Frame.Get(app.World).Lights)
	if windowed { // without one, Finish and Screenshot return the driver's errors
		p.checkDriver(r.device, app.Clock.Frame)
	}
	pending := slices.Compact(p.pending)
	p.pending = nil
	switch {
	case p.fatal != nil:
		return p.fatal
	case !windowed && pending.Err() != nil:
		return pending
	case len(pending) > 0:
		c.Problems.Publish(app.World, pending)
	}
	return nil
}

func (p *problems) checkLights(lights *lighting.Planner) {
	if lights.DroppedSuns > 0 && !p.warnedOfSuns {
		p.warnOnce(&p.warnedOfSuns, fmt.Sprintf("there are %d suns, and only the brightest %d shine",
			lights.DroppedSuns+lighting.MaxSuns, lighting.MaxSuns))
	}
	if lights.DroppedLamps > 0 && !p.warnedOfLamps {
		p.warnOnce(&p.warnedOfLamps, fmt.Sprintf(
			"more lights reach the view than there are shadow maps for, and the %d that look smallest do not shine",
			lights.DroppedLamps))
	}
}

// errorCheckInterval is the most frames between looks at the driver's errors.
// A look makes a driver that has a thread of its own wait for it, so it is not taken every frame.
const errorCheckInterval = 60

// checkDriver ends the game if the driver is out of memory, after which OpenGL promises nothing. Other errors
// only make it skip a call.
func (p *problems) checkDriver(device *gfx.Device, frame int) {
	if !device.Allocated && frame%errorCheckInterval != 0 {
		return
	}
	switch err := device.Err(); {
	case errors.Is(err, gfx.ErrOutOfMemory):
		p.fatal = fmt.Errorf("%w; try a smaller window, no antialiasing, or a level with smaller textures", err)
	case err != nil:
		p.warnOnce(&p.warnedOfDriver, err.Error()+"; the picture may be wrong")
	}
}
