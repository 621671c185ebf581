package ecs

import (
	"unsafe"

	"github.com/warren/warren/engine/ecs/internal/mask"
)

// page holds mask.Size consecutive entity slots.
type page struct {
	columns []column // by component ID
	living  int
	alive   mask.Mask
	entries [mask.Size]*Entry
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

// grown returns s, lengthened with zero values if need be to include index.
func grown[T any](s []T, index int) []T {
	if index < len(s) {
		return s
	}
	return append(s, make([]T, index+1-len(s))...)
}
