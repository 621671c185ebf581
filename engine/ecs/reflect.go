package ecs

import (
	"iter"
	"reflect"
)

// These methods are for code that handles components of any type, as saving does.

// Components yields the types of the entity's components.
func (e *Entry) Components() iter.Seq[IComponentType] {
	return func(yield func(IComponentType) bool) {
		for id := range e.page.columns {
			if e.has(id) && !yield(e.page.columns[id].kind) {
				return
			}
		}
	}
}

// Value returns one of the entity's components for reading, and panics if it has none.
func (e *Entry) Value(c IComponentType) reflect.Value { return c.reflect(e) }

// SetValue sets one of the entity's components, adding it if need be.
func (e *Entry) SetValue(c IComponentType, value reflect.Value) {
	e.AddComponent(c)
	c.reflect(e).Set(value)
	e.touch(c.ID())
}
