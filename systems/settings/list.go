package settings

import (
	"fmt"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
)

// setting is a number, or a switch whose value is off or on.
type setting struct {
	name, label     string // in the file, and in the menu
	low, high, step float64
	isSwitch        bool
	// component is set if the value lies in the player's entity, and so can be lost with it.
	component ecs.IComponentType

	get func(ecs.World) float64
	set func(ecs.World, float64)
}

const (
	off = 0.0
	on  = 1.0
)

// defaultBobHeight is for a player who turns on a bob that the game began without, in eye heights.
const defaultBobHeight = 0.015

var allSettings = []*setting{
	{
		name: "sensitivity", label: "Mouse sensitivity", low: 0.01, high: 0.6, step: 0.01,
		get: func(w ecs.World) float64 { return c.Controls.Get(w).Sensitivity },
		set: func(w ecs.World, value float64) { c.Controls.Get(w).Sensitivity = value },
	},
	{
		name: "invert", label: "Inverted look", isSwitch: true,
		get: func(w ecs.World) float64 { return onIf(c.Controls.Get(w).InvertLook) },
		set: func(w ecs.World, value float64) { c.Controls.Get(w).InvertLook = value == on },
	},
	{name: "fov", label: "Field of view", low: 40, high: 110, step: 5, component: c.Camera, get: getFOV, set: setFOV},
	{name: "bob", label: "Walking bob", isSwitch: true, component: c.WalkBob, get: getBob, set: setBob},
	{
		name: "volume", label: "Volume", low: 0, high: 1, step: 0.1,
		get: func(w ecs.World) float64 { return c.Audio.Get(w).Volume },
		set: func(w ecs.World, value float64) { c.Audio.Get(w).Volume = value },
	},
	{
		name: "fullscreen", label: "Full screen", isSwitch: true,
		get: func(w ecs.World) float64 { return onIf(c.Display.Get(w).Fullscreen) },
		set: func(w ecs.World, value float64) { c.Display.Get(w).Fullscreen = value == on },
	},
}

func onIf(condition bool) float64 {
	if condition {
		return on
	}
	return off
}

// ofView reports whether the setting is one of the player's view.
func (s *setting) ofView() bool { return s.component != nil }

// exists reports whether the world has anything for the setting to set. A game may remove the bob, or the player.
func (s *setting) exists(w ecs.World) bool {
	if !s.ofView() {
		return true
	}
	player, ok := c.Player.First(w)
	return ok && player.HasComponent(s.component)
}

// text returns the value as the file and the menu show it.
func (s *setting) text(w ecs.World) string {
	value := s.get(w)
	switch {
	case !s.isSwitch:
		return fmt.Sprintf("%.4g", value)
	case value == on:
		return "on"
	default:
		return "off"
	}
}

// ofPlayer returns one of the player's components, or nil if there is no player or it has none.
func ofPlayer[T any](w ecs.World, component ecs.Of[T]) *T {
	player, ok := c.Player.First(w)
	if !ok || !player.HasComponent(component) {
		return nil
	}
	return component.Get(player)
}

func getFOV(w ecs.World) float64 {
	if camera := ofPlayer(w, c.Camera); camera != nil {
		return camera.FOV
	}
	return 0
}

func setFOV(w ecs.World, degrees float64) {
	if camera := ofPlayer(w, c.Camera); camera != nil {
		camera.FOV = degrees
	}
}

func getBob(w ecs.World) float64 {
	bob := ofPlayer(w, c.WalkBob)
	return onIf(bob != nil && bob.Height != 0)
}

func setBob(w ecs.World, value float64) {
	bob := ofPlayer(w, c.WalkBob)
	if bob == nil {
		return
	}
	s := state.Get(w)
	s.rememberBob(w)
	if value == off {
		bob.Height = 0
		bob.Offset = 0
	} else if bob.Height == 0 {
		bob.Height = s.bobHeight * c.Level.Get(w).Eye
	}
}

// rememberBob notes the bob's height while it is on.
func (s *store) rememberBob(w ecs.World) {
	if bob := ofPlayer(w, c.WalkBob); bob != nil && bob.Height != 0 {
		s.bobHeight = bob.Height / c.Level.Get(w).Eye
	}
}
