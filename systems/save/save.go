// Package save writes a game to a file and brings it back: the components that
// were registered with components.Save, and the places of whatever has one of
// them or has moved. docs/saving.md describes the format.
package save

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/ecs/events"
)

// Plugin registers the built-in components, and keeps track of what has been removed from the level.
type Plugin struct{}

// Loaded is sent when Read has changed the world. Entities that a plugin made
// come back with only their saved components: this is the time to add the rest.
var Loaded = events.NewEventType[struct{}]()

var removed = ecs.NewResource[map[c.Identity]bool]()

// Build adds the plugin to an app.
func (Plugin) Build(app *engine.App) error {
	w := app.World
	c.Save(w, "transform", c.Transform)
	c.Save(w, "body", c.Body)
	c.Save(w, "camera", c.Camera)
	c.Save(w, "walker", c.Walker)
	c.Save(w, "home", c.Home)
	*removed.Get(w) = map[c.Identity]bool{}
	w.OnRemove(func(w ecs.World, id ecs.Entity) {
		if e := w.Entry(id); e.HasComponent(c.Identified) {
			(*removed.Get(w))[c.Identified.GetValue(e)] = true
		}
	})
	return nil
}

const (
	format  = "warren-save"
	version = 1
)

type file struct {
	Format  string          `json:"format"`
	Version int             `json:"version"`
	Sum     string          `json:"sha256"`
	Game    json.RawMessage `json:"game"`
}

type game struct {
	Entities []entity     `json:"entities"`
	Removed  []c.Identity `json:"removed"`
}

type entity struct {
	Entity     ecs.Entity                 `json:"entity"`
	Identity   c.Identity                 `json:"identity,omitempty"`
	Components map[string]json.RawMessage `json:"components,omitempty"`
}

func sum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// Write saves a world. The file is replaced in one step, so a crash or a full
// disk leaves the last save whole. One that is damaged or newer is not replaced.
func Write(w ecs.World, name string) error {
	if _, err := open(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w; move it away to save again", err)
	}
	g, err := capture(w)
	if err != nil {
		return err
	}
	body, _ := json.Marshal(g) // its parts are JSON already
	data, _ := json.Marshal(file{format, version, sum(body), body})
	if err = os.MkdirAll(filepath.Dir(name), 0o777); err == nil {
		err = atomic.WriteFile(name, bytes.NewReader(data))
	}
	if err != nil {
		return fmt.Errorf("the game was not saved: %w", err)
	}
	return nil
}

// stateful lists the entities whose components are saved.
func stateful(w ecs.World) map[*ecs.Entry]bool {
	all := map[*ecs.Entry]bool{}
	for _, saved := range *c.Saved.Get(w) {
		for e := range saved.Query.Iter(w) {
			moved := e.HasComponent(c.Identified) && e.HasComponent(c.Motion) && c.Motion.Get(e).Moved
			if saved.Component != ecs.IComponentType(c.Transform) || moved {
				all[e] = true
			}
		}
	}
	return all
}

func capture(w ecs.World) (g game, err error) {
	all, gone := stateful(w), maps.Clone(*removed.Get(w))
	for e := range c.Identified.Iter(w) { // any of these may be referred to
		delete(gone, c.Identified.GetValue(e))
		if !all[e] {
			all[e] = false
		}
	}
	g.Removed = slices.Sorted(maps.Keys(gone))
	for _, e := range slices.SortedFunc(maps.Keys(all), func(a, b *ecs.Entry) int { return a.Entity().Index() - b.Entity().Index() }) {
		record := entity{Entity: e.Entity(), Components: map[string]json.RawMessage{}}
		if e.HasComponent(c.Identified) {
			record.Identity = c.Identified.GetValue(e)
		}
		for _, saved := range *c.Saved.Get(w) {
			if all[e] && e.HasComponent(saved.Component) {
				if record.Components[saved.Name], err = saved.Encode(e); err != nil {
					return g, fmt.Errorf("the component %s cannot be saved: %w", saved.Name, err)
				}
			}
		}
		g.Entities = append(g.Entities, record)
	}
	return g, nil
}

func open(name string) (g game, err error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return g, err
	}
	var f file
	var body bytes.Buffer
	switch err := json.Unmarshal(data, &f); {
	case f.Format == format && f.Version > version:
		return g, fmt.Errorf("%s was saved by a newer version of the game (format %d; this one reads %d)", name, f.Version, version)
	case err != nil || f.Format != format || json.Compact(&body, f.Game) != nil || sum(body.Bytes()) != f.Sum || json.Unmarshal(f.Game, &g) != nil:
		return g, fmt.Errorf("%s is damaged, or is not a saved game", name)
	}
	return g, nil
}
