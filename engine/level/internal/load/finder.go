package load

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/warren/warren/internal/text"
)

// Finder looks for files in any letter case, as Windows and macOS do. It caches
// the listings of folders, so each load needs a new one.
type Finder struct {
	FS fs.FS

	onDisk   bool
	listings Memo[string, map[string][]string]
	resolved Memo[string, string] // folders' absolute paths, with links followed
}

// NewFinder returns a Finder for a file system. Nil means the disk.
func NewFinder(fsys fs.FS) *Finder {
	fsys = cmp.Or(fsys, text.Disk)
	return &Finder{FS: fsys, onDisk: fsys == text.Disk}
}

// Observe has a function called with a file's Key each time that the file is about to be opened or looked for.
func (f *Finder) Observe(before func(key string)) {
	f.FS = observedFS{f.FS, func(name string) { before(f.Key(name)) }}
}

// observedFS calls a function before each access.
type observedFS struct {
	inner  fs.FS
	before func(name string)
}

func (o observedFS) Open(name string) (fs.File, error) {
	o.before(name)
	return o.inner.Open(name)
}

func (o observedFS) Stat(name string) (fs.FileInfo, error) {
	o.before(name)
	return fs.Stat(o.inner, name)
}

func (o observedFS) ReadDir(name string) ([]fs.DirEntry, error) {
	o.before(name)
	return fs.ReadDir(o.inner, name)
}

// OnDisk reports whether the files are those of the operating system.
func (f *Finder) OnDisk() bool { return f.onDisk }

// Find returns the path of an existing file or folder, ignoring letter case if
// it must. On failure it returns the path that it was given.
func (f *Finder) Find(name string) (string, error) {
	_, err := fs.Stat(f.FS, name)
	folder := path.Dir(name)
	base := path.Base(name)
	if err == nil || folder == name || name == UNCVolume(name) {
		return name, err
	}
	folder, folderErr := f.Find(folder)
	if folderErr != nil {
		return name, err
	}
	switch matches := f.List(folder)[strings.ToLower(base)]; {
	case len(matches) == 0:
		return name, err
	case len(matches) == 1:
		return path.Join(folder, matches[0]), nil
	default:
		return name, fmt.Errorf("it may mean %s: spell it exactly", strings.Join(matches, " or "))
	}
}

// List returns the names in a folder, by their lower-case form.
func (f *Finder) List(folder string) map[string][]string {
	return f.listings.Get(folder, func() map[string][]string {
		names := map[string][]string{}
		if info, err := fs.Stat(f.FS, folder); err != nil || !info.IsDir() {
			return names
		}
		entries, _ := fs.ReadDir(f.FS, folder) // an unreadable folder has no matches
		for _, e := range entries {
			lower := strings.ToLower(e.Name())
			names[lower] = append(names[lower], e.Name())
		}
		return names
	})
}

// Key returns the same text for every way of writing a file's path.
func (f *Finder) Key(name string) string {
	if !f.OnDisk() {
		return name
	}
	folder := path.Dir(name)
	resolved := f.resolved.Get(folder, func() string {
		if folder == filepath.VolumeName(folder) { // C: alone is the working folder of that drive
			folder += "/"
		}
		absolute, _ := filepath.Abs(folder) // it fails only with no working folder, and then so does Open
		if target, err := filepath.EvalSymlinks(absolute); err == nil {
			return target
		}
		return absolute
	})
	return filepath.Join(resolved, path.Base(name))
}

// ReadFile returns all of a file.
func (f *Finder) ReadFile(name string) ([]byte, error) {
	file, err := text.Open(f.FS, name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead)) // growing would copy a large file several times
	_, err = data.ReadFrom(file)
	return data.Bytes(), err
}
