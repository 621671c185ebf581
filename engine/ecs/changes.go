package ecs

import (
	"iter"
	"slices"
)

// Tracked is a component type for data that systems build on, such as a
// position. Its Get counts as a change (see Changes), so that a write through
// the pointer is noticed and an untouched component costs nothing. Finish
// writing before your system returns, and read with Peek or GetValue.
type Tracked[T any] struct{ *ComponentType[T] }

// NewTracked makes a tracked component type, with an optional default.
func NewTracked[T any](initial ...T) *Tracked[T] { return &Tracked[T]{NewComponentType(initial...)} }

// SetName renames the component. Unlike the embedded method, it returns a type that is still tracked.
func (c *Tracked[T]) SetName(name string) *Tracked[T] {
	c.ComponentType.SetName(name)
	return c
}

// Get returns the entity's component for writing.
func (c *Tracked[T]) Get(e *Entry) *T {
	value := c.ComponentType.Get(e)
	e.touch(c.id)
	return value
}

// Peek returns the entity's component for reading only.
func (c *Tracked[T]) Peek(e *Entry) *T { return c.ComponentType.Get(e) }

// Slice returns the components of a span's entities for writing.
func (c *Tracked[T]) Slice(s Span) []T {
	for _, e := range s.Entries() {
		e.touch(c.id)
	}
	return c.ComponentType.Slice(s)
}

// Changes collects the entities of one world on which any of some components
// was added, set, removed or, if it is Tracked, fetched for writing.
type Changes struct {
	components []IComponentType
	listening  bool
	pending    []*Entry
	queued     []Entity // by Entity.Index: who is in pending
}

// NewChanges returns a collector for the components.
func NewChanges(components ...IComponentType) *Changes {
	return &Changes{components: slices.Clone(components)}
}

// Drain yields, once each, the entities that changed since the last call, dead
// ones too, and those that change during the loop. The first call yields all
// that have one of the components, and ties the collector to that world.
func (c *Changes) Drain(w World) iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		if !c.listening {
			c.listen(w.state)
		}
		done := 0
		for more := true; more && done < len(c.pending); done++ {
			e := c.pending[done]
			if queued := &c.queued[e.entity.Index()]; *queued == e.entity {
				*queued = Null
			}
			more = yield(e)
		}
		c.pending = slices.Delete(c.pending, 0, done)
	}
}

func (c *Changes) listen(s *state) {
	c.listening = true
	for _, component := range c.components {
		id := component.ID()
		s.watchers = grown(s.watchers, id)
		s.watchers[id] = append(s.watchers[id], c)
		for _, p := range s.pages {
			for _, e := range p.entries {
				if e != nil && e.has(id) {
					c.note(e)
				}
			}
		}
	}
}

func (c *Changes) note(e *Entry) {
	index := e.entity.Index()
	if index >= len(c.queued) {
		c.queued = grown(c.queued, index)
	}
	if c.queued[index] != e.entity {
		c.queued[index] = e.entity
		c.pending = append(c.pending, e)
	}
}

func (e *Entry) touch(id int) {
	if watchers := e.World.state.watchers; id < len(watchers) {
		for _, c := range watchers[id] {
			c.note(e)
		}
	}
}
