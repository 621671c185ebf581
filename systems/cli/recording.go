package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/warren/warren/engine/script"
	"github.com/warren/warren/internal/text"
	"github.com/warren/warren/systems/internal/safefile"
)

var scriptKind = fileKind{"an input script", isScript}

// isScript reports whether a file is an input script. Levels and paths are lines
// that start with numbers too, but they go on with numbers and not with actions.
func isScript(path string) bool {
	steps, problems := script.Load(text.Disk, path)
	if len(steps) == 0 || problems.Err() != nil {
		return false
	}
	hasInput := false
	for _, step := range steps {
		if slices.ContainsFunc(step.Held, func(h script.Hold) bool { return text.StartsNumber(string(h.Action)) }) {
			return false
		}
		hasInput = hasInput || len(step.Held) > 0 || step.Look != script.Look{}
	}
	return hasInput || len(problems) == 0 // words above bare numbers could be anything
}

// recording is the file of walk --record. It takes the place of an earlier one
// only once the game is running. From then on each line goes straight to the
// file, so that a crash or a kill leaves a whole script.
type recording struct {
	path    string
	pending []byte // what was written before start
	file    *os.File
	size    int64 // of the whole lines in the file
}

// start replaces the earlier recording, unless it has words that are not this
// game's actions: a list such as "2 eggs" only looks like a script.
func (r *recording) start(actions []script.Action) (err error) {
	if safefile.IsStream(r.path) {
		r.file, err = os.OpenFile(r.path, os.O_WRONLY|os.O_APPEND, 0)
		if err == nil {
			_, err = r.file.Write(r.pending)
		}
		return err
	}
	earlier, _ := script.Load(text.Disk, r.path) // there may be none
	if earlier.Check(actions) != nil {
		return fmt.Errorf("%w for this game", scriptKind.mismatch(r.path))
	}
	if err := safefile.Write(r.path, r.pending); err != nil {
		return err
	}
	r.size = int64(len(r.pending))
	r.file, err = os.OpenFile(r.path, os.O_WRONLY, 0)
	if err == nil {
		_, err = r.file.Seek(r.size, io.SeekStart)
	}
	return err
}

// Write adds whole lines.
func (r *recording) Write(lines []byte) (int, error) {
	if r.file == nil {
		r.pending = append(r.pending, lines...)
		return len(lines), nil
	}
	n, err := r.file.Write(lines)
	if err != nil && n > 0 && !safefile.IsStream(r.path) {
		return 0, errors.Join(err, r.file.Truncate(r.size)) // half a line would not play
	}
	r.size += int64(n)
	return n, err
}

func (r *recording) close() error {
	if r.file == nil {
		return nil
	}
	return r.file.Close()
}
