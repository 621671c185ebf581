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

func (o lifetimes) of(e *ecs.Entry) lifetime {
	if !e.Valid() {
		return gone
	}
	if o[e] != unknown {
		return o[e]
	}
	o[e] = inLevel // so that an entity that is its own ancestor ends the search
	if e.HasComponent(c.Transform) && c.Transform.Peek(e).Parent != ecs.Null {
		o[e] = o.of(e.World.Entry(c.Transform.Peek(e).Parent))
	}
	if o[e] != gone && (e.HasComponent(c.Player) || e.HasComponent(c.Persistent)) {
		o[e] = carried
	}
	return o[e]
}

// entitiesOf lists the entities that have an lifetime, in order of index.
func (o lifetimes) entitiesOf(w ecs.World, want lifetime) []*ecs.Entry {
	var found []*ecs.Entry
	for e := range w.All() {
		if o.of(e) == want {
			found = append(found, e)
		}
	}
	return found
}

// detachCarried frees what is carried from parents that stay behind, without moving it.
func detachCarried(w ecs.World) {
	o := lifetimes{}
	for _, e := range o.entitiesOf(w, carried) {
		if parent := c.Parent(e); parent != nil && o.of(parent) != carried {
			place := c.WorldOf(e)
			c.Transform.SetValue(e, c.TransformData{Matrix: place.Mat4()})
		}
	}
}

// removeOrphans removes what lies below a removed entity, without waiting for
// the transform system. It passes over spared entities and all below them.
func removeOrphans(w ecs.World, spared map[*ecs.Entry]bool) {
	o := lifetimes{}
	for e := range spared {
		o[e] = inLevel
	}
	for _, e := range o.entitiesOf(w, gone) {
		e.Remove()
	}
}
