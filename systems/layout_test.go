package systems_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/warren/warren/"

// allowed reports whether the package in a folder may import another.
func allowed(from, to string) bool {
	layers := []string{"engine", "components", "systems"}
	layer := func(folder string) int {
		if strings.HasPrefix(folder, "internal/") {
			return 0 // libraries that engine shares with the layers above it
		}
		if i := slices.Index(layers, strings.Split(folder, "/")[0]); i >= 0 {
			return i
		}
		return len(layers)
	}
	own, isOwn := strings.CutPrefix(to, module)
	switch {
	case strings.HasPrefix(to, "github.com/go-gl/gl/"):
		return from == "engine/internal/gpu"
	case strings.HasPrefix(to, "github.com/go-gl/glfw/"):
		return from == "internal/window"
	case !isOwn:
		return true
	case from == "engine/render" && strings.HasPrefix(own, "engine/ecs"):
		return false // the renderer knows no entities
	case strings.HasPrefix(own, "systems/internal/"):
		return strings.HasPrefix(from, "systems") // libraries that the plugins share
	case strings.HasPrefix(from, "systems/") && strings.HasPrefix(own, "systems"):
		return strings.HasPrefix(from, "systems/cli") || from == "systems/playtest" // these two put the others together
	}
	return layer(own) <= layer(from)
}

func TestImportsRunOneWay(t *testing.T) {
	checked := 0
	err := fs.WalkDir(os.DirFS(".."), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), "../"+name, nil, parser.ImportsOnly)
		for _, spec := range file.Imports {
			checked++
			if !allowed(path.Dir(name), strings.Trim(spec.Path.Value, `"`)) {
				t.Errorf("%s may not import %s", name, spec.Path.Value)
			}
		}
		return err
	})
	if err != nil || checked == 0 {
		t.Fatal(checked, err)
	}
}
