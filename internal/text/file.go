package text

import (
	"errors"
	"io/fs"
	"os"
)

// MaxFileSize is the size of the largest file that is read.
const MaxFileSize = 4 << 30

// Disk is the machine's own file system. Unlike os.DirFS it takes any path
// that a user might type: absolute, or climbing out of the working folder.
var Disk fs.FS = disk{}

type disk struct{}

func (disk) Open(name string) (fs.File, error)     { return os.Open(name) }
func (disk) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

// Readable returns an error unless the path is a regular file of at most MaxFileSize.
func Readable(fsys fs.FS, name string) error {
	info, err := fs.Stat(fsys, name)
	switch {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		err = errors.New("not a regular file")
	case info.Size() > MaxFileSize:
		err = errors.New("the file is over the limit of 4 GiB")
	default:
		return nil
	}
	return &fs.PathError{Op: "open", Path: name, Err: err}
}

// Open opens a file if it is Readable. Opening a pipe would wait for ever.
func Open(fsys fs.FS, name string) (fs.File, error) {
	if err := Readable(fsys, name); err != nil {
		return nil, err
	}
	return fsys.Open(name)
}
