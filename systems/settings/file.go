package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/internal/keys"
	"github.com/warren/warren/internal/text"
	"github.com/warren/warren/systems/internal/safefile"
)

// entry is a line to write, such as "fov" and "70", or "bind jump" and "space".
type entry struct{ name, value string }

func bindName(action c.Action) string { return "bind " + string(action) }

// line is a line of the file. One that was understood has a name, and a setting or else a binding.
type line struct {
	text string
	name string

	setting *setting
	value   float64
	binding *c.Binding
	keys    []string
}

// document is the whole file.
type document struct {
	lines   []line
	newline string
}

// readFile returns an empty document if there is no file. If the problems hold
// an error, the file was not read to its end.
func readFile(w ecs.World, name string) (document, text.Problems) {
	file := document{newline: "\n"}
	if _, err := os.Stat(name); errors.Is(err, fs.ErrNotExist) {
		return file, nil
	}
	problems := text.Read(text.Disk, name, func(scanner *text.Scanner) {
		if bytes.Contains(scanner.Peek(), []byte("\r\n")) {
			file.newline = "\r\n"
		}
		for scanner.Next() {
			var parsed line
			words, err := scanner.Words()
			if err == nil && len(words) > 0 {
				parsed, err = parseLine(w, words)
			}
			if err != nil {
				scanner.Warnf("the line is ignored: %v", err)
			}
			parsed.text = string(scanner.Bytes())
			file.lines = append(file.lines, parsed)
		}
	})
	return file, problems
}

func parseLine(w ecs.World, words []string) (line, error) {
	isSeparator := func(r rune) bool { return r == '=' || r == ':' || r == ',' || text.IsBlank(r) }
	whole := strings.TrimFunc(strings.ToLower(strings.Join(words, " ")), isSeparator)
	end := strings.IndexFunc(whole, isSeparator)
	if end < 0 {
		return line{}, errors.New("a setting is a name and a value")
	}
	name := whole[:end]
	value := strings.TrimLeftFunc(whole[end:], isSeparator)
	if name == "bind" {
		fields := strings.FieldsFunc(value, isSeparator)
		return parseBinding(c.Controls.Get(w), fields[0], fields[1:])
	}
	names := []string{"bind"}
	for _, setting := range allSettings {
		if setting.name == name {
			return setting.parse(strings.Fields(value))
		}
		names = append(names, setting.name)
	}
	return line{}, errors.New("there is no setting " + text.Quote(name) + text.Suggest(name, names))
}

func parseBinding(controls *c.ControlsData, action string, keyNames []string) (line, error) {
	i := slices.IndexFunc(controls.Bindings, func(b c.Binding) bool {
		return strings.EqualFold(string(b.Action), action)
	})
	if i < 0 {
		return line{}, errors.New("there is no action " + text.Quote(action) + text.Suggest(action, controls.Actions()))
	}
	for _, key := range keyNames {
		if err := keys.Check(key); err != nil {
			return line{}, err
		}
	}
	binding := &controls.Bindings[i]
	return line{name: bindName(binding.Action), binding: binding, keys: keyNames}, nil
}

var switchWords = map[string]float64{
	"on": on, "yes": on, "true": on, "1": on,
	"off": off, "no": off, "false": off, "0": off,
}

func (s *setting) parse(words []string) (line, error) {
	if s.isSwitch {
		value, ok := switchWords[words[0]]
		if !ok {
			return line{}, fmt.Errorf("%s is on or off", s.name)
		}
		return line{name: s.name, setting: s, value: value}, nil
	}
	numbers, _, err := text.Numbers(words)
	if err != nil || len(numbers) != 1 || numbers[0] < s.low || numbers[0] > s.high {
		return line{}, fmt.Errorf("%s is a number from %v to %v", s.name, s.low, s.high)
	}
	return line{name: s.name, setting: s, value: numbers[0]}, nil
}

func (s *store) applyFile(w ecs.World) text.Problems {
	file, problems := readFile(w, s.file)
	for _, line := range file.lines {
		switch {
		case line.setting != nil:
			line.setting.set(w, line.value)
			s.values[line.setting] = line.value
		case line.binding == nil:
		case line.binding.Debug && len(line.keys) == 0:
			// The menu has no way to give a debug action its keys back.
		default:
			line.binding.Keys = line.keys // not by Bind, which would give a debug action to the player
		}
	}
	return problems
}

// updateFile changes some lines of the file as it is now, which may not be as it was at the start.
func updateFile(w ecs.World, name string, changes []entry) error {
	file, problems := readFile(w, name)
	if err := problems.Err(); err != nil {
		return fmt.Errorf("%s could not be read", name)
	}
	for _, change := range changes {
		file.set(change)
	}
	var content strings.Builder
	for _, line := range file.lines {
		content.WriteString(line.text + file.newline)
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	return safefile.Write(name, []byte(content.String()))
}

// set rewrites the last line that has the entry's name, which is the one that counts, or else adds a line.
func (d *document) set(change entry) {
	statement := strings.TrimSpace(change.name + " " + change.value)
	for i, old := range slices.Backward(d.lines) {
		if old.name == change.name {
			d.lines[i].text = statement + trailingComment(old.text)
			return
		}
	}
	d.lines = append(d.lines, line{text: statement, name: change.name})
}

// trailingComment returns the comment at the end of a line, with the space before it.
func trailingComment(line string) string {
	start := len(line)
	for _, mark := range []string{"#", "//"} {
		if at := strings.Index(line[:start], mark); at >= 0 {
			start = at
		}
	}
	if start == len(line) {
		return ""
	}
	statement := strings.TrimRightFunc(line[:start], text.IsBlank)
	return line[len(statement):]
}
