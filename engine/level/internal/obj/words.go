package obj

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/warren/warren/engine/level/internal/desc"
	"github.com/warren/warren/internal/text"
)

// This file splits the lines of OBJ and MTL files. After numbers a # starts a
// comment, but in a name it may not: 3ds Max calls a material "Material #25".

// cutWord splits a line into its first word and the rest. A comment line has neither.
func cutWord(line []byte) (word, rest []byte) {
	if len(line) > 2 && line[0] >= 'a' && line[0] <= 'z' { // the usual lines, quickly
		if line[1] == ' ' {
			return line[:1], line[2:]
		}
		if line[2] == ' ' && line[1] >= 'a' && line[1] <= 'z' {
			return line[:2], line[3:]
		}
	}
	line = bytes.TrimFunc(line, text.IsBlank)
	if bytes.HasPrefix(line, []byte("#")) || bytes.HasPrefix(line, []byte("//")) {
		return nil, nil
	}
	if end := bytes.IndexFunc(line, text.IsBlank); end >= 0 {
		return line[:end], bytes.TrimFunc(line[end:], text.IsBlank)
	}
	return line, nil
}

// nameOf returns the rest of a line as a name, with any comment still on it.
func nameOf(rest []byte) string {
	name := strings.TrimFunc(string(rest), text.IsBlank)
	if quoted, ok := strings.CutPrefix(name, `"`); ok {
		if inside, after, closed := strings.Cut(quoted, `"`); closed && withoutComment(after) == "" {
			return inside
		}
	}
	return name
}

// withoutComment cuts a name at a # that stands alone, which is all but surely a comment.
func withoutComment(name string) string {
	for i := range len(name) {
		if name[i] == '#' && (i == 0 || name[i-1] <= ' ') && (i+1 == len(name) || name[i+1] <= ' ') {
			return strings.TrimSpace(name[:i])
		}
	}
	return name
}

// interpretations returns what a name may mean: all of it, then less and less of it,
// as each # after a blank is taken for the start of a comment.
func interpretations(name string) []string {
	const maxNames = 4
	list := []string{name}
	for i := len(name) - 1; i > 0 && len(list) < maxNames; i-- {
		if name[i] == '#' && name[i-1] <= ' ' {
			list = append(list, nameOf([]byte(name[:i])))
		}
	}
	return list
}

// beforeComment returns the part of a line that comes before its comment.
func beforeComment(rest []byte) []byte {
	for i, c := range rest {
		// Windows programs write what is not a number as 1.#QNAN or -1.#IND.
		notANumber := i > 0 && rest[i-1] == '.' && i+1 < len(rest) && bytes.IndexByte([]byte("QSI"), rest[i+1]) >= 0
		slashes := c == '/' && i > 0 && rest[i-1] <= ' ' && bytes.HasPrefix(rest[i:], []byte("//"))
		if c == '#' && !notANumber || slashes {
			return rest[:i]
		}
	}
	return rest
}

// readNumbers reads from minimum to len(dst) numbers into dst. With an error, it
// returns those that come before what is wrong.
func readNumbers(rest []byte, dst []float64, minimum int) ([]float64, error) {
	n := text.Plain(rest, dst)
	var err error
	if n < 0 {
		n, err = numbersFromWords(rest, dst)
	}
	for i, x := range dst[:n] {
		if !(x <= desc.MaxCoordinate && x >= -desc.MaxCoordinate) {
			return dst[:i], desc.CheckCoordinates(dst[i:n])
		}
	}
	if err == nil && n < minimum {
		err = fmt.Errorf("the line has %s, and needs %d. Is the file cut off?", desc.Plural(n, "number"), minimum)
	}
	return dst[:n], err
}

// numbersFromWords is readNumbers for a line that is more than plain numbers.
func numbersFromWords(rest []byte, dst []float64) (int, error) {
	rest = beforeComment(rest)
	if n := text.Plain(rest, dst); n >= 0 {
		return n, nil
	}
	words := strings.FieldsFunc(string(rest), text.IsBlank)
	words = words[:min(len(words), len(dst)+1)]
	numbers, others, err := text.Numbers(words)
	for valid := len(words) - 1; err != nil && numbers == nil; valid-- {
		numbers, _, _ = text.Numbers(words[:valid]) // no words give an empty list
	}
	switch {
	case err != nil:
	case len(numbers) > len(dst):
		err = fmt.Errorf("the line has more than %s", desc.Plural(len(dst), "number"))
	case len(others) > 0:
		err = fmt.Errorf("%s is not a number", text.Quote(others[0]))
	}
	return copy(dst, numbers), err
}
