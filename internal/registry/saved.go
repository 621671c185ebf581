// Package registry keeps what plugins register with a world through package
// components: what is saved, what is reported, and the names of entities.
package registry

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/internal/fields"
)

// Saved lists what a saved game holds.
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

// AddComponent registers a component whose values have the given type. It panics if they cannot be saved.
func (s *SavedData) AddComponent(name string, component ecs.IComponentType, valueType reflect.Type) {
	taken := slices.ContainsFunc(s.Components, func(other SavedComponent) bool { return other.Name == name })
	mustBeSavable(name, valueType, taken)
	s.Components = append(s.Components, SavedComponent{name, component})
}

// AddResource registers a resource's value, which must be settable. It panics if that cannot be saved.
func (s *SavedData) AddResource(name string, value reflect.Value) {
	taken := slices.ContainsFunc(s.Resources, func(other SavedResource) bool { return other.Name == name })
	mustBeSavable(name, value.Type(), taken)
	s.Resources = append(s.Resources, SavedResource{name, value})
}

func mustBeSavable(name string, t reflect.Type, nameTaken bool) {
	if nameTaken {
		panic(fmt.Sprintf("two things are registered to be saved as %q", name))
	}
	if err := fields.Check(t); err != nil {
		const advice = "Change the field, or tag it `json:\"-\"` to leave it out"
		panic(fmt.Sprintf("%q cannot be saved: %v. %s", name, err, advice))
	}
}
