package scene

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/text"
)

// finish hands each entity to its class, and returns all the level's problems.
func (s *spawner) finish() text.Problems {
	classes := c.Classes.Get(s.world)
	var known, foreign []string
	for _, class := range *classes {
		known = append(known, class.Name)
	}
	reported, firstForeign := map[*level.Entity]bool{}, text.Place{} // copies of a file share their problems
	report := func(w *classed, severity text.Severity, message string) {
		if !reported[w.Entity] {
			reported[w.Entity], s.problems = true, append(s.problems, w.Place.Problem(severity, message))
		}
	}
	for i := range s.waiting {
		w := &s.waiting[i]
		switch class := classes.Find(w.Class); {
		case class == nil && w.FromMap:
			foreign, firstForeign = append(foreign, w.Class), cmp.Or(firstForeign, w.Place)
		case class == nil:
			report(w, text.Warning, "no plugin makes entities of the class "+text.Quote(w.Class)+text.Suggest(w.Class, known))
		default:
			if err := cmp.Or(spawnClass(class, w), w.keys.Err()); err != nil && w.FromMap {
				report(w, text.Warning, fmt.Sprintf("%s: %v", w.Class, err))
			} else if err != nil {
				report(w, text.Error, fmt.Sprintf("%s: %v", w.Class, cmp.Or(w.keys.Err(), err)))
			} else if err := w.keys.Unasked(); err != nil && !w.FromMap && class.Keys != nil {
				report(w, text.Warning, fmt.Sprintf("%s: %v", w.Class, err))
			}
		}
	}
	if n := len(foreign); n > 0 {
		slices.Sort(foreign)
		s.problems = append(s.problems, firstForeign.Problem(text.Warning,
			fmt.Sprintf("no plugin makes entities of these classes, so %d do nothing: %.600s", n, strings.Join(slices.Compact(foreign), ", "))))
	}
	return s.problems.Capped(250)
}

// christening gives identities to the entities that a class makes besides the one that it is handed.
type christening struct {
	listening bool
	in        *instance
	of        c.Identity
	count     int
}

var christenings = ecs.NewResource[christening]()

func spawnClass(class *c.Class, w *classed) error {
	state := christenings.Get(w.entry.World)
	if !state.listening {
		w.entry.World.OnCreate(func(world ecs.World, e ecs.Entity) {
			if state.count++; state.of != 0 {
				c.Identified.SetValue(world.Entry(e), derive(state.of, "", state.count))
				state.in.entities = append(state.in.entities, world.Entry(e))
			}
		})
	}
	*state = christening{true, w.in, c.Identified.GetValue(w.entry), 0}
	defer func() { state.of, state.in = 0, nil }()
	return class.Spawn(w.entry, &w.keys)
}
