package level

import (
	"io/fs"

	"github.com/warren/warren/engine/level/internal/load"
)

// Locate returns the path of a file or folder that a level's file names, as
// INCLUDE would find it: relative to that file, and in other letter case if it
// must. After an error it returns the path that was looked for. A nil fsys is the disk.
func Locate(fsys fs.FS, from, name string) (string, error) {
	return load.NewFinder(fsys).Find(load.Relative(from, name))
}
