package cli

import (
	"errors"
	"image"
	"os"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/script"
	"github.com/warren/warren/engine/text"
	"github.com/warren/warren/systems"
	"github.com/warren/warren/systems/display"
	"github.com/warren/warren/systems/input"
	"github.com/warren/warren/systems/player"
	"github.com/warren/warren/systems/scene"
)

// launch is how to start an app.
type launch struct {
	world   *worldFlags
	picture *pictureFlags // nil for no graphics
	window  bool
	plain   c.Filter // if set, the default filter, with no antialiasing
	input   input.Plugin

	loader level.Loader
	names  []string
	load   func() (*level.Level, error) // waits for the world
}

// read starts to read the world, while the caller gets OpenGL ready.
func (s *session) read(l *launch) error {
	if l.names = l.world.World; len(l.names) == 0 {
		l.names, l.loader.FS = s.World, s.FS
	}
	if len(l.names) == 0 && len(s.Plugins) == 0 {
		return usageError{errors.New("name a world file or a folder of them")}
	}
	l.loader.Texture, l.loader.ZUp = l.world.Texture, l.world.ZUp
	if len(l.names) > 0 {
		l.load = sync.OnceValues(func() (*level.Level, error) {
			defer s.showProgress(&l.loader)()
			defer debug.SetGCPercent(debug.SetGCPercent(400)) // nearly all that loading allocates is kept
			return l.loader.Load(l.names...)
		})
		go func() { _, _ = l.load() }()
	}
	return nil
}

// showProgress draws a bar on a terminal, once loading has taken a while, until stop is called.
func (s *session) showProgress(loader *level.Loader) (stop func()) {
	if terminal, ok := s.log.(*os.File); !ok || !term.IsTerminal(int(terminal.Fd())) {
		return func() {}
	}
	var lock sync.Mutex
	var bar *progressbar.ProgressBar
	began := time.Now()
	loader.Progress = func(done, total int64) {
		lock.Lock()
		defer lock.Unlock()
		if bar == nil && time.Since(began) > 400*time.Millisecond {
			bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(s.log), progressbar.OptionSetDescription("loading"),
				progressbar.OptionShowBytes(true), progressbar.OptionThrottle(50*time.Millisecond), progressbar.OptionClearOnFinish())
		}
		if bar != nil {
			bar.ChangeMax64(total + 1)
			_ = bar.Set64(min(done, total)) // a bar that cannot be drawn is no reason to stop
		}
	}
	return func() {
		if loader.Progress = nil; bar != nil {
			_ = bar.Finish()
		}
	}
}

// build makes the app.
func (s *session) build(l *launch) (*engine.App, error) {
	if l.picture != nil {
		if err := l.picture.check(); err != nil {
			return nil, err
		}
	}
	if err := s.read(l); err != nil {
		return nil, err
	}
	plugins := append(slices.Clone(s.Plugins), l.input)
	if l.load != nil {
		plugins = append(plugins, scene.Plugin{Load: l.load, Loader: &l.loader, Files: l.names, Watch: l.window})
	}
	if l.world.Classic || l.world.NoBob {
		plugins = append(plugins, player.Plugin{Classic: l.world.Classic, NoBob: l.world.NoBob})
	}
	if l.picture == nil {
		return engine.New(systems.Simulation(plugins...)...)
	}
	if l.world.Classic {
		l.plain = c.Nearest
	}
	if l.window && l.load != nil { // no window should flash open for a world with an error
		if _, err := l.load(); err != nil {
			return nil, err
		}
	}
	screen := display.Plugin{Title: s.Title, Size: image.Point(l.picture.Size), Headless: !l.window}
	return engine.New(systems.Defaults(append(plugins, screen, l.picture.plugin(l.plain))...)...)
}

// with runs a command on an app, after printing the world's warnings.
func (s *session) with(l *launch, run func(*engine.App) error) error {
	app, err := s.build(l)
	if err != nil {
		return err
	}
	if err = s.warn(c.Level.Get(app.World).Problems); err == nil {
		err = run(app)
	}
	return errors.Join(err, app.Close())
}

// script reads an input script, if one is named.
func (s *session) script(name string) (input.Plugin, error) {
	if name == "" {
		return input.Plugin{}, nil
	}
	steps, problems := script.Load(text.Disk, name)
	return input.Plugin{Script: steps}, s.warn(problems)
}
