package vorbis

import "math"

const (
	codebookSync      = 0x564342
	maxCodewordLength = 32

	// maxCodebookValues is for all of a header's books together. It is far more than
	// encoders write, and keeps a few kilobytes of damaged header from taking gigabytes.
	maxCodebookValues = 1 << 22
)

// codebook is a Huffman code whose entries may each stand for a vector (section 3).
type codebook struct {
	dimensions int
	// tree has each node's two children: another node, ^entry for a leaf, or 0 for none. The root is first.
	tree    [][2]int32
	vectors []float32 // one after another; nil if the entries are only numbers
}

func (s *setupReader) codebook() *codebook {
	s.require(s.number(24) == codebookSync)
	book := &codebook{dimensions: s.number(16)}
	entries := s.number(24)
	s.require(book.dimensions > 0 && entries > 0 && entries <= (maxCodebookValues-s.bookValues)/book.dimensions)
	if s.failed() {
		return book
	}
	s.bookValues += entries * book.dimensions
	s.require(book.buildTree(s.codewordLengths(entries)))
	if lookupType := s.number(4); lookupType != 0 {
		s.require(lookupType <= 2)
		book.vectors = s.vectors(entries, book.dimensions, lookupType == 1)
	}
	return book
}

// codewordLengths returns 0 for an entry that is not used.
func (s *setupReader) codewordLengths(entries int) []int {
	lengths := make([]int, entries)
	if ordered := s.flag(); ordered {
		rest := lengths
		for length := s.number(5) + 1; len(rest) > 0; length++ {
			count := s.number(widthOf(len(rest)))
			s.require(count <= len(rest) && length <= maxCodewordLength)
			if s.failed() {
				break
			}
			for i := range count {
				rest[i] = length
			}
			rest = rest[count:]
		}
		return lengths
	}
	sparse := s.flag()
	for i := range lengths {
		if !sparse || s.flag() {
			lengths[i] = s.number(5) + 1
		}
	}
	return lengths
}

// buildTree gives each entry in turn the lowest codeword of its length that is
// free. It reports whether there were enough.
func (b *codebook) buildTree(lengths []int) bool {
	// Codewords are handed out from left to right. So every free branch is a right child, there
	// is at most one at each depth, and a deeper one has a lower codeword than a shallower one.
	const none = -1
	var parentOfFree [maxCodewordLength + 1]int32
	for depth := range parentOfFree {
		parentOfFree[depth] = none
	}
	b.tree = make([][2]int32, 1, len(lengths))
	for entry, length := range lengths {
		if length == 0 {
			continue
		}
		node := int32(0)
		side := 0
		depth := 1
		if isFirst := b.tree[0][0] == 0; isFirst {
			parentOfFree[1] = 0
		} else {
			depth = length
			for depth > 0 && parentOfFree[depth] == none {
				depth--
			}
			if depth == 0 {
				return false
			}
			node, side = parentOfFree[depth], 1
			parentOfFree[depth] = none
		}
		for ; depth < length; depth++ {
			child := int32(len(b.tree))
			b.tree = append(b.tree, [2]int32{})
			b.tree[node][side] = child
			parentOfFree[depth+1] = child
			node, side = child, 0
		}
		b.tree[node][side] = ^int32(entry)
	}
	return true
}

// vectors reads a book's values. A lattice uses the same few along each dimension.
func (s *setupReader) vectors(entries, dimensions int, lattice bool) []float32 {
	least := s.float()
	step := s.float()
	width := s.number(4) + 1
	cumulative := s.flag()
	count := entries * dimensions
	if lattice {
		const rounding = 1e-9 // without it, the cube root of 125 would be truncated to 4
		count = int(math.Pow(float64(entries), 1/float64(dimensions)) + rounding)
	}
	values := make([]float32, count)
	for i := range values {
		values[i] = least + step*float32(s.number(width))
	}

	vectors := make([]float32, 0, entries*dimensions)
	for entry := range entries {
		digits := entry
		for dimension := range dimensions {
			index := len(vectors)
			if lattice {
				index = digits % count
				digits /= count
			}
			value := values[index]
			if cumulative && dimension > 0 {
				value += vectors[len(vectors)-1]
			}
			vectors = append(vectors, value)
		}
	}
	return vectors
}

// float reads the format's own kind of floating-point number (section 9.2.2).
func (s *setupReader) float() float32 {
	const exponentBias = 788
	mantissa := s.number(21)
	exponent := s.number(10)
	if negative := s.flag(); negative {
		mantissa = -mantissa
	}
	return float32(math.Ldexp(float64(mantissa), exponent-exponentBias))
}

// entry reads a codeword. One that is not in the book ends the packet.
func (b *codebook) entry(r *bitReader) int {
	node := b.tree[0][r.bit()]
	for node > 0 {
		node = b.tree[node][r.bit()]
	}
	if node == 0 {
		r.ended = true
		return 0
	}
	return int(^node)
}

func (b *codebook) vector(r *bitReader) []float32 {
	start := b.entry(r) * b.dimensions
	return b.vectors[start : start+b.dimensions]
}
