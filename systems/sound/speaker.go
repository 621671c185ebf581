//go:build cgo

package sound

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ebitengine/oto/v3"

	"github.com/warren/warren/engine/audio"
)

// latency is how much sound is mixed ahead. With less, a busy machine crackles.
const latency = 50 * time.Millisecond

// speaker hands the driver what a mixer plays.
type speaker struct {
	player  *oto.Player
	mixer   atomic.Pointer[audio.Mixer]
	samples [][2]float64
}

// frameBytes is the size of a stereo sample, as two float32.
const frameBytes = 8

// openSpeaker returns nil if there is none. A process has one speaker, which cannot be opened twice.
var openSpeaker = sync.OnceValue(func() *speaker {
	silenceDriverMessages()
	context, ready, err := oto.NewContext(&oto.NewContextOptions{
		SampleRate: int(audio.Rate), ChannelCount: 2, Format: oto.FormatFloat32LE, BufferSize: latency / 2,
	})
	if err == nil {
		<-ready
		err = context.Err()
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "warning: no sound device could be opened, so the game is silent (%s)\n",
			driverReason(err))
		return nil
	}
	s := &speaker{}
	s.player = context.NewPlayer(s)
	s.player.SetBufferSize(audio.Rate.N(latency/2) * frameBytes)
	return s
})

// connect plays a mixer, in place of any earlier app's.
func connect(mixer *audio.Mixer) {
	if s := openSpeaker(); s != nil {
		s.mixer.Store(mixer)
		s.player.Play()
	}
}

// Read mixes as many samples as fit.
func (s *speaker) Read(buffer []byte) (int, error) {
	count := len(buffer) / frameBytes
	s.samples = slices.Grow(s.samples[:0], count)[:count]
	s.mixer.Load().Stream(s.samples)
	buffer = buffer[:0]
	for _, sample := range s.samples {
		for _, channel := range sample {
			buffer = binary.LittleEndian.AppendUint32(buffer, math.Float32bits(float32(max(-1, min(channel, 1)))))
		}
	}
	return len(buffer), nil
}

// driverReason returns the end of an error, without the names of the libraries that it came through.
func driverReason(err error) string {
	parts := strings.Split(err.Error(), ": ")
	return parts[len(parts)-1]
}
