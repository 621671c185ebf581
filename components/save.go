package components

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/ecs/events"
	"github.com/warren/warren/engine/fields"
)

// Restored is sent when saved state has been put back into a level's entities:
// on loading a save, and on returning to a level. Entities that a plugin made
// may have only their saved components, so this is the time to add what they lack.
var Restored = events.NewEventType[struct{}]()

// Saved lists what a saved game holds. Save and SaveResource add to it.
var Saved = ecs.NewResource[SavedData]()

// SavedData is the registered components and resources, in order.
type SavedData struct {
	Components []SavedComponent
	Resources  []SavedResource
}

// SavedComponent is a component type, and its name in saved games.
type SavedComponent struct {
	Name string
	Type ecs.IComponentType
}

// SavedResource is a world's own value of a resource, and its name in saved games.
type SavedResource struct {
	Name  string
	Value reflect.Value
}

// Save registers a component to be kept in saved games, and in a level that the
// player has left, under a name that must never change. Any ecs.Entity in it
// refers to the same entity afterwards.
//
// Save panics if the name is taken, or if some part of T cannot be saved, such
// as a function or an unexported field. Tag a field `json:"-"` to leave it out.
func Save[T any](w ecs.World, name string, component ecs.Of[T]) {
	saved := Saved.Get(w)
	taken := slices.ContainsFunc(saved.Components, func(s SavedComponent) bool { return s.Name == name })
	mustBeSavable(name, reflect.TypeFor[T](), taken)
	saved.Components = append(saved.Components, SavedComponent{name, component})
}

// SaveResource is Save for a resource.
func SaveResource[T any](w ecs.World, name string, resource *ecs.Resource[T]) {
	saved := Saved.Get(w)
	taken := slices.ContainsFunc(saved.Resources, func(s SavedResource) bool { return s.Name == name })
	mustBeSavable(name, reflect.TypeFor[T](), taken)
	saved.Resources = append(saved.Resources, SavedResource{name, reflect.ValueOf(resource.Get(w)).Elem()})
}

func mustBeSavable(name string, t reflect.Type, nameTaken bool) {
	if nameTaken {
		panic(fmt.Sprintf("two things are registered to be saved as %q", name))
	}
	if err := fields.Check(t); err != nil {
		panic(fmt.Sprintf("%q cannot be saved: %v. Change the field, or tag it `json:\"-\"` to leave it out", name, err))
	}
}
