package save

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/warren/warren/internal/text"
	"github.com/warren/warren/systems/internal/levels"
)

const (
	format  = "warren-save"
	version = 2
)

// maxSize is the size of the largest save, in bytes. Reading one takes several times as much memory.
const maxSize = 256 << 20

// envelope is the outermost object of every version.
type envelope struct {
	Format  string          `json:"format"`
	Version int             `json:"version"`
	Sum     string          `json:"sha256"`
	Game    json.RawMessage `json:"game"`
}

func checksum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func encode(game *levels.Game) ([]byte, error) {
	payload, err := json.Marshal(game)
	if err != nil {
		return nil, err
	}
	data, err := json.Marshal(envelope{format, version, checksum(payload), payload})
	if len(data) > maxSize {
		return nil, fmt.Errorf("it would be over the limit of %d MiB", maxSize>>20)
	}
	return data, err
}

// open reads a save of any version up to this one.
func open(name string) (*levels.Game, error) {
	data, err := readFile(name)
	if err != nil {
		return nil, err
	}
	if start := bytes.TrimSpace(data); len(start) > 0 && start[0] != '{' {
		return nil, fmt.Errorf("%s is not a saved game", name)
	}
	damaged := fmt.Errorf("%s is damaged, or is not a saved game", name)
	var file envelope
	err = json.Unmarshal(data, &file)
	if file.Format == format && file.Version > version {
		return nil, fmt.Errorf("%s was saved by a newer version of the game (format %d; this one reads %d)",
			name, file.Version, version)
	}
	var compact bytes.Buffer
	if err != nil || file.Format != format || json.Compact(&compact, file.Game) != nil {
		return nil, damaged
	}
	if file.Version < 1 || checksum(compact.Bytes()) != file.Sum {
		return nil, damaged
	}

	game := &levels.Game{}
	if file.Version == 1 {
		game, err = levels.FromVersion1(file.Game)
	} else {
		err = json.Unmarshal(file.Game, game)
	}
	if err != nil {
		return nil, damaged
	}
	return game, nil
}

// readFile returns a file as UTF-8, also if an editor has saved it with a byte-order mark.
func readFile(name string) ([]byte, error) {
	file, err := text.Open(text.Disk, name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	if info, err := file.Stat(); err == nil && info.Size() > maxSize {
		return nil, fmt.Errorf("%s is over the limit of %d MiB for a saved game", name, maxSize>>20)
	}
	return io.ReadAll(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
}
