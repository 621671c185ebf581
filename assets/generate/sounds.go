package main

import (
	"log"
	"math"
	"math/rand/v2"
	"os"

	"github.com/gopxl/beep/v2"
	"github.com/gopxl/beep/v2/wav"
)

const sampleRate = 22050

// A wave gives the sample at t seconds. It is called for each in turn.
type wave func(t float64) float64

func tone(hertz, t float64) float64 { return math.Sin(2 * math.Pi * hertz * t) }

// envelope is the loudness of something that is struck: it rises in 4 ms, and then decays exponentially.
func envelope(t, decay float64) float64 { return smoothstep(0, 0.004, t) * math.Exp(-max(t, 0)*decay) }

// filteredNoise is white noise through a low-pass filter. A brightness of 1 hisses, and one near 0 rumbles.
func filteredNoise(seed uint64, brightness float64) wave {
	r := rand.New(rand.NewPCG(seed, 1))
	sample := 0.0
	return func(float64) float64 {
		sample += (r.NormFloat64() - sample) * brightness
		return sample / math.Sqrt(brightness)
	}
}

// chimes rings bells one after another.
func chimes(gap float64, pitches ...float64) wave {
	return func(t float64) (sum float64) {
		for i, hertz := range pitches {
			t := t - gap*float64(i)
			// A bell's overtones are not whole multiples of its pitch, and the higher ones die sooner.
			sum += 0.3*tone(hertz, t)*envelope(t, 3) +
				0.12*tone(2.76*hertz, t)*envelope(t, 6) +
				0.05*tone(5.4*hertz, t)*envelope(t, 12)
		}
		return sum
	}
}

func footstep(seed uint64, hertz float64) wave {
	grit := filteredNoise(seed, 0.2)
	return func(t float64) float64 {
		return 0.5*tone(hertz, t)*envelope(t, 38) + 0.25*grit(t)*envelope(t, 28)
	}
}

func writeSounds() {
	stone := filteredNoise(3, 0.03)
	embers := filteredNoise(4, 0.02)
	sparks := filteredNoise(5, 0.9)
	wind := filteredNoise(6, 0.006)
	chain := filteredNoise(7, 0.95)

	writeSound("step1", 0.25, footstep(1, 85))
	writeSound("step2", 0.25, footstep(2, 97))
	writeSound("bell", 1.6, chimes(0, 587))
	writeSound("key", 1.8, chimes(0.09, 587, 740, 880, 1175))
	writeSound("win", 3, chimes(0.2, 294, 440, 587, 740, 880, 1175))
	writeSound("wrong", 1.4, chimes(0.16, 156, 110))
	writeSound("alarm", 1.4, chimes(0.05, 415, 440, 622, 659))
	writeSound("slide", 0.9, func(t float64) float64 {
		return 0.22 * stone(t) * (1 + 0.4*tone(17, t)) * math.Sin(math.Pi*t/0.9)
	})

	// These loop, so their tones make a whole number of cycles.
	writeSound("fire", 3, func(t float64) float64 {
		const cracklesPerSecond = 9
		crackle, within := math.Modf(t * cracklesPerSecond)
		loudness := math.Pow(cellRandom(int(crackle), 0, 9), 3) // most are faint
		return 0.1*embers(t) + 0.25*sparks(t)*envelope(within/cracklesPerSecond, 160)*loudness
	})
	writeSound("drone", 6, func(t float64) float64 {
		return 0.14*tone(73.5, t) +
			0.08*tone(110, t)*(1+0.6*tone(1.0/6, t)) +
			0.03*tone(175, t)*(1+tone(1.0/3, t)) +
			0.05*wind(t)
	})
	writeSound("warden", 2, func(t float64) float64 {
		beat := math.Mod(t, 1)
		return 0.5*tone(58, beat)*envelope(beat, 12) + (0.1*chain(t)+0.06*tone(2350, t))*envelope(beat-0.12, 22)
	})
}

func writeSound(name string, seconds float64, w wave) {
	n := 0
	stream := beep.StreamerFunc(func(samples [][2]float64) (int, bool) {
		for i := range samples {
			sample := math.Tanh(w(float64(n) / sampleRate)) // soft clipping
			samples[i] = [2]float64{sample, sample}
			n++
		}
		return len(samples), true
	})
	name = "sounds/" + name + ".wav"
	write(name, nil) // makes the folder
	f, err := os.Create(name)
	if err == nil {
		format := beep.Format{SampleRate: sampleRate, NumChannels: 1, Precision: 2}
		err = wav.Encode(f, beep.Take(int(seconds*sampleRate), stream), format)
	}
	if err != nil || f.Close() != nil {
		log.Fatal(name, err)
	}
}
