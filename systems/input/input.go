// Package input turns keys, the mouse and gamepads into named actions, and
// hands them to the player's components.Input one tick at a time. Everything
// comes through this one door, so a run can be recorded and replayed.
package input

import (
	"io"
	"slices"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/script"
)

// Plugin adds the systems "input.read", "input.tick" and "input.end".
type Plugin struct {
	// Script is played first. The devices take over when it ends.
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
	{Action: c.Fly, Keys: []string{"v"}},
}

// Build adds the plugin to an app.
func (p Plugin) Build(app *engine.App) error {
	controls := c.Controls.Get(app.World)
	controls.Offer(defaults...)
	controls.Script = p.Script
	s := &state{keys: map[string]float64{}, presses: map[c.Action]int{}, recorder: recorder{out: p.Record}}
	app.OnClose(s.recorder.flush)
	app.Add(
		engine.System{Name: "input.check", Stage: engine.Startup, Run: s.check},
		engine.System{Name: "input.read", Stage: engine.Input, Run: s.read},
		engine.System{Name: "input.tick", Stage: engine.PreTick, Run: s.tick},
		engine.System{Name: "input.end", Stage: engine.Render, Run: s.end})
	return nil
}

type state struct {
	keys    map[string]float64 // how far each is pressed
	presses map[c.Action]int   // that no tick has seen yet
	look    script.Look        // likewise
	now     c.InputData
	holds   []script.Hold

	played   int // ticks of the script's first step
	recorder recorder
}

func (s *state) check(app *engine.App) error {
	controls := c.Controls.Get(app.World)
	return controls.Script.Check(controls.Actions())
}

func (s *state) amount(b *c.Binding) (most float64) {
	for _, key := range b.Keys {
		most = max(most, s.keys[key])
	}
	return most
}

// tapDepth is how far a stick must go to count as a tap.
const tapDepth = 0.5

func (s *state) read(app *engine.App) error {
	devices, controls := c.Devices.Get(app.World), c.Controls.Get(app.World)
	controls.Taps = controls.Taps[:0]
	for _, event := range devices.Keys {
		for i := range controls.Bindings {
			if b := &controls.Bindings[i]; event.Amount >= tapDepth && s.amount(b) < tapDepth && slices.Contains(b.Keys, event.Key) {
				if controls.Taps = append(controls.Taps, b.Action); s.amount(b) == 0 && !b.Instant {
					s.presses[b.Action]++
				}
			}
		}
		s.keys[event.Key] = event.Amount
	}
	up := -devices.Motion[1]
	if controls.InvertLook {
		up = -up
	}
	s.look.Yaw -= devices.Motion[0] * controls.Sensitivity
	s.look.Pitch += up * controls.Sensitivity
	if app.Clock.Paused || len(controls.Script) > 0 {
		clear(s.presses)
		s.look = script.Look{}
	}
	s.showLook(app)
	return nil
}

func (s *state) showLook(app *engine.App) {
	for e := range c.Player.Iter(app.World) {
		if e.HasComponent(c.Input) {
			c.Input.Get(e).Unspent = s.look
		}
	}
}

func (s *state) tick(app *engine.App) error {
	controls := c.Controls.Get(app.World)
	if s.skipPlayed(controls); len(controls.Script) > 0 {
		s.now.Advance(controls.Script[0].Look, controls.Script[0].Held...)
		s.played++
		s.skipPlayed(controls)
	} else {
		s.now.Advance(s.look, s.held(controls)...)
	}
	s.look = script.Look{}
	for e := range c.Player.Iter(app.World) {
		if e.HasComponent(c.Input) {
			c.Input.Get(e).Advance(s.now.Look, s.now.Holds...)
		}
	}
	s.showLook(app)
	return s.recorder.add(&s.now)
}

func (s *state) skipPlayed(controls *c.ControlsData) {
	for len(controls.Script) > 0 && s.played == controls.Script[0].Ticks {
		controls.Script, s.played = controls.Script[1:], 0
	}
}

// held returns this tick's actions. Every press gets a tick of its own, after
// one without, however the presses fell between ticks.
func (s *state) held(controls *c.ControlsData) []script.Hold {
	s.holds = s.holds[:0]
	for i := range controls.Bindings {
		b := &controls.Bindings[i]
		amount := s.amount(b)
		if s.presses[b.Action] > 0 {
			if s.now.Held(b.Action) {
				continue
			}
			if s.presses[b.Action]--; amount == 0 {
				amount = 1
			}
		}
		if amount > 0 && !b.Instant {
			s.holds = append(s.holds, script.Hold{Action: b.Action, Amount: amount})
		}
	}
	return s.holds
}

func (*state) end(app *engine.App) error {
	devices := c.Devices.Get(app.World)
	devices.Keys, devices.Motion = devices.Keys[:0], [2]float64{}
	return nil
}
