package render

import "slices"

// span is a stretch of a buffer.
type span struct{ first, size int }

func (s span) end() int { return s.first + s.size }

// freeList is the free spans of a buffer, in order, none touching another.
type freeList []span

// find returns the index of the first span that is large enough, or -1.
func (r freeList) find(size int) int {
	return slices.IndexFunc(r, func(s span) bool { return s.size >= size })
}

// allocate takes space from the first span that is large enough, of which there must be one.
func (r *freeList) allocate(size int) span {
	i := r.find(size)
	free := &(*r)[i]
	taken := span{free.first, size}
	*free = span{free.first + size, free.size - size}
	if free.size == 0 {
		*r = slices.Delete(*r, i, i+1)
	}
	return taken
}

// release gives space back, and merges it with the free spans on either side.
func (r *freeList) release(s span) {
	free := *r
	start, _ := slices.BinarySearchFunc(free, s.first, func(f span, first int) int { return f.first - first })
	end := start
	if end < len(free) && free[end].first == s.end() {
		s.size += free[end].size
		end++
	}
	if start > 0 && free[start-1].end() == s.first {
		start--
		s = span{free[start].first, free[start].size + s.size}
	}
	*r = slices.Replace(free, start, end, s)
}
