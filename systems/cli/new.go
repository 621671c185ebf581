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
	Engine string `type:"existingdir" placeholder:"FOLDER" help:"Build against this checkout of Warren. A program that was built from a checkout uses that one."` //nolint:lll // a tag cannot be split
}

func (n *newCommand) Run(s *session) error {
	folder, err := filepath.Abs(n.Folder)
	if err != nil {
		return err
	}
	var files []newFile
	for _, name := range []string{"main.go", "coins.go", "coins_test.go", "levels/yard.txt"} {
		content, _ := newGame.ReadFile("templates/new/" + filepath.Base(name) + ".tmpl") // it is embedded
		files = append(files, newFile{name: name, content: string(content)})
	}
	goMod, goSum := n.moduleFiles(moduleName(folder))
	files = append(files, newFile{name: "go.mod", content: goMod}, newFile{name: "go.sum", content: goSum})
	if err := writeFiles(n.Folder, files); err != nil {
		return err
	}
	// The game imports this package, which depends on every module that the rest of
	// Warren does. So what tidy lists is enough for whatever the game imports later.
	tidy := exec.Command("go", "mod", "tidy")
	tidy.Dir = n.Folder
	if out, err := tidy.CombinedOutput(); err != nil {
		_, _ = fmt.Fprintf(s.log, "%sThe game is written, but `go mod tidy` has yet to succeed in its folder: %v\n",
			out, err)
	}
	_, err = fmt.Fprintf(s.out, "Wrote a game into %s. There, `go run .` plays it and `go test` tests it.\n", n.Folder)
	return err
}

func moduleName(folder string) string {
	name := regexp.MustCompile(`[^a-z0-9]+`).ReplaceAllString("my-"+strings.ToLower(filepath.Base(folder)), "-")
	return "example.com/" + strings.TrimRight(name, "-")
}

// moduleFiles returns a go.mod that asks for the Warren that this program was built from, and its go.sum.
func (n *newCommand) moduleFiles(name string) (goMod, goSum string) {
	goMod = fmt.Sprintf("module %s\n\ngo 1.27.0\n", name)
	version := downloadedVersion()
	checkout := n.Engine
	if checkout == "" && version == "" {
		checkout = sourceCheckout()
	}
	switch {
	case checkout != "":
		sums, _ := os.ReadFile(filepath.Join(checkout, "go.sum")) // without them, tidy fetches them
		goSum = string(sums)
		goMod += fmt.Sprintf("\nrequire %s v0.0.0\n\nreplace %[1]s => %q\n", module, filepath.ToSlash(checkout))
	case version != "":
		goMod += fmt.Sprintf("\nrequire %s %s\n", module, version)
	}
	return goMod, goSum
}

// downloadedVersion returns the version of Warren in this program, if Go downloaded it.
func downloadedVersion() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return ""
	}
	for _, m := range append(info.Deps, &info.Main) {
		if m.Path == module && m.Replace == nil && m.Sum != "" {
			return m.Version
		}
	}
	return ""
}

// sourceCheckout returns the checkout that this program was built from, if it is still there.
func sourceCheckout() string {
	_, source, _, _ := runtime.Caller(0)
	checkout := filepath.Join(filepath.Dir(source), "..", "..")
	if !filepath.IsAbs(source) || !exists(filepath.Join(checkout, "go.sum")) {
		return ""
	}
	return checkout
}
