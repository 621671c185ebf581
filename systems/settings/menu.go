package settings

import (
	"math"
	"slices"
	"strings"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
)

// Open shows the settings menu, and calls back when the player leaves it.
func Open(w ecs.World, back func()) {
	menu := c.MenuData{Title: "Settings", Back: back}
	for _, s := range all {
		menu.Items = append(menu.Items, c.MenuItem{Label: s.label, Value: func() string { return s.text(w) }, Choose: func(way int) {
			value := s.step * math.Round(s.get(w)/s.step+math.Copysign(1, float64(way)))
			if s.isSwitch() {
				value = 1 - s.get(w)
			}
			s.set(w, max(s.low, min(s.high, value)))
			keep(w)
		}})
	}
	menu.Items = append(menu.Items,
		c.MenuItem{Label: "Keys", Choose: func(int) { openKeys(w, func() { Open(w, back) }) }},
		c.MenuItem{Label: "Back", Choose: func(int) { back() }})
	*c.Menu.Get(w) = menu
}

// keep writes the settings, or says in the menu why they will last only until the game ends.
func keep(w ecs.World) {
	if err := Write(w); err != nil {
		c.Menu.Get(w).Text = err.Error()
	}
}

func openKeys(w ecs.World, back func()) {
	controls, menu := c.Controls.Get(w), c.MenuData{Title: "Keys", Back: back}
	for i, b := range controls.Bindings {
		if b.Instant || len(b.Keys) == 0 && slices.Contains([]c.Action{c.Fly, c.RollLeft, c.RollRight}, b.Action) {
			continue
		}
		menu.Items = append(menu.Items, c.MenuItem{
			Label: string(b.Action),
			Value: func() string {
				return strings.Join(controls.Bindings[i].Keys[:min(2, len(controls.Bindings[i].Keys))], ", ")
			},
			Choose: func(int) {
				c.Menu.Get(w).Listen = func(key string) {
					if key != "escape" {
						rebind(controls, i, key)
						keep(w)
					}
				}
			},
		})
	}
	menu.Items = append(menu.Items, c.MenuItem{Label: "Back", Choose: func(int) { back() }})
	*c.Menu.Get(w) = menu
}

// rebind gives an action a key in place of its others on the same device, and takes that key from any other action.
func rebind(controls *c.ControlsData, binding int, key string) {
	onPad := func(key string) bool {
		return strings.HasPrefix(key, "pad-") || strings.Contains(key, "-stick") || strings.HasSuffix(key, "-trigger")
	}
	for i := range controls.Bindings {
		b := &controls.Bindings[i]
		b.Keys = slices.DeleteFunc(b.Keys, func(old string) bool { return old == key || i == binding && onPad(old) == onPad(key) })
	}
	controls.Bindings[binding].Keys = slices.Insert(controls.Bindings[binding].Keys, 0, key)
}
