package scene

import (
	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/internal/text"
	"github.com/warren/warren/systems/internal/levels"
)

// exit is on an entity that takes the player to another level.
var exit = ecs.NewComponentType[Destination]()

// arrivalTick is the first tick after the player last came into a level by a
// change. Exits ignore whoever enters them then, or a player who arrived inside
// the way back would go to and fro for ever.
var arrivalTick = ecs.NewResource[int]()

var exitClass = c.Class{
	Name: "exit", Help: "Takes the player to another level, when entered or signalled.", Brush: true,
	Keys: []c.Key{
		{Name: "size", Help: "Of its box, which is centred on at. A brush gives its own."},
		{Name: "to", Help: "The level's file or folder, relative to this file."},
		{Name: "place", Help: "The name of the place to arrive at; by default, the level's start."},
		{Name: "fresh", Default: "no", Help: "Whether the level starts anew, and not as it was left."},
	},
	Spawn: spawnExit,
}

// subscribeExits subscribes to the events that take the player through exits.
func subscribeExits(app *engine.App) {
	w := app.World
	c.SaveResource(w, "warren.arrival", arrivalTick)
	c.LevelEntered.Subscribe(w, func(w ecs.World, event c.LevelEvent) {
		if event.Cause == c.LevelChanged {
			*arrivalTick.Get(w) = app.Clock.Tick + 1
		}
	})
	c.Entered.Subscribe(w, func(w ecs.World, contact c.Contact) {
		if app.Clock.Tick > *arrivalTick.Get(w) && w.Entry(contact.Body).HasComponent(c.Player) {
			takeExit(w, contact)
		}
	})
	c.Signal.Subscribe(w, takeExit)
}

func spawnExit(e *ecs.Entry, keys *level.Keys) error {
	keys.Require("to")
	if c.Name.Peek(e).Name == "" {
		keys.Require("size") // since no signal can reach it
	}
	if keys.Has("size") {
		c.Trigger.SetValue(e, c.NewBox(mgl64.Vec3{}, keys.Vec("size", mgl64.Vec3{})))
	}
	name := keys.Text("to", "")
	if name == "" {
		keys.Failf("to= is empty")
		return nil // a map loads in spite of that, and the exit must then do nothing
	}
	director := levels.Of(e.World)
	to, err := level.Locate(director.FS(), director.Spawning().Place.File, name)
	exit.SetValue(e, Destination{Files: []string{to}, Place: keys.Text("place", ""), Fresh: keys.Flag("fresh", false)})
	// The next level may be yet to be written. A map on its own nearly always lacks it.
	if err != nil && !director.Spawning().FromMap {
		return levels.Warning("it leads to " + text.Quote(name) + ": " + text.Cause(err))
	}
	return nil
}

func takeExit(w ecs.World, contact c.Contact) {
	if e := w.Entry(contact.Entity); e.HasComponent(exit) {
		ChangeTo(w, exit.GetValue(e))
	}
}
