package audio

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/zaf/g711"
)

// The format tags that can be decoded.
const (
	tagPCM        = 0x0001
	tagMSADPCM    = 0x0002
	tagFloat      = 0x0003
	tagALaw       = 0x0006
	tagMuLaw      = 0x0007
	tagIMAADPCM   = 0x0011
	tagExtensible = 0xfffe
)

const (
	formatSize = 16 // of the fields that every fmt chunk has

	// subformatOffset is where an extensible fmt chunk has its GUID, which begins with the real tag.
	subformatOffset = 24

	// The codec's own fields follow the extension's size or, in an extensible chunk, the GUID.
	plainCodecOffset      = formatSize + 2
	extensibleCodecOffset = subformatOffset + 16
)

// wavFormat is a WAV file's fmt chunk.
type wavFormat struct {
	order          binary.ByteOrder
	tag            int
	channels, rate int
	blockSize      int    // in bytes: of a frame or, in ADPCM, of a run of frames
	bits           int    // of a sample
	codecFields    []byte // what only this codec has
}

// blockDecoder appends a block's samples, from -1 to 1 and interleaved. The
// file's last block may be short.
type blockDecoder func(samples []float32, block []byte) ([]float32, error)

func decodeWAV(data []byte) (*downmix, error) {
	chunks, err := readChunks(data)
	if err != nil {
		return nil, err
	}
	format, err := parseFormat(chunks.format, chunks.order)
	if err != nil {
		return nil, err
	}
	mix, err := newDownmix(format.rate, format.channels)
	if err != nil {
		return nil, err
	}
	decodeBlock, framesPerBlock, err := format.decoder()
	if err != nil {
		return nil, err
	}
	blocks := (len(chunks.samples) + format.blockSize - 1) / format.blockSize
	if err := mix.reserve(blocks * framesPerBlock); err != nil {
		return nil, err
	}
	var samples []float32
	for rest := chunks.samples; len(rest) > 0; {
		size := min(format.blockSize, len(rest))
		samples, err = decodeBlock(samples[:0], rest[:size])
		if err != nil {
			return nil, err
		}
		mix.add(samples)
		rest = rest[size:]
	}
	// The last ADPCM block is padded, which would leave a gap in a loop.
	if padding := len(mix.samples) - chunks.frames; chunks.frames > 0 && padding > 0 && padding < framesPerBlock {
		mix.samples = mix.samples[:chunks.frames]
	}
	return mix, nil
}

func parseFormat(chunk []byte, order binary.ByteOrder) (*wavFormat, error) {
	if len(chunk) < formatSize {
		return nil, errors.New("its fmt chunk is too short")
	}
	format := &wavFormat{
		order:     order,
		tag:       int(order.Uint16(chunk)),
		channels:  int(order.Uint16(chunk[2:])),
		rate:      int(order.Uint32(chunk[4:])),
		blockSize: int(order.Uint16(chunk[12:])),
		bits:      int(order.Uint16(chunk[14:])),
	}
	codecOffset := plainCodecOffset
	if format.tag == tagExtensible {
		if len(chunk) < subformatOffset+2 {
			return nil, errors.New("its extensible fmt chunk is too short")
		}
		format.tag = int(order.Uint16(chunk[subformatOffset:]))
		codecOffset = extensibleCodecOffset
	}
	format.codecFields = chunk[min(codecOffset, len(chunk)):]
	return format, nil
}

func (f *wavFormat) decoder() (decode blockDecoder, framesPerBlock int, err error) {
	switch f.tag {
	case tagPCM, tagFloat, tagALaw, tagMuLaw:
		decode, err = f.frameDecoder()
		return decode, 1, err
	case tagIMAADPCM:
		return f.imaDecoder()
	case tagMSADPCM:
		return f.msDecoder()
	}
	return nil, 0, fmt.Errorf("its codec, number %#x, is not PCM, floating point, ADPCM, A-law or mu-law", f.tag)
}

func (f *wavFormat) badBlockSize() error {
	return fmt.Errorf("its header is broken: a block of %d bytes does not suit %d-bit samples "+
		"with a channel count of %d",
		f.blockSize, f.bits, f.channels)
}

// frameDecoder decodes the formats in which each sample stands alone.
func (f *wavFormat) frameDecoder() (blockDecoder, error) {
	width := f.blockSize / f.channels
	if f.bits == 0 || width*8 < f.bits || width*f.channels != f.blockSize {
		return nil, f.badBlockSize()
	}
	decodeSample := f.sampleDecoder(width)
	if decodeSample == nil {
		return nil, f.badBlockSize()
	}
	return func(samples []float32, frame []byte) ([]float32, error) {
		for ; len(frame) >= width; frame = frame[width:] {
			samples = append(samples, decodeSample(frame[:width]))
		}
		return samples, nil
	}, nil
}

// sampleDecoder returns nil if the format has no samples of that many bytes.
func (f *wavFormat) sampleDecoder(width int) func([]byte) float32 {
	switch {
	case f.tag == tagPCM && width == 1: // only this width is unsigned
		return func(b []byte) float32 { return (float32(b[0]) - 128) / 128 }
	case f.tag == tagPCM && width <= 8:
		return f.integerSample
	case f.tag == tagFloat && width == 4:
		return func(b []byte) float32 { return floatSample(float64(math.Float32frombits(f.order.Uint32(b)))) }
	case f.tag == tagFloat && width == 8:
		return func(b []byte) float32 { return floatSample(math.Float64frombits(f.order.Uint64(b))) }
	case f.tag == tagALaw && width == 1:
		return func(b []byte) float32 { return fromInt16(int(g711.DecodeAlawFrame(b[0]))) }
	case f.tag == tagMuLaw && width == 1:
		return func(b []byte) float32 { return fromInt16(int(g711.DecodeUlawFrame(b[0]))) }
	}
	return nil
}

// integerSample decodes a signed sample. Samples are left-justified, as when 20 bits
// are stored in 3 bytes, so the scale depends only on the number of bytes.
func (f *wavFormat) integerSample(b []byte) float32 {
	var top uint64
	if f.order == binary.BigEndian {
		for i := range b {
			top = top>>8 | uint64(b[len(b)-1-i])<<56
		}
	} else {
		for _, next := range b {
			top = top>>8 | uint64(next)<<56
		}
	}
	return float32(int64(top)) / (1 << 63)
}

// floatSample keeps a sample in range. One NaN would silence every sound that it is mixed with.
func floatSample(sample float64) float32 {
	if math.IsNaN(sample) {
		return 0
	}
	return float32(max(-1, min(1, sample)))
}

func fromInt16(sample int) float32 { return float32(sample) / (1 << 15) }
