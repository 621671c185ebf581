package vorbis

import (
	"errors"
	"testing"
)

// bitWriter makes what a bitReader reads.
type bitWriter struct {
	data []byte
	bits int
}

func (w *bitWriter) number(width, value int) {
	for i := range width {
		if w.bits%8 == 0 {
			w.data = append(w.data, 0)
		}
		w.data[w.bits/8] |= byte(value>>i&1) << (w.bits % 8)
		w.bits++
	}
}

// codebook writes a book with no vectors, whose codewords are all of one length.
func (w *bitWriter) codebook(length int) {
	entries := 1 << length
	w.number(24, codebookSync)
	w.number(16, 1) // dimensions
	w.number(24, entries)
	w.number(1, 1) // ordered
	w.number(5, length-1)
	w.number(widthOf(entries), entries)
	w.number(4, 0) // lookup type
}

func TestAHeadersCodebooksShareOneLimit(t *testing.T) {
	const length, books = 17, 64
	var header bitWriter
	for range books {
		header.codebook(length)
	}
	reader := setupReader{data: header.data}
	readList(&reader, books, reader.codebook)
	if !errors.Is(reader.err, errDamagedHeader) {
		t.Errorf("%d bytes that stand for %d entries: got %v, want %v",
			len(header.data), books<<length, reader.err, errDamagedHeader)
	}
}

func TestOnlyTheClassesOfPartitionsThatExistAreKept(t *testing.T) {
	const partitions, partitionSize = 4, 8
	res := residue{
		end:           partitions * partitionSize,
		partitionSize: partitionSize,
		classBook:     &codebook{dimensions: 65535, tree: [][2]int32{{^0, ^1}}},
		books:         make([][residuePasses]*codebook, 1),
	}
	res.decodeSpectra(&bitReader{data: []byte{0}}, [][]float32{make([]float32, res.end)})
	if got := len(res.classes); got != partitions {
		t.Errorf("got %d classes, want %d", got, partitions)
	}
}

func TestAnUnknownTypeOfFloorIsRefused(t *testing.T) {
	var header bitWriter
	header.number(16, 2)
	header.number(16, 0) // no partitions, and the least multiplier and width
	reader := setupReader{data: header.data}
	reader.floor()
	if !errors.Is(reader.err, errDamagedHeader) {
		t.Errorf("got %v, want %v", reader.err, errDamagedHeader)
	}
}
