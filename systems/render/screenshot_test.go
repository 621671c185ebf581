//go:build cgo

package render

import (
	"image"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

var noon = time.Date(2026, 1, 2, 12, 0, 0, 0, time.UTC)

func TestAScreenshotReplacesNoFile(t *testing.T) {
	folder := t.TempDir()
	taken := filepath.Join(folder, "screenshot-2026-01-02-120000-1.png")
	if err := os.WriteFile(taken, []byte("mine"), 0o666); err != nil {
		t.Fatal(err)
	}
	const shots = 8
	var saving sync.WaitGroup
	for range shots {
		saving.Go(func() {
			if _, err := saveScreenshot(folder, image.NewRGBA(image.Rect(0, 0, 4, 4)), noon); err != nil {
				t.Error(err)
			}
		})
	}
	saving.Wait()
	files, _ := os.ReadDir(folder)
	if kept, _ := os.ReadFile(taken); string(kept) != "mine" || len(files) != 1+shots {
		t.Errorf("got %q and the files %v, want \"mine\" and %d more", kept, files, shots)
	}
}

// watchedPicture calls look as its encoding begins.
type watchedPicture struct {
	image.Image
	look func()
}

func (p watchedPicture) Opaque() bool {
	p.look()
	return true
}

func TestAScreenshotHasNoFileUntilItIsWhole(t *testing.T) {
	folder, looked := t.TempDir(), false
	picture := watchedPicture{image.NewRGBA(image.Rect(0, 0, 4, 4)), func() {
		looked = true
		if files, _ := os.ReadDir(folder); len(files) > 0 {
			t.Errorf("got %v while the picture is encoded, want no file", files)
		}
	}}
	if _, err := saveScreenshot(folder, picture, noon); err != nil || !looked {
		t.Errorf("got the error %v and looked %v, want none and true", err, looked)
	}
}
