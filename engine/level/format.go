package level

import (
	"bytes"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/warren/warren/engine/level/internal/gltf"
	"github.com/warren/warren/engine/level/internal/load"
	"github.com/warren/warren/engine/level/internal/obj"
	"github.com/warren/warren/engine/level/internal/quake"
	"github.com/warren/warren/engine/level/internal/sector"
)

// formats lists every kind of world file, in the order that their patterns are tried. See docs/formats.md.
var formats = []*load.Format{
	&quake.Format,
	&obj.Format,
	&sector.Format,
	&gltf.Format,
}

// chooseFormat goes by the first line that matches a format's pattern, and by the file's name if none does.
func chooseFormat(name string, start func() []byte) *load.Format {
	// These are not among the formats, so that a folder may hold one beside its export.
	if hasExtensionOf(&gltf.ProjectFormat, name) {
		return &gltf.ProjectFormat
	}
	named := formatOfExtension(name)
	if named != nil && named.Pattern == nil {
		return named
	}
	for line := range load.Lines(start()) {
		for _, format := range formats {
			if format.Pattern != nil && format.Pattern.Match(bytes.TrimSpace(line)) {
				return format
			}
		}
	}
	if named != nil && !named.NeedsPattern {
		return named
	}
	return &sector.Format
}

// formatOfExtension returns the format that a file's name suggests, or nil.
func formatOfExtension(name string) *load.Format {
	for _, format := range formats {
		if hasExtensionOf(format, name) {
			return format
		}
	}
	return nil
}

func hasExtensionOf(format *load.Format, name string) bool {
	return slices.Contains(format.Extensions, strings.ToLower(path.Ext(name)))
}

// isWorldName reports whether a folder stands for a file of that name. Hidden files belong to editors and systems.
func isWorldName(name string) bool {
	return formatOfExtension(name) != nil && !strings.HasPrefix(name, ".")
}

// worldFilesIn returns the world files that a folder stands for, in order of name.
func worldFilesIn(fsys fs.FS, folder string) ([]string, error) {
	entries, err := fs.ReadDir(fsys, folder)
	var names []string
	for _, e := range entries {
		if !e.IsDir() && isWorldName(e.Name()) {
			names = append(names, path.Join(folder, e.Name()))
		}
	}
	return names, err
}
