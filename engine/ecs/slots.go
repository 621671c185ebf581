package ecs

import (
	"math"
	"math/bits"

	"github.com/warren/warren/engine/ecs/internal/mask"
)

// A new entity takes the lowest vacant slot. Loops run in order of slot, so
// their order then follows from which entities are alive, and not from the
// order in which others died. That is what lets a saved game go on exactly as
// the original would have.

// UseIndexes makes the next entities take these values of Entity.Index, in
// turn. One that is taken is passed over for the lowest that is free. The list
// replaces any earlier one, and must not be changed while it is in use.
func (w World) UseIndexes(indexes []int) { w.state.wanted = indexes }

// takeSlot claims a slot, and returns the entity that is to live in it.
func (s *state) takeSlot() Entity {
	index := s.nextIndex()
	pageIndex, slot := index/mask.Size, index%mask.Size
	for len(s.pages) <= pageIndex {
		s.setHasVacancy(len(s.pages), true)
		s.pages = append(s.pages, &page{})
	}
	p := s.pages[pageIndex]
	p.taken.Set(slot)
	p.used = max(p.used, slot+1)
	p.generations[slot]++
	if p.taken.NextClear(0) == mask.Size {
		s.setHasVacancy(pageIndex, false)
	}
	return Entity(p.generations[slot])<<32 | Entity(index)
}

func (s *state) nextIndex() int {
	if len(s.wanted) > 0 {
		index := s.wanted[0]
		s.wanted = s.wanted[1:]
		if s.isVacant(index) {
			return index
		}
	}
	for i, word := range s.pagesWithVacancy {
		if word != 0 {
			pageIndex := i*64 + bits.TrailingZeros64(word)
			return pageIndex*mask.Size + s.pages[pageIndex].taken.NextClear(0)
		}
	}
	return len(s.pages) * mask.Size
}

func (s *state) isVacant(index int) bool {
	if index < 0 {
		return false
	}
	pageIndex := index / mask.Size
	return pageIndex >= len(s.pages) || !s.pages[pageIndex].taken.Has(index%mask.Size)
}

// releaseSlot frees a dead entity's slot, unless that has run out of generations.
func (s *state) releaseSlot(entity Entity) {
	if entity.generation() == math.MaxUint32 {
		return
	}
	pageIndex := entity.Index() / mask.Size
	s.pages[pageIndex].taken.Clear(entity.Index() % mask.Size)
	s.setHasVacancy(pageIndex, true)
}

func (s *state) setHasVacancy(pageIndex int, hasVacancy bool) {
	s.pagesWithVacancy = grown(s.pagesWithVacancy, pageIndex/64)
	setBit(s.pagesWithVacancy, pageIndex, hasVacancy)
}
