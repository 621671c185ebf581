package load

import (
	"fmt"
	"image"
	"io/fs"

	"github.com/warren/warren/engine/level/internal/memory"
	"github.com/warren/warren/engine/level/internal/picture"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/internal/text"
)

// This file shares textures between files, and keeps all of them together within a level's memory.

// LoadedTexture is a texture, or why it could not be read.
type LoadedTexture struct {
	Texture *mesh.Texture
	Err     error
}

// TextureCache holds textures by the keys of their files, from one load to the next.
type TextureCache = Memo[string, LoadedTexture]

// cachedTexture returns the cache's one texture for a key, which it reads if need be.
func (s *Session) cachedTexture(fsys fs.FS, name, key string) LoadedTexture {
	loaded := s.textures.Get(key, func() LoadedTexture {
		return s.keepTexture(picture.Load(fsys, name, s.admitPicture))
	})
	s.Pool.add(loaded.Texture, false)
	return loaded
}

// admitPicture makes room for decoding a large picture, and reports whether there is enough. The memory
// that an earlier picture was decoded in still counts: the heap keeps it, and it may be too fragmented to reuse.
func (s *Session) admitPicture(bytes int64) bool {
	const loadedPixelSize = 4 // a pixel takes its whole PixelCost only once it is drawn
	earlier := s.Pool.largestDecoded.Load()
	largest := max(earlier, bytes)
	s.Pool.largestDecoded.Store(largest) // large pictures come one at a time
	held := s.Pool.Fit(s.Budget.left()) - largest
	return earlier+bytes+held*loadedPixelSize/memory.PixelCost <= s.Budget.left()
}

// keepTexture makes a texture of a picture that has just been read.
func (s *Session) keepTexture(decoded *image.NRGBA, err error) LoadedTexture {
	if err != nil {
		return LoadedTexture{Err: err}
	}
	texture := picture.NewTexture(decoded)
	s.Pool.add(texture, true)
	s.fitTextures()
	return LoadedTexture{Texture: texture}
}

// fitTextures keeps the textures within what the budget has left. If they do not
// fit but take under half of the limit, something else is to blame, and is reported later.
func (s *Session) fitTextures() {
	left := s.Budget.left()
	taken := s.Pool.Fit(left)
	if taken > max(left, memory.Limit()/2) {
		s.Budget.Refuse(text.Place{}, "pictures")
	}
}

// Texture returns the picture at a path, which all files share. Only a picture that cannot be read becomes
// a dependency of the file. When any other changes, it is swapped in without reading the file again.
func (r *Reader) Texture(name string) (*mesh.Texture, error) {
	if r.OverBudget() {
		return mesh.Placeholder(), nil
	}
	name, err := r.Files.Find(name)
	loaded := LoadedTexture{Err: err}
	if err == nil {
		loaded = r.session.cachedTexture(r.Files.FS, name, r.Files.Key(name))
	}
	if loaded.Err != nil {
		r.DependOn(name)
	}
	return loaded.Texture, loaded.Err
}

// ReadPicture reads a picture that the reader may change, for DerivedTexture or AddTextures.
func (r *Reader) ReadPicture(name string) (*image.NRGBA, error) {
	return picture.Load(r.Files.FS, name, r.session.admitPicture)
}

// DerivedTexture returns the level's one texture for a key, which derive makes
// if need be. The texture is nil if the level is over its budget.
func (r *Reader) DerivedTexture(key string, derive func() (*image.NRGBA, error)) (*mesh.Texture, error) {
	if r.OverBudget() {
		return nil, nil
	}
	loaded := r.session.derived.Get(key, func() LoadedTexture { return r.session.keepTexture(derive()) })
	return loaded.Texture, loaded.Err
}

// AddTextures counts textures that the reader has made itself; any may be nil.
// From then on their frames may be scaled down at any time, by another goroutine.
func (r *Reader) AddTextures(textures ...*mesh.Texture) {
	for _, t := range textures {
		r.session.Pool.add(t, true)
	}
	r.session.fitTextures()
}

// TextureProblem returns the severity and the message for a texture that could not be read.
func TextureProblem(name string, err error) (text.Severity, string) {
	if picture.Severity(err) == text.Error {
		return text.Error, fmt.Sprintf("texture %s: %v", text.Quote(name), err)
	}
	return text.Warning, fmt.Sprintf("texture %s: %s. A placeholder is shown", text.Quote(name), text.Cause(err))
}
