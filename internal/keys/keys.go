// Package keys lists the names of keys, mouse buttons and gamepad controls. It
// needs no cgo, so a binding can be checked where no window can open.
package keys

import (
	"errors"
	"slices"
	"strings"

	"github.com/warren/warren/internal/text"
)

var keyboardAndMouse = strings.Fields(`
	a b c d e f g h i j k l m n o p q r s t u v w x y z 0 1 2 3 4 5 6 7 8 9
	f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12
	keypad-0 keypad-1 keypad-2 keypad-3 keypad-4 keypad-5 keypad-6 keypad-7 keypad-8 keypad-9 keypad-enter
	up down left right page-up page-down home end insert delete
	space enter tab escape backspace caps-lock
	left-shift left-control left-alt right-shift right-control right-alt
	apostrophe comma minus period slash semicolon equal backslash grave left-bracket right-bracket
	mouse-left mouse-right mouse-middle mouse-4 mouse-5`)

// Gamepad names a gamepad's controls: GLFW's fifteen buttons in its order, then
// the four directions of each stick, then the triggers.
var Gamepad = [...]string{
	"pad-a", "pad-b", "pad-x", "pad-y", "pad-left-bumper", "pad-right-bumper", "pad-back", "pad-start", "pad-guide",
	"pad-left-stick", "pad-right-stick", "pad-up", "pad-right", "pad-down", "pad-left",
	"left-stick-left", "left-stick-right", "left-stick-up", "left-stick-down",
	"right-stick-left", "right-stick-right", "right-stick-up", "right-stick-down",
	"left-trigger", "right-trigger",
}

// otherNames are what people call some keys, where that is too unlike the
// right name for a spelling check to find it.
var otherNames = map[string]string{
	"shift": "left-shift", "lshift": "left-shift", "rshift": "right-shift",
	"ctrl": "left-control", "control": "left-control", "lctrl": "left-control", "rctrl": "right-control",
	"alt": "left-alt", "esc": "escape", "return": "enter", "del": "delete", "spacebar": "space", " ": "space",
	"pgup": "page-up", "pgdn": "page-down", "tilde": "grave",
	"mouse1": "mouse-left", "mouse2": "mouse-right", "mouse3": "mouse-middle",
	"lmb": "mouse-left", "rmb": "mouse-right", "mmb": "mouse-middle",
	"'": "apostrophe", ",": "comma", "-": "minus", ".": "period", "/": "slash", ";": "semicolon",
	"=": "equal", `\`: "backslash", "`": "grave", "[": "left-bracket", "]": "right-bracket",
}

// All returns every name.
func All() []string { return slices.Concat(keyboardAndMouse, Gamepad[:]) }

// OnGamepad reports whether a name is that of a gamepad's control.
func OnGamepad(name string) bool { return slices.Contains(Gamepad[:], name) }

// Check returns an error, with the name that was likely meant, unless a key has that name.
func Check(name string) error {
	if slices.Contains(keyboardAndMouse, name) || OnGamepad(name) {
		return nil
	}
	meant := name
	if proper, ok := otherNames[strings.ToLower(name)]; ok {
		meant = proper
	}
	return errors.New("there is no key " + text.Quote(name) + text.Suggest(meant, All()))
}
