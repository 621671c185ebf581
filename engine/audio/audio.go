// Package audio decodes sounds and mixes them, on gopxl/beep. It knows nothing
// of where they are: each voice is given a loudness for each ear.
package audio

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"sync"

	"github.com/gopxl/beep/v2"
	"github.com/gopxl/beep/v2/vorbis"
	"github.com/gopxl/beep/v2/wav"
)

// Rate is the samples a second of every Clip.
const Rate = beep.SampleRate(44100)

// Clip is a sound in memory, in one channel.
type Clip struct{ Samples []float32 }

// Load reads a WAV or Ogg Vorbis file.
func Load(fsys fs.FS, name string) (*Clip, error) {
	data, err := fs.ReadFile(fsys, name)
	if err != nil {
		return nil, err
	}
	var stream beep.Streamer
	var format beep.Format
	if bytes.HasPrefix(data, []byte("OggS")) {
		stream, format, err = vorbis.Decode(io.NopCloser(bytes.NewReader(data)))
	} else {
		stream, format, err = wav.Decode(bytes.NewReader(data))
	}
	if err == nil && format.SampleRate < 1000 {
		err = errors.New("its sample rate is too low")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: not a WAV or Ogg Vorbis sound that can be played: %w", name, err)
	}
	if format.SampleRate != Rate {
		stream = beep.Resample(3, format.SampleRate, Rate, stream)
	}
	clip, block := &Clip{}, make([][2]float64, 4096)
	for n, more := stream.Stream(block); more && n > 0; n, more = stream.Stream(block) {
		for _, s := range block[:n] {
			clip.Samples = append(clip.Samples, float32(s[0]+s[1])/2)
		}
	}
	return clip, stream.Err()
}

// Mixer is a beep.Streamer of all that is playing. The zero value is silent, and it is safe for concurrent use.
type Mixer struct {
	lock   sync.Mutex
	voices []*Voice
}

// Voice is one playing of a clip.
type Voice struct {
	clip         *Clip
	loop, ended  bool
	at           int
	gain, wanted [2]float64
}

// mostVoices bounds the mix. The oldest that does not loop gives way, so sounds cannot pile up where nothing plays them.
const mostVoices = 64

// Play starts a clip, with a loudness for the left ear and the right.
func (m *Mixer) Play(clip *Clip, loop bool, gain [2]float64) *Voice {
	m.lock.Lock()
	defer m.lock.Unlock()
	if i := slices.IndexFunc(m.voices, func(v *Voice) bool { return !v.loop }); len(m.voices) >= mostVoices && i >= 0 {
		m.voices = slices.Delete(m.voices, i, i+1)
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
	const easing = 0.002 // each sample; a sudden change would click
	m.lock.Lock()
	defer m.lock.Unlock()
	clear(samples)
	for _, v := range m.voices {
		for i := 0; i < len(samples) && !v.ended; i++ {
			for ear := range v.gain {
				v.gain[ear] += (v.wanted[ear] - v.gain[ear]) * easing
				samples[i][ear] += float64(v.clip.Samples[v.at]) * v.gain[ear]
			}
			if v.at++; v.at == len(v.clip.Samples) {
				v.at, v.ended = 0, !v.loop
			}
		}
	}
	m.voices = slices.DeleteFunc(m.voices, func(v *Voice) bool { return v.ended })
	return len(samples), true
}

// Err returns nil: mixing cannot fail.
func (*Mixer) Err() error { return nil }
