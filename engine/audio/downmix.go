package audio

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gopxl/beep/v2"
)

// A header with a wild sample rate could make a small file into gigabytes of samples.
const (
	minRate    = 1000
	maxRate    = 768_000
	maxSeconds = 3600
	maxFrames  = maxSeconds * 48_000
)

// resampleQuality is how many samples on each side a new one is interpolated from.
const resampleQuality = 3

// downmix collects a sound as it is decoded, and adds up its channels.
type downmix struct {
	rate, channels int
	samples        []float32
	channelPeak    float32 // the loudest that any one channel gets
}

func newDownmix(rate, channels int) (*downmix, error) {
	if channels < 1 {
		return nil, errors.New("it has no channels")
	}
	if rate < minRate || rate > maxRate {
		return nil, fmt.Errorf("its sample rate is %d, and must be from %d to %d", rate, minRate, maxRate)
	}
	return &downmix{rate: rate, channels: channels}, nil
}

// reserve makes room for more frames, unless the sound would be too long.
func (d *downmix) reserve(frames int) error {
	total := len(d.samples) + frames
	if total/d.rate > maxSeconds {
		return errors.New("it is over the limit of an hour")
	}
	if total > maxFrames {
		return fmt.Errorf("it is over the limit of %d seconds at a sample rate of %d", maxFrames/d.rate, d.rate)
	}
	d.samples = slices.Grow(d.samples, frames)
	return nil
}

// add takes frames, each of which is one sample for every channel.
func (d *downmix) add(interleaved []float32) {
	// Stereo is averaged. More channels get the same gain, since with an average
	// a voice that is only in the centre of six would be hard to hear.
	gain := 1 / float32(min(d.channels, 2))
	for ; len(interleaved) >= d.channels; interleaved = interleaved[d.channels:] {
		var sum float32
		for _, sample := range interleaved[:d.channels] {
			sum += sample
		}
		d.samples = append(d.samples, sum*gain)
		if d.channels > 2 {
			d.channelPeak = max(d.channelPeak, peak(interleaved[:d.channels]))
		}
	}
}

func peak(samples []float32) (loudest float32) {
	for _, sample := range samples {
		loudest = max(loudest, float32(math.Abs(float64(sample))))
	}
	return loudest
}

// clip returns the sound at Rate, and no louder than its loudest channel.
func (d *downmix) clip() *Clip {
	if d.channels > 2 {
		limit(d.samples, d.channelPeak)
	}
	if rate := beep.SampleRate(d.rate); rate != Rate {
		return &Clip{Samples: resample(d.samples, rate)}
	}
	return &Clip{Samples: d.samples}
}

// limit turns a whole sound down, if that is needed to keep it under a peak.
func limit(samples []float32, allowed float32) {
	loudest := peak(samples)
	if loudest <= allowed {
		return
	}
	for i := range samples {
		samples[i] *= allowed / loudest
	}
}

func resample(samples []float32, from beep.SampleRate) []float32 {
	resampled := make([]float32, 0, int64(len(samples))*int64(Rate)/int64(from)+1)
	source := beep.StreamerFunc(func(block [][2]float64) (int, bool) {
		n := min(len(block), len(samples))
		for i, sample := range samples[:n] {
			block[i][0] = float64(sample)
		}
		samples = samples[n:]
		return n, n > 0
	})
	resampler := beep.Resample(resampleQuality, from, Rate, source)
	var block [512][2]float64
	for {
		n, _ := resampler.Stream(block[:])
		for _, frame := range block[:n] {
			resampled = append(resampled, float32(frame[0]))
		}
		if n < len(block) {
			return resampled
		}
	}
}
