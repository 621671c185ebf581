//go:build cgo

package window

import (
	"fmt"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// keyNames names keys by their place on a US keyboard, so WASD stays together on any layout.
var keyNames = func() map[glfw.Key]string {
	names := map[glfw.Key]string{
		glfw.KeyUp: "up", glfw.KeyDown: "down", glfw.KeyLeft: "left", glfw.KeyRight: "right",
		glfw.KeyPageUp: "page-up", glfw.KeyPageDown: "page-down", glfw.KeyHome: "home", glfw.KeyEnd: "end",
		glfw.KeyInsert: "insert", glfw.KeyDelete: "delete",
		glfw.KeyBackspace: "backspace", glfw.KeyCapsLock: "caps-lock",
		glfw.KeySpace: "space", glfw.KeyEnter: "enter", glfw.KeyKPEnter: "keypad-enter",
		glfw.KeyTab: "tab", glfw.KeyEscape: "escape",
		glfw.KeyLeftShift: "left-shift", glfw.KeyLeftControl: "left-control", glfw.KeyLeftAlt: "left-alt",
		glfw.KeyRightShift: "right-shift", glfw.KeyRightControl: "right-control", glfw.KeyRightAlt: "right-alt",
		glfw.KeyApostrophe: "apostrophe", glfw.KeyComma: "comma", glfw.KeyMinus: "minus", glfw.KeyPeriod: "period",
		glfw.KeySlash: "slash", glfw.KeySemicolon: "semicolon", glfw.KeyEqual: "equal", glfw.KeyBackslash: "backslash",
		glfw.KeyLeftBracket: "left-bracket", glfw.KeyRightBracket: "right-bracket", glfw.KeyGraveAccent: "grave",
	}
	for i := range glfw.Key(26) {
		names[glfw.KeyA+i] = string(rune('a' + i))
	}
	for i := range glfw.Key(10) {
		names[glfw.Key0+i] = fmt.Sprint(i)
		names[glfw.KeyKP0+i] = fmt.Sprint("keypad-", i)
	}
	for i := range glfw.Key(12) {
		names[glfw.KeyF1+i] = fmt.Sprint("f", i+1)
	}
	return names
}()

var buttonNames = [glfw.MouseButtonLast + 1]string{"mouse-left", "mouse-right", "mouse-middle", "mouse-4", "mouse-5"}

func (w *Window) listen() {
	report := func(name string, action glfw.Action) {
		if name != "" && action != glfw.Repeat {
			w.OnKey(name, float64(action)) // Release is 0 and Press is 1
		}
	}
	w.window.SetKeyCallback(func(_ *glfw.Window, key glfw.Key, _ int, action glfw.Action, _ glfw.ModifierKey) {
		report(keyNames[key], action)
	})
	w.window.SetMouseButtonCallback(func(
		_ *glfw.Window, button glfw.MouseButton, action glfw.Action, _ glfw.ModifierKey,
	) {
		report(buttonNames[button], action)
	})
	w.window.SetCursorPosCallback(func(_ *glfw.Window, x, y float64) {
		if w.captured && !w.ignoreNextMotion {
			w.motion[0] += x - w.pointer[0]
			w.motion[1] += y - w.pointer[1]
		}
		w.pointer = [2]float64{x, y}
		w.ignoreNextMotion = false
	})
	w.window.SetFocusCallback(func(*glfw.Window, bool) { w.ignoreNextMotion = true })
}

// Poll handles waiting events, and returns how far a captured mouse has moved right and down.
func (w *Window) Poll() (motion [2]float64) {
	glfw.PollEvents()
	w.pollGamepads()
	motion = w.motion
	w.motion = [2]float64{}
	return motion
}

// Focused reports whether the window gets the keyboard.
func (w *Window) Focused() bool { return w.window.GetAttrib(glfw.Focused) == glfw.True }

// Pointer returns where the mouse is, from 0, 0 at the top left to 1, 1.
func (w *Window) Pointer() [2]float64 {
	width, height := w.window.GetSize()
	return [2]float64{w.pointer[0] / float64(max(width, 1)), w.pointer[1] / float64(max(height, 1))}
}

// Capture hides the mouse and reports its motion without limit, or lets it go.
func (w *Window) Capture(on bool) {
	if on == w.captured {
		return
	}
	w.captured = on
	w.ignoreNextMotion = true
	mode := glfw.CursorNormal
	if on {
		mode = glfw.CursorDisabled
	}
	w.window.SetInputMode(glfw.CursorMode, mode)
	if on && glfw.RawMouseMotionSupported() {
		w.window.SetInputMode(glfw.RawMouseMotion, glfw.True)
	}
}
