package levels

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs/events"
	"github.com/warren/warren/internal/registry"
)

var errChanging = errors.New("the level is being changed: wait for LevelEntered")

// Save captures the whole game. It first delivers the events that are queued,
// which it cannot hold: a door whose signal was lost might never open.
func (d *Director) Save() (*Game, error) {
	if d.changing {
		return nil, errChanging
	}
	d.Begin()
	events.ProcessAllEvents(d.world)
	g := &Game{
		Level:     d.paths.relativeAll(d.current.names),
		First:     firstLevel{d.firstKey, d.paths.relativeAll(d.firstFiles)},
		Tick:      d.clock.Tick,
		Eye:       c.Level.Get(d.world).Eye,
		Resources: map[string]json.RawMessage{},
		Left:      maps.Clone(d.left),
	}
	if d.inFirstLevel() && len(g.Level) == 0 {
		g.Level = g.First.Files // which a Load function has read
	}
	if d.pending != nil {
		g.Leaving = new(d.pending.to)
		g.Leaving.Files = d.paths.relativeAll(g.Leaving.Files)
	}

	k := d.newCapture(false)
	k.recordAll()
	for _, saved := range registry.Saved.Get(d.world).Resources {
		data, err := k.encode(saved.Value, reflect.Value{})
		if err != nil {
			return nil, fmt.Errorf("the resource %q cannot be saved: %w", saved.Name, err)
		}
		g.Resources[saved.Name] = data
	}
	for _, s := range d.left {
		for _, outside := range s.Links {
			k.recordReference(outside)
		}
	}
	s, err := k.finish()
	g.State = *s
	return g, err
}
