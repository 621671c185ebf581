// Package save writes a game to a file and brings it back: its level, how that
// and the levels before it have changed, and the components and resources that
// were registered with components.Save and components.SaveResource.
// docs/saving.md describes the format.
package save

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/ecs/events"
	"github.com/warren/warren/systems/internal/levels"
	"github.com/warren/warren/systems/internal/safefile"
)

// Plugin stands for saving among an app's plugins, so that others can require
// it. It is one of the default set, and has nothing to add: the scene plugin
// keeps track of a level's changes, since levels are remembered in the same way.
type Plugin struct{}

// Requires names the plugin whose levels are saved.
func (Plugin) Requires() []string { return []string{"scene"} }

// Build adds the plugin to an app.
func (Plugin) Build(*engine.App) error { return nil }

// Loaded is sent when Read has changed the world, after components.LevelEntered.
var Loaded = events.NewEventType[struct{}]()

// Write saves a world, and makes the file's folder if need be. The file is
// replaced in one step, so a crash or a full disk leaves the last save whole.
// It first delivers any events that are queued, since a save cannot hold those.
// A file that is not a save, or is a damaged or a newer one, is not replaced.
func Write(w ecs.World, name string) error {
	if err := Check(name); err != nil {
		return err
	}
	if err := write(w, name); err != nil {
		return fmt.Errorf("the game was not saved: %w", err)
	}
	return nil
}

func write(w ecs.World, name string) error {
	game, err := levels.Of(w).Save()
	if err != nil {
		return err
	}
	data, err := encode(game)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	return safefile.Write(name, data)
}

// Check returns an error if there is a file of that name which Write would not replace.
func Check(name string) error {
	if safefile.IsStream(name) {
		return nil
	}
	if _, err := open(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w, so it is not replaced. Save under another name, or move it away", err)
	}
	return nil
}

// Read goes to the level that a game was saved in, and makes it as it was.
// After an error, nothing has changed. Whatever cannot be restored, since the
// level or the game has changed, is sent as components.Problems.
func Read(w ecs.World, name string) error {
	game, err := open(name)
	if err != nil {
		return err
	}
	err = levels.Of(w).Load(game, name, func() {
		Loaded.Publish(w, struct{}{})
		Loaded.ProcessEvents(w)
	})
	if err != nil {
		return fmt.Errorf("%s cannot be loaded: %w", name, err)
	}
	return nil
}
