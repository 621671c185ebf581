package components

import (
	"encoding/json"
	"reflect"

	"github.com/warren/warren/engine/ecs/filter"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/ecs/events"
)

// Identified is on entities that every run of a game makes alike, such as a
// level's and the player. A saved game finds them by it.
var Identified = ecs.NewComponentType[Identity]()

// Identity is the same for an entity in every run.
type Identity uint64

// Restart is sent to make the starting level's entities anew.
var Restart = events.NewEventType[struct{}]()

// Restored is sent when saved state has been put back into a level's entities:
// on loading a save, and on returning to a level. Entities that a plugin made
// may have only their saved components, so this is the time to add what they lack.
var Restored = events.NewEventType[struct{}]()

// Saved lists the components that a saved game holds.
var Saved = ecs.NewResource[[]SavedComponent]()

// SavedComponent is a component type, and how to turn its values into JSON and back.
type SavedComponent struct {
	Name      string
	Component ecs.IComponentType
	Query     *ecs.Query
	Encode    func(*ecs.Entry) ([]byte, error)
	// Decode returns a value, in which references to entities can be changed, and a function that sets it.
	Decode func([]byte) (value reflect.Value, set func(*ecs.Entry), err error)
}

// Save registers a component to be kept in saved games, under a name that must
// never change. Its exported fields are kept, and any ecs.Entity among them
// refers to the same entity after loading.
func Save[T any](w ecs.World, name string, component ecs.Of[T]) {
	list := Saved.Get(w)
	*list = append(*list, SavedComponent{
		Name: name, Component: component, Query: ecs.NewQuery(filter.Contains(component)),
		Encode: func(e *ecs.Entry) ([]byte, error) { return json.Marshal(component.GetValue(e)) },
		Decode: func(data []byte) (reflect.Value, func(*ecs.Entry), error) {
			value := new(T)
			return reflect.ValueOf(value).Elem(), func(e *ecs.Entry) { component.Set(e, value) }, json.Unmarshal(data, value)
		},
	})
}
