package sound_test

import (
	"math"
	"os"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/audio"
	"github.com/warren/warren/systems/playtest"
)

// loudness plays on for a fifth of a second, and returns the peak in each ear over its second half.
func loudness(g *playtest.Game) (peak [2]float64) {
	samples := make([][2]float64, 8820)
	c.Audio.Get(g.World).Mixer.Stream(samples)
	for _, s := range samples[4410:] {
		peak = [2]float64{max(peak[0], s[0]), max(peak[1], s[1])}
	}
	return peak
}

// The files are a tenth of a second of 440 Hz at half volume: sox -n -r 22050 FILE synth 0.1 sine 440 vol 0.5
func TestALoopIsHeardWhereItIs(t *testing.T) {
	for _, name := range []string{"tone.wav", "tone.ogg"} {
		clip, err := audio.Load(os.DirFS("testdata"), name)
		if err != nil || math.Abs(float64(len(clip.Samples))-4410) > 20 {
			t.Fatal(name, err)
		}
		g := playtest.New(t)
		e := g.World.Spawn(c.Transform)
		c.Sound.SetValue(e, c.SoundData{Clip: clip, Volume: 1, Range: 4})
		for x, want := range map[float64][2]float64{0: {0.5, 0.5}, 2: {0.056, 0.168}, -2: {0.168, 0.056}, 5: {}} {
			c.Transform.Get(e).SetPosition(mgl64.Vec3{x, 0.25, 0})
			g.Play("1")
			if got := loudness(g); math.Abs(got[0]-want[0])+math.Abs(got[1]-want[1]) > 0.2*(want[0]+want[1]) {
				t.Errorf("%s at %v: %v, want %v", name, x, got, want)
			}
		}
	}
	if _, err := audio.Load(os.DirFS("."), "sound.go"); err == nil {
		t.Error("Go was taken for a sound")
	}
}
