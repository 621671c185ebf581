package load

import (
	"fmt"
	"hash/maphash"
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

// TextureCache holds textures from one load to the next.
type TextureCache struct {
	// ByFile has those that are picture files, by their keys.
	ByFile Memo[string, LoadedTexture]
	// byContent has those that readers have made. When a file is saved and read again, it so gets the very
	// textures that it had, which need no uploading, and leave the light around them as it is.
	byContent Memo[uint64, *mesh.Texture]
}

// cachedTexture returns the cache's one texture for a key, which it reads if need be.
func (s *Session) cachedTexture(fsys fs.FS, name, key string) LoadedTexture {
	loaded := s.textures.ByFile.Get(key, func() LoadedTexture {
		return s.textureOfFile(picture.Load(fsys, name, s.admitPicture))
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

// textureOfFile makes a texture of a picture that has just been read.
func (s *Session) textureOfFile(decoded *image.NRGBA, err error) LoadedTexture {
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

// ReadPicture reads a picture that the reader may change, for DerivedTexture or KeepTexture.
func (r *Reader) ReadPicture(name string) (*image.NRGBA, error) {
	return picture.Load(r.Files.FS, name, r.session.admitPicture)
}

// DecodePicture is ReadPicture, for a picture that lies within another file.
func (r *Reader) DecodePicture(data []byte) (*image.NRGBA, error) {
	return picture.Decode(data, r.session.admitPicture)
}

// DerivedTexture returns the level's one texture for a key, which derive makes
// if need be. The texture is nil if the level is over its budget.
func (r *Reader) DerivedTexture(key string, derive func() (*image.NRGBA, error)) (*mesh.Texture, error) {
	if r.OverBudget() {
		return nil, nil
	}
	loaded := r.session.derived.Get(key, func() LoadedTexture {
		derived, err := derive()
		if err != nil {
			return LoadedTexture{Err: err}
		}
		return LoadedTexture{Texture: r.KeepTexture(picture.NewTexture(derived))}
	})
	return loaded.Texture, loaded.Err
}

// KeepTexture counts a texture that the reader has made, which may be nil, and returns it or an equal one to use in
// its place. From then on its frames may be scaled down at any time, by another goroutine.
func (r *Reader) KeepTexture(t *mesh.Texture) *mesh.Texture {
	if t == nil {
		return nil
	}
	s := r.session
	kept := s.textures.byContent.Get(hashTexture(t), func() *mesh.Texture {
		s.Pool.add(t, true)
		return t
	})
	s.Pool.add(kept, false)
	s.fitTextures()
	return kept
}

var textureSeed = maphash.MakeSeed()

func hashTexture(t *mesh.Texture) uint64 {
	var h maphash.Hash
	h.SetSeed(textureSeed)
	maphash.WriteComparable(&h, t.Rate)
	maphash.WriteComparable(&h, [...]uint8{uint8(t.Alpha), uint8(t.ColorSpace), uint8(t.WrapU), uint8(t.WrapV), uint8(t.Filter)})
	for _, frame := range t.Frames {
		maphash.WriteComparable(&h, frame.Rect)
		_, _ = h.Write(frame.Pix) // which never fails
	}
	return h.Sum64()
}

// ForgetUnusedTextures drops from the cache those made by readers that this level lacks, or has scaled down.
func (s *Session) ForgetUnusedTextures() {
	for key, t := range s.textures.byContent.All {
		if !s.Pool.known[t] || s.Pool.halved[t] {
			s.textures.byContent.Delete(key)
		}
	}
}

// TextureProblem returns the severity and the message for a texture that could not be read.
func TextureProblem(name string, err error) (text.Severity, string) {
	if picture.Severity(err) == text.Error {
		return text.Error, fmt.Sprintf("texture %s: %v", text.Quote(name), err)
	}
	return text.Warning, fmt.Sprintf("texture %s: %s. A placeholder is shown", text.Quote(name), text.Cause(err))
}
