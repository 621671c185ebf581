package level

import (
	"bytes"
	"path"
	"regexp"
	"strings"
)

// format is a kind of world file.
type format struct {
	read func(*reader)
	// telltale matches a line that only this format has.
	telltale *regexp.Regexp
	// memoryPerByte is what a file takes while it is read, for a reader that does not count that itself.
	memoryPerByte int64
}

var (
	mapFormat    = format{read: readMap, telltale: regexp.MustCompile(`^(\{\s*($|"|//)|"classname")`), memoryPerByte: 20}
	objFormat    = format{read: readOBJ, telltale: regexp.MustCompile(`^(v[nt]?\s+[-+.\d]|f\s+-?\d|(mtllib|usemtl)\s)`)}
	sectorFormat = format{
		read:     readSectors,
		telltale: regexp.MustCompile(`^([-+.\d][-+.\d,;\sef]{4,}|(?i:numpollies|polygon|sector|include|material|player)\b)`),
	}
)

// chooseFormat goes by the first telltale line of a file, and by its name only if there is none.
func chooseFormat(name string, start []byte) format {
	for line := range bytes.FieldsFuncSeq(start, isLineEnd) {
		for _, f := range []format{mapFormat, objFormat, sectorFormat} {
			if f.telltale.Match(bytes.TrimSpace(line)) {
				return f
			}
		}
	}
	if strings.EqualFold(path.Ext(name), ".obj") {
		return objFormat
	}
	return sectorFormat
}
