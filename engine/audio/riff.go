package audio

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

const (
	riffHeaderSize  = 12 // an ID, a size and "WAVE"
	chunkHeaderSize = 8  // an ID and a size

	// unknownSize stands in the data chunk of a file that was written to a pipe,
	// and of an RF64 file, whose ds64 chunk has the size.
	unknownSize = math.MaxUint32
)

// wavChunks are the parts of a WAV file that decoding needs.
type wavChunks struct {
	order   binary.ByteOrder
	format  []byte
	samples []byte
	frames  int // as the fact chunk has it; 0 if there is none
}

// readChunks splits a WAV file. Writers that cannot seek, or that are stopped,
// leave wrong sizes behind, so the samples may run to the end of the file.
func readChunks(data []byte) (*wavChunks, error) {
	if len(data) < riffHeaderSize || string(data[8:riffHeaderSize]) != "WAVE" {
		return nil, errors.New("it has no WAVE header")
	}
	chunks := &wavChunks{order: binary.LittleEndian}
	if string(data[:4]) == "RIFX" {
		chunks.order = binary.BigEndian
	}
	sizesWereFilledIn := uint64(chunks.order.Uint32(data[4:])) == uint64(len(data)-chunkHeaderSize)
	longDataSize := uint64(unknownSize)

	rest := data[riffHeaderSize:]
	for len(rest) >= chunkHeaderSize && (chunks.format == nil || chunks.samples == nil) {
		id := string(rest[:4])
		size := uint64(chunks.order.Uint32(rest[4:]))
		rest = rest[chunkHeaderSize:]
		if id == "data" {
			if size == unknownSize {
				size = longDataSize
			}
			if size > uint64(len(rest)) || size == 0 && !sizesWereFilledIn {
				size = uint64(len(rest))
			}
		}
		if size > uint64(len(rest)) {
			return nil, fmt.Errorf("its %q chunk runs past the end of the file", id)
		}
		payload := rest[:size]
		rest = rest[size:]
		if size%2 == 1 && len(rest) > 0 && !isLetter(rest[0]) { // some writers forget the padding
			rest = rest[1:]
		}
		switch {
		case id == "fmt ":
			chunks.format = payload
		case id == "data":
			chunks.samples = payload
		case id == "fact" && size >= 4:
			chunks.frames = int(chunks.order.Uint32(payload))
		case id == "ds64" && size >= 16:
			longDataSize = chunks.order.Uint64(payload[8:])
		}
	}
	if chunks.format == nil {
		return nil, errors.New("it has no fmt chunk")
	}
	if chunks.samples == nil {
		return nil, errors.New("it has no data chunk")
	}
	return chunks, nil
}

// isLetter tells the start of a chunk's ID from a byte of padding.
func isLetter(b byte) bool { return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' }
