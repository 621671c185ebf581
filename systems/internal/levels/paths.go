package levels

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/warren/warren/engine/level"
)

// paths turns the names of level files into those that a save holds, and back.
// A save's are relative to the folder of the game's first file, so that it
// opens from any working folder, after the game has moved, and whether its
// levels are embedded or on disk.
type paths struct {
	folder string
	onDisk bool
}

func (p paths) relative(name string) string {
	folder, name := filepath.FromSlash(p.folder), filepath.FromSlash(name)
	if p.onDisk {
		// These fail only with no working folder, and then so has loading.
		folder, _ = filepath.Abs(folder)
		name, _ = filepath.Abs(name)
	}
	if relative, err := filepath.Rel(folder, name); err == nil {
		name = relative
	}
	return filepath.ToSlash(name)
}

func (p paths) resolve(name string) string {
	if filepath.IsAbs(name) { // it is on another drive
		return name
	}
	return filepath.ToSlash(filepath.Join(p.folder, name))
}

func (p paths) relativeAll(names []string) []string { return mapped(names, p.relative) }

func (p paths) resolveAll(names []string) []string { return mapped(names, p.resolve) }

// key returns the same text for every way of spelling a level's names, in any
// order. It ignores letter case, as the search for a file does.
func (p paths) key(names []string) string {
	lower := mapped(p.relativeAll(names), strings.ToLower)
	slices.Sort(lower)
	return strings.Join(slices.Compact(lower), "|")
}

// filesOf returns the paths of a level's top-level files. The level may be nil.
func filesOf(source *level.Level) []string {
	if source == nil {
		return nil
	}
	return mapped(source.Roots, func(f *level.File) string { return f.Path })
}

// nameOf returns the base name of a level's first file.
func nameOf(source *level.Level) string {
	if source == nil || len(source.Roots) == 0 {
		return ""
	}
	return path.Base(source.Roots[0].Path)
}

func mapped[From, To any](list []From, convert func(From) To) []To {
	result := make([]To, len(list))
	for i, item := range list {
		result[i] = convert(item)
	}
	return result
}
