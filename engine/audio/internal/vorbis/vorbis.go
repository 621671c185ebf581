// Package vorbis decodes the packets of a Vorbis I stream. Section numbers are
// those of the Xiph.Org specification.
//
// The usual Go decoder, jfreymuth/vorbis 1.0.2, cannot play surround sound: it
// refuses a floor with no partitions, which every 5.1 file has, and it drops
// all the channels of an interleaved residue while the first is silent.
package vorbis

import (
	"bytes"
	"errors"
)

// The first bytes of the header packets that decoding needs.
const (
	Identification = "\x01vorbis"
	setup          = "\x05vorbis"
)

const (
	minBlockSize = 64
	maxBlockSize = 8192
)

// Decoder decodes one stream.
type Decoder struct {
	Rate, Channels int

	short, long *transform
	previous    *transform // of the last packet; nil before the first
	modes       []*mode
	channels    []*channel
	samples     []float32
}

type channel struct {
	curve      curve
	hasFloor   bool
	hasResidue bool
	spectrum   []float32
	block      []float32
	lastBlock  []float32
}

// NewDecoder reads a stream's first packet.
func NewDecoder(packet []byte) (*Decoder, error) {
	fields, isIdentification := bytes.CutPrefix(packet, []byte(Identification))
	r := bitReader{data: fields}
	version := r.number(32)
	d := &Decoder{Channels: r.number(8)}
	d.Rate = r.number(32)
	for range 3 { // bit rates
		r.number(32)
	}
	short := 1 << r.number(4)
	long := 1 << r.number(4)
	sizesAreValid := minBlockSize <= short && short <= long && long <= maxBlockSize
	if !isIdentification || version != 0 || d.Channels == 0 || !sizesAreValid || !r.flag() {
		return nil, errDamagedHeader
	}
	d.short = newTransform(short)
	d.long = newTransform(long)
	for range d.Channels {
		d.channels = append(d.channels, &channel{block: make([]float32, long), lastBlock: make([]float32, long)})
	}
	return d, nil
}

// Ready reports whether all the headers have been read.
func (d *Decoder) Ready() bool { return d.modes != nil }

// Decode takes each later packet in turn, and returns the samples that it
// completes, with the channels interleaved. They are good until the next call.
func (d *Decoder) Decode(packet []byte) (samples []float32, err error) {
	if fields, isSetup := bytes.CutPrefix(packet, []byte(setup)); isSetup && !d.Ready() {
		reader := setupReader{data: fields, channels: d.channels}
		modes, err := reader.readModes()
		if err == nil {
			d.modes = modes
		}
		return nil, err
	}
	r := &bitReader{data: packet}
	if isHeader := r.flag(); isHeader || r.ended {
		return nil, nil
	}
	if !d.Ready() {
		return nil, errDamagedHeader
	}
	number := r.number(widthOf(len(d.modes) - 1))
	if number >= len(d.modes) {
		return nil, errors.New("one of its Vorbis packets is damaged")
	}
	current := d.short
	if d.modes[number].long {
		current = d.long
		r.number(2) // skip the window flags: overlap takes the sizes from the neighbouring blocks
	}
	d.decodeBlocks(r, d.modes[number].mapping, current)
	d.samples = d.samples[:0]
	if d.previous != nil {
		d.overlap(d.previous, current)
	}
	d.previous = current
	return d.samples, nil
}

// decodeBlocks gives each channel its next block (section 4.3).
func (d *Decoder) decodeBlocks(r *bitReader, m *mapping, t *transform) {
	for i, ch := range d.channels {
		ch.hasFloor = m.floors[i].decode(r, &ch.curve)
		ch.hasResidue = ch.hasFloor
		ch.spectrum = zeroed(ch.spectrum, t.size/2)
	}
	for _, pair := range m.couplings {
		either := pair.magnitude.hasResidue || pair.angle.hasResidue
		pair.magnitude.hasResidue = either
		pair.angle.hasResidue = either
	}
	for _, sub := range m.submaps {
		sub.residue.decode(r, sub.channels)
	}
	for i := len(m.couplings) - 1; i >= 0; i-- {
		m.couplings[i].undo()
	}
	for i, ch := range d.channels {
		ch.block, ch.lastBlock = ch.lastBlock, ch.block
		if ch.hasFloor {
			m.floors[i].apply(&ch.curve, ch.spectrum)
			t.inverse(ch.spectrum, ch.block)
		} else {
			clear(ch.block)
		}
	}
}

// undo reverses square polar coupling, and so turns a pair back into two channels. The magnitude
// is the value that is farther from zero. The angle is the difference between the
// two values, and its sign says which channel has the magnitude.
func (c coupling) undo() {
	first, second := c.magnitude.spectrum, c.angle.spectrum
	for i, magnitude := range first {
		angle := second[i]
		difference := angle
		if magnitude <= 0 {
			difference = -angle
		}
		if angle > 0 {
			second[i] = magnitude - difference
		} else {
			first[i] = magnitude + difference
			second[i] = magnitude
		}
	}
}

// overlap makes the samples from the middle of the last block to the middle of
// this one. They cross-fade over half of the shorter of the two.
func (d *Decoder) overlap(previous, current *transform) {
	slope := current.slope
	if previous.size < current.size {
		slope = previous.slope
	}
	beforeFade := previous.size/4 - len(slope)/2
	afterFade := current.size/4 - len(slope)/2
	d.samples = zeroed(d.samples, (beforeFade+len(slope)+afterFade)*d.Channels)
	for i, ch := range d.channels {
		falling := ch.lastBlock[previous.size/2:]
		rising := ch.block[afterFade:]
		out := d.samples[i:]
		for n, sample := range falling[:beforeFade] {
			out[n*d.Channels] = sample
		}
		for n, gain := range slope {
			out[(beforeFade+n)*d.Channels] = falling[beforeFade+n]*slope[len(slope)-1-n] + rising[n]*gain
		}
		for n := len(slope); n < len(slope)+afterFade; n++ {
			out[(beforeFade+n)*d.Channels] = rising[n]
		}
	}
}
