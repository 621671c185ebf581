package lightmap

import (
	"image"
	"math"
	"math/bits"

	"github.com/warren/warren/engine/geom"
)

// Each texel has a square of samples, whose middle is the texel's center.
const (
	samplesPerSide  = 4
	samplesPerTexel = samplesPerSide * samplesPerSide
	middleSample    = (samplesPerSide - 1) / 2.0
	texelsPerWord   = 64 / samplesPerSide
)

// mask has a bit for each sample of a rectangle of texels. Texel x, y has its center at the point x, y.
type mask struct {
	words int // in a row of samples
	bits  []uint64
}

// reset gives the mask a size in texels, and clears it.
func (m *mask) reset(size image.Point) {
	m.words = (size.X + texelsPerWord - 1) / texelsPerWord
	m.bits = zeroed(m.bits, m.words*size.Y*samplesPerSide)
}

// row returns the words of a row of samples.
func (m *mask) row(y int) []uint64 { return m.bits[y*m.words : (y+1)*m.words] }

// texel returns the bits of a texel's samples, row by row from the lowest.
func (m *mask) texel(x, y int) uint16 {
	const rowBits = 1<<samplesPerSide - 1
	first := y*samplesPerSide*m.words + x/texelsPerWord
	shift := uint(x%texelsPerWord*samplesPerSide) & 63
	return uint16(m.bits[first]>>shift&rowBits |
		m.bits[first+m.words]>>shift&rowBits<<samplesPerSide |
		m.bits[first+2*m.words]>>shift&rowBits<<(2*samplesPerSide) |
		m.bits[first+3*m.words]>>shift&rowBits<<(3*samplesPerSide))
}

// copyArea makes the mask equal to another within an area, and returns the number of samples that are set there.
// Its other samples are left undefined.
func (m *mask) copyArea(other *mask, area image.Rectangle) (count int) {
	m.words = other.words
	m.bits = resized(m.bits, len(other.bits))
	first, last := area.Min.X*samplesPerSide, area.Max.X*samplesPerSide-1
	for y := area.Min.Y * samplesPerSide; y < area.Max.Y*samplesPerSide; y++ {
		from, to := other.row(y), m.row(y)
		for word := first / 64; word <= last/64; word++ {
			to[word] = from[word] & spanBits(word, first, last)
			count += bits.OnesCount64(to[word])
		}
	}
	return count
}

// hasAny reports whether any sample is set within an area.
func (m *mask) hasAny(area image.Rectangle) bool {
	first, last := area.Min.X*samplesPerSide, area.Max.X*samplesPerSide-1
	for word := first / 64; word <= last/64; word++ {
		span := spanBits(word, first, last)
		for y := area.Min.Y * samplesPerSide; y < area.Max.Y*samplesPerSide; y++ {
			if m.bits[y*m.words+word]&span != 0 {
				return true
			}
		}
	}
	return false
}

// takeArea adds another mask's samples within an area, and clears them there.
func (m *mask) takeArea(other *mask, area image.Rectangle) {
	for y := area.Min.Y * samplesPerSide; y < area.Max.Y*samplesPerSide; y++ {
		from, to := other.row(y), m.row(y)
		for word := area.Min.X / texelsPerWord; word <= (area.Max.X-1)/texelsPerWord; word++ {
			to[word] |= from[word]
			from[word] = 0
		}
	}
}

// spanBits returns those bits of a row's word that lie from its sample first to its sample last.
func spanBits(word, first, last int) uint64 {
	before, after := max(first-word*64, 0), max(word*64+63-last, 0)
	return ^uint64(0) << (uint(before) & 63) & (^uint64(0) >> (uint(after) & 63))
}

// edge is the half plane of the points at which X·x + Y·y + Z is not negative.
type edge = geom.Vec

// edgeThrough returns the edge along a line from one point to another, which keeps what is on its left.
func edgeThrough(from, to geom.Vec) edge {
	return edge{X: from.Y - to.Y, Y: to.X - from.X, Z: from.X*to.Y - from.Y*to.X}
}

// widened returns an edge that is moved outward by at least a distance.
func widened(e edge, distance float64) edge {
	e.Z += distance * (math.Abs(e.X) + math.Abs(e.Y))
	return e
}

// rasterizer finds, row by row, the samples within a convex shape.
type rasterizer struct {
	left, right         []limit
	firstRow, lastRow   int
	leftmost, rightmost int
}

// limit is a line that bounds the samples of each row: x = slope·y + offset.
// Its numbers are in fixed point, which can be compared with no branches.
type limit struct{ slope, offset int64 }

const (
	fractionBits = 20
	// levelSlope is how far a line's x may change in one row. One that changes more is taken to be level.
	levelSlope = 1e6
	// maxOffset is so far aside that no such line gets back to a surface's samples.
	maxOffset = 1e11
)

func newLimit(slope, offset float64) limit {
	return limit{int64(slope * (1 << fractionBits)), int64(max(-maxOffset, min(offset, maxOffset)) * (1 << fractionBits))}
}

// begin starts on the shape that lies within some edges and an area of texels.
func (r *rasterizer) begin(edges []edge, area image.Rectangle) {
	r.left, r.right = r.left[:0], r.right[:0]
	r.leftmost, r.rightmost = area.Min.X*samplesPerSide, area.Max.X*samplesPerSide-1
	bottom := float64(area.Min.Y * samplesPerSide)
	top := float64(area.Max.Y*samplesPerSide - 1)
	for _, e := range edges {
		constant := e.Z*samplesPerSide - middleSample*(e.X+e.Y) // for coordinates in samples
		isLevel := math.Abs(e.X)*levelSlope <= math.Abs(e.Y)
		switch {
		case !isLevel && e.X > 0:
			r.left = append(r.left, newLimit(-e.Y/e.X, -constant/e.X))
		case !isLevel && e.X < 0:
			r.right = append(r.right, newLimit(-e.Y/e.X, -constant/e.X))
		case e.Y > 0:
			bottom = max(bottom, -constant/e.Y)
		case e.Y < 0:
			top = min(top, -constant/e.Y)
		case !(constant >= 0):
			top = -1
		}
	}
	r.firstRow, r.lastRow = 0, -1
	if bottom <= top {
		r.firstRow, r.lastRow = int(math.Ceil(bottom)), int(top)
	}
}

// span returns the first and the last sample of a row. If there are none, the last is before the first.
func (r *rasterizer) span(row int) (first, last int) {
	const roundUp = 1<<fractionBits - 1
	first, last = r.leftmost, r.rightmost
	for _, l := range r.left {
		first = max(first, int((l.slope*int64(row)+l.offset+roundUp)>>fractionBits))
	}
	for _, l := range r.right {
		last = min(last, int((l.slope*int64(row)+l.offset)>>fractionBits))
	}
	return first, last
}

// fill sets the samples of the shape.
func (r *rasterizer) fill(m *mask) {
	for y := r.firstRow; y <= r.lastRow; y++ {
		first, last := r.span(y)
		for word := first / 64; first <= last && word <= last/64; word++ {
			m.bits[y*m.words+word] |= spanBits(word, first, last)
		}
	}
}

// erase clears the samples of the shape, and returns how many were set.
func (r *rasterizer) erase(m *mask) (erased int) {
	firstWord, lastWord := r.leftmost/64, r.rightmost/64
	for y := r.firstRow; y <= r.lastRow; y++ {
		var set uint64
		for _, word := range m.row(y)[firstWord : lastWord+1] {
			set |= word
		}
		if set == 0 {
			continue
		}
		first, last := r.span(y)
		for word := first / 64; first <= last && word <= last/64; word++ {
			samples := &m.bits[y*m.words+word]
			covered := *samples & spanBits(word, first, last)
			*samples &^= covered
			erased += bits.OnesCount64(covered)
		}
	}
	return erased
}

// eraseIf is erase for only those samples whose points pass a test.
func (r *rasterizer) eraseIf(m *mask, test func(point geom.Vec) bool) (erased int) {
	for y := r.firstRow; y <= r.lastRow; y++ {
		first, last := r.span(y)
		for x := first; x <= last; x++ {
			samples, bit := &m.bits[y*m.words+x/64], uint64(1)<<(x%64)
			if *samples&bit != 0 && test(samplePoint(x, y)) {
				*samples &^= bit
				erased++
			}
		}
	}
	return erased
}

// samplePoint returns where a sample lies.
func samplePoint(x, y int) geom.Vec {
	return geom.Vec{X: (float64(x) - middleSample) / samplesPerSide, Y: (float64(y) - middleSample) / samplesPerSide}
}

// texelsAround returns those texels of an area that have a sample within a box, whose Z does not count.
func texelsAround(box geom.Box, area image.Rectangle) image.Rectangle {
	left := max(box.Min.X+0.5, float64(area.Min.X))
	bottom := max(box.Min.Y+0.5, float64(area.Min.Y))
	right := min(box.Max.X+0.5, float64(area.Max.X)-0.5)
	top := min(box.Max.Y+0.5, float64(area.Max.Y)-0.5)
	if !(left < right+0.5 && bottom < top+0.5 && right >= 0 && top >= 0) {
		return image.Rectangle{}
	}
	return image.Rectangle{Min: image.Pt(int(left), int(bottom)), Max: image.Pt(int(right)+1, int(top)+1)}
}
