package levels

import (
	"encoding/json"
	"slices"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/level"
)

// Game is the contents of a saved game. docs/saving.md describes its JSON.
type Game struct {
	// Level names the current level. All paths are relative to the folder of the game's first file.
	Level []string   `json:"level"`
	First firstLevel `json:"first"`
	Tick  int        `json:"tick"`
	// Eye is the eye height that the player was sized for.
	Eye       float64                    `json:"eye"`
	Resources map[string]json.RawMessage `json:"resources,omitempty"`
	// State covers the current level and what the player carries.
	State state `json:"state"`
	// Left holds the levels that the player has been in, by their keys.
	Left map[string]*state `json:"left,omitempty"`
	// Leaving is set if the game was saved while the next level was being read.
	Leaving *Destination `json:"leaving,omitempty"`

	version1 *version1 // set if it was migrated
}

// firstLevel is the level that a game started in. Another run may name it
// otherwise, as by its folder, so it is also known by its top-level files.
type firstLevel struct {
	Key   string   `json:"key"`
	Files []string `json:"files"`
}

// state is how some entities differ from what the level and the game make.
// Within it, an entity goes by the number that it had when the state was taken.
type state struct {
	Entities []*record `json:"entities"`
	// Indexes lets the level's members have their Entity.Index again: see indexes.go.
	Indexes indexRuns `json:"indexes,omitempty"`
	// Links joins a level that has been left to what was carried on. It maps an
	// entity's number here to the number by which the rest of the game knows it.
	Links map[ecs.Entity]ecs.Entity `json:"links,omitempty"`

	// unsaved is what a level that has been left remembers beyond what a save can hold.
	unsaved map[ecs.Entity]*entityCopy
}

// record is one entity. It is a member if it has keys, and otherwise one that a plugin made during play.
type record struct {
	ID ecs.Entity `json:"id"`
	// Keys holds a member's keys among the children of Parent, which is Null at the top.
	Keys    []string   `json:"is,omitempty"`
	Parent  ecs.Entity `json:"in,omitempty"`
	Removed bool       `json:"removed,omitempty"`
	// Reindexed is set for a start entity that has been made again with another Entity.Index.
	Reindexed bool `json:"reindexed,omitempty"`

	// Components are whole, and Changed have only the fields that differ from the baseline.
	Components map[string]json.RawMessage `json:"components,omitempty"`
	Changed    map[string]json.RawMessage `json:"changed,omitempty"`
	Without    []string                   `json:"without,omitempty"`

	// RunID is set for an entity that has no state, and is recorded only so that references to it work. It
	// names the run of the game in which the entity itself may still be alive.
	RunID string `json:"run,omitempty"`
	// Added is set for the root of a level that was added during play.
	Added *addedLevel `json:"added,omitempty"`
}

// hasChanges reports whether the record says anything but who the entity is.
func (r *record) hasChanges() bool {
	return r.Removed || len(r.Components)+len(r.Changed)+len(r.Without) > 0
}

// addedLevel is how to add a level again.
type addedLevel struct {
	levelFiles
	Indexes indexRuns `json:"indexes,omitempty"`

	source *level.Level // nil once it has been through a file
}

// levelFiles names the top-level files of a level that is not the current one.
type levelFiles struct {
	Files []string   `json:"files,omitempty"`
	Where fileSystem `json:"where,omitempty"`
}

// fileSystem says where some files are.
type fileSystem string

const (
	withGame  fileSystem = ""          // where the game's first level is
	onDisk    fileSystem = "disk"      // though the game's own files are not
	elsewhere fileSystem = "elsewhere" // where only a plugin can find them
)

func (f levelFiles) equal(other levelFiles) bool {
	return f.Where == other.Where && slices.Equal(f.Files, other.Files)
}
