package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/warren/warren/systems/internal/safefile"
)

// inFolder is filepath.Join, but leaves ".." alone, whose meaning depends on the links before it.
func inFolder(folder, name string) string {
	const separator = string(filepath.Separator)
	if folder == "" {
		return name
	}
	return strings.TrimSuffix(folder, separator) + separator + name
}

// checkFolder returns an error unless a path is a folder, or one can be made there.
func checkFolder(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil
	}
	path = filepath.Clean(path)
	if exists(path) {
		return fmt.Errorf("cannot write into %s: it is not a folder", path)
	}
	parent := filepath.Dir(path)
	if _, err := os.Stat(parent); err != nil && parent != path {
		return checkFolder(parent)
	}
	return safefile.Check(path)
}

// newFile is a file that a command writes into a folder.
type newFile struct {
	name, content string
	// kind, if set, is what the file may replace.
	kind *fileKind
}

// writeFiles writes none of the files if anything is in the way of one. If a
// write fails, it removes those that were new, so that the command can be run again.
func writeFiles(folder string, files []newFile) error {
	for _, file := range files {
		if err := file.check(inFolder(folder, file.name)); err != nil {
			return err
		}
	}
	var created []string
	for _, file := range files {
		path := inFolder(folder, file.name)
		if !exists(path) {
			created = append(created, path)
		}
		parent, _ := filepath.Split(path)
		err := os.MkdirAll(parent+".", 0o777)
		if err == nil {
			err = safefile.Write(path, []byte(file.content))
		}
		if err != nil {
			for _, path := range created {
				_ = os.Remove(path) // the first error is the one to report
			}
			return err
		}
	}
	return nil
}

func (f newFile) check(path string) error {
	parent, _ := filepath.Split(path)
	if err := checkFolder(parent + "."); err != nil || !exists(path) {
		return err
	}
	if f.kind == nil {
		return fmt.Errorf("%s: %w", path, os.ErrExist)
	}
	return f.kind.checkReplaceable(path)
}

// exists reports whether there is anything at a path, even a broken link.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
