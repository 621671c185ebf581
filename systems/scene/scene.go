// Package scene puts levels into a world and takes them out again. It loads the
// first level, changes to others, adds more to the one that stands, and follows
// their files as they are saved. docs/levels.md describes a level's life.
package scene

import (
	"io/fs"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/systems/internal/levels"
)

// Plugin adds the class "exit", the start-up system "scene.spawn", which loads
// the first level, and the systems "scene.reload" and "scene.change". With no
// files, the world starts empty.
type Plugin struct {
	// FS holds the files of every level. Nil means the disk.
	FS fs.FS
	// Files are the first level's files or folders.
	Files []string
	// Load, if set, is called at the start instead of reading Files. With no
	// Files it is also called, on another goroutine, to return to the first level.
	Load func() (*level.Level, error)
	// Loader, if set, reads Files instead of a plain one on FS, and lends its settings to other levels.
	Loader *level.Loader
	// Watch reloads the current level's files on disk when they are saved.
	Watch bool
}

// Build adds the plugin to an app.
func (p Plugin) Build(app *engine.App) error {
	if p.Loader == nil {
		p.Loader = &level.Loader{FS: p.FS}
	}
	s := &state{
		director: levels.New(app, levels.First{Files: p.Files, Loader: p.Loader, Load: p.Load}),
		watches:  p.Watch && p.Loader.FS == nil,
	}
	app.Add(
		engine.System{Name: "scene.spawn", Stage: engine.Startup, Run: s.start},
		engine.System{Name: "scene.reload", Stage: engine.Input, Run: s.reload},
		engine.System{Name: "scene.change", Stage: engine.Update, Run: s.change})
	app.AfterStart(s.begin)
	app.OnClose(s.stopWatching)
	c.LevelLoaded.Subscribe(app.World, s.watchLevel)
	c.Restart.Subscribe(app.World, func(ecs.World, struct{}) { s.director.Restart() })
	subscribeExits(app)
	return nil
}

type state struct {
	director *levels.Director
	watches  bool
	watcher  *watcher
	watched  *level.Loader
}

func (s *state) start(app *engine.App) error {
	// It comes after every plugin's classes, so that a game's own of that name wins.
	if classes := c.Classes.Get(app.World); classes.Find(exitClass.Name) == nil {
		*classes = append(*classes, exitClass)
	}
	return s.director.LoadFirst()
}

func (s *state) begin(*engine.App) error {
	s.director.Begin()
	return nil
}

// change goes to the next level once that has been read. A window goes on
// drawing the old one meanwhile. Without one nobody is watching, so it waits,
// and each step of a script or a test is still one tick.
func (s *state) change(app *engine.App) error {
	s.director.FinishChange(!c.Display.Get(app.World).Windowed)
	return nil
}

// reload runs before a frame's ticks. It takes in a level that was asked for
// since the last frame's, or else the files that have been saved.
func (s *state) reload(app *engine.App) error {
	if err := s.change(app); err != nil || s.watcher == nil {
		return err
	}
	select {
	case source := <-s.watcher.levels:
		c.Problems.Publish(app.World, s.director.Reload(source))
	default:
	}
	return nil
}

// watchLevel moves the watcher to a level that has been read anew.
func (s *state) watchLevel(ecs.World, c.LevelEvent) {
	loader, names := s.director.CurrentLoader()
	if !s.watches || loader == s.watched {
		return
	}
	_ = s.stopWatching() // the old level's files no longer matter
	s.watched = loader
	if len(names) > 0 {
		s.watcher = watch(loader, names)
	}
}

func (s *state) stopWatching() error {
	old := s.watcher
	s.watcher = nil
	if old == nil {
		return nil
	}
	return old.close()
}

// Destination is a level for ChangeTo to go to.
type Destination struct {
	// Files are its files or folders, named as in Plugin.Files.
	Files []string
	// Place names the entity at which the player arrives. Without it, that is the level's start.
	Place string
	// Fresh forgets how the level was left, and starts it as its files say.
	Fresh bool
}

// Change takes the player to the start of another level: see ChangeTo.
func Change(w ecs.World, files ...string) { ChangeTo(w, Destination{Files: files}) }

// ChangeTo takes the player to another level, after this tick and before the
// next. The level is read on another goroutine, while the old one is still
// drawn. If it fails to load, the old one stays and components.Problems says why.
func ChangeTo(w ecs.World, to Destination) { levels.Of(w).Change(levels.Destination(to)) }

// Load reads files or folders and adds them to the current level: see Spawn. A nil fsys
// is the disk. To keep frames coming, call level.Load on another goroutine and Spawn what it returns.
//
// Copies share their meshes: while an earlier one is in the world, the files are
// read again only if the size or the time of one of them has changed.
func Load(w ecs.World, fsys fs.FS, names ...string) (*ecs.Entry, error) {
	source, err := levels.Of(w).Read(fsys, names...)
	if err != nil {
		return nil, err
	}
	return Spawn(w, source)
}

// Spawn adds a level to the current one, under one new entity. Move that entity
// to move the level, and remove it to unload the level. Warnings replace those in
// components.Level. After an error, which is a level.Problems, nothing is added.
// If the level is one file with a model, that entity has the model's components.Animator.
//
// What was added comes back with a save, and with a level that is returned to.
// A subscriber to the events of either that adds it again gets the one that has
// come back, and not a second copy.
func Spawn(w ecs.World, source *level.Level) (*ecs.Entry, error) {
	return levels.Of(w).Add(source)
}
