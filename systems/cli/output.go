package cli

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"regexp"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/internal/text"
	"github.com/warren/warren/systems/internal/levels"
	"github.com/warren/warren/systems/internal/safefile"
	"github.com/warren/warren/systems/save"
)

// fileKind is a kind of file that a command writes.
type fileKind struct {
	name string // with its article, for messages
	// matches reports whether a file that is not empty is of this kind, by what it holds.
	matches func(path string) bool
}

var (
	pictureKind    = fileKind{"a PNG or JPEG picture", isPicture}
	profileKind    = fileKind{"a CPU profile", isProfile}
	saveKind       = fileKind{"a saved game", func(path string) bool { return save.Check(path) == nil }}
	gameConfigKind = fileKind{"a TrenchBroom game configuration", startMatches(`"(fileformats|entities)"\s*:`)}
	fgdKind        = fileKind{"an FGD file", startMatches(`(?im)^\s*@(\w+class|include)\b`)}
)

// outputs are the files that a command is going to write.
type outputs struct {
	kind  fileKind
	paths []string
}

// oneOutput returns the outputs of a flag, which are none if it is not given.
func oneOutput(kind fileKind, path string) outputs {
	if path == "" {
		return outputs{}
	}
	return outputs{kind, []string{path}}
}

// check returns an error unless each file can be written, and would replace
// neither one of the inputs nor a file of another kind.
func (o outputs) check(inputs ...string) error {
	for _, path := range o.paths {
		for _, input := range inputs {
			if isSameFile(path, input) {
				return inputError(path)
			}
		}
		if err := o.kind.checkReplaceable(path); err != nil {
			return err
		}
	}
	return nil
}

// checkAgainstLevel returns an error if one of the files is part of the level last loaded.
func (o outputs) checkAgainstLevel(loader *level.Loader) error {
	if path, found := loader.Reads(o.paths...); found {
		return inputError(path)
	}
	return nil
}

// Build adds the system "cli.outputs", which stops the app once it has gone to a level that reads one of the files.
func (o outputs) Build(app *engine.App) error {
	if len(o.paths) == 0 {
		return nil
	}
	var conflict error
	c.LevelLoaded.Subscribe(app.World, func(w ecs.World, event c.LevelEvent) {
		// The first level is checked as it is read. In a window, live reload has the loader from then on.
		if event.Cause == c.GameStarted || c.Display.Get(w).Windowed || conflict != nil {
			return
		}
		if loader, _ := levels.Of(w).CurrentLoader(); loader != nil {
			conflict = o.checkAgainstLevel(loader)
		}
	})
	app.Add(engine.System{Name: "cli.outputs", Stage: engine.Update, Run: func(*engine.App) error { return conflict }})
	return nil
}

// inputError is a text.Problems, so that it reads the same when a system returns it.
func inputError(path string) error {
	return text.Problems{text.Place{File: path}.Problem(text.Error, "not written, since this command reads it")}
}

func isSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func (k fileKind) checkReplaceable(path string) error {
	if safefile.IsStream(path) {
		return nil
	}
	info, err := os.Stat(path)
	if err == nil && (info.IsDir() || info.Size() > 0 && !k.matches(path)) {
		return k.mismatch(path)
	}
	return safefile.Check(path)
}

func (k fileKind) mismatch(path string) error {
	return fmt.Errorf("cannot replace %s: it is not %s", path, k.name)
}

// sniffLength is how much of a file is read to tell its kind.
const sniffLength = 64 << 10

// readStart returns the start of a file, or nothing if it cannot be read.
func readStart(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	start, _ := io.ReadAll(io.LimitReader(file, sniffLength)) // what was read is enough to judge by
	return start
}

func startMatches(pattern string) func(path string) bool {
	return func(path string) bool { return regexp.MustCompile(pattern).Match(readStart(path)) }
}

func isPicture(path string) bool {
	const pngSignature, jpegSignature = "\x89PNG\r\n\x1a\n", "\xff\xd8\xff"
	start := readStart(path)
	return bytes.HasPrefix(start, []byte(pngSignature)) || bytes.HasPrefix(start, []byte(jpegSignature))
}

// isProfile reports whether a file is a gzipped protocol buffer whose table of
// strings holds the unit of a CPU profile.
func isProfile(path string) bool {
	const (
		unitEntry  = "\x32\x0bnanoseconds" // field 6, of 11 bytes
		maxProfile = 64 << 20
		// A profile has no signature, but its first byte is the tag of one of these fields.
		firstTags = "\x0a\x48"
	)
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return false
	}
	data, err := io.ReadAll(io.LimitReader(unzipped, maxProfile))
	return err == nil && bytes.Contains(data, []byte(unitEntry)) && bytes.ContainsAny(data[:1], firstTags)
}
