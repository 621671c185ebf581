package level

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"sync"
	"sync/atomic"

	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/engine/text"
)

// This file shares textures between files, and keeps all of them together within a level's memory.

type loadedTexture struct {
	texture *mesh.Texture
	err     error
}

// picture returns the Loader's one texture for a key, which it reads if need be.
func (ld *load) picture(fsys fs.FS, name, key string) loadedTexture {
	loaded := ld.textures.get(key, func() loadedTexture {
		return ld.keepTexture(loadPicture(fsys, name, ld.admitPicture))
	})
	ld.pool.add(loaded.texture, false)
	return loaded
}

// admitPicture makes room for decoding a large picture, and reports whether
// there is enough. The block that an earlier one took may have been cut up since.
func (ld *load) admitPicture(memory int64) bool {
	earlier := ld.pool.largestDecoded.Load()
	ld.pool.largestDecoded.Store(max(earlier, memory)) // large pictures come one at a time
	held := ld.pool.fit(ld.budget.left()) - max(earlier, memory)
	return earlier+memory+held*4/pixelCost <= ld.budget.left() // so far a pixel takes only its 4 bytes
}

// keepTexture makes a texture of a picture that has just been read.
func (ld *load) keepTexture(picture *image.NRGBA, err error) loadedTexture {
	if err != nil {
		return loadedTexture{err: err}
	}
	texture := newTexture(picture)
	ld.pool.add(texture, true)
	ld.fitTextures()
	return loadedTexture{texture: texture}
}

// fitTextures keeps the textures within what the budget has left.
func (ld *load) fitTextures() {
	if left := ld.budget.left(); ld.pool.fit(left) > max(left, memoryLimit()/2) { // with less, something else is to blame
		ld.budget.exceed(text.Place{}, "pictures")
	}
}

// texture returns the picture at a path, which all files share. A file depends
// only on one that it could not have: the others are swapped when they change.
func (r *reader) texture(name string) (*mesh.Texture, error) {
	if r.load.budget.exceeded() { // the level is refused, and no more memory is taken for it
		return mesh.Placeholder(), nil
	}
	name, err := r.load.find(name)
	loaded := loadedTexture{err: err}
	if err == nil {
		loaded = r.load.picture(r.load.fsys, name, r.load.key(name))
	}
	if loaded.err != nil {
		r.file.uses = append(r.file.uses, r.load.key(name))
	}
	return loaded.texture, loaded.err
}

// severityOf says whether what is wrong with a picture refuses the level, or only earns a warning.
func severityOf(pictureErr error) text.Severity {
	if errors.Is(pictureErr, errTooLarge) {
		return text.Error
	}
	return text.Warning
}

// textureProblem words what is wrong with a texture for which a placeholder is shown.
func textureProblem(name string, err error) (text.Severity, string) {
	if severityOf(err) == text.Error {
		return text.Error, fmt.Sprintf("texture %s: %v", text.Quote(name), err)
	}
	return text.Warning, fmt.Sprintf("texture %s: %s. A placeholder is shown", text.Quote(name), text.Cause(err))
}

// texturePool holds a level's textures. When they outgrow their room, the
// largest are halved. Those of one size are halved together, so the result does
// not depend on the order in which they were read.
type texturePool struct {
	lock     sync.Mutex
	known    map[*mesh.Texture]bool
	scalable []*mesh.Texture // which no earlier Level has, so that they may still change
	pixels   int64
	ceiling  int64 // the most pixels that a scalable frame may have; 0 for no limit
	halved   map[*mesh.Texture]bool

	largestDecoded atomic.Int64 // the most memory that decoding one picture took, which the heap keeps
}

// leastCeiling is the size under which pictures are not scaled down.
const leastCeiling = 256 * 256

// add counts a texture, unless it is nil or counted already.
func (p *texturePool) add(t *mesh.Texture, scalable bool) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if t == nil || p.known[t] {
		return
	}
	if p.known == nil {
		p.known = map[*mesh.Texture]bool{}
		p.halved = map[*mesh.Texture]bool{}
	}
	p.known[t] = true
	for _, frame := range t.Frames {
		p.pixels += pixels(frame)
	}
	if scalable {
		p.scalable = append(p.scalable, t)
		p.scaleDown(t)
	}
}

// addFile counts the textures of a file's surfaces and of its sky.
func (p *texturePool) addFile(f *File, scalable bool) {
	if f.air.Sky != nil {
		p.add(f.air.Sky.Texture, scalable)
	}
	for m := range f.materials {
		p.add(m.Texture, scalable)
		p.add(m.Glow, scalable)
	}
}

// fit scales textures down until they take at most so many bytes, if they can, and returns what they take.
func (p *texturePool) fit(room int64) int64 {
	p.lock.Lock()
	defer p.lock.Unlock()
	decoding := p.largestDecoded.Load()
	for decoding+p.pixels*pixelCost > room && len(p.scalable) > 0 && p.ceiling != leastCeiling {
		p.ceiling = cmp.Or(p.ceiling, maxPixels) / 4
		for _, t := range p.scalable {
			p.scaleDown(t)
		}
	}
	return decoding + p.pixels*pixelCost
}

func (p *texturePool) scaleDown(t *mesh.Texture) {
	for i, frame := range t.Frames {
		for p.ceiling > 0 && pixels(frame) > p.ceiling {
			before := pixels(frame)
			frame = halved(frame)
			t.Frames[i] = frame
			p.pixels -= before - pixels(frame)
			p.halved[t] = true
			discard(4 * before)
		}
	}
}
