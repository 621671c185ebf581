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

// Paths are kept with forward slashes, for package path. A Windows network path
// keeps the backslashes of its volume, as in \\server\share/maps/a.txt. Windows takes
// that, and package path sees one element, where it would turn // into /.

// uncVolume returns the \\server\share that a kept path starts with, if any.
func uncVolume(name string) string {
	if !strings.HasPrefix(name, `\\`) {
		return ""
	}
	volume, _, _ := strings.Cut(name, "/")
	return volume
}

// cleanPath returns a path in the form that is kept. With windows set, either
// slash may be written for the other.
func cleanPath(name string, windows bool) string {
	if !windows && !strings.HasPrefix(name, `\\`) {
		return path.Clean(name)
	}
	name = strings.ReplaceAll(name, `\`, "/")
	// Package os puts back the prefixes of long paths, which do not take forward slashes.
	if rest, ok := strings.CutPrefix(name, "//?/UNC/"); ok {
		name = "//" + rest
	} else if rest, ok := strings.CutPrefix(name, "//?/"); ok && hasDrive(rest) {
		name = rest
	}
	if hasDrive(name) {
		return name[:2] + path.Clean(name[2:])
	}
	rest, ok := strings.CutPrefix(name, "//")
	server, rest, _ := strings.Cut(rest, "/")
	share, rest, _ := strings.Cut(strings.TrimLeft(rest, "/"), "/")
	if !ok || server == "" || share == "" {
		return path.Clean(name)
	}
	return `\\` + server + `\` + share + strings.TrimSuffix(path.Clean("/"+rest), "/")
}

// hasDrive reports whether a path starts as C:/ does.
func hasDrive(name string) bool { return len(name) >= 3 && name[1:3] == ":/" }

const onWindows = filepath.Separator == '\\'

// relative returns the path that a file means by one that it names, with either slash.
func relative(from, name string) string {
	if strings.HasPrefix(name, `\\`) {
		return cleanPath(name, true)
	}
	name = strings.ReplaceAll(name, `\`, "/")
	if path.IsAbs(name) || filepath.IsAbs(name) {
		return cleanPath(name, onWindows)
	}
	return cleanPath(strings.TrimSuffix(path.Dir(from), "/")+"/"+name, onWindows)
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
	if err == nil || folder == name || name == uncVolume(name) {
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
		if folder == filepath.VolumeName(folder) { // C: alone is the working folder of that drive
			folder += "/"
		}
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
