package level

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/warren/warren/engine/level/internal/load"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/internal/text"
)

// Files returns the paths on disk of the files that the last Load read, and of
// those that it looked for and did not find.
func (l *Loader) Files() []string {
	files := map[string]bool{}
	for key := range l.textures.ByFile.All {
		files[key] = true
	}
	for key, f := range l.files {
		files[key] = true
		for _, used := range f.uses {
			files[used] = true
		}
	}
	return slices.Sorted(maps.Keys(files))
}

// Folders returns the folders on disk in which a change may alter the last level
// loaded. Some may not exist, and some may be reached through links.
func (l *Loader) Folders() []string {
	folders := map[string]bool{}
	for _, folder := range l.folders {
		folders[folder] = true
	}
	for _, file := range l.Files() {
		folders[filepath.Dir(file)] = true
	}
	// A key has its folder's links resolved, but a link may be changed to lead elsewhere.
	asNamed := map[string]bool{}
	for _, f := range l.files {
		asNamed[filepath.Dir(f.Path)] = true
	}
	for folder := range asNamed {
		if absolute, err := filepath.Abs(folder); err == nil {
			folders[absolute] = true
		}
	}
	disk := load.NewFinder(text.Disk)
	for _, folder := range slices.Collect(maps.Keys(folders)) {
		if other, ok := inOtherCase(disk, folder); ok {
			folders[other] = true
		}
	}
	return slices.Sorted(maps.Keys(folders))
}

// inOtherCase returns as much of a folder's path as exists, if that is spelt in another letter case.
func inOtherCase(disk *load.Finder, folder string) (other string, ok bool) {
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if found, err := disk.Find(filepath.ToSlash(folder)); err == nil {
			other = filepath.FromSlash(found)
			return other, other != folder
		}
	}
	return "", false
}

// Forget makes the next Load read again whatever depends on some files, or on
// anything inside some folders. It reports whether anything might. All other files are kept as they are.
func (l *Loader) Forget(paths ...string) (affected bool) {
	changed := pathSet{}
	for _, name := range paths {
		changed[strings.ToLower(name)] = true
		if slices.Contains(l.folders, filepath.Dir(name)) && isWorldName(filepath.Base(name)) {
			affected = true
		}
	}
	if slices.ContainsFunc(l.folders, changed.covers) {
		affected = true
	}
	l.files = maps.Clone(l.files) // the last Level still has them
	for key, f := range l.files {
		if changed.covers(key) || slices.ContainsFunc(f.uses, changed.covers) {
			delete(l.files, key)
			affected = true
		}
	}
	for key, loaded := range maps.Collect(l.textures.ByFile.All) {
		if changed.covers(key) {
			l.retexture(key, loaded.Texture)
			affected = true
		}
	}
	return affected
}

// pathSet holds paths in lower case, since files are found in any.
type pathSet map[string]bool

// covers reports whether the set holds a path, or a folder that it is in.
func (s pathSet) covers(path string) bool {
	path = strings.ToLower(path)
	for !s[path] {
		parent := filepath.Dir(path)
		if parent == path {
			return false
		}
		path = parent
	}
	return true
}

// retexture swaps a picture in every file that shows it, which is much quicker
// than reading them again. If the new picture is broken, they are read again so as to report it.
func (l *Loader) retexture(key string, old *mesh.Texture) {
	l.textures.ByFile.Delete(key)
	if old == nil {
		return
	}
	fresh, err := LoadTexture(text.Disk, key)
	if err == nil {
		l.textures.ByFile.Get(key, func() load.LoadedTexture { return load.LoadedTexture{Texture: fresh} })
	}
	swapped := map[*mesh.Material]*mesh.Material{}
	swap := func(m *mesh.Material) *mesh.Material {
		if m.Texture != old {
			return m
		}
		if swapped[m] == nil {
			swapped[m] = new(*m)
			swapped[m].Texture = fresh
		}
		return swapped[m]
	}
	for name, f := range l.files {
		onSurface, elsewhere := f.usesTexture(old)
		if elsewhere || onSurface && err != nil {
			delete(l.files, name)
		} else if onSurface {
			l.files[name] = f.withMaterials(swap)
		}
	}
}

// usesTexture reports whether a file has a texture as a surface's color, and whether as a sky or another map.
func (f *File) usesTexture(t *mesh.Texture) (onSurface, elsewhere bool) {
	elsewhere = f.contents.Environment.Sky != nil && f.contents.Environment.Sky.Texture == t
	for m := range load.Materials(f.Sectors) {
		onSurface = onSurface || m.Texture == t
		maps := m.Textures()
		elsewhere = elsewhere || slices.Contains(maps[1:], t)
	}
	return onSurface, elsewhere
}

// withMaterials returns a copy of the file in which swap has replaced the materials.
func (f *File) withMaterials(swap func(*mesh.Material) *mesh.Material) *File {
	other := *f
	other.Sectors = slices.Clone(f.Sectors)
	other.contents.Sectors = other.Sectors
	copies := map[*Sector]*Sector{}
	for i, s := range f.Sectors {
		own := new(*s)
		own.Parent = copies[s.Parent]
		if s.Mesh != nil {
			own.Mesh = s.Mesh.Recolored(swap)
		}
		copies[s], other.Sectors[i] = own, own
	}
	return &other
}
