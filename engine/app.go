// Package engine runs a game: an App holds a world, and the systems that
// plugins have added to it, and steps them through frames and ticks. It knows
// no component and no system of its own.
package engine

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/ecs/events"
	"github.com/warren/warren/internal/text"
)

// App is one running game. Apps share nothing, so a process may have several.
type App struct {
	World ecs.World
	Clock Clock

	plugins    []*plugin
	building   *plugin // the plugin whose Build is running
	systems    []*system
	edits      []edit
	onStart    []*system
	afterStart []*system
	stages     [stageCount][]*system
	cleanups   []func() error
	quitting   bool
}

// New builds the plugins, each after those it requires and otherwise in the
// order given, then runs the Startup stage. Close the App when done with it.
func New(plugins ...Plugin) (*App, error) {
	a := &App{World: ecs.NewWorld()}
	err := a.build(plugins)
	if err == nil {
		err = a.schedule()
	}
	if err == nil {
		a.stages[Startup] = slices.Concat(a.stages[Startup], a.onStart, a.afterStart)
		err = a.run(Startup, Startup)
	}
	if err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

// Step runs one frame that follows the last by elapsed: input, as many ticks as
// are due, then the stages that draw. Step(TickLength) runs exactly one tick.
func (a *App) Step(elapsed time.Duration) error {
	a.Clock.startFrame(elapsed)
	if err := a.run(Input, Input); err != nil {
		return err
	}
	for a.Clock.startTick() {
		if err := a.run(PreTick, PostTick); err != nil {
			return err
		}
	}
	return a.run(Update, Render)
}

// Run steps the app in real time until Quit is called or ctx ends.
func (a *App) Run(ctx context.Context) error {
	for last := time.Now(); !a.quitting && ctx.Err() == nil; {
		now := time.Now()
		if err := a.Step(min(now.Sub(last), longestFrame)); err != nil {
			return err
		}
		last = now
	}
	return nil
}

// longestFrame is how much of a stall Run catches up on. The rest is dropped,
// so that the game does not leap ahead, nor fall ever further behind.
const longestFrame = 250 * time.Millisecond

// Quit makes Run return after this frame.
func (a *App) Quit() { a.quitting = true }

// OnClose registers something for Close to do.
func (a *App) OnClose(cleanup func() error) { a.cleanups = append(a.cleanups, cleanup) }

// Close runs what was registered with OnClose, last first, once.
func (a *App) Close() (err error) {
	for _, cleanup := range slices.Backward(a.cleanups) {
		err = errors.Join(err, cleanup())
	}
	a.cleanups = nil
	return err
}

// Timings yields each system's name and the time that it has taken in all, in
// the order that they run.
func (a *App) Timings(yield func(name string, total time.Duration) bool) {
	for _, stage := range a.stages[Input:] {
		for _, s := range stage {
			if !yield(s.Name, s.spent) {
				return
			}
		}
	}
}

// run runs the stages from first to last, and delivers events after each system.
func (a *App) run(first, last Stage) (err error) {
	var current *system
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("plugin %v: system %s, or a subscriber to its events, panicked: %v\n%s",
				current.plugin, current.Name, cause, debug.Stack())
		}
	}()
	before := time.Since(epoch)
	for _, stage := range a.stages[first : last+1] {
		for _, current = range stage {
			if err := current.Run(a); err != nil {
				return withSource(current, err)
			}
			events.ProcessAllEvents(a.World)
			after := time.Since(epoch)
			current.spent += after - before
			before = after
		}
	}
	return nil
}

// withSource says which system or plugin an error came from. Problems are left
// as they are: they name a file and a line, in the form that editors follow.
func withSource(source fmt.Stringer, err error) error {
	if problems, ok := errors.AsType[text.Problems](err); ok && problems.Error() == err.Error() {
		return err
	}
	return fmt.Errorf("%v: %w", source, err)
}

// epoch makes for cheaper timing: time.Since reads one clock, and time.Now two.
var epoch = time.Now()
