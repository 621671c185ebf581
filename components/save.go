package components

import (
	"reflect"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/ecs/events"
	"github.com/warren/warren/internal/registry"
)

// Restored is sent when saved state has been put back into a level's entities:
// on loading a save, and on returning to a level. Entities that a plugin made
// may have only their saved components, so this is the time to add what they lack.
var Restored = events.NewEventType[struct{}]()

// Save registers a component to be kept in saved games, and in a level that the
// player has left, under a name that must never change. Any ecs.Entity in it
// refers to the same entity afterwards.
//
// Save panics if the name is taken, or if some part of T cannot be saved, such
// as a function or an unexported field. Tag a field `json:"-"` to leave it out.
func Save[T any](w ecs.World, name string, component ecs.Of[T]) {
	registry.Saved.Get(w).AddComponent(name, component, reflect.TypeFor[T]())
}

// SaveResource is Save for a resource.
func SaveResource[T any](w ecs.World, name string, resource *ecs.Resource[T]) {
	registry.Saved.Get(w).AddResource(name, reflect.ValueOf(resource.Get(w)).Elem())
}
