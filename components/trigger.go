package components

import (
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/ecs/events"
	"github.com/warren/warren/engine/geom"
)

// Occupants lists the bodies that touched a Trigger at the end of the last tick,
// in order of Entity.Index. A trigger has it only while there are some, and a
// body in it may have been removed since. Copy the slice to keep it past a tick.
//
// Entered and Exited are found by comparing with this component alone. So a
// trigger that is removed takes its occupants along, and sends no Exited.
var Occupants = ecs.NewComponentType[[]ecs.Entity]().SetName("Occupants")

// SyncOccupants asks for every trigger's Occupants to be set from where things
// stand now, without sending Entered or Exited.
var SyncOccupants = events.NewEventType[struct{}]()

// UseBox is a box, in its entity's space, that can be used as if it were solid: see Used.
var UseBox = ecs.NewComponentType[geom.Box]().SetName("UseBox")
