package level

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/warren/warren/internal/text"
)

// Reads returns the first of some paths on disk that the last level loaded was
// read from, under any name: a world file, or a texture, material library or
// other file that one uses. A file that does not exist counts if, once made, it
// would be read as part of a folder. Reads must not be called during Load.
func (l *Loader) Reads(paths ...string) (path string, found bool) {
	var sourcesBySize map[int64][]fs.FileInfo // made when first needed
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			if l.wouldJoinFolder(path) {
				return path, true
			}
			continue
		}
		if sourcesBySize == nil {
			sourcesBySize = l.statSources()
		}
		if slices.ContainsFunc(sourcesBySize[info.Size()], sameFileAs(info)) {
			return path, true
		}
	}
	return "", false
}

func sameFileAs(info fs.FileInfo) func(fs.FileInfo) bool {
	return func(other fs.FileInfo) bool { return os.SameFile(info, other) }
}

func (l *Loader) wouldJoinFolder(path string) bool {
	folder, base := filepath.Split(path)
	info, err := os.Stat(folder + ".")
	if err != nil || !isWorldName(base) {
		return false
	}
	return slices.ContainsFunc(l.folders, func(key string) bool {
		named, err := fs.Stat(cmp.Or(l.FS, text.Disk), key)
		return err == nil && os.SameFile(info, named)
	})
}

// statSources describes the files that were read, grouped by size.
func (l *Loader) statSources() map[int64][]fs.FileInfo {
	bySize := map[int64][]fs.FileInfo{}
	add := func(fsys fs.FS, key string) {
		if info, err := fs.Stat(fsys, key); err == nil {
			bySize[info.Size()] = append(bySize[info.Size()], info)
		}
	}
	add(text.Disk, l.Texture)
	fsys := cmp.Or(l.FS, text.Disk)
	for key := range l.textures.ByFile.All {
		add(fsys, key)
	}
	for key, file := range l.files {
		add(fsys, key)
		for _, used := range file.uses {
			add(fsys, used)
		}
	}
	return bySize
}
