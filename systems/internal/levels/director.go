// Package levels is what the scene and save plugins share: it makes a level's
// entities, goes from one level to the next, and captures and restores state.
//
// One idea serves saves and levels alike. Entities that every run makes, from a
// level's files or at startup, are members (member.go). A state (state.go) says
// how the members differ from when they were made, and lists the entities that
// were made since. To restore one, the level is made afresh and the state is
// applied to it. Leaving a level captures its state, and a save is the state of
// every level that has been played.
//
// A member's baseline is its saved components as they were when it was made. An entity is
// carried if it goes with the player from level to level (lifetime.go). A start entity is one that a
// plugin made at startup (start.go). An added level is one that was loaded into the current one (added.go).
package levels

import (
	"crypto/rand"
	"io/fs"
	"path"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/ecs/events"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/internal/text"
)

// Director keeps the levels of one app.
type Director struct {
	world ecs.World
	clock *engine.Clock
	// run is a random ID for this run of the game.
	run string

	first    First
	firstKey string
	// firstFiles are the first level's top-level files, as they were when it was last read.
	firstFiles []string
	fsys       fs.FS
	paths      paths
	start      start
	begun      bool

	current  loaded
	instance *instance                // of the current level; nil if it has no files
	added    map[ecs.Entity]*instance // by root
	left     map[string]*state        // by paths.key
	// originals are the entities that have been carried out of their levels, by originData.key.
	originals map[string]*entityCopy
	cache     []cachedSource

	pending      *pendingChange // set while the next level is being read
	leaving      bool           // while LevelLeft is sent
	changing     bool           // after that, until LevelEntered
	restoring    *restoration   // set while a restored level's events are sent
	spawning     *level.Entity  // the last statement whose class was run
	deadEntities uint32
}

// First is how to load the level that a game starts in.
type First struct {
	Files []string
	// Loader reads the Files. Other levels are read with its settings.
	Loader *level.Loader
	// Load, if set, is called instead, the first time or if there are no Files.
	Load func() (*level.Level, error)
}

// loaded is a level that has been read.
type loaded struct {
	key    string
	names  []string // as they were asked for, so some may be folders
	loader *level.Loader
	source *level.Level // nil for a level that is made in code
}

var directors = ecs.NewResource[*Director]()

// New gives an app its director.
func New(app *engine.App, first First) *Director {
	d := &Director{
		world: app.World, clock: &app.Clock, run: rand.Text(),
		first: first, fsys: first.Loader.FS,
		paths:     paths{folder: ".", onDisk: first.Loader.FS == nil || first.Loader.FS == text.Disk},
		added:     map[ecs.Entity]*instance{},
		left:      map[string]*state{},
		originals: map[string]*entityCopy{},
	}
	*directors.Get(app.World) = d
	registerBuiltIn(app.World)
	app.World.OnRemove(func(_ ecs.World, e ecs.Entity) { delete(d.added, e) })
	return d
}

// Of returns a world's director, and panics if it has none.
func Of(w ecs.World) *Director {
	d := *directors.Get(w)
	if d == nil {
		panic("levels and saves need the scene plugin: add it, or have yours require it")
	}
	return d
}

// LoadFirst makes the entities of the first level.
func (d *Director) LoadFirst() error {
	d.current = loaded{names: d.first.Files, loader: d.first.Loader}
	var err error
	if d.first.Load != nil {
		d.current.source, err = d.first.Load()
	} else if len(d.first.Files) > 0 {
		d.current.source, err = d.first.Loader.Load(d.first.Files...)
	}
	if err != nil {
		return err
	}
	d.firstFiles = filesOf(d.current.source)
	if len(d.firstFiles) > 0 {
		d.paths.folder = path.Dir(d.firstFiles[0])
	}
	d.firstKey = d.paths.key(d.first.Files)
	if len(d.first.Files) == 0 {
		d.firstKey = d.paths.key(d.firstFiles)
	}
	d.current.key = d.firstKey

	d.changing = true
	defer func() { d.changing = false }()
	return d.spawn(c.LevelEvent{Cause: c.GameStarted}, nil).Err()
}

// Begin is called after the Startup stage and every OnStart callback. It does nothing the second time.
func (d *Director) Begin() {
	if d.begun {
		return
	}
	d.begun = true
	d.recordStart()
	d.announce(c.LevelEntered, c.LevelEvent{Cause: c.GameStarted})
}

// FS returns where the levels' files are. Nil means the disk.
func (d *Director) FS() fs.FS { return d.fsys }

// CurrentLoader returns the names of the current level, and the loader that has read them.
func (d *Director) CurrentLoader() (*level.Loader, []string) {
	return d.current.loader, d.current.names
}

// Reload changes the current level into a later version of it. After an error nothing has changed.
func (d *Director) Reload(source *level.Level) text.Problems {
	problems := source.Problems
	if problems.Err() == nil && d.instance != nil {
		d.identifyStartReferences()
		problems = d.instance.reload(source)
	}
	if problems.Err() == nil {
		d.current.source = source
		if d.inFirstLevel() {
			d.firstFiles = filesOf(source)
		}
		data := c.Level.Get(d.world)
		eye := data.Eye // the player and the existing doors are sized for it
		*data = levelData(source)
		data.Eye, data.Problems = eye, problems
	}
	return problems
}

// keyOf returns the key of the level that some names stand for. The first level
// may also be named by its top-level files or, since an exit names only one file, by the first of those.
func (d *Director) keyOf(names []string) string {
	key := d.paths.key(names)
	if len(d.firstFiles) > 0 && (key == d.paths.key(d.firstFiles) || key == d.paths.key(d.firstFiles[:1])) {
		return d.firstKey
	}
	return key
}

func (d *Director) inFirstLevel() bool { return d.current.key == d.firstKey }

func levelData(source *level.Level) c.LevelData {
	return c.LevelData{Name: nameOf(source), Files: filesOf(source), Eye: source.Eye, Start: source.Start, Source: source}
}

// spawn makes the entities of the current level, and sends LevelLoaded.
func (d *Director) spawn(event c.LevelEvent, indexes indexRuns) (problems text.Problems) {
	data := c.Level.Get(d.world)
	source := d.current.source
	if source == nil {
		d.instance = nil
		if d.begun {
			*data = c.LevelData{Eye: d.start.eye}
		}
		d.announce(c.LevelLoaded, event)
		return nil
	}
	*data = levelData(source)
	withIndexes(d.world, indexes, func() {
		d.instance, problems = spawnInstance(d.world.Spawn(), source, false)
		collect(d.world, &d.instance.member, func() { d.announce(c.LevelLoaded, event) })
	})
	d.instance.walk((*member).takeBaseline)
	data.Problems = problems
	return problems
}

// announce sends one of the current level's events, and delivers it at once.
func (d *Director) announce(kind *events.EventType[c.LevelEvent], event c.LevelEvent) {
	event.Name = nameOf(d.current.source)
	send(d.world, kind, event)
}

func (d *Director) announceLeaving(event c.LevelEvent) {
	d.leaving = true
	d.announce(c.LevelLeft, event)
	d.leaving = false
}

func send[T any](w ecs.World, kind *events.EventType[T], event T) {
	kind.Publish(w, event)
	kind.ProcessEvents(w)
}
