package level_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/level/internal/leveltest"
)

func TestWhichFilesALevelIsReadFrom(t *testing.T) {
	root := t.TempDir()
	err := os.CopyFS(root, leveltest.Files(
		"world/a.txt", "MATERIAL m texture=../wall.png\n"+leveltest.Triangle,
		"wall.png", leveltest.GrayPNG(16, 8),
		"copy.png", leveltest.GrayPNG(16, 8)))
	if err != nil {
		t.Fatal(err)
	}
	var loader level.Loader
	if _, err := loader.Load(filepath.Join(root, "world")); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{
		"world/a.txt":   true,
		"wall.png":      true,
		"copy.png":      false,
		"world/new.txt": true, // once made, it would be part of the folder
		"world/new.png": false,
		"new.txt":       false,
	} {
		if _, got := loader.Reads(filepath.Join(root, name)); got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}
