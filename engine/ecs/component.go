package ecs

import (
	"fmt"
	"iter"
	"reflect"
	"sync/atomic"
	"unsafe"

	"github.com/warren/warren/engine/ecs/filter"
	"github.com/warren/warren/engine/ecs/internal/mask"
)

// IComponentType is a component type of any kind of value.
type IComponentType interface {
	ID() int
	Name() string

	initSlot(col *column, slot uint16)
	clearSlot(col *column, slot uint16)
	reflect(e *Entry) reflect.Value
}

// Of is a component type whose values are of type T: a *ComponentType[T] or a
// *Tracked[T].
type Of[T any] interface {
	IComponentType
	Get(*Entry) *T
	GetValue(*Entry) T
	Set(*Entry, *T)
	SetValue(*Entry, T)
}

// ComponentType is one kind of component. Make it once, as a package-level
// variable; it serves every world.
type ComponentType[T any] struct {
	identity
	initial T
	query   *Query
}

type identity struct {
	id   int
	name string
}

var componentCount atomic.Int64

// NewComponentType makes a component type. New components start as a shallow
// copy of the given default, or else as the zero value.
func NewComponentType[T any](initial ...T) *ComponentType[T] {
	c := &ComponentType[T]{}
	c.id = int(componentCount.Add(1)) - 1
	c.name = reflect.TypeFor[T]().String()
	if len(initial) > 0 {
		c.initial = initial[0]
	}
	c.query = NewQuery(filter.Contains(c))
	return c
}

// Tag is the value of a component that holds no data.
type Tag struct{}

// NewTag makes a component type that only marks entities. It may be named.
func NewTag(name ...string) *ComponentType[Tag] {
	tag := NewComponentType[Tag]()
	if len(name) > 0 {
		tag.SetName(name[0])
	}
	return tag
}

// ID is a small number that is unique within the process.
func (c *ComponentType[T]) ID() int { return c.id }

// Name is what messages call the component: by default, its Go type.
func (c *ComponentType[T]) Name() string { return c.name }

// String is Name.
func (c *ComponentType[T]) String() string { return c.name }

// SetName renames the component. Call it before any world uses the type.
func (c *ComponentType[T]) SetName(name string) *ComponentType[T] {
	c.name = name
	return c
}

// Get returns the entity's component, and panics if it has none. The pointer
// is good for as long as the entity has the component.
func (c *ComponentType[T]) Get(e *Entry) *T {
	// This is the ECS's hottest path. It is written to be inlined, and to need no bounds checks.
	if columns := e.page.columns; uint(c.id) < uint(len(columns)) {
		if col, slot := &columns[c.id], uint(e.slot)%mask.Size; col.has[e.word%(mask.Size/64)]&e.bit != 0 {
			return &(*[mask.Size]T)(col.values)[slot]
		}
	}
	panic(missing{e, &c.identity})
}

// GetValue returns a copy of the entity's component.
func (c *ComponentType[T]) GetValue(e *Entry) T { return *c.Get(e) }

// Set copies *value into the entity's component, adding it if need be.
func (c *ComponentType[T]) Set(e *Entry, value *T) {
	e.AddComponent(c)
	*c.Get(e) = *value
	e.touch(c.id)
}

// SetValue is Set for a value.
func (c *ComponentType[T]) SetValue(e *Entry, value T) { c.Set(e, &value) }

// Each calls visit for every entity that has the component.
func (c *ComponentType[T]) Each(w World, visit func(*Entry)) { c.query.Each(w, visit) }

// Iter yields every entity that has the component.
func (c *ComponentType[T]) Iter(w World) iter.Seq[*Entry] { return c.query.Iter(w) }

// First returns the first entity that has the component.
func (c *ComponentType[T]) First(w World) (*Entry, bool) { return c.query.First(w) }

// MustFirst is First, and panics if no entity has the component.
func (c *ComponentType[T]) MustFirst(w World) *Entry {
	e, ok := c.First(w)
	if !ok {
		panic(fmt.Sprintf("ecs: no entity has %s", c.name))
	}
	return e
}

// Slice returns the components of a span's entities, in their order. It
// panics unless all of them have the component.
func (c *ComponentType[T]) Slice(s Span) []T {
	if !s.allHave(c.id) {
		panic(fmt.Sprintf("ecs: not every entity of the span has %s", c.name))
	}
	return (*[mask.Size]T)(s.page.columns[c.id].values)[s.start:s.end:s.end]
}

func (c *ComponentType[T]) initSlot(col *column, slot uint16) {
	if col.values == nil {
		col.values = unsafe.Pointer(new([mask.Size]T))
	}
	(*[mask.Size]T)(col.values)[slot] = c.initial
}

func (c *ComponentType[T]) clearSlot(col *column, slot uint16) {
	var zero T
	(*[mask.Size]T)(col.values)[slot] = zero
}

func (c *ComponentType[T]) reflect(e *Entry) reflect.Value { return reflect.ValueOf(c.Get(e)).Elem() }

// Get is c.Get(e).
func Get[T any](e *Entry, c Of[T]) *T { return c.Get(e) }

// GetValue is c.GetValue(e).
func GetValue[T any](e *Entry, c Of[T]) T { return c.GetValue(e) }

// Set is c.Set(e, value).
func Set[T any](e *Entry, c Of[T], value *T) { c.SetValue(e, *value) }

// SetValue is c.SetValue(e, value).
func SetValue[T any](e *Entry, c Of[T], value T) { c.SetValue(e, value) }

// Add gives the entity the component, with a copy of *value.
func Add[T any](e *Entry, c Of[T], value *T) { c.SetValue(e, *value) }

// Remove takes the component from the entity.
func Remove[T any](e *Entry, c Of[T]) { e.RemoveComponent(c) }
