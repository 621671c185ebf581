package engine

import (
	"fmt"
	"slices"
	"time"

	"github.com/warren/warren/engine/text"
)

// Stage is a step of the frame.
type Stage int

// The stages, in order. Those from PreTick to PostTick run once for each tick,
// which may be several times in a frame or not at all.
const (
	Startup   Stage = iota // once, when every plugin is built
	Input                  // devices are read
	PreTick                // input becomes intent
	Tick                   // game rules
	Physics                // bodies move
	PostTick               // what follows from where things ended up
	Update                 // work for each frame, such as a HUD
	Transform              // things are placed between the last two ticks
	Culling                // what is visible is listed
	Render                 // the list is drawn
	stageCount
)

// System is a named function that runs in a stage.
type System struct {
	Name  string
	Stage Stage
	// Run does the work. An error stops the app.
	Run func(*App) error
	// Before and After name systems that this one must precede and follow.
	// Otherwise a stage runs its systems in the order that they were added.
	Before, After []string
}

type system struct {
	System
	plugin string
	spent  time.Duration
}

// edit is a change to a system that another plugin may not have added yet.
type edit struct {
	name, plugin string
	run          func(*App) error // nil to disable
}

// Add adds systems. Like Replace and Disable, it is for a plugin's Build.
func (a *App) Add(systems ...System) {
	a.mustBeBuilding()
	for _, s := range systems {
		a.systems = append(a.systems, &system{System: s, plugin: a.building})
	}
}

// Replace runs another function in a system's place, under its name.
func (a *App) Replace(name string, run func(*App) error) {
	a.mustBeBuilding()
	a.edits = append(a.edits, edit{name, a.building, run})
}

// Disable keeps a system from running. Others may still be ordered around it.
func (a *App) Disable(name string) { a.Replace(name, nil) }

func (a *App) mustBeBuilding() {
	if a.building == "" {
		panic("engine: systems can be changed only in a plugin's Build")
	}
}

func (s *system) String() string { return fmt.Sprintf("system %s of plugin %s", s.Name, s.plugin) }

func (a *App) schedule() error {
	var names []string
	for _, s := range a.systems {
		if i := slices.Index(names, s.Name); i >= 0 {
			return fmt.Errorf("%v has the name of %v", s, a.systems[i])
		}
		if s.Name == "" || s.Run == nil || s.Stage < 0 || s.Stage >= stageCount {
			return fmt.Errorf("%v needs a name, a stage and a Run function", s)
		}
		names = append(names, s.Name)
	}
	needs, err := a.constraints(names)
	if err != nil {
		return err
	}
	order, err := ordered(needs, func(i int) string { return a.systems[i].String() })
	if err != nil {
		return fmt.Errorf("systems must each run after the next: %w", err)
	}
	if err := a.applyEdits(names); err != nil {
		return err
	}
	for _, i := range order {
		if s := a.systems[i]; s.Run != nil {
			a.stages[s.Stage] = append(a.stages[s.Stage], s)
		}
	}
	return nil
}

// constraints lists, for each system, those of its stage that must run earlier.
func (a *App) constraints(names []string) ([][]int, error) {
	needs := make([][]int, len(names))
	for i, s := range a.systems {
		for k, name := range slices.Concat(s.After, s.Before) {
			first, second := slices.Index(names, name), i
			if first < 0 {
				return nil, fmt.Errorf("%v is ordered around system %s, which is missing%s", s, name, text.Suggest(name, names))
			}
			if k >= len(s.After) {
				first, second = second, first
			}
			if early, late := a.systems[first], a.systems[second]; early.Stage > late.Stage {
				return nil, fmt.Errorf("%v cannot run before %v, whose stage is earlier", early, late)
			} else if early.Stage == late.Stage {
				needs[second] = append(needs[second], first)
			}
		}
	}
	return needs, nil
}

func (a *App) applyEdits(names []string) error {
	for i, e := range a.edits {
		at := slices.Index(names, e.name)
		if at < 0 {
			return fmt.Errorf("plugin %s changes system %s, which is missing%s", e.plugin, e.name, text.Suggest(e.name, names))
		}
		for _, earlier := range a.edits[:i] {
			if earlier.name == e.name && (earlier.run != nil || e.run != nil) {
				return fmt.Errorf("plugins %s and %s both change system %s", earlier.plugin, e.plugin, e.name)
			}
		}
		a.systems[at].Run, a.systems[at].plugin = e.run, e.plugin
	}
	return nil
}
