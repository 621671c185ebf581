package settings

import (
	"math"
	"slices"
	"strings"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/internal/keys"
)

// keysShown is how many of an action's keys fit on its line.
const keysShown = 2

// Open shows the settings menu, and calls back when the player leaves it.
func Open(w ecs.World, back func()) {
	state.Get(w).noteViewOnce(w)
	menu := c.MenuData{Title: "Settings", Back: back}
	for _, s := range allSettings {
		if !s.exists(w) {
			continue
		}
		menu.Items = append(menu.Items, c.MenuItem{
			Label: s.label,
			Value: func() string { return s.text(w) },
			Choose: func(direction int) {
				s.set(w, s.next(s.get(w), direction))
				writeOrReport(w)
			},
		})
	}
	menu.Items = append(menu.Items,
		c.MenuItem{Label: "Keys", Choose: func(int) { openKeys(w, func() { Open(w, back) }) }},
		c.MenuItem{Label: "Back", Choose: func(int) { back() }})
	*c.Menu.Get(w) = menu
}

// next returns the value one step down for a negative direction, and else one step up.
func (s *setting) next(value float64, direction int) float64 {
	if s.isSwitch {
		return onIf(value == off)
	}
	steps := math.Round(value/s.step) + math.Copysign(1, float64(direction))
	return max(s.low, min(s.high, steps*s.step))
}

// writeOrReport writes the settings, or says in the menu why they will last only until the game ends.
func writeOrReport(w ecs.World) {
	if err := Write(w); err != nil {
		c.Menu.Get(w).Text = err.Error()
	}
}

func openKeys(w ecs.World, back func()) {
	menu := c.MenuData{Title: "Keys", Back: back}
	for _, binding := range c.Controls.Get(w).Bindings {
		if isInMenu(w, &binding) {
			menu.Items = append(menu.Items, keysItem(w, binding.Action))
		}
	}
	menu.Items = append(menu.Items, c.MenuItem{Label: "Back", Choose: func(int) { back() }})
	*c.Menu.Get(w) = menu
}

func isInMenu(w ecs.World, binding *c.Binding) bool {
	if binding.Instant || binding.Debug {
		return false
	}
	if binding.Action == c.RollLeft || binding.Action == c.RollRight {
		return playerCanFly(w)
	}
	return true
}

func playerCanFly(w ecs.World) bool {
	if fly := c.Controls.Get(w).Find(c.Fly); fly != nil && !fly.Debug {
		return true
	}
	walker := ofPlayer(w, c.Walker)
	return walker != nil && walker.Flying
}

func keysItem(w ecs.World, action c.Action) c.MenuItem {
	controls := c.Controls.Get(w)
	listen := func(key string) {
		if key != "escape" {
			rebind(controls, action, key)
			writeOrReport(w)
		}
	}
	return c.MenuItem{
		Label: string(action),
		Value: func() string {
			bound := controls.Find(action).Keys
			return strings.Join(bound[:min(keysShown, len(bound))], ", ")
		},
		Choose: func(int) { c.Menu.Get(w).Listen = listen },
	}
}

// rebind gives an action a key in place of its others on the same device, and
// takes that key from the player's other actions.
func rebind(controls *c.ControlsData, action c.Action, key string) {
	for i := range controls.Bindings {
		binding := &controls.Bindings[i]
		kept := slices.Clone(binding.Keys) // the game may share the slice between actions
		if binding.Action == action {
			kept = slices.DeleteFunc(kept, func(old string) bool { return keys.OnGamepad(old) == keys.OnGamepad(key) })
			binding.Keys = slices.Insert(kept, 0, key)
		} else if !binding.Debug {
			binding.Keys = slices.DeleteFunc(kept, func(old string) bool { return old == key })
		}
	}
}
