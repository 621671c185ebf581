package audio

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"
)

// The layout of an Ogg page's header, from RFC 3533. The lengths of the page's segments follow it.
const (
	oggFlagsOffset    = 5
	oggPositionOffset = 6
	oggStreamOffset   = 14
	oggChecksumOffset = 22
	oggHeaderSize     = 27

	oggLastPageFlag = 4
	oggFullSegment  = 255 // a packet goes on in the next segment
)

// oggPage is one page of one of a file's streams.
type oggPage struct {
	stream   uint32
	position int64 // in frames, at the end of the last packet that ends here; -1 if none does
	last     bool
	lengths  []byte // of the segments
	payload  []byte
}

// readOggPage returns the page that data begins with, and what follows it. The
// error is io.ErrUnexpectedEOF if data holds less than a page.
func readOggPage(data []byte) (page oggPage, rest []byte, err error) {
	if len(data) < oggHeaderSize {
		return page, nil, io.ErrUnexpectedEOF
	}
	if !bytes.HasPrefix(data, []byte("OggS")) {
		return page, nil, errors.New("it is damaged: an Ogg page is missing")
	}
	payloadStart := oggHeaderSize + int(data[oggHeaderSize-1])
	if len(data) < payloadStart {
		return page, nil, io.ErrUnexpectedEOF
	}
	end := payloadStart
	for _, length := range data[oggHeaderSize:payloadStart] {
		end += int(length)
	}
	if len(data) < end {
		return page, nil, io.ErrUnexpectedEOF
	}
	if oggChecksum(data[:end]) != binary.LittleEndian.Uint32(data[oggChecksumOffset:]) {
		return page, nil, errors.New("it is damaged: an Ogg page has the wrong checksum")
	}
	return oggPage{
		stream:   binary.LittleEndian.Uint32(data[oggStreamOffset:]),
		position: int64(binary.LittleEndian.Uint64(data[oggPositionOffset:])),
		last:     data[oggFlagsOffset]&oggLastPageFlag != 0,
		lengths:  data[oggHeaderSize:payloadStart],
		payload:  data[payloadStart:end],
	}, data[end:], nil
}

// packets returns the packets that end on the page, and the start of one that continues
// on the next. The argument is the start that the stream's previous page left unfinished.
func (p *oggPage) packets(begun []byte) (whole [][]byte, unfinished []byte) {
	payload := p.payload
	for _, length := range p.lengths {
		begun = append(begun, payload[:length]...)
		payload = payload[length:]
		if length < oggFullSegment {
			whole = append(whole, begun)
			begun = nil
		}
	}
	return whole, begun
}

// oggChecksumTable is for a CRC-32 that runs from the top bit down, which hash/crc32 does not offer.
var oggChecksumTable = func() (table [256]uint32) {
	const polynomial = 0x04c11db7
	for i := range table {
		remainder := uint32(i) << 24
		for range 8 {
			carry := remainder >> 31
			remainder = remainder<<1 ^ carry*polynomial
		}
		table[i] = remainder
	}
	return table
}()

// oggChecksum returns a page's checksum, in which its own field counts as zero.
func oggChecksum(page []byte) (sum uint32) {
	page = slices.Clone(page)
	clear(page[oggChecksumOffset : oggChecksumOffset+4])
	for _, b := range page {
		sum = sum<<8 ^ oggChecksumTable[byte(sum>>24)^b]
	}
	return sum
}
