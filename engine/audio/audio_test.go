package audio_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/warren/warren/engine/audio"
)

// toneFrames is the length of the sounds that testdata/make.sh writes.
const toneFrames = 1200

func sine(hertz float64, frame int) float64 {
	return math.Sin(2 * math.Pi * hertz * float64(frame) / float64(audio.Rate))
}

func mono(frame int) float64   { return 0.5 * sine(440, frame) }
func stereo(frame int) float64 { return (mono(frame) + 0.25*sine(660, frame)) / 2 }
func centre(frame int) float64 { return mono(frame) / 2 }

func load(data []byte) (*audio.Clip, error) {
	return audio.Load(fstest.MapFS{"sound": {Data: data}}, "sound")
}

func fixture(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestEachFormatDecodesToItsTone(t *testing.T) {
	const exact, eightBits, lossy = 1e-4, 0.01, 0.03 // root mean square
	for _, test := range []struct {
		name      string
		want      func(frame int) float64
		tolerance float64
	}{
		{"mono-pcm_u8.wav", mono, eightBits},
		{"mono-pcm_s16le.wav", mono, exact},
		{"mono-pcm_s24le.wav", mono, exact},
		{"mono-pcm_s32le.wav", mono, exact},
		{"mono-pcm_s64le.wav", mono, exact},
		{"mono-pcm_f32le.wav", mono, exact},
		{"mono-pcm_f64le.wav", mono, exact},
		{"mono-plain-float.wav", mono, exact},
		{"mono-big-endian.wav", mono, exact},
		{"mono-pcm_alaw.wav", mono, eightBits},
		{"mono-pcm_mulaw.wav", mono, eightBits},
		{"mono-adpcm_ima.wav", mono, eightBits},
		{"mono-adpcm_ms.wav", mono, eightBits},
		{"mono-rf64.wav", mono, exact},
		{"mono-piped.wav", mono, exact},
		{"mono-piped-rf64.wav", mono, exact},
		{"mono-22050.wav", mono, eightBits},
		{"mono.ogg", mono, lossy},
		{"stereo-pcm_s16le.wav", stereo, exact},
		{"stereo-adpcm_ima_wav.wav", stereo, eightBits},
		{"stereo-adpcm_ms.wav", stereo, eightBits},
		{"centre-of-six.wav", centre, exact},
		{"centre-of-six.ogg", centre, lossy},
		{"all-of-four.wav", mono, eightBits},
	} {
		t.Run(test.name, func(t *testing.T) {
			clip, err := load(fixture(t, test.name))
			if err != nil {
				t.Fatal(err)
			}
			if len(clip.Samples) < toneFrames {
				t.Fatalf("got %d samples, want %d", len(clip.Samples), toneFrames)
			}
			squares := 0.0
			for frame, sample := range clip.Samples[:toneFrames] {
				difference := float64(sample) - test.want(frame)
				squares += difference * difference
			}
			if got := math.Sqrt(squares / toneFrames); !(got <= test.tolerance) {
				t.Errorf("it is off by %v, want at most %v", got, test.tolerance)
			}
		})
	}
}

func TestNothingIsAddedToTheEnd(t *testing.T) {
	names, _ := filepath.Glob("testdata/mono*")
	for _, name := range names {
		clip, err := audio.Load(os.DirFS("."), filepath.ToSlash(name))
		if err != nil {
			t.Fatal(err)
		}
		if len(clip.Samples) != toneFrames {
			t.Errorf("%s: got %d samples, want %d", name, len(clip.Samples), toneFrames)
		}
	}
}

func TestVorbisDecodesAsLibvorbisDoes(t *testing.T) {
	got, err := load(fixture(t, "bursts.ogg"))
	if err != nil {
		t.Fatal(err)
	}
	want, err := load(fixture(t, "bursts.wav"))
	if err != nil {
		t.Fatal(err)
	}
	if len(got.Samples) != len(want.Samples) {
		t.Fatalf("got %d samples, want %d", len(got.Samples), len(want.Samples))
	}
	const sixteenBits = 1.0 / (1 << 15)
	for i := range want.Samples {
		if math.Abs(float64(got.Samples[i]-want.Samples[i])) > sixteenBits {
			t.Fatalf("sample %d is %v, want %v", i, got.Samples[i], want.Samples[i])
		}
	}
}

func chunk(id string, size uint32, payload string) string {
	return id + string(binary.LittleEndian.AppendUint32(nil, size)) + payload
}

func whole(id, payload string) string { return chunk(id, uint32(len(payload)), payload) }

func riff(chunks ...string) string { return whole("RIFF", "WAVE"+strings.Join(chunks, "")) }

func format(tag, channels uint16, rate uint32, blockSize, bits uint16) string {
	var payload bytes.Buffer
	_ = binary.Write(&payload, binary.LittleEndian, struct {
		Tag, Channels        uint16
		Rate, BytesPerSecond uint32
		BlockSize, Bits      uint16
	}{tag, channels, rate, rate * uint32(blockSize), blockSize, bits})
	return whole("fmt ", payload.String())
}

var pcm16 = format(1, 1, 44100, 2, 16)

// upDown is the samples 0.5 and -0.5, in 16 bits.
const upDown = "\x00\x40\x00\xc0"

func TestUntidyFilesAreRead(t *testing.T) {
	data := whole("data", upDown)
	for name, file := range map[string]string{
		"tags after the samples":     riff(pcm16, data, whole("LIST", "INFO")),
		"junk after the file":        riff(pcm16, data) + "TAG and more",
		"samples before the format":  riff(data, pcm16),
		"an odd chunk":               riff(pcm16, whole("note", "odd")+"\x00", data),
		"an odd chunk with no pad":   riff(pcm16, whole("note", "odd"), data),
		"sizes that were left at 0":  chunk("RIFF", 0, "WAVE"+pcm16+chunk("data", 0, upDown)),
		"cut off within a sample":    riff(pcm16, chunk("data", 100, upDown+"\x01")),
		"a fact chunk that is wrong": riff(pcm16, whole("fact", "\x01\x00\x00\x00"), data),
		"12 bits in 2 bytes":         riff(format(1, 1, 44100, 2, 12), data),
	} {
		clip, err := load([]byte(file))
		if want := []float32{0.5, -0.5}; err != nil || !slices.Equal(clip.Samples, want) {
			t.Errorf("%s: got %v, %v; want %v", name, clip, err, want)
		}
	}
}

func TestAnOggThatIsCutShortPlaysItsWholePages(t *testing.T) {
	file := fixture(t, "mono.ogg")
	lastPage := bytes.LastIndex(file, []byte("OggS"))
	want, err := load(file[:lastPage])
	if err != nil {
		t.Fatal(err)
	}
	for end := lastPage + 1; end < len(file); end += 13 {
		if got, err := load(file[:end]); err != nil || !slices.Equal(got.Samples, want.Samples) {
			t.Fatalf("cut to %d bytes: got %v, %v; want %d samples", end, got, err, len(want.Samples))
		}
	}
}

func TestWildFloatsAreTamed(t *testing.T) {
	var samples bytes.Buffer
	_ = binary.Write(&samples, binary.LittleEndian, []float64{math.NaN(), math.Inf(1), -1e300})
	clip, err := load([]byte(riff(format(3, 1, 44100, 8, 64), whole("data", samples.String()))))
	if want := []float32{0, 1, -1}; err != nil || !slices.Equal(clip.Samples, want) {
		t.Errorf("got %v, %v; want %v", clip, err, want)
	}
}

func TestBrokenFilesSayWhatIsWrong(t *testing.T) {
	data := whole("data", upDown)
	damagedVorbis := fixture(t, "mono.ogg")
	damagedVorbis[len(damagedVorbis)-10]++
	for want, file := range map[string]string{
		"the file is empty":       "",
		"no WAVE header":          "RIFF",
		"no fmt chunk":            riff(data),
		"no data chunk":           riff(pcm16),
		"fmt chunk is too short":  riff(whole("fmt ", "\x01\x00"), data),
		"extensible fmt chunk":    riff(format(0xfffe, 1, 44100, 2, 16), data),
		`"LIST" chunk runs past`:  riff(pcm16, chunk("LIST", 0xfffffff0, ""), data),
		"a block of 0 bytes":      riff(format(1, 1, 44100, 0, 16), data),
		"a block of 3 bytes":      riff(format(3, 1, 44100, 3, 24), data),
		"a block of 2 bytes":      riff(format(2, 1, 44100, 2, 4), data),
		"no channels":             riff(format(1, 0, 44100, 2, 16), data),
		"sample rate is 0":        riff(format(1, 1, 0, 2, 16), data),
		"codec, number 0x55":      riff(format(0x55, 1, 44100, 1, 0), data),
		"ADPCM blocks is damaged": riff(format(0x11, 1, 44100, 4, 4), whole("data", "\x00\x00\xff\x00")),
		"one of its ADPCM blocks": riff(format(2, 1, 44100, 7, 4), whole("data", "\x09......")),
		"limit of an hour":        riff(format(1, 1, 1000, 1, 8), whole("data", strings.Repeat("a", 4e6))),
		"it is Opus":              string(fixture(t, "refused.opus")),
		"checksum":                string(damagedVorbis),
	} {
		_, err := load([]byte(file))
		if err == nil || !strings.HasPrefix(err.Error(), "sound: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want the file's name and %q", err, want)
		}
	}
}

func FuzzLoad(f *testing.F) {
	const headerAndABlock = 400
	names, _ := filepath.Glob("testdata/*.wav")
	for _, name := range names {
		f.Add(fixture(f, filepath.Base(name))[:headerAndABlock])
	}
	f.Add(fixture(f, "mono.ogg"))
	f.Fuzz(func(t *testing.T, data []byte) {
		clip, err := load(data)
		if err != nil {
			return
		}
		const overshoot = 4 // resampling rings
		for i, sample := range clip.Samples {
			if !(math.Abs(float64(sample)) <= overshoot) {
				t.Fatalf("sample %d is %v, want it near -1 to 1", i, sample)
			}
		}
	})
}
