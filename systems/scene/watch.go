package scene

import (
	"context"
	"time"

	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/internal/text"
)

// watcher loads a level again, on a goroutine of its own, whenever its files
// change. The loader is the watcher's until it is closed.
type watcher struct {
	levels chan *level.Level
	stop   func()
	done   chan struct{}

	loader  *level.Loader
	names   []string
	notices *notices
	paths   watchedPaths
}

const (
	// An editor may save in several steps. The files are read once they have been
	// quiet for a moment, or have kept changing for a while.
	quietPeriod  = 30 * time.Millisecond
	longestBurst = time.Second

	// pollInterval is how often to look for the changes that the system gives no notice of.
	pollInterval = 250 * time.Millisecond
)

// watch starts to follow the files that the loader last read.
func watch(loader *level.Loader, names []string) *watcher {
	ctx, stop := context.WithCancel(context.Background())
	w := &watcher{
		levels: make(chan *level.Level, 1), stop: stop, done: make(chan struct{}), loader: loader, names: names,
	}
	var err error
	w.notices, err = openNotices()
	if err != nil {
		problem := text.Place{File: names[0]}.Problem(text.Error, "saves will not be noticed: "+err.Error())
		w.levels <- &level.Level{Problems: text.Problems{problem}}
		close(w.done)
		return w
	}
	w.paths.follow(loader, w.notices)
	go w.run(ctx)
	return w
}

// close waits for a load that is under way, so that the loader is free afterwards.
func (w *watcher) close() error {
	w.stop()
	<-w.done
	return nil
}

func (w *watcher) run(ctx context.Context) {
	defer close(w.done)
	defer w.notices.close()
	poll := time.NewTicker(pollInterval)
	defer poll.Stop()
	for {
		var changed []string
		select {
		case <-ctx.Done():
			return
		case <-w.notices.arrived:
		case <-poll.C:
			changed = w.paths.poll()
			if len(changed) == 0 {
				continue
			}
		}
		if !w.awaitQuiet(ctx) {
			return
		}
		changed = append(changed, w.paths.interpret(w.notices.take())...)
		if l := w.reload(ctx, changed); l != nil {
			select {
			case w.levels <- l:
			case <-ctx.Done():
			}
		}
	}
}

// awaitQuiet waits for a burst of changes to end. It returns false if the watcher is closed first.
func (w *watcher) awaitQuiet(ctx context.Context) bool {
	deadline := time.After(longestBurst)
	for {
		select {
		case <-ctx.Done():
			return false
		case <-w.notices.arrived:
		case <-time.After(quietPeriod):
			return true
		case <-deadline:
			return true
		}
	}
}

// reload returns the level as it is now, or nil if the changes are nothing to it.
func (w *watcher) reload(ctx context.Context, changed []string) (l *level.Level) {
	if len(changed) == 0 {
		return nil
	}
	// A folder that has just been made is watched before it is read, so that no file slips in between.
	changed = append(changed, w.paths.refresh(w.notices)...)
	for ctx.Err() == nil && w.loader.Forget(changed...) {
		l, _ = w.loader.Load(w.names...) // the level lists its problems
		// The load may have led to more folders, which were read before they were watched.
		changed = w.paths.follow(w.loader, w.notices)
	}
	return l
}
