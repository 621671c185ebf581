package load

import (
	"path"
	"path/filepath"
	"strings"
)

// Paths are kept with forward slashes, for package path. A Windows network path
// keeps the backslashes of its volume, as in \\server\share/maps/a.txt. Windows accepts
// that form. With forward slashes, package path would shorten the leading // to /.

// UNCVolume returns the \\server\share that a kept path starts with, if any.
func UNCVolume(name string) string {
	if !strings.HasPrefix(name, `\\`) {
		return ""
	}
	volume, _, _ := strings.Cut(name, "/")
	return volume
}

// CleanPath returns a path in the form that is kept.
func CleanPath(name string) string { return cleanPath(name, onWindows) }

// cleanPath is CleanPath for any system. With windows set, either slash may be written for the other.
func cleanPath(name string, windows bool) string {
	if !windows && !strings.HasPrefix(name, `\\`) {
		return path.Clean(name)
	}
	name = strings.ReplaceAll(name, `\`, "/")
	// Package os puts back the prefixes of long paths, which do not take forward slashes.
	if rest, ok := strings.CutPrefix(name, "//?/UNC/"); ok {
		name = "//" + rest
	} else if rest, ok := strings.CutPrefix(name, "//?/"); ok && hasDrive(rest) {
		name = rest
	}
	if hasDrive(name) {
		return name[:2] + path.Clean(name[2:])
	}
	rest, ok := strings.CutPrefix(name, "//")
	server, rest, _ := strings.Cut(rest, "/")
	share, rest, _ := strings.Cut(strings.TrimLeft(rest, "/"), "/")
	if !ok || server == "" || share == "" {
		return path.Clean(name)
	}
	return `\\` + server + `\` + share + strings.TrimSuffix(path.Clean("/"+rest), "/")
}

// hasDrive reports whether a path starts as C:/ does.
func hasDrive(name string) bool { return len(name) >= 3 && name[1:3] == ":/" }

const onWindows = filepath.Separator == '\\'

// Relative resolves a name that is written in the file from, against that file's folder. Either slash may be used.
func Relative(from, name string) string {
	if strings.HasPrefix(name, `\\`) {
		return cleanPath(name, true)
	}
	name = strings.ReplaceAll(name, `\`, "/")
	if path.IsAbs(name) || filepath.IsAbs(name) {
		return cleanPath(name, onWindows)
	}
	return cleanPath(strings.TrimSuffix(path.Dir(from), "/")+"/"+name, onWindows)
}

// Stem returns the name of a file without its folder and extension.
func Stem(name string) string {
	base := path.Base(name)
	return strings.TrimSuffix(base, path.Ext(base))
}
