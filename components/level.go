package components

import (
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/ecs/events"
	"github.com/warren/warren/engine/level"
)

// Level is the level that the player is in.
var Level = ecs.NewResource(LevelData{Eye: 0.25})

// LevelData is the part of a level that belongs to no entity.
type LevelData struct {
	// Name is the base name of its first file, such as "two.txt".
	Name string
	// Files are the paths of its top-level files. A level that is made in code has none.
	Files []string
	// Eye is the eye height, E, from which default sizes and speeds follow.
	Eye      float64
	Start    *level.Start // nil if none is given
	Source   *level.Level // nil if it has no files
	Problems level.Problems
}

// Persistent marks an entity that goes from level to level with everything
// below it, as the Player does. Any other entity belongs to the level that it is in.
var Persistent = ecs.NewTag("Persistent")

// Restart is sent to begin the current level afresh, with the player at its start.
var Restart = events.NewEventType[struct{}]()

// A level's life, in order. The first level, a restart and the loading of a
// save all go through it too.
var (
	// LevelLoaded is sent when a level's entities have been made from its files.
	// What a subscriber makes or changes counts as part of the level.
	LevelLoaded = events.NewEventType[LevelEvent]()
	// LevelEntered is sent when the level is as it was left or saved, and the player is in it.
	LevelEntered = events.NewEventType[LevelEvent]()
	// LevelLeft is sent when the next level is ready, while this one still stands.
	LevelLeft = events.NewEventType[LevelEvent]()
	// LevelUnloaded is sent when its entities have gone.
	LevelUnloaded = events.NewEventType[LevelEvent]()
)

// LevelEvent says which level something has happened to, and why.
type LevelEvent struct {
	Name  string // as in LevelData
	Cause LevelCause
	Place string // where the player is to arrive, or empty for the start
}

// LevelCause is why a level comes or goes.
type LevelCause int

// The causes.
const (
	GameStarted  LevelCause = iota
	LevelChanged            // or restarted
	SaveLoaded
)
