// Package settings keeps a player's preferences in a text file, and offers a
// menu for them. They apply only in a window, so they never change a test or a replay.
package settings

import (
	"fmt"
	"slices"
	"strings"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
)

// Plugin adds the start-up system "settings", which reads the file, and the systems
// "settings.begin" and "settings.keep", which keep the chosen view through loads and changes of level.
type Plugin struct {
	File string // empty to keep nothing
}

// Requires names the plugin whose camera it adjusts.
func (Plugin) Requires() []string { return []string{"player"} }

// Build adds the plugin to an app.
func (p Plugin) Build(app *engine.App) error {
	*state.Get(app.World) = store{
		values:    map[*setting]float64{},
		keys:      map[c.Action][]string{},
		bobHeight: defaultBobHeight,
	}
	c.Restored.Subscribe(app.World, func(w ecs.World, _ struct{}) { state.Get(w).restoreView(w) })
	app.Add(
		engine.System{Name: "settings", Stage: engine.Startup, After: []string{"player.spawn"}, Run: p.start},
		engine.System{Name: "settings.begin", Stage: engine.Input, BeforeIfPresent: []string{"hud.begin"}, Run: begin},
		engine.System{Name: "settings.keep", Stage: engine.Update, Run: keepView})
	return nil
}

var state = ecs.NewResource[store]()

type store struct {
	active bool // there is a window
	begun  bool // start-up is over
	file   string

	// values and keys are what was in force at the start, or when last written.
	// What differs from them has been changed by the player, and only that is stored.
	values  map[*setting]float64
	keys    map[c.Action][]string
	unsaved []entry // changes that the file does not have yet

	player    ecs.Entity // whose view was last set
	eyeHeight float64    // of the level that it was set in
	bobHeight float64    // for when the bob is turned on, in eye heights
}

func (p Plugin) start(app *engine.App) error {
	w := app.World
	s := state.Get(w)
	s.active = c.Display.Get(w).Windowed
	if !s.active {
		return nil
	}
	s.file = p.File
	s.rememberBob(w) // before a flag or the file turns it off
	if problems := s.applyFile(w); problems != nil {
		c.Problems.Publish(w, problems)
	}
	s.noteControls(w)
	return nil
}

func begin(app *engine.App) error {
	state.Get(app.World).noteViewOnce(app.World)
	return nil
}

// noteControls records the keys, and the settings other than those of the view, as the values to compare with.
func (s *store) noteControls(w ecs.World) {
	for _, setting := range allSettings {
		if !setting.ofView() {
			s.values[setting] = setting.get(w)
		}
	}
	for _, binding := range c.Controls.Get(w).Bindings {
		s.keys[binding.Action] = slices.Clone(binding.Keys)
	}
}

// noteViewOnce records the view's settings as start-up has left them.
// The command line's flags are in it, so they last for the run but are not stored.
func (s *store) noteViewOnce(w ecs.World) {
	if s.active && !s.begun {
		s.begun = true
		s.noteView(w)
	}
}

func (s *store) noteView(w ecs.World) {
	player, ok := c.Player.First(w)
	if !ok {
		return
	}
	s.player = player.Entity()
	s.eyeHeight = c.Level.Get(w).Eye
	for _, setting := range allSettings {
		if setting.ofView() && setting.exists(w) {
			s.values[setting] = setting.get(w)
		}
	}
}

// keepView sets the view's settings again when the player or the eye height has changed.
// It does not do so in every frame, so a game is free to zoom.
func keepView(app *engine.App) error {
	w := app.World
	s := state.Get(w)
	if !s.active {
		return nil
	}
	player, ok := c.Player.First(w)
	if ok && (player.Entity() != s.player || c.Level.Get(w).Eye != s.eyeHeight) {
		s.restoreView(w)
		s.noteView(w)
	}
	return nil
}

func (s *store) restoreView(w ecs.World) {
	for _, setting := range allSettings {
		if value, known := s.values[setting]; known && setting.ofView() {
			setting.set(w, value)
		}
	}
}

// Write stores the settings that have changed since the game started, and leaves
// the rest of the file as it is. The menu does so itself.
func Write(w ecs.World) error {
	s := state.Get(w)
	if !s.active {
		return nil
	}
	s.noteViewOnce(w)
	var changes []entry
	for _, setting := range allSettings {
		if old, known := s.values[setting]; known && setting.exists(w) && setting.get(w) != old {
			changes = append(changes, entry{name: setting.name, value: setting.text(w)})
		}
	}
	for _, binding := range c.Controls.Get(w).Bindings {
		if !slices.Equal(binding.Keys, s.keys[binding.Action]) {
			changes = append(changes, entry{name: bindName(binding.Action), value: strings.Join(binding.Keys, " ")})
		}
	}
	s.noteView(w)
	s.noteControls(w)

	for _, change := range changes {
		s.unsaved = slices.DeleteFunc(s.unsaved, func(old entry) bool { return old.name == change.name })
		s.unsaved = append(s.unsaved, change)
	}
	if s.file == "" || len(s.unsaved) == 0 {
		return nil
	}
	if err := updateFile(w, s.file, s.unsaved); err != nil {
		return fmt.Errorf("the settings were not saved: %w", err)
	}
	s.unsaved = nil
	return nil
}
