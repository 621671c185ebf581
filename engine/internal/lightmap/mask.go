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
	span := ^uint64(0)
	if start := first - word*64; start > 0 {
		span <<= uint(start) & 63
	}
	if end := last - word*64; end < 63 {
		span &= ^uint64(0) >> (uint(63-end) & 63)
	}
	return span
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
	leftmost, rightmost float64
}

// limit is a line that bounds the samples of each row: x = slope·y + offset.
type limit struct{ slope, offset float64 }

// begin starts on the shape that lies within some edges and an area of texels.
func (r *rasterizer) begin(edges []edge, area image.Rectangle) {
	const levelSlope = 1e9 // a line whose x changes more than this in a row is taken to be level
	r.left, r.right = r.left[:0], r.right[:0]
	r.leftmost = float64(area.Min.X * samplesPerSide)
	r.rightmost = float64(area.Max.X*samplesPerSide - 1)
	bottom := float64(area.Min.Y * samplesPerSide)
	top := float64(area.Max.Y*samplesPerSide - 1)
	for _, e := range edges {
		constant := e.Z*samplesPerSide - middleSample*(e.X+e.Y) // for coordinates in samples
		isLevel := math.Abs(e.X)*levelSlope <= math.Abs(e.Y)
		switch {
		case !isLevel && e.X > 0:
			r.left = append(r.left, limit{-e.Y / e.X, -constant / e.X})
		case !isLevel && e.X < 0:
			r.right = append(r.right, limit{-e.Y / e.X, -constant / e.X})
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
	y := float64(row)
	low, high := r.leftmost, r.rightmost
	for _, l := range r.left {
		if x := l.slope*y + l.offset; x > low {
			low = x
		}
	}
	for _, l := range r.right {
		if x := l.slope*y + l.offset; x < high {
			high = x
		}
	}
	if low > high {
		return 0, -1
	}
	first = int(low)
	if float64(first) < low {
		first++
	}
	return first, int(high)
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
	for y := r.firstRow; y <= r.lastRow; y++ {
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
