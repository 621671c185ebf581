//go:build cgo

package render

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/warren/warren/systems/internal/safefile"
)

// saveScreenshot writes a picture into a folder, under a name that no file has, and returns its path.
func saveScreenshot(folder string, picture image.Image, now time.Time) (string, error) {
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, picture); err != nil {
		return "", err
	}
	for n := 1; ; n++ {
		name := filepath.Join(folder, fmt.Sprintf("screenshot-%s-%d.png", now.Format("2006-01-02-150405"), n))
		if err := writeNew(name, encoded.Bytes()); !errors.Is(err, fs.ErrExist) {
			return name, err
		}
	}
}

// writeNew writes a file all at once, or fails with fs.ErrExist. A lock file
// keeps the name from another screenshot that is being saved at the same time.
func writeNew(name string, data []byte) error {
	lock, err := os.OpenFile(name+".lock", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = os.Lstat(name)
	if err == nil {
		err = fs.ErrExist
	} else if errors.Is(err, fs.ErrNotExist) {
		err = safefile.Write(name, data)
	}
	return errors.Join(err, lock.Close(), os.Remove(lock.Name()))
}
