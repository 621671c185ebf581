package cli

import (
	"embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"strings"
)

const module = "github.com/warren/warren"

//go:embed templates/new
var newGame embed.FS

type newCommand struct {
	Folder string `arg:"" help:"Where to write the game. Nothing in it is overwritten."`
	Engine string `type:"existingdir" placeholder:"FOLDER" help:"Build against this checkout of Warren. A program that was built from a checkout uses that one."`
}

func (n *newCommand) Run(s *session) error {
	folder, err := filepath.Abs(n.Folder)
	if err != nil {
		return err
	}
	files := map[string]string{}
	for _, name := range []string{"main.go", "coins.go", "coins_test.go", "levels/yard.txt"} {
		content, _ := newGame.ReadFile("templates/new/" + filepath.Base(name) + ".tmpl") // it is embedded
		files[name] = string(content)
	}
	n.addModule(files, "example.com/"+regexp.MustCompile(`[^a-z0-9]+`).ReplaceAllString("my-"+strings.ToLower(filepath.Base(folder)), "-"))
	if err := writeFiles(n.Folder, files, false); err != nil {
		return err
	}
	tidy := exec.Command("go", "mod", "tidy")
	tidy.Dir = folder
	if out, err := tidy.CombinedOutput(); err != nil {
		_, _ = fmt.Fprintf(s.log, "%sThe game is written, but `go mod tidy` has yet to succeed in its folder: %v\n", out, err)
	}
	_, err = fmt.Fprintf(s.out, "Wrote a game into %s. There, `go run .` plays it and `go test` tests it.\n", n.Folder)
	return err
}

// addModule adds a go.mod that asks for the Warren that this program was built from.
func (n *newCommand) addModule(files map[string]string, name string) {
	files["go.mod"], files["go.sum"] = fmt.Sprintf("module %s\n\ngo 1.26.0\n", strings.TrimRight(name, "-")), ""
	release := ""
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(info.Deps, &info.Main) {
			if m.Path == module && m.Replace == nil && m.Sum != "" { // it was downloaded
				release = m.Version
			}
		}
	}
	checkout := n.Engine
	if _, source, _, _ := runtime.Caller(0); checkout == "" && release == "" && filepath.IsAbs(source) {
		checkout = filepath.Join(filepath.Dir(source), "..", "..")
	}
	if sums, err := os.ReadFile(filepath.Join(checkout, "go.sum")); checkout != "" && (err == nil || n.Engine != "") {
		files["go.sum"] = string(sums)
		files["go.mod"] += fmt.Sprintf("\nrequire %s v0.0.0\n\nreplace %[1]s => %q\n", module, filepath.ToSlash(checkout))
	} else if release != "" {
		files["go.mod"] += fmt.Sprintf("\nrequire %s %s\n", module, release)
	}
}
