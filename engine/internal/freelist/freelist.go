// Package freelist hands out stretches of a buffer, and takes them back.
package freelist

import "slices"

// Span is a stretch of a buffer.
type Span struct{ First, Size int }

// End returns the index after its last.
func (s Span) End() int { return s.First + s.Size }

// List is the free spans of a buffer, in order, none touching another.
type List []Span

// Find returns the index of the first span that is large enough, or -1.
func (l List) Find(size int) int {
	return slices.IndexFunc(l, func(s Span) bool { return s.Size >= size })
}

// Allocate takes space from the first span that is large enough, of which there must be one.
func (l *List) Allocate(size int) Span {
	i := l.Find(size)
	free := &(*l)[i]
	taken := Span{free.First, size}
	*free = Span{free.First + size, free.Size - size}
	if free.Size == 0 {
		*l = slices.Delete(*l, i, i+1)
	}
	return taken
}

// Release gives space back, and merges it with the free spans on either side.
func (l *List) Release(s Span) {
	free := *l
	start, _ := slices.BinarySearchFunc(free, s.First, func(f Span, first int) int { return f.First - first })
	end := start
	if end < len(free) && free[end].First == s.End() {
		s.Size += free[end].Size
		end++
	}
	if start > 0 && free[start-1].End() == s.First {
		start--
		s = Span{free[start].First, free[start].Size + s.Size}
	}
	*l = slices.Replace(free, start, end, s)
}
