// Package audio decodes sounds and mixes them. It knows nothing of where they
// are: each voice is given a loudness for each ear.
package audio

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"

	"github.com/gopxl/beep/v2"

	"github.com/warren/warren/internal/text"
)

// Rate is the samples a second of every Clip.
const Rate = beep.SampleRate(44100)

// Clip is a sound in memory, in one channel.
type Clip struct{ Samples []float32 }

// Load reads a WAV or Ogg Vorbis file, whatever its name says, and mixes its channels into one.
func Load(fsys fs.FS, name string) (*Clip, error) {
	if err := text.Readable(fsys, name); err != nil {
		return nil, err
	}
	data, err := fs.ReadFile(fsys, name)
	if err != nil {
		return nil, err
	}
	mix, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: not a WAV or Ogg Vorbis sound that can be played: %w", name, err)
	}
	return mix.clip(), nil
}

func decode(data []byte) (*downmix, error) {
	switch string(data[:min(4, len(data))]) {
	case "RIFF", "RIFX", "RF64", "BW64":
		return decodeWAV(data)
	case "OggS":
		return decodeVorbis(data)
	case "":
		return nil, errors.New("the file is empty")
	case "fLaC":
		return nil, errors.New("it is FLAC")
	case "FORM":
		return nil, errors.New("it is AIFF")
	}
	if bytes.HasPrefix(data, []byte("ID3")) {
		return nil, errors.New("it begins with the tag of an MP3")
	}
	return nil, errors.New("it begins as neither does")
}
