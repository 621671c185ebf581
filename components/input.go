package components

import (
	"slices"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/script"
)

// Action is the name of something that a player can do.
type Action = script.Action

// The actions that move a Walker.
const (
	Forward   Action = "forward"
	Back      Action = "back"
	Left      Action = "left"
	Right     Action = "right"
	TurnLeft  Action = "turn-left"
	TurnRight Action = "turn-right"
	LookUp    Action = "look-up"
	LookDown  Action = "look-down"
	RollLeft  Action = "roll-left"
	RollRight Action = "roll-right"
	Run       Action = "run"
	Jump      Action = "jump"
	Crouch    Action = "crouch"
	Use       Action = "use"
	Fly       Action = "fly"
)

// Input is what an entity is told to do in this tick. The input system fills
// in the Player's; a plugin may fill in another's.
var Input = ecs.NewComponentType[InputData]()

// InputData is one tick's input.
type InputData struct {
	Holds, Before []script.Hold // in this tick, and in the last
	Look          script.Look
	// Unspent is mouse movement that waits for the next tick. The view shows it
	// already. It is set anew in each frame, so it is no part of a save.
	Unspent script.Look `json:"-"`
}

// Advance starts a tick in which these are held.
func (in *InputData) Advance(look script.Look, holds ...script.Hold) {
	in.Before = append(in.Before[:0], in.Holds...)
	in.Holds = append(in.Holds[:0], holds...)
	in.Look = look
}

func amount(holds []script.Hold, action Action) float64 {
	for _, h := range holds {
		if h.Action == action {
			return h.Amount
		}
	}
	return 0
}

// Axis returns how much more one action is held than another, from -1 to 1.
func (in *InputData) Axis(plus, minus Action) float64 {
	return amount(in.Holds, plus) - amount(in.Holds, minus)
}

// Held reports whether the action is being done in this tick.
func (in *InputData) Held(action Action) bool { return amount(in.Holds, action) > 0 }

// Pressed reports whether the action began in this tick. Each tap begins once, however short.
func (in *InputData) Pressed(action Action) bool {
	return in.Held(action) && amount(in.Before, action) == 0
}

// Controls says which keys do what.
var Controls = ecs.NewResource(ControlsData{Sensitivity: 0.12})

// ControlsData is the bindings and the mouse's settings.
type ControlsData struct {
	Bindings    []Binding
	Sensitivity float64 // degrees for each count of the mouse
	InvertLook  bool
	// Debug turns on the keys of the bindings that are marked Debug.
	Debug bool
	// Taps are the actions whose keys went down since the last frame.
	Taps []Action
	// Script is input still to be played. The devices take over when it ends.
	Script script.Script
}

// Actions lists the registered actions.
func (c *ControlsData) Actions() (all []Action) {
	for _, b := range c.Bindings {
		all = append(all, b.Action)
	}
	return all
}

// Binding is an action and its keys: see docs/controls.md for their names. A
// name that no key has stops the app with an error.
type Binding struct {
	Action Action
	Keys   []string
	// Instant actions, such as taking a screenshot, are no part of the
	// simulation. They are neither recorded nor put in Input: ask Tapped.
	Instant bool
	// Debug actions, such as flying, answer to their keys only while
	// ControlsData.Debug is set. A script or a recording can always use them.
	Debug bool
}

// Bind registers an action, or gives it other keys. To give keys to a Debug
// action is to give it to the players: it is Debug no longer.
func (c *ControlsData) Bind(action Action, keys ...string) {
	binding := c.Find(action)
	if binding == nil {
		c.Bindings = append(c.Bindings, Binding{Action: action, Keys: keys})
		return
	}
	binding.Keys = keys
	if len(keys) > 0 {
		binding.Debug = false
	}
}

// Offer registers an action with default keys, which do not replace any that Bind gave it.
func (c *ControlsData) Offer(offers ...Binding) {
	for _, offer := range offers {
		binding := c.Find(offer.Action)
		if binding == nil {
			offer.Keys = slices.Clone(offer.Keys)
			c.Bindings = append(c.Bindings, offer)
			continue
		}
		givenToPlayers := !binding.Debug && len(binding.Keys) > 0
		binding.Debug = offer.Debug && !givenToPlayers
		binding.Instant = offer.Instant
	}
}

// Find returns an action's binding, or nil. The pointer is good until another action is registered.
func (c *ControlsData) Find(action Action) *Binding {
	for i := range c.Bindings {
		if c.Bindings[i].Action == action {
			return &c.Bindings[i]
		}
	}
	return nil
}

// Tapped reports whether one of an action's keys went down since the last frame.
func (c *ControlsData) Tapped(action Action) bool { return slices.Contains(c.Taps, action) }

// Devices is what the keyboard, mouse and gamepads have done. The display
// fills it in; a test can too.
var Devices = ecs.NewResource(DevicesData{Focused: true})

// DevicesData is raw input.
type DevicesData struct {
	// Keys and Motion are what has happened since the last frame. The input
	// system reads them, and empties them when the frame ends.
	Keys    []KeyEvent
	Motion  [2]float64 // of the captured mouse, right and down
	Pointer [2]float64 // from 0, 0 at the window's top left to 1, 1
	Focused bool
}

// KeyEvent is a key, button or stick that has moved.
type KeyEvent struct {
	Key    string
	Amount float64 // 0 when released, 1 when fully pressed
}
