package ecs

import (
	"sync/atomic"
	"unsafe"
)

// Resource is a value of which each world has exactly one, such as the state
// of the keyboard. Make it once, as a package-level variable.
type Resource[T any] struct {
	id      int
	initial T
}

var resourceCount atomic.Int64

// NewResource makes a resource. In each world it starts as a shallow copy of
// the given default, or else as the zero value.
func NewResource[T any](initial ...T) *Resource[T] {
	r := &Resource[T]{id: int(resourceCount.Add(1) - 1)}
	if len(initial) > 0 {
		r.initial = initial[0]
	}
	return r
}

// Get returns the world's value. The pointer is good for the world's life.
func (r *Resource[T]) Get(w World) *T {
	s := w.state
	if r.id >= len(s.resources) || s.resources[r.id] == nil {
		s.resources = grown(s.resources, r.id)
		s.resources[r.id] = unsafe.Pointer(new(r.initial))
	}
	return (*T)(s.resources[r.id])
}
