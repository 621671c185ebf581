package levels

import (
	"errors"
	"slices"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/internal/text"
)

// Destination is a level to go to.
type Destination struct {
	// Files are its files or folders, named as the first level's are.
	Files []string `json:"files"`
	// Place names the entity at which the player arrives. Without it, that is the level's start.
	Place string `json:"place,omitempty"`
	// Fresh forgets how the level was left.
	Fresh bool `json:"fresh,omitempty"`
}

// pendingChange is a level that is being read on another goroutine.
type pendingChange struct {
	to    Destination
	done  chan struct{}
	level loaded
	err   error
}

// Change starts to read a level, and stops the ticks until FinishChange has gone there.
// It takes the place of a change that is under way.
func (d *Director) Change(to Destination) {
	to.Files = slices.Clone(to.Files)
	change := &pendingChange{to: to, done: make(chan struct{})}
	read := d.reader(d.keyOf(to.Files), to.Files)
	d.pending = change
	d.clock.Loading = true
	go func() {
		defer close(change.done)
		change.level, change.err = read()
	}()
}

// reader returns a function that reads a level, and that any goroutine may call.
func (d *Director) reader(key string, names []string) func() (loaded, error) {
	settings := d.first.Loader
	next := loaded{
		key: key, names: names,
		loader: &level.Loader{FS: settings.FS, Texture: settings.Texture, ZUp: settings.ZUp},
	}
	isFirst := next.key == d.firstKey
	if isFirst {
		next.names = d.first.Files // however it was named
	}
	loadFirst := d.first.Load
	return func() (_ loaded, err error) {
		switch {
		case len(next.names) > 0:
			next.source, err = next.loader.Load(next.names...)
		case !isFirst:
			err = errors.New("no level was named")
		case loadFirst != nil:
			next.source, err = loadFirst()
		}
		return next, err
	}
}

// FinishChange goes to the level that Change asked for, if it has been read or wait is set.
// One that fails to load is reported, and leaves the current level standing.
func (d *Director) FinishChange(wait bool) {
	change := d.pending
	if change == nil {
		return
	}
	if wait {
		<-change.done
	}
	select {
	case <-change.done:
	default:
		return
	}
	err := change.err
	if err == nil {
		err = d.validate(change.level.source)
	}
	if err != nil {
		d.endChange()
		c.Problems.Publish(d.world, problemsOf(err, change.to.Files))
		return
	}
	sameLevel := change.level.key == d.current.key
	d.travel(change.level, change.to, func() text.Problems { return d.leave(sameLevel) })
}

func (d *Director) endChange() {
	d.pending = nil
	d.clock.Loading = false
}

func problemsOf(err error, files []string) text.Problems {
	if problems, ok := errors.AsType[text.Problems](err); ok {
		return problems
	}
	place := text.Place{File: "the next level"}
	if len(files) > 0 {
		place.File = files[0]
	}
	return text.Problems{place.Problem(text.Error, err.Error())}
}
