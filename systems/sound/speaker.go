//go:build cgo

package sound

import (
	"sync"
	"time"

	"github.com/gopxl/beep/v2/speaker"

	"github.com/warren/warren/engine/audio"
)

// A process has one speaker, which cannot be opened twice.
var openSpeaker = sync.OnceValue(func() error { return speaker.Init(audio.Rate, audio.Rate.N(50*time.Millisecond)) })

// connect plays a mixer, in place of any earlier app's.
func connect(mixer *audio.Mixer) {
	if openSpeaker() == nil {
		speaker.Clear()
		speaker.Play(mixer)
	}
}
