package scene

import (
	"errors"
	"maps"
	"os"
	"slices"
	"sync"

	"github.com/fsnotify/fsnotify"
)

// notices collects the paths that the system says have changed. It watches
// folders and not files, since many editors save by renaming.
//
// Its goroutine does nothing else. On Windows, fsnotify answers Add and Remove
// on the goroutine that sends events, so they wait for ever if nobody is receiving.
type notices struct {
	system  *fsnotify.Watcher
	arrived chan struct{} // holds a value once there is something to take

	lock  sync.Mutex
	paths map[string]bool
	lost  bool
}

func openNotices() (*notices, error) {
	system, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	n := &notices{system: system, arrived: make(chan struct{}, 1), paths: map[string]bool{}}
	go n.receive()
	return n, nil
}

// receive runs until the system's watcher is closed.
func (n *notices) receive() {
	for {
		select {
		case event, open := <-n.system.Events:
			if !open {
				return
			}
			if changesContents(event) {
				n.record(func() { n.paths[event.Name] = true })
			}
		case err, open := <-n.system.Errors:
			if !open {
				return
			}
			if errors.Is(err, fsnotify.ErrEventOverflow) {
				n.record(func() { n.lost = true })
			}
		}
	}
}

// changesContents leaves out changes of permissions, and the write that Windows
// reports to a folder when a file inside it is saved.
func changesContents(event fsnotify.Event) bool {
	if event.Op == fsnotify.Write {
		info, err := os.Stat(event.Name)
		return err != nil || !info.IsDir()
	}
	return event.Op != fsnotify.Chmod
}

func (n *notices) record(change func()) {
	n.lock.Lock()
	defer n.lock.Unlock()
	change()
	select {
	case n.arrived <- struct{}{}:
	default:
	}
}

// take returns the paths that have changed since it was last called, and
// whether the system has dropped some notices.
func (n *notices) take() (paths []string, lost bool) {
	n.lock.Lock()
	defer n.lock.Unlock()
	paths = slices.Collect(maps.Keys(n.paths))
	lost = n.lost
	clear(n.paths)
	n.lost = false
	return paths, lost
}

// closing is held while a system watcher closes. Levels that change in quick
// succession take turns, since a user may have only so many watchers.
var closing sync.Mutex

// close does not wait for the system: Linux takes some 10 ms, which would be felt at each change of level.
func (n *notices) close() {
	closing.Lock()
	go func() {
		defer closing.Unlock()
		_ = n.system.Close()
	}()
}
