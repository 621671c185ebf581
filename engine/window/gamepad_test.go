//go:build cgo

package window

import (
	"maps"
	"math"
	"testing"

	"github.com/go-gl/glfw/v3.3/glfw"
)

func TestAGamepadsPartsHaveTheirNames(t *testing.T) {
	var pad glfw.GamepadState
	pad.Buttons[glfw.ButtonDpadLeft], pad.Buttons[glfw.ButtonStart] = glfw.Press, glfw.Press
	pad.Axes[glfw.AxisLeftY], pad.Axes[glfw.AxisRightX], pad.Axes[glfw.AxisLeftX] = -1, 0.6, 0.1
	pad.Axes[glfw.AxisLeftTrigger], pad.Axes[glfw.AxisRightTrigger] = 1, -1
	var state padState
	state.add(&pad)
	got := map[string]float64{}
	for i, amount := range state {
		if amount > 0 {
			got[padNames[i]] = math.Round(100*amount) / 100
		}
	}
	if want := (map[string]float64{"pad-left": 1, "pad-start": 1, "left-stick-up": 1, "right-stick-right": 0.5, "left-trigger": 1}); !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
