package rules

import (
	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/level"
)

// lock is a puzzle. It signals its target after a number of steps, which are either studs (buttons)
// pressed in the right order or laps of a looping corridor.
var lock = ecs.NewComponentType[lockData]()

type lockData struct {
	Target      string     // the name of what it signals when it is solved
	Steps, Done int        // how many steps it takes, and how many the player has made
	Ahead, Back ecs.Entity // for a lock that counts laps: the portal that adds one, and the portal that resets it
}

const maxLockSteps = 99

// stud is one step of a lock. A button signals it.
var stud = ecs.NewComponentType[studData]()

type studData struct {
	lock *ecs.Entry
	step int // its place in the order, from 1
}

func puzzleClasses() []c.Class {
	return []c.Class{
		{
			Name:  "lock",
			Help:  "Signals its target after its steps: studs in order, or laps through the portal ahead.",
			Spawn: spawnLock,
		},
		{Name: "stud", Help: "When signalled, is a step of a lock.", Spawn: spawnStud},
	}
}

func spawnLock(e *ecs.Entry, keys *level.Keys) error {
	data := lockData{
		Target: keys.Text("target", ""),
		Steps:  int(keys.Within("steps", 1, 1, maxLockSteps)),
	}
	if keys.Has("ahead") {
		data.Ahead = findByKey(e, keys, "ahead").Entity()
		data.Back = findByKey(e, keys, "back").Entity()
	}
	lock.SetValue(e, data)
	return nil
}

func spawnStud(e *ecs.Entry, keys *level.Keys) error {
	stud.SetValue(e, studData{
		lock: findByKey(e, keys, "lock"),
		step: int(keys.Within("step", 1, 1, maxLockSteps)),
	})
	return nil
}

// findByKey returns the entity that one of e's keys names. If there is none, it reports that and returns e.
func findByKey(e *ecs.Entry, keys *level.Keys, key string) *ecs.Entry {
	found, err := c.FindAll(e.World, c.Name.Peek(e).Scope, keys.Text(key, ""))
	if err != nil {
		keys.Failf("%s=: %w", key, err)
		return e
	}
	return found[0]
}

// pressStud advances a stud's lock if the stud is the next in order, and resets the lock if it is not.
func (g *game) pressStud(w ecs.World, signal c.Contact) {
	e := w.Entry(signal.Entity)
	if !e.HasComponent(stud) {
		return
	}
	pressed := stud.Get(e)
	if !pressed.lock.HasComponent(lock) {
		return
	}
	state := lock.Get(pressed.lock)
	switch {
	case state.Done == state.Steps: // it is already solved
	case pressed.step == state.Done+1:
		g.advanceLock(pressed.lock, "Click.")
	default:
		state.Done = 0
		Said.Publish(w, "Not that one. The lock resets.")
		g.play(w, "wrong")
	}
}

// countLap advances or resets the locks that watch a portal, when the player walks through it.
func (g *game) countLap(w ecs.World, crossing c.Contact) {
	if !w.Entry(crossing.Body).HasComponent(c.Player) {
		return
	}
	for e := range lock.Iter(w) {
		state := lock.Get(e)
		switch {
		case state.Done == state.Steps: // it is already solved
		case crossing.Entity == state.Ahead:
			g.advanceLock(e, "A bell rings. Have you not been here before?")
		case crossing.Entity == state.Back:
			state.Done = 0
			Said.Publish(w, "This way, the bell is silent.")
		}
	}
}

// advanceLock counts one step and shows a message. The last step signals the lock's target.
func (g *game) advanceLock(e *ecs.Entry, message string) {
	state := lock.Get(e)
	state.Done++
	if state.Done == state.Steps {
		message = "Nearby, bars grind open."
		sendSignal(e, state.Target)
	}
	Said.Publish(e.World, message)
	g.play(e.World, "bell")
}
