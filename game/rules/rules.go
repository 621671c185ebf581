// Package rules is the sample game: find three keys and get out, past the
// warden. It needs no display, so its tests play the real thing.
package rules

import (
	"errors"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/assets"
	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/ecs/events"
	"github.com/warren/warren/engine/level"
)

// Plugin adds the game's entity classes and systems.
type Plugin struct{}

// Requires names the plugin whose doors the game opens.
func (Plugin) Requires() []string { return []string{"fixtures"} }

// Progress is a component of the player.
var Progress = ecs.NewComponentType[ProgressData]()

// ProgressData is how far the player has got.
type ProgressData struct {
	Keys   []string // the colours of the keys that have been found
	Caught int      // how many times the warden has caught the player
	Ticks  int      // how long the game has taken
	Won    bool
}

// KeysNeeded is how many keys open the gate.
const KeysNeeded = 3

// Of returns the player's progress.
func Of(w ecs.World) *ProgressData { return Progress.Get(c.Player.MustFirst(w)) }

// Said is sent with something to tell the player. An action's name in braces stands for its key.
var Said = events.NewEventType[string]()

// Caught is sent when the warden has caught the player.
var Caught = events.NewEventType[struct{}]()

// Build adds the plugin to an app.
func (Plugin) Build(app *engine.App) error {
	w := app.World
	art, err := assets.Load()
	if err != nil {
		return err
	}
	g := &game{art}

	// These components go into saved games.
	c.Save(w, "game.progress", Progress)
	c.Save(w, "game.spot", spot)
	c.Save(w, "game.lock", lock)
	c.Save(w, "game.warden", warden)

	// The sim command prints these values.
	c.Report(w, "won", func() bool { return Of(w).Won })
	c.Report(w, "keys", func() int { return len(Of(w).Keys) })

	c.Entered.Subscribe(w, g.enterSpot)
	c.Signal.Subscribe(w, g.pressStud)
	c.Signal.Subscribe(w, removeHint)
	c.Crossed.Subscribe(w, g.countLap)
	c.Started.Subscribe(w, func(w ecs.World, _ ecs.Entity) { g.play(w, "slide") })

	// Nobody flies in this game, so the actions that roll the camera get no keys.
	controls := c.Controls.Get(w)
	controls.Bind(c.RollLeft)
	controls.Bind(c.RollRight)

	app.Add(
		engine.System{Name: "game.start", Stage: engine.Startup, After: []string{"player.spawn"}, Run: g.start},
		engine.System{Name: "game", Stage: engine.Tick, Run: g.tick},
	)

	// A level file makes an entity of one of these classes with an ENTITY line.
	classes := c.Classes.Get(w)
	return errors.Join(
		classes.Register(g.spotClasses()...),
		classes.Register(puzzleClasses()...),
		classes.Register(
			c.Class{
				Name: "warden", Help: "Patrols the places named post1, post2, ... and gives chase.",
				Spawn: g.spawnWarden,
			},
			c.Class{Name: "flame", Help: "A fire, to put in a brazier.", Spawn: g.spawnFlame},
		),
	)
}

// game holds the models and sounds that the rules use. All that changes in play is in components.
type game struct{ *assets.Art }

func (g *game) start(app *engine.App) error {
	player := c.Player.MustFirst(app.World)
	player.AddComponent(Progress)
	c.Footsteps.SetValue(player, []c.SoundData{
		{Clip: g.Sounds["step1"], Volume: 0.3},
		{Clip: g.Sounds["step2"], Volume: 0.3},
	})
	c.Sound.SetValue(player, c.SoundData{Clip: g.Sounds["drone"], Volume: 0.25})
	return nil
}

func (g *game) tick(app *engine.App) error {
	if progress := Of(app.World); !progress.Won {
		progress.Ticks++
	}
	warden.Each(app.World, g.updateWarden)
	return nil
}

// play plays a sound once, at the same volume wherever the player is.
func (g *game) play(w ecs.World, sound string) {
	c.Play.Publish(w, c.Playing{Clip: g.Sounds[sound], Volume: 0.6})
}

func (g *game) spawnFlame(e *ecs.Entry, _ *level.Keys) error {
	c.Sprite.SetValue(e, c.SpriteData{Texture: g.Flame, Width: 0.6, Height: 0.9, Glows: true})
	c.Sound.SetValue(e, c.SoundData{Clip: g.Sounds["fire"], Volume: 0.5, Range: 9})
	return nil
}

// sendSignal signals every entity that has a name, as looked up from the sender's file.
func sendSignal(from *ecs.Entry, name string) {
	targets, _ := c.FindAll(from.World, c.Name.Peek(from).Scope, name) // a target that was removed needs no signal
	for _, target := range targets {
		c.Signal.Publish(from.World, c.Contact{Entity: target.Entity()})
	}
}

// addTrigger gives an entity a trigger box, centred on it, whose size is its "size" key.
func addTrigger(e *ecs.Entry, keys *level.Keys, defaultSize mgl64.Vec3) {
	c.Trigger.SetValue(e, c.NewBox(mgl64.Vec3{}, keys.Vec("size", defaultSize)))
}
