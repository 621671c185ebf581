// Package safefile writes files so that a failure or a crash leaves either the
// old contents or the new, and never a part of them.
package safefile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
)

const (
	newFileMode = 0o666 // before the umask
	maxLinks    = 255   // more symbolic links in a row than this are a loop
)

// Write gives a file new contents, all at once. The file's folder must exist.
//
// In other ways it behaves as os.WriteFile does: a new file's permissions come
// from the umask, an old file keeps its own, a read-only file is refused, and
// a symbolic link is followed. A stream cannot be replaced, so it is written to.
func Write(name string, data []byte) error {
	if IsStream(name) {
		return writeStream(name, data)
	}
	pending, err := prepare(name)
	if err == nil {
		err = pending.commit(data)
	}
	return writeError(name, err)
}

// Check returns the error that Write would, as far as that can be told without
// the data: a missing folder, say, or a lack of permission. It changes nothing.
func Check(name string) error {
	if IsStream(name) {
		return nil
	}
	pending, err := prepare(name)
	if err == nil {
		err = errors.Join(pending.temporary.Close(), os.Remove(pending.temporary.Name()))
	}
	return writeError(name, err)
}

// IsStream reports whether a name stands for a device, a pipe or an open file
// descriptor, as /dev/null and /dev/stdout do.
func IsStream(name string) bool {
	info, err := os.Stat(name)
	if err != nil || info.IsDir() {
		return false
	}
	if !info.Mode().IsRegular() {
		return true
	}
	target, err := resolve(name)
	return err == nil && isDescriptor(target)
}

// resolve returns the path of the file that Write would replace: name, with its
// symbolic links followed. The file need not exist, but its folder must.
func resolve(name string) (string, error) {
	for range maxLinks {
		// Unlike Dir, Split leaves ".." alone, whose meaning depends on the links before it.
		folder, base := filepath.Split(name)
		folder, err := filepath.EvalSymlinks(folder + ".")
		if err != nil {
			return "", err
		}
		name = filepath.Join(folder, base)
		link, _ := os.Readlink(name) // empty for anything but a link
		if link == "" || isDescriptor(name) {
			return name, nil
		}
		name = link
		if !filepath.IsAbs(link) {
			name = folder + string(filepath.Separator) + link
		}
	}
	return "", errors.New("too many levels of symbolic links")
}

// isDescriptor reports whether a resolved path names an open file descriptor.
func isDescriptor(path string) bool {
	folder := filepath.Dir(path)
	return folder == "/dev/fd" || strings.HasPrefix(folder, "/proc/") && filepath.Base(folder) == "fd"
}

func writeStream(name string, data []byte) error {
	if isStdout(name) { // a second descriptor would not share its place in a file
		_, err := os.Stdout.Write(data)
		return err
	}
	// It appends, so that a descriptor that the shell opened with >> loses nothing.
	stream, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = stream.Write(data)
	return errors.Join(err, stream.Close())
}

func isStdout(name string) bool {
	named, namedErr := os.Stat(name)
	stdout, stdoutErr := os.Stdout.Stat()
	return namedErr == nil && stdoutErr == nil && os.SameFile(named, stdout)
}

// replacement is a temporary file that is to be renamed over a target beside it.
// atomic.WriteFile would do, but leaves a new file readable by its owner alone.
type replacement struct {
	temporary *os.File
	target    string
}

func prepare(name string) (*replacement, error) {
	target, err := resolve(name)
	if err != nil {
		return nil, err
	}
	old, err := statWritable(target)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	mode := fs.FileMode(newFileMode)
	if old != nil {
		mode = old.Mode().Perm()
	}
	path := filepath.Join(filepath.Dir(target), ".warren-"+rand.Text()+".tmp")
	temporary, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, err
	}
	if old != nil {
		_ = temporary.Chmod(mode) // undoes the umask, on file systems that have permissions
	}
	return &replacement{temporary, target}, nil
}

func (r *replacement) commit(data []byte) error {
	_, err := r.temporary.Write(data)
	err = errors.Join(err, r.temporary.Sync(), r.temporary.Close())
	if err == nil {
		err = atomic.ReplaceFile(r.temporary.Name(), r.target)
	}
	if err != nil {
		_ = os.Remove(r.temporary.Name()) // the first error is the one to report
	}
	return err
}

// statWritable describes a file, or fails if it may not be written. A rename
// would otherwise replace a file that its owner has made read-only.
func statWritable(name string) (fs.FileInfo, error) {
	file, err := os.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	return info, errors.Join(err, file.Close())
}

// writeError names the user's file in an error, in place of the temporary one.
func writeError(name string, err error) error {
	if err == nil {
		return nil
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	} else if linkError, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkError.Err
	}
	return &fs.PathError{Op: "write", Path: name, Err: err}
}
