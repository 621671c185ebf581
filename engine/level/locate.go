package level

import (
	"io/fs"

	"github.com/warren/warren/engine/text"
)

// Locate returns the path of a file or folder that a level's file names, as
// INCLUDE would find it: relative to that file, and in other letter case if it
// must. After an error it returns the path that was looked for. A nil fsys is the disk.
func Locate(fsys fs.FS, from, name string) (string, error) {
	if fsys == nil {
		fsys = text.Disk
	}
	f := finder{fsys: fsys, onDisk: fsys == text.Disk}
	return f.find(relative(from, name))
}
