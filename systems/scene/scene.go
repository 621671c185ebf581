// Package scene puts levels into a world and takes them out again, at the
// start or while the game runs, and follows their files as they are saved.
package scene

import (
	"io/fs"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/level"
)

// Plugin adds the start-up system "scene.spawn", which loads the first level,
// and "scene.reload". With no files, the world starts empty.
type Plugin struct {
	FS    fs.FS // nil for the disk
	Files []string
	// Load, if set, is called instead of reading Files.
	Load func() (*level.Level, error)
	// Loader, if set, reads Files instead of a plain one on FS.
	Loader *level.Loader
	// Watch reloads files on disk when they are saved.
	Watch bool
}

// Build adds the plugin to an app.
func (p Plugin) Build(app *engine.App) error {
	if p.Loader == nil {
		p.Loader = &level.Loader{FS: p.FS}
	}
	s := &state{Plugin: p}
	app.Add(
		engine.System{Name: "scene.spawn", Stage: engine.Startup, Run: s.start},
		engine.System{Name: "scene.reload", Stage: engine.Input, Run: s.reload})
	c.Restart.Subscribe(app.World, s.restart)
	return nil
}

type state struct {
	Plugin
	stage   *stage
	watcher *watcher
}

func (s *state) start(app *engine.App) error {
	if s.Load == nil {
		if len(s.Files) == 0 {
			return nil
		}
		s.Load = func() (*level.Level, error) { return s.Loader.Load(s.Files...) }
	}
	l, err := s.Load()
	if err != nil {
		return err
	}
	*c.Level.Get(app.World) = c.LevelData{Eye: l.Eye, Start: l.Start, Source: l}
	if s.stage, err = newStage(app.World, l); err == nil && s.Watch && s.Loader.FS == nil {
		s.watcher = watch(s.Loader, s.Files)
		app.OnClose(s.watcher.close)
	}
	return err
}

func (s *state) reload(app *engine.App) error {
	if s.watcher == nil {
		return nil
	}
	select {
	case l := <-s.watcher.levels:
		problems := l.Problems
		if problems.Err() == nil {
			problems = s.stage.show(l)
		}
		if problems.Err() == nil {
			c.Level.Get(app.World).Source = l
		}
		c.Trouble.Publish(app.World, problems)
	default:
	}
	return nil
}

func (s *state) restart(w ecs.World, _ struct{}) {
	if s.stage != nil {
		s.stage.clear()
		_ = s.stage.show(c.Level.Get(w).Source) // it has been shown before
	}
}

// Load reads files or folders and adds them to a world: see Spawn. To keep
// frames coming, call level.Load on another goroutine and Spawn what it returns.
func Load(w ecs.World, fsys fs.FS, names ...string) (*ecs.Entry, error) {
	l, err := level.Load(fsys, names...)
	if err != nil {
		return nil, err
	}
	return Spawn(w, l)
}

// Spawn adds a level to a world, under one new entity. Move that entity to move
// the level, and remove it to unload the level. Warnings replace those in
// components.Level. After an error, which is a text.Problems, nothing is added.
func Spawn(w ecs.World, l *level.Level) (*ecs.Entry, error) {
	s, err := newStage(w, l)
	if err != nil {
		return nil, err
	}
	return s.root, nil
}
