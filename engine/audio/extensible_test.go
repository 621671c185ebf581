package audio_test

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"
)

// madeExtensible rewrites a WAV file's fmt chunk as FFmpeg does above 48 kHz.
// The codec's own fields follow the GUID, if they are kept.
func madeExtensible(file []byte, keepCodecFields bool) []byte {
	const (
		plainSize = 18
		guidTail  = "\x00\x00\x00\x00\x10\x00\x80\x00\x00\xaa\x00\x38\x9b\x71"
	)
	start := bytes.Index(file, []byte("fmt ")) + 8
	end := start + int(binary.LittleEndian.Uint32(file[start-4:]))
	plain := string(file[start:end])
	extension := "\x04\x00" + "\x00\x00\x00\x00" + plain[:2] + guidTail // valid bits, speakers, GUID
	if keepCodecFields {
		extension += plain[plainSize:]
	}
	size := string(binary.LittleEndian.AppendUint16(nil, uint16(len(extension))))
	return []byte(riff(whole("fmt ", "\xfe\xff"+plain[2:plainSize-2]+size+extension), string(file[end:])))
}

func TestADPCMDecodesTheSameUnderAnExtensibleHeader(t *testing.T) {
	for _, name := range []string{
		"mono-adpcm_ms.wav", "stereo-adpcm_ms.wav", "mono-adpcm_ima.wav", "stereo-adpcm_ima_wav.wav",
	} {
		want, err := load(fixture(t, name))
		if err != nil {
			t.Fatal(err)
		}
		for _, keep := range []bool{true, false} {
			got, err := load(madeExtensible(fixture(t, name), keep))
			if err != nil {
				t.Errorf("%s, codec fields %v: %v", name, keep, err)
			} else if !slices.Equal(got.Samples, want.Samples) {
				t.Errorf("%s, codec fields %v: got %v..., want %v...", name, keep, got.Samples[:6], want.Samples[:6])
			}
		}
	}
}
