package ecs

import (
	"cmp"
	"iter"
	"slices"

	"github.com/warren/warren/engine/ecs/filter"
)

// IOrderable is a component by which an OrderedQuery can sort entities.
type IOrderable interface {
	Order() int
}

// OrderedQuery is a Query that can also visit its matches in the order of one of their components.
type OrderedQuery[T IOrderable] struct{ Query }

// NewOrderedQuery returns an ordered query for the filter.
func NewOrderedQuery[T IOrderable](f filter.LayoutFilter) *OrderedQuery[T] {
	return &OrderedQuery[T]{*NewQuery(f)}
}

// IterOrdered yields the matches that have the component, from its lowest Order
// to its highest, and by Entity.Index where those are equal. The order is that
// at the start of the loop, and an entity that is removed meanwhile, stops matching
// or loses the component is passed over. Unlike Iter it sorts, and allocates, each time.
func (q *OrderedQuery[T]) IterOrdered(w World, orderBy Of[T]) iter.Seq[*Entry] {
	type ranked struct {
		entry *Entry
		order int
	}
	return func(yield func(*Entry) bool) {
		var matches []ranked
		for e := range q.Iter(w) {
			if e.HasComponent(orderBy) {
				matches = append(matches, ranked{e, orderBy.GetValue(e).Order()})
			}
		}
		slices.SortStableFunc(matches, func(a, b ranked) int { return cmp.Compare(a.order, b.order) })
		for _, match := range matches {
			e := match.entry
			if !e.HasComponent(orderBy) || !q.matches(e) {
				continue
			}
			if !yield(e) {
				return
			}
		}
	}
}

// EachOrdered calls visit for every entity that IterOrdered yields.
func (q *OrderedQuery[T]) EachOrdered(w World, orderBy Of[T], visit func(*Entry)) {
	for e := range q.IterOrdered(w, orderBy) {
		visit(e)
	}
}
