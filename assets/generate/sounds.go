package main

import (
	"log"
	"math"
	"math/rand/v2"
	"os"

	"github.com/gopxl/beep/v2"
	"github.com/gopxl/beep/v2/wav"
)

const rate = 22050

// A wave gives the sample at t seconds. It is called for each in turn.
type wave func(t float64) float64

func tone(hertz, t float64) float64 { return math.Sin(2 * math.Pi * hertz * t) }

// strike rises at once and dies away.
func strike(t, decay float64) float64 { return smooth(0, 0.004, t) * math.Exp(-max(t, 0)*decay) }

// hiss is noise, which a small brightness turns into a rumble.
func hiss(seed uint64, brightness float64) wave {
	r, level := rand.New(rand.NewPCG(seed, 1)), 0.0
	return func(float64) float64 {
		level += (r.NormFloat64() - level) * brightness
		return level / math.Sqrt(brightness)
	}
}

// chimes rings bells one after another.
func chimes(gap float64, pitches ...float64) wave {
	return func(t float64) (sum float64) {
		for i, hertz := range pitches {
			t := t - gap*float64(i)
			sum += 0.3*tone(hertz, t)*strike(t, 3) + 0.12*tone(2.76*hertz, t)*strike(t, 6) + 0.05*tone(5.4*hertz, t)*strike(t, 12)
		}
		return sum
	}
}

func footstep(seed uint64, hertz float64) wave {
	grit := hiss(seed, 0.2)
	return func(t float64) float64 { return 0.5*tone(hertz, t)*strike(t, 38) + 0.25*grit(t)*strike(t, 28) }
}

func writeSounds() {
	stone, embers, sparks, wind, chain := hiss(3, 0.03), hiss(4, 0.02), hiss(5, 0.9), hiss(6, 0.006), hiss(7, 0.95)
	sound("step1", 0.25, footstep(1, 85))
	sound("step2", 0.25, footstep(2, 97))
	sound("bell", 1.6, chimes(0, 587))
	sound("key", 1.8, chimes(0.09, 587, 740, 880, 1175))
	sound("win", 3, chimes(0.2, 294, 440, 587, 740, 880, 1175))
	sound("wrong", 1.4, chimes(0.16, 156, 110))
	sound("alarm", 1.4, chimes(0.05, 415, 440, 622, 659))
	sound("slide", 0.9, func(t float64) float64 { return 0.22 * stone(t) * (1 + 0.4*tone(17, t)) * math.Sin(math.Pi*t/0.9) })
	// These loop, so their tones make a whole number of cycles.
	sound("fire", 3, func(t float64) float64 {
		slot, within := math.Modf(t * 9)
		return 0.1*embers(t) + 0.25*sparks(t)*strike(within/9, 160)*math.Pow(chance(int(slot), 0, 9), 3)
	})
	sound("drone", 6, func(t float64) float64 {
		return 0.14*tone(73.5, t) + 0.08*tone(110, t)*(1+0.6*tone(1.0/6, t)) + 0.03*tone(175, t)*(1+tone(1.0/3, t)) + 0.05*wind(t)
	})
	sound("warden", 2, func(t float64) float64 {
		beat := math.Mod(t, 1)
		return 0.5*tone(58, beat)*strike(beat, 12) + (0.1*chain(t)+0.06*tone(2350, t))*strike(beat-0.12, 22)
	})
}

func sound(name string, seconds float64, w wave) {
	n := 0
	stream := beep.StreamerFunc(func(samples [][2]float64) (int, bool) {
		for i := range samples {
			level := math.Tanh(w(float64(n) / rate))
			samples[i], n = [2]float64{level, level}, n+1
		}
		return len(samples), true
	})
	name = "sounds/" + name + ".wav"
	write(name, nil)
	f, err := os.Create(name)
	if err == nil {
		err = wav.Encode(f, beep.Take(int(seconds*rate), stream), beep.Format{SampleRate: rate, NumChannels: 1, Precision: 2})
	}
	if err != nil || f.Close() != nil {
		log.Fatal(name, err)
	}
}
