package components

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/warren/warren/engine/ecs/events"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/text"
)

// Level is what the app was started with.
var Level = ecs.NewResource(LevelData{Eye: 0.25})

// LevelData is the part of a level that belongs to no entity.
type LevelData struct {
	// Eye is the eye height, E, from which default sizes and speeds follow.
	Eye      float64
	Start    *level.Start // nil if none is given
	Source   *level.Level // nil if the app started empty
	Problems text.Problems
}

// Classes are the kinds of entity that level files can ask for.
var Classes = ecs.NewResource[ClassList]()

// ClassList is the registered classes, in order.
type ClassList []Class

// Class is a kind of entity for ENTITY statements and level editors.
type Class struct {
	Name  string // in lower case
	Help  string
	Keys  []Key
	Brush bool // level editors make it of brushes, and not at a point
	// Spawn finishes an entity. It is already a child of its sector, placed by
	// at= and yaw=, and has a Name, which is empty unless name= is given. What
	// keys finds wrong is reported, like an error, with the file and line.
	Spawn func(e *ecs.Entry, keys *level.Keys) error
}

// Key describes one of a class's options to level editors.
type Key struct{ Name, Default, Help string }

// Register adds classes. A name that is taken is an error.
func (l *ClassList) Register(classes ...Class) error {
	for _, class := range classes {
		if class.Name = strings.ToLower(class.Name); l.Find(class.Name) != nil {
			return fmt.Errorf("the entity class %s is registered twice", class.Name)
		}
		*l = append(*l, class)
	}
	return nil
}

// Find returns the class of that name, or nil.
func (l *ClassList) Find(name string) *Class {
	if i := slices.IndexFunc(*l, func(c Class) bool { return c.Name == name }); i >= 0 {
		return &(*l)[i]
	}
	return nil
}

// Reports are the fields that plugins add to the state that `sim` prints.
var Reports = ecs.NewResource[[]ReportField]()

// ReportField is one of the Reports.
type ReportField struct {
	Name string
	JSON func() ([]byte, error)
}

// Report adds a field to the Reports.
func Report[T any](w ecs.World, name string, value func() T) {
	fields := Reports.Get(w)
	*fields = append(*fields, ReportField{name, func() ([]byte, error) { return json.Marshal(value()) }})
}

// Trouble is sent when a running game meets problems that it can carry on
// after, such as a file that was saved with an error. An empty list is the all-clear.
var Trouble = events.NewEventType[text.Problems]()
