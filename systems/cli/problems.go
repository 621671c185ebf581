package cli

import (
	"fmt"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/internal/text"
)

// warn prints problems, or returns them if they hold an error.
func (s *session) warn(problems text.Problems) error {
	if err := problems.Err(); err != nil {
		return err
	}
	s.printOnce(problems)
	return nil
}

// printOnce prints the problems that have not been printed yet.
func (s *session) printOnce(problems text.Problems) {
	for _, problem := range problems {
		if !s.printed[problem] {
			s.printed[problem] = true
			_, _ = fmt.Fprintln(s.log, problem)
		}
	}
}

// problemsPlugin prints the problems that a game carries on after.
type problemsPlugin struct{ *session }

func (p problemsPlugin) Build(app *engine.App) error {
	c.Problems.Subscribe(app.World, func(w ecs.World, problems text.Problems) {
		if !c.Display.Get(w).Windowed { // in a window, the HUD prints them as it shows them
			p.printOnce(problems)
		}
	})
	return nil
}
