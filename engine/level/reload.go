package level

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/engine/text"
)

// Folders returns the folders on disk in which a change may alter the last level loaded.
func (l *Loader) Folders() []string {
	folders := map[string]bool{}
	for _, folder := range l.folders {
		folders[folder] = true
	}
	for key := range l.textures.values {
		folders[filepath.Dir(key)] = true
	}
	for key, f := range l.files {
		folders[filepath.Dir(key)] = true
		for _, used := range f.uses {
			folders[filepath.Dir(used)] = true
		}
	}
	return slices.Sorted(maps.Keys(folders))
}

// Forget makes the next Load read again whatever depends on some files in the
// Folders. It reports whether anything might. All other files are kept as they are.
func (l *Loader) Forget(paths ...string) (matters bool) {
	changed := map[string]bool{}
	for _, name := range paths {
		changed[strings.ToLower(name)] = true
		matters = matters || slices.Contains(l.folders, filepath.Dir(name)) && isWorldName(filepath.Base(name))
	}
	hit := func(key string) bool { return changed[strings.ToLower(key)] }
	l.files = maps.Clone(l.files) // the last Level still has them
	for key, load := range maps.Clone(l.textures.values) {
		if hit(key) {
			l.retexture(key, load().texture)
			matters = true
		}
	}
	for key, f := range l.files {
		if hit(key) || slices.ContainsFunc(f.uses, hit) {
			delete(l.files, key)
			matters = true
		}
	}
	return matters
}

// retexture swaps a picture in every file that shows it, which is much quicker
// than reading them again. If the new one is broken they are, to report it.
func (l *Loader) retexture(key string, old *mesh.Texture) {
	delete(l.textures.values, key)
	if old == nil {
		return
	}
	fresh, err := LoadTexture(text.Disk, key)
	if err == nil {
		l.textures.get(key, func() loadedTexture { return loadedTexture{texture: fresh} })
	}
	swapped := map[*mesh.Material]*mesh.Material{}
	swap := func(m *mesh.Material) *mesh.Material {
		if m.Texture == old && swapped[m] == nil {
			swapped[m] = new(*m)
			swapped[m].Texture = fresh
		} else if swapped[m] == nil {
			return m
		}
		return swapped[m]
	}
	for name, f := range l.files {
		shows, otherwise := f.shows(old)
		if otherwise || shows && err != nil {
			delete(l.files, name)
		} else if shows {
			l.files[name] = f.recoloured(swap)
		}
	}
}

// shows reports whether a file has a texture on a surface, and whether it has it in any other way.
func (f *File) shows(t *mesh.Texture) (shows, otherwise bool) {
	otherwise = f.air.Sky != nil && f.air.Sky.Texture == t
	for _, s := range f.Sectors {
		for i := 0; s.Mesh != nil && i < len(s.Mesh.Runs); i++ {
			m := s.Mesh.Runs[i].Material
			shows, otherwise = shows || m.Texture == t, otherwise || m.Glow == t
		}
	}
	return shows, otherwise
}

func (f *File) recoloured(swap func(*mesh.Material) *mesh.Material) *File {
	other := *f
	other.Sectors = slices.Clone(f.Sectors)
	for i, s := range other.Sectors {
		if s.Mesh != nil {
			other.Sectors[i] = new(*s)
			other.Sectors[i].Mesh = s.Mesh.Recoloured(swap)
		}
	}
	return &other
}
