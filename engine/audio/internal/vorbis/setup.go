package vorbis

import "errors"

var (
	errDamagedHeader = errors.New("its Vorbis header is damaged")
	errFloorZero     = errors.New("it uses floor type 0, from the first Vorbis encoders: encode it again")
)

// mode is what a packet chooses: a block size, and how its channels are stored.
type mode struct {
	long    bool
	mapping *mapping
}

type mapping struct {
	couplings []coupling
	submaps   []*submap
	floors    []*floor // by channel
}

// coupling is a pair of channels that are stored as a magnitude and an angle.
type coupling struct{ magnitude, angle *channel }

// submap is a group of channels that share a floor and a residue.
type submap struct {
	channels []*channel
	floor    *floor
	residue  *residue
}

// setupReader reads the setup header (section 4.2.4). It keeps its first error and reads
// on, so a caller needs to check failed only before it uses a value as a size or an index.
type setupReader struct {
	bitReader
	err        error
	bookValues int // in all the books so far

	channels []*channel
	books    []*codebook
	floors   []*floor
	residues []*residue
	mappings []*mapping
}

func (s *setupReader) require(valid bool) {
	if s.err == nil && (!valid || s.ended) {
		s.err = errDamagedHeader
	}
}

func (s *setupReader) failed() bool { return s.err != nil || s.ended }

// pick returns the item that the header refers to by number, or nil if there is none.
func pick[T any](s *setupReader, items []*T, number int) *T {
	s.require(number < len(items))
	if number >= len(items) {
		return nil
	}
	return items[number]
}

// readList reads count items, or fewer if the header fails.
func readList[T any](s *setupReader, count int, read func() T) (items []T) {
	for len(items) < count && !s.failed() {
		items = append(items, read())
	}
	return items
}

func (s *setupReader) readModes() ([]*mode, error) {
	s.books = readList(s, s.number(8)+1, s.codebook)
	for range s.number(6) + 1 { // placeholders, for transforms that were never defined
		s.require(s.number(16) == 0)
	}
	s.floors = readList(s, s.number(6)+1, s.floor)
	s.residues = readList(s, s.number(6)+1, s.residue)
	s.mappings = readList(s, s.number(6)+1, s.mapping)
	modes := readList(s, s.number(6)+1, s.mode)
	s.require(s.flag()) // the framing bit
	return modes, s.err
}

func (s *setupReader) mapping() *mapping {
	s.require(s.number(16) == 0) // the only type
	m := &mapping{}
	submaps := 1
	if s.flag() {
		submaps = s.number(4) + 1
	}
	if s.flag() {
		m.couplings = readList(s, s.number(8)+1, s.coupling)
	}
	s.require(s.number(2) == 0) // reserved
	submapOfChannel := make([]int, len(s.channels))
	if submaps > 1 {
		for i := range submapOfChannel {
			submapOfChannel[i] = s.number(4)
		}
	}
	m.submaps = readList(s, submaps, s.submap)
	for i, number := range submapOfChannel {
		if sub := pick(s, m.submaps, number); sub != nil {
			sub.channels = append(sub.channels, s.channels[i])
			m.floors = append(m.floors, sub.floor)
		}
	}
	return m
}

func (s *setupReader) coupling() coupling {
	width := widthOf(len(s.channels) - 1)
	magnitude := pick(s, s.channels, s.number(width))
	angle := pick(s, s.channels, s.number(width))
	s.require(magnitude != angle)
	return coupling{magnitude, angle}
}

func (s *setupReader) submap() *submap {
	s.number(8) // another placeholder
	floor := pick(s, s.floors, s.number(8))
	residue := pick(s, s.residues, s.number(8))
	return &submap{floor: floor, residue: residue}
}

func (s *setupReader) mode() *mode {
	long := s.flag()
	s.require(s.number(16) == 0) // the only type of window
	s.require(s.number(16) == 0) // the only type of transform
	return &mode{long: long, mapping: pick(s, s.mappings, s.number(8))}
}
