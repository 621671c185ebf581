// Package input turns keys, the mouse and gamepads into named actions, and
// hands them to the player's components.Input one tick at a time. All input
// passes through here, so a run can be recorded and replayed.
package input

import (
	"errors"
	"fmt"
	"io"
	"slices"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/script"
	"github.com/warren/warren/internal/keys"
)

// Plugin adds the systems "input.check", "input.read", "input.tick", "input.checkpoint" and "input.end".
type Plugin struct {
	// Script is played first. The devices take over when it ends.
	//
	// If it is a recording and the player strays from its checks, a window is
	// sent components.Problems. With no window, the app's Close returns the error.
	Script script.Script
	// Record, if set, receives every tick's input as a script.
	Record io.Writer
}

var defaults = []c.Binding{
	{Action: c.Forward, Keys: []string{"w", "up", "left-stick-up"}},
	{Action: c.Back, Keys: []string{"s", "down", "left-stick-down"}},
	{Action: c.Left, Keys: []string{"a", "left-stick-left"}},
	{Action: c.Right, Keys: []string{"d", "left-stick-right"}},
	{Action: c.TurnLeft, Keys: []string{"left", "right-stick-left"}},
	{Action: c.TurnRight, Keys: []string{"right", "right-stick-right"}},
	{Action: c.LookUp, Keys: []string{"page-up", "right-stick-up"}},
	{Action: c.LookDown, Keys: []string{"page-down", "right-stick-down"}},
	{Action: c.RollLeft, Keys: []string{"z", "pad-left-bumper"}},
	{Action: c.RollRight, Keys: []string{"x", "pad-right-bumper"}},
	{Action: c.Run, Keys: []string{"left-shift", "right-shift", "left-trigger"}},
	{Action: c.Jump, Keys: []string{"space", "pad-a"}},
	{Action: c.Crouch, Keys: []string{"c", "left-control", "pad-b"}},
	{Action: c.Use, Keys: []string{"e", "pad-x"}},
	{Action: c.Fly, Keys: []string{"v"}, Debug: true},
}

// Build adds the plugin to an app.
func (p Plugin) Build(app *engine.App) error {
	controls := c.Controls.Get(app.World)
	controls.Offer(defaults...)
	controls.Script = p.Script
	s := &state{
		controls: controls,
		keys:     map[string]float64{},
		presses:  map[c.Action]int{},
		recorder: recorder{out: p.Record},
	}
	app.OnClose(s.close)
	app.Add(
		engine.System{Name: "input.check", Stage: engine.Startup, Run: s.check},
		engine.System{Name: "input.read", Stage: engine.Input, Run: s.read},
		engine.System{Name: "input.tick", Stage: engine.PreTick, Run: s.tick},
		engine.System{Name: "input.checkpoint", Stage: engine.PostTick, Run: s.checkpoint},
		engine.System{Name: "input.end", Stage: engine.Render, Run: s.end})
	return nil
}

// state describes the devices and the script, which go on as they are when a
// save is loaded. What is a new press is decided by the player's own Input.
type state struct {
	controls *c.ControlsData
	keys     map[string]float64 // how far each is pressed
	presses  map[c.Action]int   // that no tick has seen yet
	look     script.Look        // the mouse movement that no tick has seen yet
	last     c.InputData        // what the last tick was given
	holds    []script.Hold      // scratch space
	goodKeys []string           // the bindings' keys, in order, when they were last found to be right

	playback playback
	recorder recorder
}

func (s *state) check(*engine.App) error {
	return errors.Join(s.checkKeys(), s.controls.Script.Check(s.controls.Actions()))
}

// checkKeys returns an error for each name in the bindings that no key has.
func (s *state) checkKeys() error {
	if s.keysAreUnchanged() {
		return nil
	}
	var all error
	s.goodKeys = s.goodKeys[:0]
	for _, binding := range s.controls.Bindings {
		for _, key := range binding.Keys {
			if err := keys.Check(key); err != nil {
				all = errors.Join(all, fmt.Errorf("the binding of %s: %w", binding.Action, err))
				continue
			}
			s.goodKeys = append(s.goodKeys, key)
		}
	}
	return all
}

// keysAreUnchanged spares a steady frame the search for each name.
func (s *state) keysAreUnchanged() bool {
	rest := s.goodKeys
	for i := range s.controls.Bindings {
		bound := s.controls.Bindings[i].Keys
		if len(bound) > len(rest) || !slices.Equal(bound, rest[:len(bound)]) {
			return false
		}
		rest = rest[len(bound):]
	}
	return true
}

// activeKeys returns the keys that a binding answers to.
func (s *state) activeKeys(binding *c.Binding) []string {
	if binding.Debug && !s.controls.Debug {
		return nil
	}
	return binding.Keys
}

// amount returns how far the most pressed of a binding's keys is pressed.
func (s *state) amount(binding *c.Binding) (strongest float64) {
	for _, key := range s.activeKeys(binding) {
		strongest = max(strongest, s.keys[key])
	}
	return strongest
}

func (s *state) read(app *engine.App) error {
	devices := c.Devices.Get(app.World)
	s.controls.Taps = s.controls.Taps[:0]
	for _, event := range devices.Keys {
		s.countTaps(event)
		s.keys[event.Key] = event.Amount
	}

	up := -devices.Motion[1]
	if s.controls.InvertLook {
		up = -up
	}
	s.look.Yaw -= devices.Motion[0] * s.controls.Sensitivity
	s.look.Pitch += up * s.controls.Sensitivity
	if app.Clock.Paused || len(s.controls.Script) > 0 {
		clear(s.presses)
		s.look = script.Look{}
	}
	s.showLook(app)
	return nil
}

// tapThreshold is how far a stick must go to count as a tap.
const tapThreshold = 0.5

// countTaps notes the actions that begin with an event.
func (s *state) countTaps(event c.KeyEvent) {
	if event.Amount < tapThreshold {
		return
	}
	for i := range s.controls.Bindings {
		binding := &s.controls.Bindings[i]
		before := s.amount(binding)
		if before >= tapThreshold || !slices.Contains(s.activeKeys(binding), event.Key) {
			continue
		}
		s.controls.Taps = append(s.controls.Taps, binding.Action)
		if before == 0 && !binding.Instant {
			s.presses[binding.Action]++
		}
	}
}

func (s *state) showLook(app *engine.App) {
	for e := range c.Player.Iter(app.World) {
		if e.HasComponent(c.Input) {
			c.Input.Get(e).Unspent = s.look
		}
	}
}

func (s *state) tick(app *engine.App) error {
	if step := s.playback.advance(&s.controls.Script); step != nil {
		s.last.Advance(step.Look, step.Held...)
	} else {
		s.last.Advance(s.look, s.held()...)
	}
	s.look = script.Look{}
	for e := range c.Player.Iter(app.World) {
		if e.HasComponent(c.Input) {
			c.Input.Get(e).Advance(s.last.Look, s.last.Holds...)
		}
	}
	s.showLook(app)
	return s.recorder.add(&s.last)
}

// held returns this tick's actions. Every press gets a tick of its own, after
// one without, however the presses fell between ticks.
func (s *state) held() []script.Hold {
	s.holds = s.holds[:0]
	for i := range s.controls.Bindings {
		binding := &s.controls.Bindings[i]
		amount := s.amount(binding)
		if s.presses[binding.Action] > 0 {
			if s.last.Held(binding.Action) {
				continue
			}
			s.presses[binding.Action]--
			if amount == 0 { // it has been released already
				amount = 1
			}
		}
		if amount > 0 && !binding.Instant {
			s.holds = append(s.holds, script.Hold{Action: binding.Action, Amount: amount})
		}
	}
	return s.holds
}

func (s *state) checkpoint(app *engine.App) error {
	s.recorder.notePlayer(app.World)
	s.playback.verify(app.World)
	return nil
}

func (s *state) end(app *engine.App) error {
	devices := c.Devices.Get(app.World)
	devices.Keys = devices.Keys[:0]
	devices.Motion = [2]float64{}
	return s.checkKeys() // any system of the frame may have bound some
}

func (s *state) close() error {
	return errors.Join(s.recorder.close(), s.playback.drift.Err())
}
