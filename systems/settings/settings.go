// Package settings keeps a player's preferences in a text file, and offers a
// menu for them. They apply only in a window, so they never change a test or a replay.
package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/text"
)

// Plugin adds the start-up system "settings".
type Plugin struct {
	File string // empty to keep nothing
}

// Requires names the plugin whose camera it adjusts.
func (Plugin) Requires() []string { return []string{"player"} }

// Build adds the plugin to an app.
func (p Plugin) Build(app *engine.App) error {
	app.Add(engine.System{Name: "settings", Stage: engine.Startup, After: []string{"player.spawn"}, Run: func(app *engine.App) error {
		if s := state.Get(app.World); c.Display.Get(app.World).Windowed {
			s.file = p.File
			s.read(app.World)
		}
		return nil
	}})
	return nil
}

var state = ecs.NewResource[store]()

type store struct {
	file    string
	foreign []string // lines that were not understood, and are written back as they were
	locked  bool     // the file could not be read to its end, and so is not replaced
	bob     float64  // its height while it is off
}

// setting is a number or, if it goes from 0 to 1 in one step, a switch.
type setting struct {
	key, label      string
	low, high, step float64
	get             func(ecs.World) float64
	set             func(ecs.World, float64)
}

func number(key, label string, low, high, step float64, field func(ecs.World) *float64) setting {
	return setting{key, label, low, high, step, func(w ecs.World) float64 { return *field(w) }, func(w ecs.World, x float64) { *field(w) = x }}
}

func toggle(key, label string, get func(ecs.World) bool, set func(ecs.World, bool)) setting {
	return setting{key, label, 0, 1, 1,
		func(w ecs.World) float64 { return map[bool]float64{true: 1}[get(w)] }, func(w ecs.World, x float64) { set(w, x != 0) }}
}

func bob(w ecs.World) *float64 { return &c.WalkBob.Get(c.Player.MustFirst(w)).Height }

var all = []setting{
	number("sensitivity", "Mouse sensitivity", 0.01, 0.6, 0.01, func(w ecs.World) *float64 { return &c.Controls.Get(w).Sensitivity }),
	toggle("invert", "Inverted look", func(w ecs.World) bool { return c.Controls.Get(w).InvertLook }, func(w ecs.World, on bool) { c.Controls.Get(w).InvertLook = on }),
	number("fov", "Field of view", 40, 110, 5, func(w ecs.World) *float64 { return &c.Camera.Get(c.Player.MustFirst(w)).FOV }),
	toggle("bob", "Walking bob", func(w ecs.World) bool { return *bob(w) != 0 }, func(w ecs.World, on bool) {
		if kept := &state.Get(w).bob; on != (*bob(w) != 0) {
			*kept, *bob(w) = *bob(w), *kept
		}
	}),
	number("volume", "Volume", 0, 1, 0.1, func(w ecs.World) *float64 { return &c.Audio.Get(w).Volume }),
	toggle("fullscreen", "Full screen", func(w ecs.World) bool { return c.Display.Get(w).Fullscreen }, func(w ecs.World, on bool) { c.Display.Get(w).Fullscreen = on }),
}

func (s *setting) isSwitch() bool { return s.step == 1 && s.high == 1 }

func (s *setting) text(w ecs.World) string {
	if s.isSwitch() {
		return [2]string{"off", "on"}[int(s.get(w))]
	}
	return fmt.Sprintf("%.4g", s.get(w))
}

func (s *store) read(w ecs.World) {
	if _, err := os.Stat(s.file); errors.Is(err, fs.ErrNotExist) {
		return
	}
	s.locked = true
	problems := text.Read(text.Disk, s.file, func(lines *text.Scanner) {
		for lines.Next() {
			words, err := lines.Words()
			if err == nil && len(words) > 0 {
				err = apply(w, words)
			}
			if err != nil {
				lines.Warnf("%v, so the line is ignored", err)
			}
			if err != nil || len(words) == 0 && len(lines.Bytes()) > 0 {
				s.foreign = append(s.foreign, string(lines.Bytes()))
			}
		}
		s.locked = lines.Stopped()
	})
	if problems != nil {
		c.Trouble.Publish(w, problems)
	}
}

func apply(w ecs.World, words []string) error {
	words = strings.Fields(strings.ToLower(strings.NewReplacer("=", " ", ":", " ").Replace(strings.Join(words, " "))))
	if len(words) < 2 {
		return errors.New("a setting is a name and a value")
	}
	if words[0] == "bind" {
		if !slices.Contains(c.Controls.Get(w).Actions(), c.Action(words[1])) {
			return errors.New("there is no action " + text.Quote(words[1]))
		}
		c.Controls.Get(w).Bind(c.Action(words[1]), words[2:]...)
		return nil
	}
	i := slices.IndexFunc(all, func(s setting) bool { return s.key == words[0] })
	if i < 0 {
		return errors.New("there is no setting " + text.Quote(words[0]))
	}
	value := strings.NewReplacer("on", "1", "yes", "1", "true", "1", "off", "0", "no", "0", "false", "0").Replace(words[1])
	n, _, _ := text.Numbers([]string{value}) // what is wrong gives no number
	if len(n) != 1 || n[0] < all[i].low || n[0] > all[i].high {
		return fmt.Errorf("%s goes from %v to %v", all[i].key, all[i].low, all[i].high)
	}
	all[i].set(w, n[0])
	return nil
}

// Write stores the settings as they are now. The menu does so itself.
func Write(w ecs.World) error {
	s := state.Get(w)
	if s.file == "" {
		return nil
	} else if s.locked {
		return fmt.Errorf("the settings were not saved, since %s could not be read", s.file)
	}
	lines := slices.Clone(s.foreign)
	for i := range all {
		lines = append(lines, all[i].key+" "+all[i].text(w))
	}
	for _, b := range c.Controls.Get(w).Bindings {
		lines = append(lines, fmt.Sprint("bind ", b.Action, " ", strings.Join(b.Keys, " ")))
	}
	err := os.MkdirAll(filepath.Dir(s.file), 0o777)
	if err == nil {
		err = atomic.WriteFile(s.file, strings.NewReader(strings.Join(lines, "\n")+"\n"))
	}
	if err != nil {
		return fmt.Errorf("the settings were not saved: %w", err)
	}
	return nil
}
