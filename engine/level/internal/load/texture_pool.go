package load

import (
	"cmp"
	"iter"
	"sync"
	"sync/atomic"

	"github.com/warren/warren/engine/level/internal/desc"
	"github.com/warren/warren/engine/level/internal/memory"
	"github.com/warren/warren/engine/level/internal/picture"
	"github.com/warren/warren/engine/mesh"
)

// TexturePool holds a level's textures. When they take too much memory, the
// largest are halved. Those of one size are halved together, so the result does
// not depend on the order in which they were read.
type TexturePool struct {
	lock       sync.Mutex
	known      map[*mesh.Texture]bool
	scalable   []*mesh.Texture // those that may still change, because no earlier Level has them
	pixels     int64
	pixelLimit int64 // the most pixels that a scalable frame may have; 0 for no limit
	halved     map[*mesh.Texture]bool

	largestDecoded atomic.Int64 // the most memory that decoding one picture took, which the heap keeps
}

// minPixelLimit is the size under which pictures are not scaled down.
const minPixelLimit = 256 * 256

// add counts a texture, unless it is nil or counted already.
func (p *TexturePool) add(t *mesh.Texture, scalable bool) {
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
		p.pixels += picture.Pixels(frame)
	}
	if scalable {
		p.scalable = append(p.scalable, t)
		p.scaleDown(t)
	}
}

// addContents counts the textures of a file's surfaces and of its sky.
func (p *TexturePool) addContents(contents *desc.Contents, scalable bool) {
	if sky := contents.Environment.Sky; sky != nil {
		p.add(sky.Texture, scalable)
	}
	for m := range Materials(contents.Sectors) {
		for _, t := range m.Textures() {
			p.add(t, scalable)
		}
	}
}

// Scaled returns how many textures have been scaled down.
func (p *TexturePool) Scaled() int { return len(p.halved) }

// Fit scales textures down until they take at most so many bytes, if they can, and returns what they take.
func (p *TexturePool) Fit(limit int64) int64 {
	p.lock.Lock()
	defer p.lock.Unlock()
	decoding := p.largestDecoded.Load()
	for decoding+p.pixels*memory.PixelCost > limit && len(p.scalable) > 0 && p.pixelLimit != minPixelLimit {
		p.pixelLimit = cmp.Or(p.pixelLimit, picture.MaxPixels) / 4
		for _, t := range p.scalable {
			p.scaleDown(t)
		}
	}
	return decoding + p.pixels*memory.PixelCost
}

func (p *TexturePool) scaleDown(t *mesh.Texture) {
	for i, frame := range t.Frames {
		for p.pixelLimit > 0 && picture.Pixels(frame) > p.pixelLimit {
			before := picture.Pixels(frame)
			frame = picture.Halved(frame)
			t.Frames[i] = frame
			p.pixels -= before - picture.Pixels(frame)
			p.halved[t] = true
			memory.Discard(4 * before)
		}
	}
}

// Materials yields the material of each run of the sectors' meshes.
func Materials(sectors []*desc.Sector) iter.Seq[*mesh.Material] {
	return func(yield func(*mesh.Material) bool) {
		for m := range Meshes(sectors) {
			for _, run := range m.Runs {
				if !yield(run.Material) {
					return
				}
			}
		}
	}
}
