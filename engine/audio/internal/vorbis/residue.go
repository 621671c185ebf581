package vorbis

import "slices"

// The types of residue, which differ in how vectors are laid into a spectrum.
const (
	spreadResidue      = 0 // a vector's values lie evenly across its partition
	plainResidue       = 1 // they lie side by side
	interleavedResidue = 2 // likewise, with the channels interleaved into one
)

const residuePasses = 8

// residue describes how the detail under a floor is stored (section 8). A
// spectrum is cut into partitions. Each has a class, which names a book for each pass.
type residue struct {
	kind          int
	begin, end    int
	partitionSize int
	classBook     *codebook // each codeword gives the classes of several partitions
	books         [][residuePasses]*codebook

	classes     []int // scratch space, by partition and then by spectrum
	interleaved []float32
}

func (s *setupReader) residue() *residue {
	res := &residue{kind: s.number(16)}
	s.require(res.kind <= interleavedResidue)
	res.begin = s.number(24)
	res.end = s.number(24)
	res.partitionSize = s.number(24) + 1
	res.books = make([][residuePasses]*codebook, s.number(6)+1)
	res.classBook = pick(s, s.books, s.number(8))
	passMasks := make([]int, len(res.books))
	for class := range passMasks {
		passMasks[class] = s.number(3)
		if s.flag() {
			passMasks[class] |= s.number(5) << 3
		}
	}
	for class, mask := range passMasks {
		for pass := range residuePasses {
			if mask&(1<<pass) != 0 {
				book := pick(s, s.books, s.number(8))
				s.require(book != nil && book.vectors != nil)
				res.books[class][pass] = book
			}
		}
	}
	return res
}

// decode adds the detail to the spectra of a submap's channels.
func (res *residue) decode(r *bitReader, channels []*channel) {
	spectra := make([][]float32, 0, 8)
	for _, ch := range channels {
		if ch.hasResidue {
			spectra = append(spectra, ch.spectrum)
		}
	}
	if len(spectra) == 0 {
		return
	}
	if res.kind != interleavedResidue {
		res.decodeSpectra(r, spectra)
		return
	}
	// If any channel has a residue, all of them are stored.
	res.interleaved = zeroed(res.interleaved, len(channels)*len(spectra[0]))
	res.decodeSpectra(r, [][]float32{res.interleaved})
	for i, ch := range channels {
		for x := range ch.spectrum {
			ch.spectrum[x] = res.interleaved[x*len(channels)+i]
		}
	}
}

func (res *residue) decodeSpectra(r *bitReader, spectra [][]float32) {
	partitions := (min(res.end, len(spectra[0])) - res.begin) / res.partitionSize
	res.classes = res.classes[:0]
	for pass := range residuePasses {
		for partition := 0; partition < partitions && !r.ended; partition++ {
			if partition*len(spectra) == len(res.classes) { // the first pass has used up the classes read so far
				res.readClasses(r, len(spectra), partitions-partition)
			}
			start := res.begin + partition*res.partitionSize
			for i, spectrum := range spectra {
				class := res.classes[partition*len(spectra)+i]
				if book := res.books[class][pass]; book != nil {
					res.addPartition(r, book, spectrum[start:start+res.partitionSize])
				}
			}
		}
	}
}

// readClasses reads a codeword for each spectrum, whose digits are the classes of its next partitions.
// It may have more digits than there are partitions left.
func (res *residue) readClasses(r *bitReader, spectra, partitionsLeft int) {
	first := len(res.classes)
	count := min(res.classBook.dimensions, partitionsLeft) * spectra
	res.classes = slices.Grow(res.classes, count)[:first+count]
	for i := range spectra {
		digits := res.classBook.entry(r)
		for partition := res.classBook.dimensions - 1; partition >= 0; partition-- {
			if partition < partitionsLeft {
				res.classes[first+partition*spectra+i] = digits % len(res.books)
			}
			digits /= len(res.books)
		}
	}
}

func (res *residue) addPartition(r *bitReader, book *codebook, partition []float32) {
	starts := len(partition)
	startStride := book.dimensions
	valueStride := 1
	if res.kind == spreadResidue {
		vectors := len(partition) / book.dimensions
		starts = vectors
		startStride = 1
		valueStride = vectors
	}
	for start := 0; start < starts; start += startStride {
		vector := book.vector(r)
		if r.ended {
			return
		}
		for i, value := range vector[:min(len(vector), len(partition)-start)] {
			partition[start+i*valueStride] += value
		}
	}
}

// zeroed returns n zeros, in the space of old if they fit.
func zeroed(old []float32, n int) []float32 {
	values := slices.Grow(old[:0], n)[:n]
	clear(values)
	return values
}
