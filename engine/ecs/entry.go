package ecs

import (
	"fmt"
	"strings"
)

// Entry is the way to one entity's components.
type Entry struct {
	// World is the world that the entity lives in.
	World World

	page     *page
	entity   Entity
	serial   uint64 // how many entities the world had made before this one
	bit      uint64 // the slot's, in its word of a mask
	word     uint8
	slot     uint16
	removing bool
}

// Entity returns the entry's entity, dead or alive.
func (e *Entry) Entity() Entity { return e.entity }

// Id returns the Id of the entry's entity.
func (e *Entry) Id() EntityId { return e.entity.Id() } //nolint:revive // donburi's spelling

// String gives the entity and the names of its components.
func (e *Entry) String() string {
	if !e.Valid() {
		return e.entity.String() + " (dead)"
	}
	var names []string
	for component := range e.Components() {
		names = append(names, component.Name())
	}
	return fmt.Sprintf("%v {%s}", e.entity, strings.Join(names, ", "))
}

// Valid reports whether the entity is alive.
func (e *Entry) Valid() bool { return e != nil && e.page != &e.World.state.graveyard }

// Remove ends the entity.
func (e *Entry) Remove() { e.World.Remove(e.entity) }

// HasComponent reports whether the entity is alive and has the component.
func (e *Entry) HasComponent(c IComponentType) bool { return e.has(c.ID()) }

func (e *Entry) has(id int) bool {
	return id < len(e.page.columns) && e.page.columns[id].has.Has(int(e.slot))
}

// AddComponent gives the entity the component, with its default value. One
// that it already has keeps its value. It panics if the entity is dead.
func (e *Entry) AddComponent(c IComponentType) {
	id := c.ID()
	if !e.Valid() {
		panic(fmt.Sprintf("ecs: cannot add %s to %v, which is dead", c.Name(), e.entity))
	}
	if e.has(id) {
		return
	}
	e.page.columns = grown(e.page.columns, id)
	col := &e.page.columns[id]
	col.kind = c
	col.has.Set(int(e.slot))
	col.count++
	if col.count == 1 {
		e.World.state.setPageHas(e, id, true)
	}
	c.initSlot(col, e.slot)
	e.World.state.version++
	e.touch(id)
}

// RemoveComponent takes the component away, if the entity has it.
func (e *Entry) RemoveComponent(c IComponentType) { e.drop(c.ID()) }

func (e *Entry) drop(id int) {
	if !e.has(id) {
		return
	}
	col := &e.page.columns[id]
	col.has.Clear(int(e.slot))
	col.count--
	if col.count == 0 {
		e.World.state.setPageHas(e, id, false)
	}
	col.kind.clearSlot(col, e.slot)
	e.World.state.version++
	e.touch(id)
}

// missing is the panic for reading a component that is not there. Its text is
// made late so that Get stays small enough to inline.
type missing struct {
	entry     *Entry
	component *identity
}

func (m missing) Error() string {
	if !m.entry.Valid() {
		return fmt.Sprintf("ecs: cannot read %s of %v, which is dead", m.component.name, m.entry.entity)
	}
	return fmt.Sprintf("ecs: %v has no %s", m.entry.entity, m.component.name)
}
