//go:build cgo

package window

import "github.com/go-gl/glfw/v3.3/glfw"

// padNames are GLFW's fifteen buttons, then each stick's four directions, then the triggers.
var padNames = [...]string{
	"pad-a", "pad-b", "pad-x", "pad-y", "pad-left-bumper", "pad-right-bumper", "pad-back", "pad-start", "pad-guide",
	"pad-left-stick", "pad-right-stick", "pad-up", "pad-right", "pad-down", "pad-left",
	"left-stick-left", "left-stick-right", "left-stick-up", "left-stick-down",
	"right-stick-left", "right-stick-right", "right-stick-up", "right-stick-down",
	"left-trigger", "right-trigger",
}

// padState is how far each of padNames is pressed, on whichever pad presses it furthest.
type padState [len(padNames)]float64

// deadZone is how far a stick at rest may be from its centre.
const deadZone = 0.2

func (p *padState) add(pad *glfw.GamepadState) {
	press := func(i int, amount float32) { p[i] = max(p[i], min(1, (float64(amount)-deadZone)/(1-deadZone))) }
	for i, action := range pad.Buttons {
		press(i, float32(action))
	}
	for axis, tilt := range pad.Axes[:4] {
		press(len(pad.Buttons)+2*axis, -tilt)
		press(len(pad.Buttons)+2*axis+1, tilt)
	}
	for i, pull := range pad.Axes[4:] { // a trigger rests at -1
		press(len(p)-2+i, (pull+1)/2)
	}
}

func (w *Window) pollPad() {
	var now padState
	for id := glfw.Joystick1; id <= glfw.JoystickLast; id++ {
		if id.IsGamepad() {
			if pad := id.GetGamepadState(); pad != nil {
				now.add(pad)
			}
		}
	}
	for i, amount := range now {
		if amount != w.pad[i] {
			w.OnKey(padNames[i], amount)
		}
	}
	w.pad = now
}
