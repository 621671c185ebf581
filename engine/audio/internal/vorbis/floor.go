package vorbis

import (
	"cmp"
	"math"
	"slices"
)

// floor describes how a spectrum's envelope is stored, as a line through points (section 7).
type floor struct {
	partitions []*floorClass
	multiplier int
	points     []floorPoint // as they are stored: the two ends, then ever finer ones
	sortedByX  []int        // indices of points
}

// floorClass is how the heights of a run of points are coded.
type floorClass struct {
	points       int
	subclassBits int
	masterBook   *codebook   // picks a subclass for each point
	books        []*codebook // by subclass; nil if the point is not coded
}

type floorPoint struct {
	x           int
	left, right int // the nearest of the earlier points, between which its height is predicted
}

// curve is one channel's envelope in one packet.
type curve struct {
	heights []int
	isUsed  []bool // whether the line goes through each point; the specification calls this step2_flag
}

// floorHeights is how many heights a point can have, by multiplier.
var floorHeights = [...]int{1: 256, 2: 128, 3: 86, 4: 64}

// amplitudes is the loudness of each height, in equal steps of decibels (section 10.1).
var amplitudes = func() (table [256]float32) {
	const quietest = 1.0649863e-07
	for i := range table {
		table[i] = float32(math.Pow(quietest, 1-float64(i)/255))
	}
	return table
}()

func (s *setupReader) floor() *floor {
	floorType := s.number(16)
	if floorType == 0 && !s.failed() {
		s.err = errFloorZero
	}
	s.require(floorType == 1)
	classNumbers := make([]int, s.number(5))
	classCount := 0
	for i := range classNumbers {
		classNumbers[i] = s.number(4)
		classCount = max(classCount, classNumbers[i]+1)
	}
	classes := readList(s, classCount, s.floorClass)
	f := &floor{multiplier: s.number(2) + 1}
	if s.failed() {
		return f
	}
	width := s.number(4)
	f.points = []floorPoint{{x: 0}, {x: 1 << width}}
	for _, number := range classNumbers {
		f.partitions = append(f.partitions, classes[number])
		for range classes[number].points {
			s.require(f.addPoint(s.number(width)))
		}
	}
	for i := range f.points {
		f.sortedByX = append(f.sortedByX, i)
	}
	slices.SortFunc(f.sortedByX, func(a, b int) int { return cmp.Compare(f.points[a].x, f.points[b].x) })
	return f
}

func (s *setupReader) floorClass() *floorClass {
	class := &floorClass{points: s.number(3) + 1}
	class.subclassBits = s.number(2)
	if class.subclassBits > 0 {
		class.masterBook = pick(s, s.books, s.number(8))
	}
	class.books = make([]*codebook, 1<<class.subclassBits)
	for i := range class.books {
		if number := s.number(8); number > 0 {
			class.books[i] = pick(s, s.books, number-1)
		}
	}
	return class
}

// addPoint reports whether no other point has that x.
func (f *floor) addPoint(x int) bool {
	point := floorPoint{x: x, left: 0, right: 1}
	for i, other := range f.points {
		switch {
		case other.x == x:
			return false
		case other.x < x && other.x > f.points[point.left].x:
			point.left = i
		case other.x > x && other.x < f.points[point.right].x:
			point.right = i
		}
	}
	f.points = append(f.points, point)
	return true
}

// decode reads a channel's curve, and reports whether it has one. If not, it is silent.
func (f *floor) decode(r *bitReader, c *curve) bool {
	if !r.flag() {
		return false
	}
	width := widthOf(floorHeights[f.multiplier] - 1)
	c.heights = append(c.heights[:0], r.number(width), r.number(width))
	c.isUsed = append(c.isUsed[:0], true, true)
	for _, class := range f.partitions {
		subclasses := 0
		if class.masterBook != nil {
			subclasses = class.masterBook.entry(r)
		}
		for range class.points {
			correction := 0
			if book := class.books[subclasses%len(class.books)]; book != nil {
				correction = book.entry(r)
			}
			subclasses >>= class.subclassBits
			f.addHeight(c, correction)
		}
	}
	return !r.ended
}

// addHeight works out the next point's height, as an offset from the line between its neighbours.
// The offset is zigzag coded: corrections 0, 1, 2, 3 stand for 0, -1, 1, -2. Once the
// range of heights runs out on one side, larger corrections all lie on the other.
func (f *floor) addHeight(c *curve, correction int) {
	point := f.points[len(c.heights)]
	left, right := f.points[point.left].x, f.points[point.right].x
	rise := c.heights[point.right] - c.heights[point.left]
	predicted := c.heights[point.left] + rise*(point.x-left)/(right-left)
	heights := floorHeights[f.multiplier]
	roomAbove := heights - predicted
	bothSidesHaveRoom := correction < 2*min(roomAbove, predicted)

	var height int
	switch {
	case correction == 0:
		height = predicted
	case bothSidesHaveRoom && correction%2 == 1:
		height = predicted - (correction+1)/2
	case bothSidesHaveRoom:
		height = predicted + correction/2
	case roomAbove > predicted:
		height = correction
	default:
		height = heights - 1 - correction
	}
	c.heights = append(c.heights, height)
	c.isUsed = append(c.isUsed, correction != 0)
	if correction != 0 {
		c.isUsed[point.left] = true
		c.isUsed[point.right] = true
	}
}

// apply multiplies a spectrum by a curve.
func (f *floor) apply(c *curve, spectrum []float32) {
	heightOf := func(point int) int { return max(0, min(len(amplitudes)-1, c.heights[point]*f.multiplier)) }
	fromX := 0
	fromY := heightOf(0)
	for _, point := range f.sortedByX[1:] {
		if !c.isUsed[point] {
			continue
		}
		toX := f.points[point].x
		toY := heightOf(point)
		for x := fromX; x < min(toX, len(spectrum)); x++ {
			spectrum[x] *= amplitudes[fromY+(toY-fromY)*(x-fromX)/(toX-fromX)]
		}
		fromX, fromY = toX, toY
	}
	for x := fromX; x < len(spectrum); x++ {
		spectrum[x] *= amplitudes[fromY]
	}
}
