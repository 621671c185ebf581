package rules

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/assets"
	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/mesh"
)

// spot is a place where something happens when the player gets there.
var spot = ecs.NewComponentType[spotData]()

type spotData struct {
	Kind   string // the name of its class
	Text   string // a hint's message, or a key's colour
	Target string // the name of what a keyhole signals
}

// defaultSpotSize is the size of the trigger, in metres, for a spot with no "size" key.
var defaultSpotSize = mgl64.Vec3{1.2, 2, 1.2}

func (g *game) spotClasses() []c.Class {
	return []c.Class{
		spotClass("hint", "Shows its text, until it is signalled."),
		spotClass("checkpoint", "Is where the player returns to."),
		spotClass("keyhole", "Signals its target once the player has every key."),
		spotClass("freedom", "Wins the game."),
		{Name: "key", Help: "Is picked up. Its text is its colour: amber, jade or azure.", Spawn: g.spawnKey},
	}
}

// spotClass returns the class of a spot that has no model.
func spotClass(kind, help string) c.Class {
	spawn := func(e *ecs.Entry, keys *level.Keys) error {
		addSpot(e, keys, kind)
		return nil
	}
	return c.Class{Name: kind, Help: help, Spawn: spawn}
}

func addSpot(e *ecs.Entry, keys *level.Keys, kind string) {
	addTrigger(e, keys, defaultSpotSize)
	spot.SetValue(e, spotData{Kind: kind, Text: keys.Text("text", ""), Target: keys.Text("target", "")})
}

// spawnKey makes a spot that shows a spinning, glowing key.
func (g *game) spawnKey(e *ecs.Entry, keys *level.Keys) error {
	addSpot(e, keys, "key")
	color, known := assets.KeyColors[spot.Get(e).Text]
	if !known {
		keys.Failf("text= is amber, jade or azure")
	}
	const glow = 0.6
	model := g.Key.Recolored(func(*mesh.Material) *mesh.Material {
		return &mesh.Material{
			Color:     color,
			Emissive:  mesh.RGB{glow * color[0], glow * color[1], glow * color[2]},
			Specular:  mesh.White,
			Shininess: 30,
			Passable:  true,
			NoShadow:  true,
		}
	})
	c.Animation.SetValue(e, c.AnimationData{Spin: 90, Hover: 0.06, Period: 2.4})
	c.Triangles.SetValue(e, c.TrianglesData{Mesh: model})
	return nil
}

// enterSpot does what a spot is for, when the player walks into it.
func (g *game) enterSpot(w ecs.World, contact c.Contact) {
	e := w.Entry(contact.Entity)
	player := w.Entry(contact.Body)
	if !e.HasComponent(spot) || !player.HasComponent(Progress) {
		return
	}
	data := spot.Get(e)
	progress := Progress.Get(player)
	switch data.Kind {
	case "hint":
		Said.Publish(w, data.Text)
	case "checkpoint":
		transform := c.WorldOf(e)
		c.Home.SetValue(player, c.HomeData{Feet: transform.Position(), Yaw: transform.Yaw()})
	case "key":
		progress.Keys = append(progress.Keys, data.Text)
		Said.Publish(w, fmt.Sprintf("The %s key: %d of %d.", data.Text, len(progress.Keys), KeysNeeded))
		g.play(w, "key")
		e.Remove()
	case "keyhole":
		if len(progress.Keys) < KeysNeeded {
			message := fmt.Sprintf("The gate has %d keyholes, and you can fill %d.", KeysNeeded, len(progress.Keys))
			Said.Publish(w, message)
			g.play(w, "wrong")
		} else {
			sendSignal(e, data.Target)
		}
	case "freedom":
		if !progress.Won {
			progress.Won = true
			g.play(w, "win")
		}
	}
}

// removeHint removes a hint that is signalled, since the player has done what it asked.
func removeHint(w ecs.World, signal c.Contact) {
	if e := w.Entry(signal.Entity); e.HasComponent(spot) && spot.Get(e).Kind == "hint" {
		e.Remove()
	}
}
