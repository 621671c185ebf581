// Package sound plays components.Sound, components.Play and footsteps, as heard
// from the camera. Only an app with a window opens the sound device, and with no
// device it plays on in silence.
package sound

import (
	"cmp"
	"math"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/audio"
	"github.com/warren/warren/engine/ecs"
)

// Plugin adds the system "sound".
type Plugin struct{}

// Requires names the plugin that says where the ears are.
func (Plugin) Requires() []string { return []string{"camera"} }

// Build adds the plugin to an app.
func (Plugin) Build(app *engine.App) error {
	s := &state{app: app, loops: map[*ecs.Entry]loop{}}
	c.Audio.Get(app.World).Mixer = &s.mixer
	c.Play.Subscribe(app.World, s.play)
	c.Footstep.Subscribe(app.World, func(w ecs.World, walker ecs.Entity) {
		if e := w.Entry(walker); e.HasComponent(c.Footsteps) && len(c.Footsteps.GetValue(e)) > 0 {
			s.steps++
			s.play(w, c.Playing{SoundData: c.Footsteps.GetValue(e)[s.steps%len(c.Footsteps.GetValue(e))], At: walker})
		}
	})
	app.Add(engine.System{Name: "sound", Stage: engine.Culling, Run: s.follow})
	return nil
}

type state struct {
	app    *engine.App
	mixer  audio.Mixer
	loops  map[*ecs.Entry]loop
	steps  int
	opened bool
}

type loop struct {
	clip  *audio.Clip
	voice *audio.Voice
}

func (s *state) start(clip *audio.Clip, looping bool, gain [2]float64) *audio.Voice {
	if !s.opened && c.Display.Get(s.app.World).Windowed {
		s.opened = true
		go connect(&s.mixer) // opening a device can take a while
	}
	return s.mixer.Play(clip, looping, gain)
}

// gain returns how loud a sound at an entity is in each ear.
func gain(w ecs.World, sound *c.SoundData, at *ecs.Entry) [2]float64 {
	volume, frame, eye := sound.Volume*c.Audio.Get(w).Volume, c.Frame.Get(w), c.Level.Get(w).Eye
	if at == nil || at == frame.Camera {
		return [2]float64{volume, volume}
	}
	way := c.WorldOf(at).Origin.Sub(frame.View.Eye())
	left := max(0, 1-way.Len()/cmp.Or(sound.Range, 16*eye))
	pan := 0.8 * way.Dot(frame.View.Frame.X) / max(way.Len(), eye)
	return [2]float64{volume * left * left * math.Sqrt(1-pan), volume * left * left * math.Sqrt(1+pan)}
}

func (s *state) play(w ecs.World, p c.Playing) {
	var at *ecs.Entry
	if w.Valid(p.At) {
		at = w.Entry(p.At)
	}
	if loudness := gain(w, &p.SoundData, at); p.Clip != nil && loudness != [2]float64{} {
		s.start(p.Clip, false, loudness)
	}
}

// follow plays the loops that are within earshot.
func (s *state) follow(app *engine.App) error {
	for e, l := range s.loops {
		if !e.HasComponent(c.Sound) || c.Sound.Get(e).Clip != l.clip || gain(app.World, c.Sound.Get(e), e) == [2]float64{} {
			s.mixer.Stop(l.voice)
			delete(s.loops, e)
		}
	}
	for e := range c.Sound.Iter(app.World) {
		sound := c.Sound.Get(e)
		loudness := gain(app.World, sound, e)
		if l, playing := s.loops[e]; playing {
			s.mixer.Set(l.voice, loudness)
		} else if sound.Clip != nil && loudness != [2]float64{} {
			s.loops[e] = loop{sound.Clip, s.start(sound.Clip, true, loudness)}
		}
	}
	return nil
}
