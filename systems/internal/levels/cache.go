package levels

import (
	"cmp"
	"io/fs"
	"slices"
	"sync"
	"weak"

	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/internal/text"
)

// cachedSource is a level that has been read in order to be added. It is kept only while something else uses it.
type cachedSource struct {
	names  []string
	source weak.Pointer[level.Level]
	stamps []fileStamp // of all that was read or looked for
}

// fileStamp is enough to tell that a file has changed without reading it.
type fileStamp struct {
	name     string
	exists   bool
	size     int64
	modified int64 // in nanoseconds
}

func stampOf(fsys fs.FS, name string) fileStamp {
	info, err := fs.Stat(fsys, name)
	if err != nil {
		return fileStamp{name: name}
	}
	return fileStamp{name, true, info.Size(), info.ModTime().UnixNano()}
}

// firstStamps remembers how each file was before it was first read. A stamp that was
// taken afterwards would hide a save made during the load, and the old level would stay cached.
type firstStamps struct {
	fsys   fs.FS
	lock   sync.Mutex
	byName map[string]fileStamp
}

// of returns a file's stamp as it was when it was first asked for.
func (s *firstStamps) of(name string) fileStamp {
	s.lock.Lock()
	defer s.lock.Unlock()
	stamp, known := s.byName[name]
	if !known {
		stamp = stampOf(s.fsys, name)
		s.byName[name] = stamp
	}
	return stamp
}

// Read is level.Load, but returns a level that it has read before if that is still
// in memory and its files have not changed. Copies of a model then share its meshes.
func (d *Director) Read(fsys fs.FS, names ...string) (*level.Level, error) {
	fsys = cmp.Or(fsys, text.Disk)
	if source := d.takeCached(fsys, names); source != nil {
		return source, nil
	}
	stamps := &firstStamps{fsys: fsys, byName: map[string]fileStamp{}}
	for _, name := range names {
		stamps.of(name)
	}
	loader := &level.Loader{FS: fsys, BeforeAccess: func(name string) { stamps.of(name) }}
	source, err := loader.Load(names...)
	if err != nil {
		return source, err
	}
	cached := cachedSource{names: slices.Clone(names), source: weak.Make(source)}
	for _, name := range slices.Concat(names, loader.Files()) {
		cached.stamps = append(cached.stamps, stamps.of(name))
	}
	d.cache = append(d.cache, cached)
	return source, nil
}

// takeCached returns a level from the cache, or nil. It drops those that have been freed or are out of date.
func (d *Director) takeCached(fsys fs.FS, names []string) (found *level.Level) {
	d.cache = slices.DeleteFunc(d.cache, func(cached cachedSource) bool {
		source := cached.source.Value()
		if source == nil {
			return true
		}
		if !slices.Equal(cached.names, names) || !sameFileSystem(source.FS, fsys) {
			return false
		}
		changed := func(stamp fileStamp) bool { return stamp != stampOf(fsys, stamp.name) }
		if slices.ContainsFunc(cached.stamps, changed) {
			return true
		}
		found = source
		return false
	})
	return found
}
