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

type spotData struct{ Kind, Text, Target string }

func (g *game) spotClasses() []c.Class {
	class := func(kind, help string, extra func(*ecs.Entry, *level.Keys)) c.Class {
		return c.Class{Name: kind, Help: help, Spawn: func(e *ecs.Entry, k *level.Keys) error {
			volume(e, k, mgl64.Vec3{1.2, 2, 1.2})
			if spot.SetValue(e, spotData{kind, k.Text("text", ""), k.Text("target", "")}); extra != nil {
				extra(e, k)
			}
			return nil
		}}
	}
	return []c.Class{
		class("hint", "Shows its text, until it is signalled.", nil),
		class("checkpoint", "Is where the player returns to.", nil),
		class("keyhole", "Signals its target once the player has every key.", nil),
		class("freedom", "Wins the game.", nil),
		class("key", "Is picked up. Its text is its colour: amber, jade or azure.", g.dressKey),
	}
}

func (g *game) dressKey(e *ecs.Entry, k *level.Keys) {
	color, known := assets.KeyColors[spot.Get(e).Text]
	if !known {
		k.Failf("text= is amber, jade or azure")
	}
	c.Animation.SetValue(e, c.AnimationData{Spin: 90, Hover: 0.06, Period: 2.4})
	c.Triangles.SetValue(e, c.TrianglesData{Mesh: g.Key.Recoloured(func(*mesh.Material) *mesh.Material {
		return &mesh.Material{Color: color, Emissive: mesh.RGB{0.6 * color[0], 0.6 * color[1], 0.6 * color[2]}, Specular: mesh.White, Shininess: 30, Passable: true, NoShadow: true}
	})})
}

func (g *game) entered(w ecs.World, contact c.Contact) {
	e, player := w.Entry(contact.Entity), w.Entry(contact.Body)
	if !e.HasComponent(spot) || !player.HasComponent(Progress) {
		return
	}
	switch s, progress := spot.Get(e), Progress.Get(player); s.Kind {
	case "hint":
		Said.Publish(w, s.Text)
	case "checkpoint":
		place := c.WorldOf(e)
		c.Home.SetValue(player, c.HomeData{Feet: place.Origin.Mgl(), Yaw: place.Yaw()})
	case "key":
		progress.Keys = append(progress.Keys, s.Text)
		Said.Publish(w, fmt.Sprintf("The %s key: %d of %d.", s.Text, len(progress.Keys), KeysNeeded))
		g.play(w, "key")
		e.Remove()
	case "keyhole":
		if len(progress.Keys) < KeysNeeded {
			Said.Publish(w, fmt.Sprintf("The gate has %d keyholes, and you can fill %d.", KeysNeeded, len(progress.Keys)))
			g.play(w, "wrong")
		} else {
			signal(e, s.Target)
		}
	case "freedom":
		if !progress.Won {
			progress.Won = true
			g.play(w, "win")
		}
	}
}

func retireHint(w ecs.World, signal c.Contact) {
	if e := w.Entry(signal.Entity); e.HasComponent(spot) && spot.Get(e).Kind == "hint" {
		e.Remove()
	}
}
