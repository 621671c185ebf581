// Package sound plays components.Sound, components.Play and footsteps, as heard
// from the camera. Only an app with a window opens the sound device. With no
// device it says so once, and plays on in silence.
package sound

import (
	"cmp"
	"math"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/audio"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
)

// Plugin adds the system "sound".
type Plugin struct{}

// Requires names the plugin that says where the ears are.
func (Plugin) Requires() []string { return []string{"camera"} }

// Build adds the plugin to an app.
func (Plugin) Build(app *engine.App) error {
	s := &state{world: app.World, loops: map[*ecs.Entry]loop{}}
	c.Audio.Get(app.World).Mixer = &s.mixer
	app.World.OnRemove(s.removed.note)
	c.Play.Subscribe(app.World, s.play)
	c.Footstep.Subscribe(app.World, s.playFootstep)
	app.Add(engine.System{Name: "sound", Stage: engine.Culling, Run: s.update})
	return nil
}

type state struct {
	world   ecs.World
	mixer   audio.Mixer
	loops   map[*ecs.Entry]loop
	removed lastPlaces
	steps   int // footsteps so far, which take their clips in turn
	opened  bool
}

type loop struct {
	clip  *audio.Clip
	voice *audio.Voice
}

// gains are a loudness for the left ear and the right.
type gains = [2]float64

var silent gains

const (
	defaultRange = 16 // eye heights

	// maxPan leaves some of a sound in the far ear, as a real head does.
	maxPan = 0.8
)

func (s *state) start(clip *audio.Clip, looping bool, gain gains) *audio.Voice {
	if !s.opened && c.Display.Get(s.world).Windowed {
		s.opened = true
		go connect(&s.mixer) // opening a device can take a while
	}
	return s.mixer.Play(clip, looping, gain)
}

func (s *state) gainEverywhere(sound *c.SoundData) gains {
	volume := sound.Volume * c.Audio.Get(s.world).Volume
	return gains{volume, volume}
}

func (s *state) gainAtPoint(sound *c.SoundData, point geom.Vec) gains {
	view := &c.Frame.Get(s.world).View
	eyeHeight := c.Level.Get(s.world).Eye
	offset := point.Sub(view.Eye())
	nearness := max(0, 1-offset.Len()/cmp.Or(sound.Range, defaultRange*eyeHeight))
	volume := sound.Volume * c.Audio.Get(s.world).Volume * nearness * nearness
	pan := maxPan * offset.Dot(view.Frame.X) / max(offset.Len(), eyeHeight)
	return gains{volume * math.Sqrt(1-pan), volume * math.Sqrt(1+pan)}
}

func (s *state) gainAtEntity(sound *c.SoundData, e *ecs.Entry) gains {
	if e == c.Frame.Get(s.world).Camera {
		return s.gainEverywhere(sound)
	}
	return s.gainAtPoint(sound, c.WorldOf(e).Origin)
}

func (s *state) play(w ecs.World, sound c.Playing) {
	gain := silent // for an entity that is long gone
	if sound.At == ecs.Null {
		gain = s.gainEverywhere(&sound.SoundData)
	} else if w.Valid(sound.At) {
		gain = s.gainAtEntity(&sound.SoundData, w.Entry(sound.At))
	} else if point, ok := s.removed.find(sound.At); ok {
		gain = s.gainAtPoint(&sound.SoundData, point)
	}
	if sound.Clip != nil && gain != silent {
		s.start(sound.Clip, false, gain)
	}
}

func (s *state) playFootstep(w ecs.World, walker ecs.Entity) {
	e := w.Entry(walker)
	if !e.HasComponent(c.Footsteps) {
		return
	}
	if sounds := c.Footsteps.GetValue(e); len(sounds) > 0 {
		s.steps++
		s.play(w, c.Playing{SoundData: sounds[s.steps%len(sounds)], At: walker})
	}
}

// update plays the loops that are within earshot.
func (s *state) update(*engine.App) error {
	for e, playing := range s.loops {
		sameClip := e.HasComponent(c.Sound) && c.Sound.Get(e).Clip == playing.clip
		if !sameClip || s.gainAtEntity(c.Sound.Get(e), e) == silent {
			s.mixer.Stop(playing.voice)
			delete(s.loops, e)
		}
	}
	for e := range c.Sound.Iter(s.world) {
		sound := c.Sound.Get(e)
		gain := s.gainAtEntity(sound, e)
		if playing, ok := s.loops[e]; ok {
			s.mixer.Set(playing.voice, gain)
		} else if sound.Clip != nil && gain != silent {
			s.loops[e] = loop{sound.Clip, s.start(sound.Clip, true, gain)}
		}
	}
	return nil
}
