package ecs

import (
	"math/bits"
	"unsafe"

	"github.com/warren/warren/engine/ecs/internal/mask"
)

// page holds mask.Size consecutive entity slots.
type page struct {
	columns []column // by component ID
	used    int      // one more than the highest slot that has ever been taken
	living  int
	alive   mask.Mask
	entries [mask.Size]*Entry

	taken       mask.Mask         // alive, or out of generations
	generations [mask.Size]uint32 // of each slot's last occupant
}

// column holds one component for every slot of a page.
type column struct {
	values unsafe.Pointer // a *[mask.Size]T, or nil while no slot has needed one
	kind   IComponentType
	count  int
	has    mask.Mask
}

func (p *page) Having(id int) *mask.Mask {
	if id >= len(p.columns) || p.columns[id].count == 0 {
		return nil
	}
	return &p.columns[id].has
}

func (p *page) Components() int { return len(p.columns) }

// setPageHas records whether an entry's page has any of a component.
func (s *state) setPageHas(e *Entry, id int, held bool) {
	page := e.entity.Index() / mask.Size
	s.holders = grown(s.holders, id)
	s.holders[id] = grown(s.holders[id], page/64)
	setBit(s.holders[id], page, held)
}

// setBit sets or clears one bit of a bit set, which must be long enough.
func setBit(words []uint64, bit int, on bool) {
	if on {
		words[bit/64] |= 1 << (bit % 64)
	} else {
		words[bit/64] &^= 1 << (bit % 64)
	}
}

// nextPage returns the first page from the given one on that has all of the
// components, so that a rare component is as quick to find in any size of world.
func (s *state) nextPage(from int, ids []int) int {
	for from < len(s.pages) {
		wordStart := from &^ 63 // the pages are tested 64 at a time
		pages := ^uint64(0) << (from % 64)
		for _, id := range ids {
			if id >= len(s.holders) || from/64 >= len(s.holders[id]) {
				return len(s.pages)
			}
			pages &= s.holders[id][from/64]
		}
		if pages != 0 {
			return wordStart + bits.TrailingZeros64(pages)
		}
		from = wordStart + 64
	}
	return from
}

// grown returns s, lengthened with zero values if need be to include index.
func grown[T any](s []T, index int) []T {
	if index < len(s) {
		return s
	}
	return append(s, make([]T, index+1-len(s))...)
}
