package levels

import (
	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
)

// lifetime says what becomes of an entity when its level is left.
type lifetime uint8

const (
	unknown lifetime = iota
	// gone is dead, or below an entity that is. The transform system has yet to remove it.
	gone
	// inLevel stays behind.
	inLevel
	// carried is the player, a Persistent entity, or below one.
	carried
)

// lifetimes works out the lifetime of each entity once. It is good until the world changes.
type lifetimes map[*ecs.Entry]lifetime

func (cache lifetimes) of(e *ecs.Entry) lifetime {
	if !e.Valid() {
		return gone
	}
	if cache[e] != unknown {
		return cache[e]
	}
	cache[e] = inLevel // so that an entity that is its own ancestor ends the search
	if e.HasComponent(c.Transform) && c.Transform.Peek(e).Parent != ecs.Null {
		cache[e] = cache.of(e.World.Entry(c.Transform.Peek(e).Parent))
	}
	if cache[e] != gone && (e.HasComponent(c.Player) || e.HasComponent(c.Persistent)) {
		cache[e] = carried
	}
	return cache[e]
}

// entitiesOf lists the entities that have a given lifetime, in order of index.
func (cache lifetimes) entitiesOf(w ecs.World, want lifetime) []*ecs.Entry {
	var found []*ecs.Entry
	for e := range w.All() {
		if cache.of(e) == want {
			found = append(found, e)
		}
	}
	return found
}

// detachCarried frees what is carried from parents that stay behind, without moving it.
func detachCarried(w ecs.World) {
	cache := lifetimes{}
	for _, e := range cache.entitiesOf(w, carried) {
		if parent := c.Parent(e); parent != nil && cache.of(parent) != carried {
			place := c.WorldOf(e)
			c.Transform.SetValue(e, c.TransformData{Matrix: place.Mat4()})
		}
	}
}

// removeOrphans removes what lies below a removed entity, without waiting for
// the transform system. It passes over spared entities and all below them.
func removeOrphans(w ecs.World, spared map[*ecs.Entry]bool) {
	cache := lifetimes{}
	for e := range spared {
		cache[e] = inLevel
	}
	for _, e := range cache.entitiesOf(w, gone) {
		e.Remove()
	}
}
