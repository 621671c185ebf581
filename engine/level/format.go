package level

import (
	"bytes"
	"path"
	"regexp"
	"strings"
)

// The first line that one of these matches says what a file is.
var formats = []struct {
	telltale *regexp.Regexp
	read     func(*reader)
}{
	{regexp.MustCompile(`^(\{\s*($|"|//)|"classname")`), readMap},
	{regexp.MustCompile(`^(v[nt]?\s+[-+.\d]|f\s+-?\d|(mtllib|usemtl)\s)`), readOBJ},
	{regexp.MustCompile(`^([-+.\d][-+.\d,;\sef]{4,}|(?i:numpollies|polygon|sector|include|material|player)\b)`), readSectors},
}

// chooseFormat goes by what a file starts with, and by its name only if that says nothing.
func chooseFormat(name string, start []byte) func(*reader) {
	for line := range bytes.FieldsFuncSeq(start, func(r rune) bool { return r == '\n' || r == '\r' }) {
		for _, f := range formats {
			if f.telltale.Match(bytes.TrimSpace(line)) {
				return f.read
			}
		}
	}
	if strings.EqualFold(path.Ext(name), ".obj") {
		return readOBJ
	}
	return readSectors
}
