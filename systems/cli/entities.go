package cli

import (
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/level"
)

type entityState struct {
	At mgl64.Vec3 `json:"at"`
}

// namedEntity is an entity, and the search for a label that is unique to it.
type namedEntity struct {
	entry *ecs.Entry
	label string       // the shortest path that tells it from as many others as any does
	path  string       // its name, after the names of some of the copies around it
	outer *level.Scope // the next copy outwards
	peers int          // how many entities have the label, itself included
}

// namedEntities lists the entities that have names. One that shares its name
// is called "copy/name" if that helps, and "name#2" and so on if that is not enough.
func namedEntities(w ecs.World) map[string]entityState {
	var all []*namedEntity
	for e := range c.Name.Iter(w) {
		if name := c.Name.Peek(e); name.Name != "" {
			all = append(all, &namedEntity{entry: e, path: name.Name, outer: name.Scope})
		}
	}
	qualify(all)

	states := make(map[string]entityState, len(all))
	var repeats []*namedEntity
	for _, e := range all {
		if _, taken := states[e.label]; taken {
			repeats = append(repeats, e)
		} else {
			states[e.label] = stateOf(e.entry)
		}
	}
	repeated := map[string]int{}
	for _, e := range repeats {
		label := e.label
		for taken := true; taken; {
			repeated[e.label]++
			label = e.label + "#" + strconv.Itoa(repeated[e.label]+1)
			_, taken = states[label]
		}
		states[label] = stateOf(e.entry)
	}
	return states
}

// qualify sets the labels. Each round puts one more copy's name before the paths that are still shared.
func qualify(all []*namedEntity) {
	shared := slices.Clone(all)
	for len(shared) > 0 {
		counts := make(map[string]int, len(shared))
		for _, e := range shared {
			counts[strings.ToLower(e.path)]++ // as components.Find ignores case
		}
		stillShared := shared[:0]
		for _, e := range shared {
			count := counts[strings.ToLower(e.path)]
			if e.label == "" || count < e.peers {
				e.label = e.path
				e.peers = count
			}
			if count > 1 && e.outer != nil {
				e.path = e.outer.Name + "/" + e.path
				e.outer = e.outer.Parent
				stillShared = append(stillShared, e)
			}
		}
		shared = stillShared
	}
}

func stateOf(e *ecs.Entry) entityState {
	var at mgl64.Vec3
	if e.HasComponent(c.WorldTransform) { // unlike Position, it costs nothing for each ancestor
		at = c.WorldTransform.Peek(e).Position()
	} else {
		at = c.Position(e)
	}
	return entityState{At: at.Add(mgl64.Vec3{})} // adding 0 turns -0 into 0
}
