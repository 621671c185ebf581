//go:build cgo

package window

import (
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/warren/warren/internal/keys"
)

// padState is how far each of keys.Gamepad is pressed, on whichever pad presses it furthest.
type padState [len(keys.Gamepad)]float64

const (
	// deadZone is how far a stick at rest may be from its centre.
	deadZone = 0.2

	stickAxes   = 4
	triggerAxes = 2

	firstStickControl   = int(glfw.ButtonLast) + 1
	firstTriggerControl = firstStickControl + 2*stickAxes
)

// gamepad is what has been learnt about one connected pad.
type gamepad struct {
	// A trigger goes from -1 at rest to 1, but GLFW gives 0 for one that the pad
	// lacks, which would be half pulled for ever. So it counts once it has given anything else.
	hasTrigger [triggerAxes]bool
}

// read adds the pad's buttons and axes to the state of all pads.
func (g *gamepad) read(reading *glfw.GamepadState, all *padState) {
	for i, action := range reading.Buttons {
		all.press(i, float32(action))
	}
	for i, tilt := range reading.Axes[:stickAxes] {
		all.press(firstStickControl+2*i, -tilt)
		all.press(firstStickControl+2*i+1, tilt)
	}
	for i, pull := range reading.Axes[stickAxes:] {
		if pull != 0 {
			g.hasTrigger[i] = true
		}
		if g.hasTrigger[i] {
			all.press(firstTriggerControl+i, (pull+1)/2)
		}
	}
}

func (p *padState) press(control int, amount float32) {
	pastDeadZone := (float64(amount) - deadZone) / (1 - deadZone)
	p[control] = max(p[control], min(1, pastDeadZone))
}

func (w *Window) pollGamepads() {
	var now padState
	for i := range w.gamepads {
		var reading *glfw.GamepadState
		if id := glfw.Joystick(i); id.IsGamepad() { // GetGamepadState allocates, even for an empty socket
			reading = id.GetGamepadState()
		}
		if reading == nil {
			w.gamepads[i] = gamepad{}
			continue
		}
		w.gamepads[i].read(reading, &now)
	}
	for control, amount := range now {
		if amount != w.pressed[control] {
			w.OnKey(keys.Gamepad[control], amount)
		}
	}
	w.pressed = now
}
