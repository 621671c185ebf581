package audio

import (
	"os"
	"testing"

	"github.com/warren/warren/engine/audio/internal/vorbis"
)

func packetsOf(f *testing.F, name string) (packets [][]byte) {
	data, err := os.ReadFile(name)
	if err != nil {
		f.Fatal(err)
	}
	var unfinished []byte
	for len(data) > 0 {
		var page oggPage
		page, data, err = readOggPage(data)
		if err != nil {
			f.Fatal(err)
		}
		var whole [][]byte
		whole, unfinished = page.packets(unfinished)
		packets = append(packets, whole...)
	}
	return packets
}

// FuzzVorbisPackets reaches what FuzzLoad cannot, since a page's checksum turns its changes away.
func FuzzVorbisPackets(f *testing.F) {
	for _, name := range []string{"testdata/bursts.ogg", "testdata/centre-of-six.ogg"} {
		packets := packetsOf(f, name)
		f.Add(packets[0], packets[2], packets[3], packets[4])
	}
	f.Fuzz(func(t *testing.T, identification, setup, first, second []byte) {
		decoder, err := vorbis.NewDecoder(identification)
		if err != nil {
			return
		}
		for _, packet := range [][]byte{setup, first, second, first} {
			samples, _ := decoder.Decode(packet)
			if len(samples)%decoder.Channels != 0 {
				t.Fatalf("got %d samples, want a multiple of %d channels", len(samples), decoder.Channels)
			}
		}
	})
}
