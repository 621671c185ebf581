package rules

import (
	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/level"
)

// lock opens its target after so many steps: studs pressed in order, or laps of a looping corridor.
var lock = ecs.NewComponentType[lockData]()

type lockData struct {
	Target      string
	Steps, Done int
	Ahead, Back ecs.Entity // a lap lock's two portals
}

// stud is a step of the lock that is in its sector's file.
var stud = ecs.NewComponentType[studData]()

type studData struct {
	lock *ecs.Entry
	step int
}

func (g *game) puzzleClasses() []c.Class {
	find := func(e *ecs.Entry, k *level.Keys, key string) *ecs.Entry {
		found, err := c.FindAll(e.World, c.Name.Peek(e).Scope, k.Text(key, ""))
		if err != nil {
			k.Failf("%s=: %w", key, err)
			return e
		}
		return found[0]
	}
	return []c.Class{
		{Name: "lock", Help: "Signals its target after its steps: studs in order, or laps through the portal ahead.", Spawn: func(e *ecs.Entry, k *level.Keys) error {
			data := lockData{Target: k.Text("target", ""), Steps: int(k.Within("steps", 1, 1, 99))}
			if k.Has("ahead") {
				data.Ahead, data.Back = find(e, k, "ahead").Entity(), find(e, k, "back").Entity()
			}
			lock.SetValue(e, data)
			return nil
		}},
		{Name: "stud", Help: "When signalled, is a step of a lock.", Spawn: func(e *ecs.Entry, k *level.Keys) error {
			stud.SetValue(e, studData{find(e, k, "lock"), int(k.Within("step", 1, 1, 99))})
			return nil
		}},
	}
}

func (g *game) pressed(w ecs.World, signal c.Contact) {
	e := w.Entry(signal.Entity)
	if !e.HasComponent(stud) || !stud.Get(e).lock.HasComponent(lock) {
		return
	}
	switch s, l := stud.Get(e), lock.Get(stud.Get(e).lock); {
	case l.Done == l.Steps:
	case s.step == l.Done+1:
		g.advance(s.lock, "Click.")
	default:
		l.Done = 0
		Said.Publish(w, "Not that one. The lock resets.")
		g.play(w, "wrong")
	}
}

func (g *game) lapped(w ecs.World, crossing c.Contact) {
	if !w.Entry(crossing.Body).HasComponent(c.Player) {
		return
	}
	for e := range lock.Iter(w) {
		switch l := lock.Get(e); {
		case l.Done == l.Steps:
		case crossing.Entity == l.Ahead:
			g.advance(e, "A bell rings. Have you not been here before?")
		case crossing.Entity == l.Back:
			l.Done = 0
			Said.Publish(w, "This way, the bell is silent.")
		}
	}
}

func (g *game) advance(e *ecs.Entry, words string) {
	l := lock.Get(e)
	if l.Done++; l.Done == l.Steps {
		words = "Nearby, bars grind open."
		signal(e, l.Target)
	}
	Said.Publish(e.World, words)
	g.play(e.World, "bell")
}
