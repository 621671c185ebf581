package player

import (
	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/script"
	"github.com/warren/warren/internal/text"
)

// snapToFloor is how far above a floor, in eye heights, a start counts as being on it.
const snapToFloor = 0.01

// arrive puts the player into a level that has taken another's place.
func arrive(w ecs.World, event c.LevelEvent) {
	if event.Cause != c.LevelChanged {
		return
	}
	place := findPlace(w, event.Place)
	for e := range c.Player.Iter(w) {
		if place == nil {
			placeAtStart(e)
			continue
		}
		frame := c.WorldOf(place)
		placeAt(e, c.HomeData{Feet: frame.Position(), Yaw: frame.Yaw()}, true)
	}
}

// findPlace returns the entity of that name. If it has to return nil for a name that is given, it says why.
func findPlace(w ecs.World, name string) *ecs.Entry {
	if name == "" {
		return nil
	}
	found, err := c.FindAll(w, nil, name)
	if err == nil {
		return found[0]
	}
	current := c.Level.Get(w)
	message := "the player arrives at the start, since " + err.Error()
	c.Problems.Publish(w, text.Problems{text.Place{File: current.Name}.Problem(text.Warning, message)})
	return nil
}

func placeAtStart(e *ecs.Entry) {
	var pose c.HomeData
	start := c.Level.Get(e.World).Start
	if start != nil {
		pose = c.HomeData{Feet: start.Feet, Yaw: start.Yaw}
	}
	placeAt(e, pose, start.Placed())
}

// placeAt puts the player, at rest, at a pose or as near as there is room, and
// makes that its Home. If the pose was not given by the level, any floor will do.
func placeAt(e *ecs.Entry, pose c.HomeData, given bool) {
	// A player who rides on something that has come along arrives without it.
	c.Transform.SetValue(e, c.At(pose.Feet))
	c.SendTo(e, pose)
	if e.HasComponent(c.Camera) {
		c.Camera.Get(e).Swing = script.Look{}
	}
	if !e.HasComponent(c.Body) {
		return
	}
	feet, floored := findFooting(e, geom.V(pose.Feet), given)
	pose.Feet = feet.Mgl()
	c.Transform.Get(e).SetPosition(pose.Feet)
	c.Home.SetValue(e, pose)
	if e.HasComponent(c.Walker) {
		c.Walker.Get(e).Flying = !floored
	}
}

// findFooting returns where a body is to start, and whether there is a floor below that.
func findFooting(e *ecs.Entry, feet geom.Vec, given bool) (_ geom.Vec, floored bool) {
	solids := c.Solids.Get(e.World)
	body := c.Body.Get(e)
	id := e.Entity()
	if given {
		feet = solids.Free(id, body, feet)
		standing, ok := solids.Stand(id, body, feet)
		if ok && feet.Y-standing.Y < snapToFloor*c.Level.Get(e.World).Eye {
			feet = standing
		} else {
			body.Grounded = false
		}
		return feet, solids.Floored(body, feet)
	}
	if standing, ok := solids.Stand(id, body, feet); ok {
		return standing, true
	}
	if standing, ok := solids.FindFloor(id, body); ok {
		return standing, true
	}
	return solids.Free(id, body, geom.Vec{}), false
}
