package components

import (
	"github.com/warren/warren/engine/audio"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/ecs/events"
)

// Sound loops a clip at an entity.
var Sound = ecs.NewComponentType(SoundData{Volume: 1})

// SoundData is a clip, and how far it carries.
type SoundData struct {
	Clip   *audio.Clip
	Volume float64
	Range  float64 // at which it has faded out; 0 for 16 eye heights
}

// Footsteps are played in turn at an entity, in time with its WalkBob.
var Footsteps = ecs.NewComponentType[[]SoundData]().SetName("Footsteps")

// Play is sent to play a clip once.
var Play = events.NewEventType[Playing]()

// Playing is a sound and where it comes from: an entity, or Null for everywhere.
// The sound of an entity that has just been removed comes from where it last was.
type Playing struct {
	SoundData
	At ecs.Entity
}

// Audio is the mix of all sounds.
var Audio = ecs.NewResource(AudioData{Volume: 1})

// AudioData is the overall volume, and the mixer that a sound device plays.
type AudioData struct {
	Volume float64
	Mixer  *audio.Mixer
}
