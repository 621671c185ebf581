// Package mask is the bit set that says which slots of one page of entities
// hold something. It is shared by ecs and its filters.
package mask

import "math/bits"

// Size is the number of entities in a page.
const Size = 1024

// Mask has one bit for each slot of a page.
type Mask [Size / 64]uint64

// Page tells a filter which slots hold which components.
type Page interface {
	// Having returns the slots that hold the component, or nil if none does.
	Having(component int) *Mask
	// Components is one more than the highest component ID in the page.
	Components() int
}

// Has reports whether the slot's bit is set.
func (m *Mask) Has(slot int) bool { return m[slot/64]&(1<<(slot%64)) != 0 }

// Set sets the slot's bit.
func (m *Mask) Set(slot int) { m[slot/64] |= 1 << (slot % 64) }

// Clear clears the slot's bit.
func (m *Mask) Clear(slot int) { m[slot/64] &^= 1 << (slot % 64) }

// And keeps the bits that are also in other.
func (m *Mask) And(other *Mask) {
	for i := 0; i < len(m); i += 4 {
		m[i] &= other[i]
		m[i+1] &= other[i+1]
		m[i+2] &= other[i+2]
		m[i+3] &= other[i+3]
	}
}

// AndNot drops the bits that are in other.
func (m *Mask) AndNot(other *Mask) {
	for i := range m {
		m[i] &^= other[i]
	}
}

// Count returns the number of set bits.
func (m *Mask) Count() (n int) {
	for _, word := range m {
		n += bits.OnesCount64(word)
	}
	return n
}

// Run returns the first run of set bits at or after from, as a half-open
// range. Start is Size when there is none.
func (m *Mask) Run(from int) (start, end int) {
	start = m.next(from, 0)
	return start, m.NextClear(start)
}

// NextClear returns the first clear bit at or after from, or else Size.
func (m *Mask) NextClear(from int) int { return m.next(from, ^uint64(0)) }

// next finds the first bit at or after from that differs from those of skip.
func (m *Mask) next(from int, skip uint64) int {
	wanted := ^uint64(0) << (uint(from) % 64)
	for i := uint(from) / 64; i < uint(len(m)); i++ {
		if word := (m[i] ^ skip) & wanted; word != 0 {
			return int(i)*64 + bits.TrailingZeros64(word)
		}
		wanted = ^uint64(0)
	}
	return Size
}
