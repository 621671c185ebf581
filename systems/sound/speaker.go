//go:build cgo

package sound

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/gopxl/beep/v2/speaker"

	"github.com/warren/warren/engine/audio"
)

// latency is how much sound is mixed ahead. With less, a busy machine crackles.
const latency = 50 * time.Millisecond

// openSpeaker reports whether there is one. A process has one speaker, which cannot be opened twice.
var openSpeaker = sync.OnceValue(func() bool {
	silenceDriverMessages()
	err := speaker.Init(audio.Rate, audio.Rate.N(latency))
	if err == nil {
		err = speaker.Resume() // Init does not pass on the driver's failure, but this does
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "warning: no sound device could be opened, so the game is silent (%s)\n",
			driverReason(err))
	}
	return err == nil
})

// connect plays a mixer, in place of any earlier app's.
func connect(mixer *audio.Mixer) {
	if openSpeaker() {
		speaker.Clear()
		speaker.Play(mixer)
	}
}

// driverReason returns the end of an error, without the names of the libraries that it came through.
func driverReason(err error) string {
	parts := strings.Split(err.Error(), ": ")
	return parts[len(parts)-1]
}
