package scene

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/text"
)

// watcher loads a level again, on a goroutine of its own, whenever its files change.
// It watches folders and not files, since many editors save by renaming.
type watcher struct {
	levels chan *level.Level
	stop   func()
	done   chan struct{}
}

// An editor may save in several steps. The files are read once they have been
// quiet for a moment, or have kept changing for a while.
const (
	quiet    = 30 * time.Millisecond
	patience = time.Second
)

func watch(loader *level.Loader, names []string) *watcher {
	ctx, stop := context.WithCancel(context.Background())
	w := &watcher{levels: make(chan *level.Level, 1), stop: stop, done: make(chan struct{})}
	notices, err := fsnotify.NewWatcher()
	if err != nil {
		w.levels <- &level.Level{Problems: text.Problems{{File: names[0], Severity: text.Error, Message: "saves will not be noticed: " + err.Error()}}}
		close(w.done)
		return w
	}
	follow(notices, loader)
	go func() {
		defer close(w.done)
		defer func() { _ = notices.Close() }()
		for ctx.Err() == nil {
			if !loader.Forget(changes(ctx, notices)...) {
				continue
			}
			l, _ := loader.Load(names...) // the level lists its problems
			follow(notices, loader)
			select {
			case w.levels <- l:
			case <-ctx.Done():
			}
		}
	}()
	return w
}

func follow(notices *fsnotify.Watcher, loader *level.Loader) {
	for _, folder := range loader.Folders() {
		_ = notices.Add(folder) // some are only where a missing file would be
	}
}

// changes waits for a burst of changes, and returns their paths.
func changes(ctx context.Context, notices *fsnotify.Watcher) []string {
	paths := map[string]bool{}
	var settled, deadline <-chan time.Time
	for {
		select {
		case event := <-notices.Events:
			if event.Op == fsnotify.Chmod {
				continue
			}
			paths[event.Name] = true
		case err := <-notices.Errors:
			if !errors.Is(err, fsnotify.ErrEventOverflow) {
				continue
			}
			for _, folder := range notices.WatchList() { // notices were lost, so anything may have changed
				entries, _ := os.ReadDir(folder)
				for _, e := range entries {
					paths[filepath.Join(folder, e.Name())] = true
				}
			}
		case <-settled:
			return slices.Collect(maps.Keys(paths))
		case <-deadline:
			return slices.Collect(maps.Keys(paths))
		case <-ctx.Done():
			return nil
		}
		if settled = time.After(quiet); deadline == nil {
			deadline = time.After(patience)
		}
	}
}

func (w *watcher) close() error {
	w.stop()
	<-w.done
	return nil
}
