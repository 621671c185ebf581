package cli

import (
	"cmp"
	"errors"
	"image"
	"io"
	"runtime/debug"
	"slices"
	"sync"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs/events"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/script"
	"github.com/warren/warren/internal/text"
	"github.com/warren/warren/systems"
	"github.com/warren/warren/systems/display"
	"github.com/warren/warren/systems/input"
	"github.com/warren/warren/systems/player"
	"github.com/warren/warren/systems/save"
	"github.com/warren/warren/systems/scene"
)

// launch is how a command starts its app.
type launch struct {
	world   worldFlags
	play    playFlags
	picture *pictureFlags // nil for no graphics
	window  bool
	filter  c.Filter  // if set, the default filter, with no antialiasing
	record  io.Writer // if set, it receives the input

	inputFile string // an input script, if one is named
	pathFile  string // a file of poses, which the command reads itself
	outputs   outputs

	script script.Script // what inputFile holds, once the app is built
}

// with runs a command on an app, after loading any save and printing the level's warnings.
func (s *session) with(l *launch, run func(*engine.App) error) error {
	app, err := s.build(l)
	if err != nil {
		return err
	}
	current := c.Level.Get(app.World)
	first := current.Source
	if l.play.Load != "" {
		err = save.Read(app.World, l.play.Load)
		events.ProcessAllEvents(app.World)
	}
	if err == nil && current.Source == first { // another level has sent its warnings as Problems
		err = s.warn(current.Problems)
	}
	if err == nil {
		err = run(app)
	}
	return errors.Join(err, app.Close())
}

// build makes the app. It starts from the game's own settings of the built-in
// plugins, and changes only what the command and its flags call for.
func (s *session) build(l *launch) (*engine.App, error) {
	if err := l.outputs.check(l.inputFile, l.pathFile); err != nil {
		return nil, err
	}
	if l.play.Load != "" {
		if err := text.Readable(text.Disk, l.play.Load); err != nil { // before a window opens
			return nil, err
		}
	}
	inputSettings, err := s.inputSettings(l)
	if err != nil {
		return nil, err
	}
	sceneSettings, err := s.sceneSettings(l)
	if err != nil {
		return nil, err
	}
	playerSettings := settingsOf[player.Plugin](s.Plugins)
	playerSettings.Classic = playerSettings.Classic || l.world.Classic
	plugins := append(slices.Clone(s.Plugins), inputSettings, sceneSettings, playerSettings)
	plugins = append(plugins, problemsPlugin{s}, l.outputs, flagsPlugin{l})
	if l.picture == nil {
		return engine.New(systems.Simulation(plugins...)...)
	}
	return engine.New(systems.Defaults(append(plugins, s.displaySettings(l))...)...)
}

// settingsOf returns the last plugin of a type, or else that type's zero value.
func settingsOf[P engine.Plugin](plugins []engine.Plugin) (settings P) {
	for _, p := range plugins {
		switch p := any(p).(type) {
		case P:
			settings = p
		case *P:
			settings = *p
		}
	}
	return settings
}

func (s *session) inputSettings(l *launch) (input.Plugin, error) {
	settings := settingsOf[input.Plugin](s.Plugins)
	if l.record != nil {
		settings.Record = l.record
	}
	if l.inputFile == "" {
		return settings, nil
	}
	steps, problems := script.Load(text.Disk, l.inputFile)
	l.script = steps
	settings.Script = steps
	return settings, s.warn(problems)
}

func (s *session) displaySettings(l *launch) display.Plugin {
	settings := settingsOf[display.Plugin](s.Plugins)
	settings.Title = cmp.Or(settings.Title, s.Title)
	settings.Size = cmp.Or(image.Point(l.picture.Size), settings.Size)
	settings.Headless = settings.Headless || !l.window
	return settings
}

// sceneSettings also starts to read the world, while the caller gets OpenGL ready.
func (s *session) sceneSettings(l *launch) (scene.Plugin, error) {
	settings := s.chooseWorld(l.world)
	settings.Watch = settings.Watch || l.window
	if len(settings.Files) == 0 && len(s.Plugins) == 0 {
		return settings, usageError{errors.New("name a world file or a folder of them")}
	}
	if len(settings.Files) == 0 || settings.Load != nil {
		return settings, nil
	}
	loader, files := settings.Loader, settings.Files
	load := sync.OnceValues(func() (*level.Level, error) {
		const loadingGCPercent = 400 // nearly all that loading allocates is kept
		usualGCPercent := debug.SetGCPercent(loadingGCPercent)
		defer debug.SetGCPercent(usualGCPercent)
		stopProgress := s.showProgress(loader)
		defer stopProgress()
		loaded, err := loader.Load(files...)
		if err != nil {
			return loaded, err
		}
		return loaded, l.outputs.checkAgainstLevel(loader)
	})
	settings.Load = load
	if l.window { // no window should flash open for a world with an error
		_, err := load()
		return settings, err
	}
	go func() { _, _ = load() }() // the scene plugin gets the result
	return settings, nil
}

// chooseWorld returns the game's scene settings, with a Loader of this run's
// own. The world is the command line's, or else Game.World, or else the plugin's.
func (s *session) chooseWorld(flags worldFlags) scene.Plugin {
	settings := settingsOf[scene.Plugin](s.Plugins)
	loader := &level.Loader{FS: settings.FS}
	if own := settings.Loader; own != nil {
		loader = &level.Loader{FS: own.FS, Texture: own.Texture, ZUp: own.ZUp, Progress: own.Progress}
	}
	loader.Texture = cmp.Or(flags.Texture, loader.Texture)
	loader.ZUp = loader.ZUp || flags.ZUp
	switch {
	case len(flags.World) > 0:
		settings.Files = flags.World
		settings.Load = nil
		loader.FS = nil
	case len(s.World) > 0:
		settings.Files = s.World
		if s.FS != nil {
			loader.FS = s.FS
		}
	}
	settings.Loader = loader
	settings.FS = loader.FS
	return settings
}
