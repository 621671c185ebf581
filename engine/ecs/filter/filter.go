// Package filter describes which entities a query matches, by the components
// that they have.
package filter

import (
	"slices"

	"github.com/warren/warren/engine/ecs/internal/mask"
)

// Component is a component type or a tag, as made by package ecs.
type Component interface{ ID() int }

// LayoutFilter selects entities. Make one with the functions of this package.
type LayoutFilter interface {
	// Select returns those of the candidate slots that pass.
	Select(page mask.Page, candidates mask.Mask) mask.Mask
	// Needs returns components that every match has, so that pages without them can be skipped,
	// and whether having them is enough.
	Needs() (components []int, enough bool)
}

// Contains matches entities that have all of the components.
func Contains(components ...Component) LayoutFilter { return contains(ids(components)) }

// Exact matches entities that have all of the components and no others.
func Exact[C Component](components []C) LayoutFilter { return exact(ids(components)) }

// And matches entities that every one of the filters matches.
func And(filters ...LayoutFilter) LayoutFilter { return and(slices.Clone(filters)) }

// Or matches entities that at least one of the filters matches.
func Or(filters ...LayoutFilter) LayoutFilter {
	none := make(and, len(filters))
	for i, f := range filters {
		none[i] = Not(f)
	}
	return Not(none)
}

// Not matches entities that the filter does not.
func Not(filter LayoutFilter) LayoutFilter { return not{filter} }

func ids[C Component](components []C) []int {
	list := make([]int, len(components))
	for i, c := range components {
		list[i] = c.ID()
	}
	return list
}

type contains []int

func (c contains) Select(page mask.Page, slots mask.Mask) mask.Mask {
	for _, id := range c {
		having := page.Having(id)
		if having == nil {
			return mask.Mask{}
		}
		slots.And(having)
	}
	return slots
}

type exact []int

func (e exact) Select(page mask.Page, slots mask.Mask) mask.Mask {
	for id := range page.Components() {
		if having := page.Having(id); having != nil && !slices.Contains(e, id) {
			slots.AndNot(having)
		}
	}
	return contains(e).Select(page, slots)
}

type and []LayoutFilter

func (a and) Select(page mask.Page, slots mask.Mask) mask.Mask {
	for _, f := range a {
		slots = f.Select(page, slots)
	}
	return slots
}

type not struct{ filter LayoutFilter }

func (n not) Select(page mask.Page, slots mask.Mask) mask.Mask {
	matched := n.filter.Select(page, slots)
	slots.AndNot(&matched)
	return slots
}

func (c contains) Needs() ([]int, bool) { return c, true }
func (e exact) Needs() ([]int, bool)    { return e, false }
func (not) Needs() ([]int, bool)        { return nil, false }

func (a and) Needs() (all []int, _ bool) {
	for _, f := range a {
		some, _ := f.Needs()
		all = append(all, some...)
	}
	return all, false
}
