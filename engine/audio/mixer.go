package audio

import (
	"slices"
	"sync"
)

// Mixer is a beep.Streamer of all that is playing. The zero value is silent, and it is safe for concurrent use.
type Mixer struct {
	lock   sync.Mutex
	voices []*Voice
}

// Voice is one playing of a clip.
type Voice struct {
	clip         *Clip
	loop, ended  bool
	position     int // the next sample
	gain, wanted [2]float64
}

// maxVoices bounds the mix. Past it, the oldest voice that does not loop is dropped.
// Otherwise voices would pile up for ever when no audio device calls Stream.
const maxVoices = 64

// Play starts a clip, with a loudness for the left ear and the right.
func (m *Mixer) Play(clip *Clip, loop bool, gain [2]float64) *Voice {
	m.lock.Lock()
	defer m.lock.Unlock()
	oldest := slices.IndexFunc(m.voices, func(v *Voice) bool { return !v.loop })
	if len(m.voices) >= maxVoices && oldest >= 0 {
		m.voices = slices.Delete(m.voices, oldest, oldest+1)
	}
	v := &Voice{clip: clip, loop: loop, ended: len(clip.Samples) == 0, gain: gain, wanted: gain}
	m.voices = append(m.voices, v)
	return v
}

// Set changes a voice's loudness, smoothly.
func (m *Mixer) Set(v *Voice, gain [2]float64) {
	m.lock.Lock()
	defer m.lock.Unlock()
	v.wanted = gain
}

// Stop ends a voice.
func (m *Mixer) Stop(v *Voice) {
	m.lock.Lock()
	defer m.lock.Unlock()
	m.voices = slices.DeleteFunc(m.voices, func(other *Voice) bool { return other == v })
}

// Stream fills samples with the mix.
func (m *Mixer) Stream(samples [][2]float64) (int, bool) {
	const easing = 0.002 // the share of the way to the wanted gain that each sample goes; a sudden change would click
	m.lock.Lock()
	defer m.lock.Unlock()
	clear(samples)
	for _, v := range m.voices {
		for i := 0; i < len(samples) && !v.ended; i++ {
			for ear := range v.gain {
				v.gain[ear] += (v.wanted[ear] - v.gain[ear]) * easing
				samples[i][ear] += float64(v.clip.Samples[v.position]) * v.gain[ear]
			}
			v.position++
			if v.position == len(v.clip.Samples) {
				v.position = 0
				v.ended = !v.loop
			}
		}
	}
	m.voices = slices.DeleteFunc(m.voices, func(v *Voice) bool { return v.ended })
	return len(samples), true
}

// Err returns nil: mixing cannot fail.
func (*Mixer) Err() error { return nil }
