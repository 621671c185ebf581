// Package ecs stores entities and their components. It uses the public names
// of github.com/yohamta/donburi, and promises more:
//
//  1. A pointer from Get stays good while that entity has that component.
//  2. Anything may be created, removed or changed inside a loop. No entity is
//     visited twice or after its removal, and none that the loop created.
//  3. A dead Entity or *Entry stays dead, even when its slot is used again.
//  4. The order of iteration is repeatable, and two worlds share no mutable
//     state. One world belongs to one goroutine at a time.
//  5. Query.Spans loops over plain slices, at nearly the speed of an array.
//
// Components lie in pages indexed by entity, and never move.
package ecs

import (
	"fmt"
	"iter"
	"unsafe"

	"github.com/warren/warren/engine/ecs/filter"
	"github.com/warren/warren/engine/ecs/internal/mask"
)

// Entity names one entity of one world, for good.
type Entity uint64

// Null is the Entity that never exists.
const Null Entity = 0

// Index is a small number that no other living entity of the world has: the
// lowest that was free when it was made. Use it to keep data of your own in a slice.
func (e Entity) Index() int { return int(uint32(e)) }

// EntityId is the type of Entity.Id.
type EntityId uint32 //nolint:revive // donburi's spelling

// Id is Index, under donburi's name. A later entity may have the Id of a dead one.
func (e Entity) Id() EntityId { return EntityId(e) } //nolint:revive // donburi's spelling

func (e Entity) generation() uint32 { return uint32(e >> 32) }

// String gives the entity's index and generation.
func (e Entity) String() string { return fmt.Sprintf("entity %d.%d", e.Index(), e.generation()) }

// World is a handle to a set of entities. Copies refer to the same set.
type World struct{ state *state }

type state struct {
	pages            []*page
	pagesWithVacancy []uint64 // a bit for each page that has a vacant slot
	wanted           []int    // see UseIndexes
	living           int
	created          uint64
	version          uint64     // changes whenever a query's answer might
	spare            []Entry    // the unused end of the newest block of entries
	graveyard        page       // where dead entries point: it has no components
	holders          [][]uint64 // by component: a bit for each page that has any
	watchers         [][]*Changes
	resources        []unsafe.Pointer

	onCreate, onRemove []func(World, Entity)
}

// entryBlock is how many entries are allocated at once. An Entry is never
// used again, which is what keeps a dead one dead.
const entryBlock = 256

// NewWorld returns an empty world.
func NewWorld() World { return World{&state{}} }

// Create makes an entity whose components have their default values.
func (w World) Create(components ...IComponentType) Entity {
	s := w.state
	entity := s.takeSlot()
	if len(s.spare) == 0 {
		s.spare = make([]Entry, entryBlock)
	}
	e := &s.spare[0]
	p := s.pages[entity.Index()/mask.Size]
	s.spare = s.spare[1:]
	*e = Entry{World: w, entity: entity, page: p, serial: s.created, slot: uint16(entity.Index() % mask.Size)}
	e.word, e.bit = uint8(e.slot/64), 1<<(e.slot%64)
	p.entries[e.slot] = e
	p.alive.Set(int(e.slot))
	p.living++
	s.created++
	s.living++
	s.version++
	for _, c := range components {
		e.AddComponent(c)
	}
	for _, call := range s.onCreate {
		call(w, entity)
	}
	return entity
}

// All yields every living entity, as a Query would.
func (w World) All() iter.Seq[*Entry] { return everything.Iter(w) }

var everything = NewQuery(filter.Contains())

// CreateMany makes n entities with the same components.
func (w World) CreateMany(n int, components ...IComponentType) []Entity {
	entities := make([]Entity, n)
	for i := range entities {
		entities[i] = w.Create(components...)
	}
	return entities
}

// Spawn is Create, returning the new entity's entry.
func (w World) Spawn(components ...IComponentType) *Entry { return w.Entry(w.Create(components...)) }

// Entry returns the entity's entry. That of a dead entity is not Valid.
func (w World) Entry(entity Entity) *Entry {
	if e := w.find(entity); e != nil {
		return e
	}
	return &Entry{World: w, entity: entity, page: &w.state.graveyard}
}

func (w World) find(entity Entity) *Entry {
	if entity.Index()/mask.Size >= len(w.state.pages) {
		return nil
	}
	if e := w.state.pages[entity.Index()/mask.Size].entries[entity.Index()%mask.Size]; e != nil && e.entity == entity {
		return e
	}
	return nil
}

// Valid reports whether the entity is alive.
func (w World) Valid(entity Entity) bool { return w.find(entity) != nil }

// Len returns the number of living entities.
func (w World) Len() int { return w.state.living }

// Remove ends an entity. Removing a dead one does nothing.
func (w World) Remove(entity Entity) {
	s := w.state
	e := w.find(entity)
	if e == nil || e.removing {
		return
	}
	e.removing = true
	for _, call := range s.onRemove {
		call(w, entity)
	}
	for id := range e.page.columns {
		e.drop(id)
	}
	e.page.entries[e.slot] = nil
	e.page.alive.Clear(int(e.slot))
	e.page.living--
	e.page = &s.graveyard
	s.living--
	s.version++
	s.releaseSlot(entity)
}

// OnCreate registers a function to call after each entity is made.
func (w World) OnCreate(call func(World, Entity)) { w.state.onCreate = append(w.state.onCreate, call) }

// OnRemove registers a function to call before each entity is removed, while
// its components can still be read.
func (w World) OnRemove(call func(World, Entity)) { w.state.onRemove = append(w.state.onRemove, call) }
