//go:build cgo

package render

import (
	"fmt"
	"os"
	"sync"
	"time"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/render"
	"github.com/warren/warren/systems/internal/drawing"
)

// Build makes a renderer in the display's context.
func (Plugin) Build(app *engine.App) error {
	w := app.World
	renderer, err := render.NewRenderer(c.Display.Get(w).Context, drawing.Scene.Get(w))
	if err != nil {
		return err
	}
	s := &system{renderer: renderer, controls: c.Controls.Get(w), graphics: c.Graphics.Get(w)}
	app.OnClose(func() error {
		s.saving.Wait()
		return nil
	})

	frame := c.Frame.Get(w)
	frame.Renderer = renderer.Driver()
	frame.Objects = renderer.Objects
	frame.Finish = renderer.Finish
	frame.Screenshot = renderer.Screenshot

	s.controls.Offer(
		c.Binding{Action: NextFilter, Keys: []string{"f"}, Instant: true, Debug: true},
		c.Binding{Action: Blend, Keys: []string{"b"}, Instant: true, Debug: true},
		c.Binding{Action: Wireframe, Keys: []string{"f5"}, Instant: true, Debug: true},
		c.Binding{Action: Screenshot, Keys: []string{"f12"}, Instant: true})
	*drawing.BeforeCulling.Get(w) = s.handleKeys // blending changes what may be culled
	app.Add(engine.System{Name: "render", Stage: engine.Render, Before: []string{"display.present"}, Run: s.draw})
	return nil
}

type system struct {
	renderer *render.Renderer
	controls *c.ControlsData
	graphics *c.GraphicsData
	saving   sync.WaitGroup // screenshots
}

func (s *system) draw(app *engine.App) error {
	frame := drawing.Frame(app)
	if err := s.renderer.Draw(&frame); err != nil {
		return err
	}
	// A window carries on after an error in a material's shader, so that it can be mended while the game runs.
	problems := s.renderer.TakeProblems()
	if !frame.Windowed && problems.Err() != nil {
		return problems
	}
	if len(problems) > 0 {
		c.Problems.Publish(app.World, problems)
	}
	if s.controls.Tapped(Screenshot) {
		s.takeScreenshot()
	}
	return nil
}

func (s *system) handleKeys() {
	if s.controls.Tapped(NextFilter) {
		s.graphics.Filter = nextFilter(s.renderer.Filter(*s.graphics))
	}
	if s.controls.Tapped(Blend) {
		s.graphics.Additive = !s.graphics.Additive
	}
	if s.controls.Tapped(Wireframe) {
		s.graphics.Wireframe = !s.graphics.Wireframe
	}
}

func nextFilter(filter render.Filter) render.Filter {
	if filter == render.Anisotropic {
		return render.Nearest
	}
	return filter + 1
}

// takeScreenshot saves the last frame in the working folder, on another goroutine, and says how that went.
func (s *system) takeScreenshot() {
	picture, err := s.renderer.Screenshot()
	s.saving.Go(func() {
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
