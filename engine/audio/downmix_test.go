package audio

import "testing"

// Vorbis packs thousands of silent frames into a byte, so the size of the file is no limit.
func TestAHighSampleRateDoesNotRaiseTheLimitOnMemory(t *testing.T) {
	const tenMinutes = 600 * maxRate
	mix := downmix{rate: maxRate, channels: 1}
	if err := mix.reserve(tenMinutes); err == nil {
		t.Errorf("got room for %d samples, want an error", cap(mix.samples))
	}
}
