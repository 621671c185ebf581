package levels

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/ecs/events"
	"github.com/warren/warren/internal/fields"
	"github.com/warren/warren/internal/registry"
)

// Load makes the game as it was saved, and then calls onLoaded. After an error
// nothing has changed. What cannot be restored is sent as Problems, under the file's name.
func (d *Director) Load(g *Game, file string, onLoaded func()) error {
	if d.changing || d.leaving {
		return errChanging
	}
	if err := g.check(); err != nil {
		return err
	}
	d.Begin()
	events.ProcessAllEvents(d.world) // or they would reach the game that is loaded
	d.identifyStartReferences()
	next, err := d.readSavedLevel(g)
	if err != nil {
		return err
	}
	event := c.LevelEvent{Cause: c.SaveLoaded}
	d.announceLeaving(event)
	d.endChange()

	d.changing = true
	reapplyPreferences := keepPreferences(d.world)
	knownSources := d.addedSources()
	d.clearForLoad(g, next.key == d.current.key)
	d.announce(c.LevelUnloaded, event)

	// Classes may go by a resource, such as the difficulty, so resources are
	// read before the level is made, and again when their entities exist.
	nobody := func(ecs.Entity) ecs.Entity { return ecs.Null }
	resetResources(d.world, d.start.resources, nobody)
	d.readResources(g, fields.Decoder{Rename: nobody})
	if g.version1 == nil {
		d.clock.Tick = g.Tick
	}
	problems, renameStart := d.enter(next, event, &g.State)
	d.relinkStartResources(renameStart)

	r := d.newRestoration(&g.State)
	r.knownSources = knownSources
	r.restoreGame(g)
	reapplyPreferences()
	d.finishEntering(r, event, problems)
	onLoaded()
	r.finish(file)
	return nil
}

// restoreGame applies a game to its level, which has just been made.
func (r *restoration) restoreGame(g *Game) {
	eye := c.Level.Get(r.world).Eye
	if g.version1 != nil {
		g.version1.prepare(r)
		r.run()
		send(r.world, c.SyncOccupants, struct{}{}) // which version 1 does not hold
		clear(r.left)
		return
	}
	resizePlayer(r.world, r.start.eye, g.Eye)
	r.run()
	resizePlayer(r.world, g.Eye, eye) // in case the level has been given another eye height
	r.decodeOrRetry(func() { r.failures = append(r.failures, r.readResources(g, r.decoder)...) })

	clear(r.left)
	for key, s := range g.Left {
		for id, outside := range s.Links {
			s.Links[id] = r.rename(outside)
		}
		r.left[r.localKey(g, key)] = s
	}
	if g.Leaving != nil {
		g.Leaving.Files = r.paths.resolveAll(g.Leaving.Files)
		r.Change(*g.Leaving)
	}
}

// check refuses a save with a null state or record, on which restoring would panic.
func (g *Game) check() error {
	for _, s := range append(slices.Collect(maps.Values(g.Left)), &g.State) {
		if s == nil || slices.Contains(s.Entities, nil) {
			return errors.New("it is damaged")
		}
	}
	return nil
}

// readSavedLevel returns the level that a game was saved in, once that is known to load.
func (d *Director) readSavedLevel(g *Game) (loaded, error) {
	names := d.paths.resolveAll(g.Level)
	key := d.localKey(g, d.paths.key(names))
	if g.version1 != nil {
		if !g.version1.belongsTo(d.firstFiles) {
			return loaded{}, errors.New("it was saved in another level")
		}
		key = d.firstKey
	}
	if key == d.current.key {
		return d.current, nil
	}
	next, err := d.reader(key, names)()
	if err == nil {
		err = d.validate(next.source)
	}
	if err != nil {
		return next, fmt.Errorf("its level does not load: %v", err) //nolint:errorlint // the message is to name the save too
	}
	return next, nil
}

// localKey returns the key by which this run knows one of a saved game's levels.
func (d *Director) localKey(g *Game, key string) string {
	if key == g.First.Key && d.hasSameFirstLevel(g.First) {
		return d.firstKey
	}
	return key
}

// hasSameFirstLevel reports whether a save's first level is this run's, though files may have come or gone.
func (d *Director) hasSameFirstLevel(first firstLevel) bool {
	ours := map[string]bool{}
	for _, name := range d.paths.relativeAll(d.firstFiles) {
		ours[strings.ToLower(name)] = true
	}
	shared := 0
	for _, name := range first.Files {
		if ours[strings.ToLower(name)] {
			shared++
		}
	}
	oneHoldsTheOther := shared == len(ours) || shared == len(first.Files)
	return shared > 0 && (oneHoldsTheOther || first.Key == d.firstKey)
}

// clearForLoad removes what loading a game replaces. Entities that no save
// holds stay, unless their level or their parent goes.
func (d *Director) clearForLoad(g *Game, sameLevel bool) {
	reused := d.reusedByLoad(g, sameLevel)
	known := lifetimes{}
	var replaced []*ecs.Entry
	for e := range d.world.All() {
		levelStays := known.of(e) == carried || known.of(e) == inLevel && sameLevel
		isSaved := hasState(e) || d.added[e.Entity()] != nil
		if !reused[e] && (isSaved || !levelStays) {
			replaced = append(replaced, e)
		}
	}
	for _, added := range d.addedLevels() {
		added.removeContents()
	}
	clear(d.added)
	if d.instance != nil {
		d.instance.remove()
	}
	for _, e := range replaced {
		e.Remove()
	}
	removeOrphans(d.world, reused)
}

// reusedByLoad returns the entities that loading a game resets in place, even if their parents are removed.
func (d *Director) reusedByLoad(g *Game, sameLevel bool) map[*ecs.Entry]bool {
	reused := map[*ecs.Entry]bool{}
	inFirstLevel := sameLevel && d.inFirstLevel()
	for _, entity := range d.start.entities {
		if (entity.carried || inFirstLevel) && !entity.entry.HasComponent(origin) {
			reused[entity.entry] = true
		}
	}
	for _, rec := range g.State.Entities {
		if rec.Keys == nil && d.survives(rec) {
			reused[d.world.Entry(rec.ID)] = true
		}
	}
	return reused
}

// relinkStartResources resets the resources that referred to entities at the start, now that those exist.
func (d *Director) relinkStartResources(rename fields.Rename) {
	for i, value := range d.start.resources {
		if holdsEntity(value) {
			fields.Assign(registry.Saved.Get(d.world).Resources[i].Value, fields.Copy(value, rename))
		}
	}
}

func holdsEntity(value reflect.Value) (found bool) {
	fields.VisitEntities(value, func(ecs.Entity) { found = true })
	return found
}

// readResources reads a game's resources on top of their values, and says what it could not.
func (d *Director) readResources(g *Game, decoder fields.Decoder) (failures []string) {
	resources := registry.Saved.Get(d.world).Resources
	for _, name := range slices.Sorted(maps.Keys(g.Resources)) {
		i := slices.IndexFunc(resources, func(saved registry.SavedResource) bool { return saved.Name == name })
		if i < 0 {
			failures = append(failures, fmt.Sprintf("the game no longer saves the resource %q", name))
			continue
		}
		for _, err := range decoder.Decode(g.Resources[name], resources[i].Value) {
			failures = append(failures, fmt.Sprintf("the resource %q: %v", name, err))
		}
	}
	return failures
}
