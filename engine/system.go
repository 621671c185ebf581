package engine

import (
	"fmt"
	"time"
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
	// Name is unique in an app, unless two plugins of one name both use it. Then
	// the later plugin's system is called "import/path:name" outside that plugin.
	Name  string
	Stage Stage
	// Run does the work. An error stops the app.
	Run func(*App) error
	// Before and After name systems that this one must precede and follow.
	// Otherwise a stage runs its systems in the order that they were added.
	Before, After []string
	// BeforeIfPresent and AfterIfPresent are the same for the systems of plugins
	// that the app may lack. A name that no system has is passed over.
	BeforeIfPresent, AfterIfPresent []string
}

type system struct {
	System
	plugin *plugin
	spent  time.Duration
}

// edit is a change to a system that another plugin may not have added yet.
type edit struct {
	name   string
	plugin *plugin
	run    func(*App) error // nil to disable
}

// Add adds systems. Like Replace and Disable, it is for a plugin's Build.
func (a *App) Add(systems ...System) {
	a.mustBeBuilding()
	for _, s := range systems {
		a.systems = append(a.systems, &system{System: s, plugin: a.building})
	}
}

// OnStart registers something to do after every system of the Startup stage.
func (a *App) OnStart(run func(*App) error) {
	a.mustBeBuilding()
	a.onStart = append(a.onStart, &system{Name: "OnStart", Run: run, plugin: a.building})
}

// AfterStart registers something to do after every OnStart callback. It is for
// looking at the finished start: what it makes counts as made during play.
func (a *App) AfterStart(run func(*App) error) {
	a.mustBeBuilding()
	a.afterStart = append(a.afterStart, &system{Name: "AfterStart", Run: run, plugin: a.building})
}

// Replace runs another function in a system's place, under its name.
func (a *App) Replace(name string, run func(*App) error) {
	a.mustBeBuilding()
	a.edits = append(a.edits, edit{name, a.building, run})
}

// Disable keeps a system from running. Others may still be ordered around it.
func (a *App) Disable(name string) { a.Replace(name, nil) }

func (a *App) mustBeBuilding() {
	if a.building == nil {
		panic("engine: systems can be changed only in a plugin's Build")
	}
}

func (s *system) String() string { return fmt.Sprintf("system %s of plugin %v", s.Name, s.plugin) }
