//go:build cgo

package render

import (
	"errors"
	"fmt"
	"slices"

	"github.com/warren/warren/engine/internal/gpu"
	"github.com/warren/warren/engine/internal/lighting"
	"github.com/warren/warren/internal/text"
)

// problems is what has gone wrong in drawing.
type problems struct {
	fatal   error
	pending text.Problems // not yet reported
	frames  int           // that have been drawn in a window

	warnedOfSuns, warnedOfLamps, warnedOfDriver bool
}

// warnOnce adds a warning, unless warned says that it has been given.
func (p *problems) warnOnce(warned *bool, message string) {
	if !*warned {
		*warned = true
		p.pending = append(p.pending, text.Problem{File: "render", Severity: text.Warning, Message: message})
	}
}

// TakeProblems returns, once, the warnings and errors that drawing can carry on after.
// A material whose shader does not compile is one: it is drawn without it.
func (r *Renderer) TakeProblems() text.Problems {
	pending := slices.Compact(r.problems.pending)
	r.problems.pending = nil
	return pending
}

// checkFrame looks for problems in the frame that has just been drawn, and returns any that is fatal.
func (r *Renderer) checkFrame(frame *Frame) error {
	p := &r.problems
	p.checkLights(&r.scene.lights)
	if frame.Windowed { // without a window, Finish and Screenshot return the driver's errors
		p.checkDriver(r.device)
	}
	return p.fatal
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
func (p *problems) checkDriver(device *gpu.Device) {
	p.frames++
	if !device.Allocated && p.frames%errorCheckInterval != 0 {
		return
	}
	switch err := device.Err(); {
	case errors.Is(err, gpu.ErrOutOfMemory):
		p.fatal = fmt.Errorf("%w; try a smaller window, no antialiasing, or a level with smaller textures", err)
	case err != nil:
		p.warnOnce(&p.warnedOfDriver, err.Error()+"; the picture may be wrong")
	}
}
