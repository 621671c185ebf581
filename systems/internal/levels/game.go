package levels

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/fields"
)

var errBusy = errors.New("a level is half made: wait for LevelEntered")

// Save takes down the whole game. It changes nothing.
func (d *Director) Save() (*Game, error) {
	if d.busy {
		return nil, errBusy
	}
	d.Begin()
	g := &Game{
		Level: d.paths.relativeAll(d.current.names),
		First: firstLevel{d.firstKey, d.paths.relativeAll(d.firstFiles)},
		Tick:  d.clock.Tick, Eye: c.Level.Get(d.world).Eye,
		Resources: map[string]json.RawMessage{},
		Left:      maps.Clone(d.left),
	}
	if d.inFirstLevel() && len(g.Level) == 0 {
		g.Level = g.First.Files // which a Load function has read
	}
	if d.journey != nil {
		g.Leaving = new(d.journey.to)
		g.Leaving.Files = d.paths.relativeAll(g.Leaving.Files)
	}

	k := d.newCapture(false)
	k.recordAll()
	for _, saved := range c.Saved.Get(d.world).Resources {
		data, err := k.encode(saved.Value, reflect.Value{})
		if err != nil {
			return nil, fmt.Errorf("the resource %q cannot be saved: %w", saved.Name, err)
		}
		g.Resources[saved.Name] = data
	}
	for _, s := range d.left {
		for _, outside := range s.Links {
			k.mention(outside)
		}
	}
	s, err := k.finish()
	g.State = *s
	return g, err
}

// Load makes the game as it was saved, and then calls loaded. After an error
// nothing has changed. What cannot be restored is sent as Trouble, under the file's name.
func (d *Director) Load(g *Game, file string, loaded func()) error {
	if d.busy {
		return errBusy
	}
	if err := g.check(); err != nil {
		return err
	}
	d.Begin()
	d.identifyStartReferences()
	next, err := d.readSavedLevel(g)
	if err != nil {
		return err
	}
	event := c.LevelEvent{Cause: c.SaveLoaded}
	d.announce(c.LevelLeft, event)
	d.endJourney()

	d.busy = true
	reapplyPreferences := keepPreferences(d.world)
	knownSources := d.clearForLoad(g, next.key == d.current.key)
	d.announce(c.LevelUnloaded, event)
	if g.version1 == nil {
		d.clock.Tick = g.Tick
	}

	// Classes may go by a resource, such as the difficulty, so resources are
	// read before the level is made, and again when their entities exist.
	nobody := func(ecs.Entity) ecs.Entity { return ecs.Null }
	resetResources(d.world, d.start.resources, nobody)
	d.readResources(g, fields.Decoder{Rename: nobody})
	problems, renameStart := d.enter(next, event, &g.State)
	resetResources(d.world, d.start.resources, renameStart)

	r := d.newRestoration(&g.State)
	r.knownSources = knownSources
	if g.version1 != nil {
		g.version1.prepare(r)
		g.Eye = c.Level.Get(d.world).Eye
	}
	resizePlayer(d.world, d.start.eye, g.Eye)
	r.run()
	resizePlayer(d.world, g.Eye, c.Level.Get(d.world).Eye) // in case the level has been given another
	reapplyPreferences()
	r.failures = append(r.failures, d.readResources(g, r.decoder)...)
	d.takeLeftLevels(g, r)
	if g.version1 != nil {
		send(d.world, c.SyncOccupants, struct{}{})
	}
	if g.Leaving != nil {
		g.Leaving.Files = d.paths.resolveAll(g.Leaving.Files)
		d.Change(*g.Leaving)
	}
	d.finishEntering(r, event, problems, file, loaded)
	return nil
}

// check refuses what no game writes, and restoring could not cope with.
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
	key := d.ownKey(g, d.paths.key(names))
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
		err = d.try(next.source)
	}
	if err != nil {
		return next, fmt.Errorf("its level does not load: %v", err) //nolint:errorlint // the message is to name the save too
	}
	return next, nil
}

// ownKey returns the key by which this run knows one of a saved game's levels.
func (d *Director) ownKey(g *Game, key string) string {
	if key == g.First.Key && d.sharesFirstFile(g.First.Files) {
		return d.firstKey
	}
	return key
}

// sharesFirstFile reports whether a save's first level is this game's, though files may have come or gone.
func (d *Director) sharesFirstFile(files []string) bool {
	ours := map[string]bool{}
	for _, name := range d.paths.relativeAll(d.firstFiles) {
		ours[strings.ToLower(name)] = true
	}
	return slices.ContainsFunc(files, func(name string) bool { return ours[strings.ToLower(name)] })
}

// clearForLoad removes what loading a game replaces. Entities that no save
// holds stay, unless their level goes. It returns the added levels that stood.
func (d *Director) clearForLoad(g *Game, sameLevel bool) (sources []addedLevel) {
	o := owners{}
	stays := map[*ecs.Entry]bool{}
	for e := range d.world.All() {
		inPlace := o.of(e) == carried || o.of(e) == inLevel && sameLevel
		stays[e] = inPlace && !hasState(e) && d.added[e.Entity()] == nil
	}
	// These stay though their parents go, since they are about to get new ones.
	spared := map[*ecs.Entry]bool{}
	for _, entity := range d.start.entities {
		if (entity.carried || sameLevel && d.inFirstLevel()) && !entity.entry.HasComponent(origin) {
			spared[entity.entry] = true
		}
	}
	for _, rec := range g.State.Entities {
		if rec.Is == nil && d.survives(rec) {
			spared[d.world.Entry(rec.ID)] = true
		}
	}

	for _, added := range d.addedLevels() {
		sources = append(sources, addedLevel{Files: d.addedFiles(added.source, added.onDisk), source: added.source})
		added.removeContents()
	}
	clear(d.added)
	if d.instance != nil {
		d.instance.remove()
	}
	for e := range d.world.All() {
		if !stays[e] && !spared[e] {
			e.Remove()
		}
	}
	removeOrphans(d.world, spared)
	return sources
}

// readResources reads a game's resources on top of their values, and says what it could not.
func (d *Director) readResources(g *Game, decoder fields.Decoder) (failures []string) {
	resources := c.Saved.Get(d.world).Resources
	for _, name := range slices.Sorted(maps.Keys(g.Resources)) {
		i := slices.IndexFunc(resources, func(saved c.SavedResource) bool { return saved.Name == name })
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

// takeLeftLevels makes a game's other levels the ones that are remembered.
func (d *Director) takeLeftLevels(g *Game, r *restoration) {
	clear(d.left)
	for key, s := range g.Left {
		for id, outside := range s.Links {
			s.Links[id] = r.rename(outside)
		}
		d.left[d.ownKey(g, key)] = s
	}
}
