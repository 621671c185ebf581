package input

import (
	"fmt"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/script"
	"github.com/warren/warren/internal/text"
)

// playback is how far the script has been played, and whether it has kept to its checkpoints.
type playback struct {
	current *script.Step // the first that was left in the script after the last tick
	played  int          // ticks of current
	ended   *script.Step // the step whose last tick this is, if any

	tick      int  // counted from the script's start
	lastMatch int  // the tick of the last checkpoint that was met
	drifted   bool // once it has, every later checkpoint would be missed too

	drift text.Problems // for Close to return
}

// advance returns the step to play in this tick, or nil if the script is over.
// It drops finished steps from the script.
func (p *playback) advance(steps *script.Script) *script.Step {
	p.ended = nil
	if len(*steps) > 0 && &(*steps)[0] != p.current { // the game has set another script
		*p = playback{drift: p.drift}
	}
	p.dropFinished(steps)
	step := p.current
	if step == nil {
		return nil
	}
	p.tick++
	p.played++
	if p.played == step.Ticks {
		p.ended = step
	}
	p.dropFinished(steps)
	return step
}

func (p *playback) dropFinished(steps *script.Script) {
	for len(*steps) > 0 && p.played >= (*steps)[0].Ticks {
		*steps = (*steps)[1:]
		p.played = 0
	}
	p.current = nil
	if len(*steps) > 0 {
		p.current = &(*steps)[0]
	}
}

// verify compares the player with this tick's checkpoint, if it has one, and reports the first that is missed.
func (p *playback) verify(w ecs.World) {
	if p.ended == nil || p.ended.End == nil || p.drifted {
		return
	}
	got, found := playerCheckpoint(w)
	if found && got.Matches(*p.ended.End) {
		p.lastMatch = p.tick
		return
	}
	p.drifted = true

	message := fmt.Sprintf("the replay differs from the recording at tick %d", p.tick)
	if p.lastMatch > 0 {
		message += fmt.Sprintf(", and last agreed at tick %d", p.lastMatch)
	}
	if found {
		message += fmt.Sprintf(": the player has feet=%v, but was recorded with feet=%v", got, p.ended.End)
	} else {
		message += ": there is no player"
	}
	if c.Display.Get(w).Windowed {
		c.Problems.Publish(w, text.Problems{p.ended.Place.Problem(text.Warning, message)})
	} else {
		p.drift = append(p.drift, p.ended.Place.Problem(text.Error, message))
	}
}

// playerCheckpoint returns where the player stands and looks, if there is one.
func playerCheckpoint(w ecs.World) (checkpoint script.Checkpoint, found bool) {
	player, found := c.Player.First(w)
	if !found {
		return checkpoint, false
	}
	checkpoint.Feet = c.Position(player)
	if player.HasComponent(c.Camera) {
		camera := c.Camera.Get(player)
		checkpoint.Look = script.Look{Yaw: camera.Yaw, Pitch: camera.Pitch}
	}
	return checkpoint, true
}
