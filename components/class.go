package components

import (
	"fmt"
	"slices"
	"strings"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/level"
)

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
	//
	// It runs whenever the level's entities are made, which includes a trial
	// before a level takes another's place. So it should change nothing but the
	// entity and what it makes beside it: count things on LevelLoaded.
	Spawn func(e *ecs.Entry, keys *level.Keys) error
}

// Key describes one of a class's options to level editors.
type Key struct{ Name, Default, Help string }

// Register adds classes. A name that is taken is an error.
func (l *ClassList) Register(classes ...Class) error {
	for _, class := range classes {
		class.Name = strings.ToLower(class.Name)
		if l.Find(class.Name) != nil {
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
