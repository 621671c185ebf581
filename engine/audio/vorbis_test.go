package audio

import (
	"os"
	"slices"
	"testing"

	"github.com/warren/warren/engine/audio/internal/vorbis"
)

func packetsOf(t testing.TB, name string) (packets [][]byte) {
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	var unfinished []byte
	for len(data) > 0 {
		var page oggPage
		page, data, err = readOggPage(data)
		if err != nil {
			t.Fatal(err)
		}
		var whole [][]byte
		whole, unfinished = page.packets(unfinished)
		packets = append(packets, whole...)
	}
	return packets
}

// decodeAsFirstPage decodes packets as one page that says it ends at a position, and is not the last.
func decodeAsFirstPage(t *testing.T, packets [][]byte, position int) []float32 {
	page := oggPage{position: int64(position)}
	for _, packet := range packets {
		page.lengths = append(page.lengths, slices.Repeat([]byte{oggFullSegment}, len(packet)/oggFullSegment)...)
		page.lengths = append(page.lengths, byte(len(packet)%oggFullSegment))
		page.payload = append(page.payload, packet...)
	}
	var stream vorbisStream
	if err := stream.readPage(&page); err != nil {
		t.Fatal(err)
	}
	return stream.mix.samples
}

func TestWhatTheFirstPagesPositionLeavesOutIsCutFromTheStart(t *testing.T) {
	const cut = 10
	packets := packetsOf(t, "testdata/bursts.ogg")
	whole := decodeAsFirstPage(t, packets, -1)
	if got, want := decodeAsFirstPage(t, packets, len(whole)-cut), whole[cut:]; !slices.Equal(got, want) {
		t.Errorf("got %d samples from %v, want %d from %v", len(got), got[0], len(want), want[0])
	}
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
