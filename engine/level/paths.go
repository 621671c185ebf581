package level

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/warren/warren/engine/text"
)

// finder looks for files the way that their authors' machines did. It
// remembers folders, so it serves one load.
type finder struct {
	fsys     fs.FS
	onDisk   bool
	listings memo[string, map[string][]string] // names, by lower-case name
	real     memo[string, string]
}

// memo works out each key's value once, on any number of goroutines.
type memo[K comparable, V any] struct {
	lock   sync.Mutex
	values map[K]func() V
}

func (m *memo[K, V]) get(key K, compute func() V) V {
	m.lock.Lock()
	value, ok := m.values[key]
	if !ok {
		if m.values == nil {
			m.values = map[K]func() V{}
		}
		value = sync.OnceValue(compute)
		m.values[key] = value
	}
	m.lock.Unlock()
	return value()
}

// relative returns the path that a file means by one that it names.
func relative(from, name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	if path.IsAbs(name) || filepath.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(path.Dir(from), name)
}

func stem(name string) string {
	base := path.Base(name)
	return strings.TrimSuffix(base, path.Ext(base))
}

// find returns the path of an existing file or folder, ignoring letter case if
// it must. On failure it returns the path that it was given.
func (f *finder) find(name string) (string, error) {
	_, err := fs.Stat(f.fsys, name)
	folder, base := path.Dir(name), path.Base(name)
	if err == nil || folder == name {
		return name, err
	}
	folder, folderErr := f.find(folder)
	if folderErr != nil {
		return name, err
	}
	switch matches := f.list(folder)[strings.ToLower(base)]; {
	case len(matches) == 0:
		return name, err
	case len(matches) == 1:
		return path.Join(folder, matches[0]), nil
	default:
		return name, fmt.Errorf("it may mean %s: spell it exactly", strings.Join(matches, " or "))
	}
}

func (f *finder) list(folder string) map[string][]string {
	return f.listings.get(folder, func() map[string][]string {
		names := map[string][]string{}
		if info, err := fs.Stat(f.fsys, folder); err != nil || !info.IsDir() {
			return names
		}
		entries, _ := fs.ReadDir(f.fsys, folder) // an unreadable folder has no matches
		for _, e := range entries {
			lower := strings.ToLower(e.Name())
			names[lower] = append(names[lower], e.Name())
		}
		return names
	})
}

// key returns the same text for every way of writing a file's path.
func (f *finder) key(name string) string {
	if !f.onDisk {
		return name
	}
	folder := path.Dir(name)
	return filepath.Join(f.real.get(folder, func() string {
		absolute, _ := filepath.Abs(folder) // it fails only with no working folder, and then so does Open
		if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
			return resolved
		}
		return absolute
	}), path.Base(name))
}

// expand returns the world files that a folder stands for, in order of name.
func (f *finder) expand(folder string) ([]string, error) {
	entries, err := fs.ReadDir(f.fsys, folder)
	var names []string
	for _, e := range entries {
		if !e.IsDir() && isWorldName(e.Name()) {
			names = append(names, path.Join(folder, e.Name()))
		}
	}
	return names, err
}

// isWorldName reports whether a folder stands for a file of that name. Hidden files are editors' and systems' own.
func isWorldName(name string) bool {
	return slices.Contains([]string{".txt", ".obj", ".map"}, strings.ToLower(path.Ext(name))) && !strings.HasPrefix(name, ".")
}

// countingFS reports how much is read through it.
type countingFS struct {
	fs.FS
	read func(bytes int)
}

type countingFile struct {
	fs.File
	read func(bytes int)
}

func (c countingFS) Stat(name string) (fs.FileInfo, error) { return fs.Stat(c.FS, name) }

func (c countingFS) Open(name string) (fs.File, error) {
	f, err := c.FS.Open(name)
	if err != nil {
		return nil, err
	}
	return countingFile{f, c.read}, nil
}

func (c countingFile) Read(p []byte) (int, error) {
	n, err := c.File.Read(p)
	c.read(n)
	return n, err
}

func problem(file string, severity text.Severity, message string) text.Problem {
	return text.Place{File: file}.Problem(severity, message)
}
