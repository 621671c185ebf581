package levels

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"path"
	"slices"
	"strings"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
)

// A save of version 1 is of the game's first level. It holds whole components,
// and knows a level's entity by a hash of its name or class and of how many like
// it came before in its file. It knows nothing of entities made at startup.

// version1 is the "game" of such a save.
type version1 struct {
	Entities []struct {
		Entity     ecs.Entity                 `json:"entity"`
		Identity   identity1                  `json:"identity"`
		Components map[string]json.RawMessage `json:"components"`
	} `json:"entities"`
	Removed []identity1 `json:"removed"`

	identities map[*record]identity1
}

// identity1 is the hash by which version 1 knows one of a level's entities.
type identity1 uint64

const player1 identity1 = 1

// someEarlierRun is a record's RunID that no run has. Its entity is made anew, and
// is kept by later saves even if it has no component of the game's, as a camera has none.
const someEarlierRun = "version 1"

// derive returns the identity of the nth thing of some name within another.
func (from identity1) derive(name string, n int) identity1 {
	data := binary.LittleEndian.AppendUint64(nil, uint64(from))
	data = binary.LittleEndian.AppendUint64(data, uint64(n))
	hash := fnv.New64a()
	_, _ = hash.Write(append(data, name...)) // a hash takes anything
	return identity1(hash.Sum64())
}

// FromVersion1 migrates the "game" of a save of version 1.
func FromVersion1(data []byte) (*Game, error) {
	old := &version1{identities: map[*record]identity1{}}
	if err := json.Unmarshal(data, old); err != nil {
		return nil, err
	}
	g := &Game{version1: old}
	add := func(rec *record, identity identity1) {
		if identity != 0 {
			rec.Keys = []string{fmt.Sprintf("the level's entity %d", identity)}
			old.identities[rec] = identity
		}
		g.State.Entities = append(g.State.Entities, rec)
	}
	for _, e := range old.Entities {
		add(&record{ID: e.Entity, Components: e.Components}, e.Identity)
	}
	for i, identity := range old.Removed {
		add(&record{ID: ecs.Entity(i + 1), Removed: true}, identity) // a number that no entity has
	}
	return g, nil
}

// belongsTo reports whether the save knows one of these top-level files, or no level at all.
func (old *version1) belongsTo(files []string) bool {
	known := map[identity1]bool{}
	for _, identity := range old.identities {
		known[identity] = true
	}
	delete(known, player1)
	return len(known) == 0 || slices.ContainsFunc(files, func(file string) bool {
		name := strings.TrimSuffix(path.Base(file), path.Ext(file))
		return known[identity1(0).derive(name, 1).derive("", 1)]
	})
}

// prepare tells a restoration which member each record is for.
func (old *version1) prepare(r *restoration) {
	members := members1{}
	for _, added := range r.addedLevels() {
		members.addInstance(added)
	}
	if r.instance != nil {
		members.addInstance(r.instance)
	}
	for _, entity := range r.start.entities {
		if entity.entry.HasComponent(c.Player) {
			members[player1] = &entity.member
		}
	}
	for _, rec := range r.state.Entities {
		if identity, ok := old.identities[rec]; ok {
			r.claim(rec, members[identity])
		} else if entity := r.start.byNumber[rec.ID]; entity != nil && resembles(entity.entry, rec) {
			rec.Keys = []string{"an entity made at startup"}
			r.claim(rec, &entity.member)
		} else {
			rec.RunID = someEarlierRun
		}
	}
	// The save lists every entity that had state, so one that it lacks had been removed.
	for _, entity := range r.start.entities {
		if !r.claimed[&entity.member] && entity.added == nil && hasState(entity.entry) {
			entity.entry.Remove()
		}
	}

	r.decoder.Marshaled = true
	r.decoder.Rename = func(id ecs.Entity) ecs.Entity {
		switch {
		case r.records[id] != nil:
			return r.rename(id)
		case r.start.byNumber[id] != nil:
			return r.start.byNumber[id].entry.Entity()
		default:
			return ecs.Null // it was not saved, and may have been alive
		}
	}
}

// resembles reports whether an entity has one of a record's components, other than a Transform.
func resembles(e *ecs.Entry, rec *record) bool {
	for name := range rec.Components {
		component := registered(e.World, name)
		if component != nil && component.ID() != c.Transform.ID() && e.HasComponent(component) {
			return !e.HasComponent(c.Player)
		}
	}
	return false
}

// members1 holds members by their identities in version 1.
type members1 map[identity1]*member

func (members members1) addInstance(in *instance) {
	counts := map[string]int{}
	for i, f := range in.files {
		name := f.file.Name()
		if i == 0 {
			members[identity1(0).derive(name, 0)] = &in.member
		}
		counts[name]++
		members.addFile(f, identity1(0).derive(name, counts[name]))
	}
}

// addFile goes through a copy's children in the order that spawnSector made them.
func (members members1) addFile(f *fileCopy, key identity1) {
	counts := map[string]int{}
	next := func(name string) identity1 {
		counts[name]++
		return key.derive(name, counts[name])
	}
	children, includes := f.children, f.includes
	add := func(name string) {
		identity := next(name)
		members[identity] = children[0]
		for i, made := range children[0].children {
			members[identity.derive("", i+1)] = made
		}
		children = children[1:]
	}
	members[next("")] = &f.member
	for _, sector := range f.file.Sectors {
		add("sector " + sector.Name)
		for _, include := range sector.Includes {
			members.addFile(includes[0], next(include.Name))
			children, includes = children[1:], includes[1:]
		}
		for range sector.Lights {
			add("light")
		}
		for range sector.Openings {
			add("opening")
		}
		for _, entity := range sector.Entities {
			add(entity.Class)
		}
	}
}
