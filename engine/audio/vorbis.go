package audio

import (
	"bytes"
	"errors"
	"io"

	"github.com/warren/warren/engine/audio/internal/vorbis"
)

const opusIdentification = "OpusHead"

// vorbisStream decodes the pages of one stream.
type vorbisStream struct {
	id         uint32
	decoder    *vorbis.Decoder
	unfinished []byte // a packet that goes on in the next page
	position   int64  // in frames, at the end of the last page
	mix        *downmix
}

// decodeVorbis decodes the first Vorbis stream of an Ogg file. One that is cut short plays that far.
func decodeVorbis(data []byte) (*downmix, error) {
	var stream *vorbisStream
	for {
		page, rest, err := readOggPage(data)
		if errors.Is(err, io.ErrUnexpectedEOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		data = rest
		if stream == nil && bytes.HasPrefix(page.payload, []byte(opusIdentification)) {
			return nil, errors.New("it is Opus")
		}
		if stream == nil && bytes.HasPrefix(page.payload, []byte(vorbis.Identification)) {
			stream = &vorbisStream{id: page.stream}
		}
		if stream == nil || page.stream != stream.id {
			continue
		}
		if err := stream.readPage(&page); err != nil {
			return nil, err
		}
		if page.last {
			break
		}
	}
	if stream == nil || stream.mix == nil || !stream.decoder.Ready() {
		return nil, errors.New("it holds no whole Vorbis header")
	}
	return stream.mix, nil
}

func (s *vorbisStream) readPage(page *oggPage) error {
	var packets [][]byte
	packets, s.unfinished = page.packets(s.unfinished)
	frames := 0
	for _, packet := range packets {
		n, err := s.readPacket(packet)
		if err != nil {
			return err
		}
		frames += n
	}
	if frames == 0 || page.position < 0 {
		return nil
	}
	// Packets come in fixed sizes. The positions of the first and the last page say how much of them is padding.
	padding := s.position + int64(frames) - page.position
	s.position = page.position
	if padding <= 0 || padding > int64(frames) {
		return nil
	}
	if samples := s.mix.samples; page.last {
		s.mix.samples = samples[:len(samples)-int(padding)]
	} else if len(samples) == frames {
		s.mix.samples = samples[padding:]
	}
	return nil
}

func (s *vorbisStream) readPacket(packet []byte) (frames int, err error) {
	if s.decoder == nil {
		s.decoder, err = vorbis.NewDecoder(packet)
		if err == nil {
			s.mix, err = newDownmix(s.decoder.Rate, s.decoder.Channels)
		}
		return 0, err
	}
	samples, err := s.decoder.Decode(packet)
	if err != nil {
		return 0, err
	}
	for i, sample := range samples {
		samples[i] = floatSample(float64(sample))
	}
	frames = len(samples) / s.mix.channels
	if err := s.mix.reserve(frames); err != nil {
		return 0, err
	}
	s.mix.add(samples)
	return frames, nil
}
