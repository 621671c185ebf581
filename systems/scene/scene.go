// Package scene puts levels into a world and takes them out again, at the
// start or while the game runs.
package scene

import (
	"io/fs"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/level"
)

// Plugin adds the start-up system "scene.spawn", which loads the first level.
// With no files, the world starts empty.
type Plugin struct {
	FS    fs.FS // nil for the disk
	Files []string
	// Load, if set, is called instead of reading Files.
	Load func() (*level.Level, error)
}

// Build adds the plugin to an app.
func (p Plugin) Build(app *engine.App) error {
	app.Add(engine.System{Name: "scene.spawn", Stage: engine.Startup, Run: p.start})
	return nil
}

func (p Plugin) start(app *engine.App) error {
	if p.Load == nil {
		if len(p.Files) == 0 {
			return nil
		}
		p.Load = func() (*level.Level, error) { return level.Load(p.FS, p.Files...) }
	}
	l, err := p.Load()
	if err != nil {
		return err
	}
	*c.Level.Get(app.World) = c.LevelData{Eye: l.Eye, Start: l.Start}
	_, err = Spawn(app.World, l)
	return err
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
	s := newSpawner(w, l)
	root := s.child(nil)
	setAir(root, l.Air)
	for _, f := range l.Roots {
		s.file(s.child(root), f, &level.Scope{Name: f.Name()})
	}
	problems := s.finish()
	if problems.Err() != nil {
		s.undo()
		return nil, problems
	}
	c.Level.Get(w).Problems = problems
	return root, nil
}
