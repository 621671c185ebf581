//go:build cgo

package window

import (
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/warren/warren/internal/keys"
)

// pressed returns the controls that a reading presses, by name, to two decimals.
func pressed(pad *gamepad, reading *glfw.GamepadState) map[string]float64 {
	var state padState
	pad.read(reading, &state)
	amounts := map[string]float64{}
	for control, amount := range state {
		if amount > 0 {
			amounts[keys.Gamepad[control]] = math.Round(100*amount) / 100
		}
	}
	return amounts
}

func TestAGamepadsPartsHaveTheirNames(t *testing.T) {
	var reading glfw.GamepadState
	reading.Buttons[glfw.ButtonDpadLeft] = glfw.Press
	reading.Buttons[glfw.ButtonStart] = glfw.Press
	reading.Axes[glfw.AxisLeftY] = -1
	reading.Axes[glfw.AxisRightX] = 0.6
	reading.Axes[glfw.AxisLeftX] = 0.1
	reading.Axes[glfw.AxisLeftTrigger] = 1
	reading.Axes[glfw.AxisRightTrigger] = -1
	want := map[string]float64{
		"pad-left": 1, "pad-start": 1, "left-stick-up": 1, "right-stick-right": 0.5, "left-trigger": 1,
	}
	if got := pressed(&gamepad{}, &reading); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAPadWithNoTriggersPressesNothing(t *testing.T) {
	if got := pressed(&gamepad{}, &glfw.GamepadState{}); len(got) > 0 {
		t.Errorf("got %v, want nothing", got)
	}
}

func TestARealTriggerCountsWhenHalfPulled(t *testing.T) {
	var pad gamepad
	var reading glfw.GamepadState
	reading.Axes[glfw.AxisLeftTrigger] = -1
	pressed(&pad, &reading)
	reading.Axes[glfw.AxisLeftTrigger] = 0
	want := map[string]float64{"left-trigger": 0.37}
	if got := pressed(&pad, &reading); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAWindowReportsJustTheKeysThatCanBeBound(t *testing.T) {
	got := slices.Concat(slices.Collect(maps.Values(keyNames)), buttonNames[:], keys.Gamepad[:])
	got = slices.DeleteFunc(got, func(name string) bool { return name == "" })
	slices.Sort(got)
	if want := slices.Sorted(slices.Values(keys.All())); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
