package lightmap

import (
	"cmp"
	"slices"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/vertex"
	"github.com/warren/warren/engine/mesh"
)

// cache keeps what has been worked out for objects, as long as there is room.
type cache struct {
	objects      map[int32]*placedObject
	models       map[modelKey]*model
	chartedFaces int

	// The object that was last asked for in this frame.
	cachedID     int32
	cachedObject *placedObject

	dropped []*surface // of the meshes that have left since the last commit
	orphans orphanage
}

// The cache is trimmed when it weighs more than maxWeight. A texel weighs 1 and takes about 14 bytes.
const (
	maxWeight     = 5 << 20
	trimmedWeight = maxWeight * 3 / 4
	faceWeight    = 16
	objectWeight  = 256
)

func (b *Baker) weight() int {
	return b.Atlas.used + faceWeight*b.chartedFaces + objectWeight*len(b.objects)
}

// placedObject returns what is kept for an object.
func (b *Baker) placedObject(id int32) *placedObject {
	if id == b.cachedID {
		return b.cachedObject
	}
	source := &b.scene.Objects[id]
	scales := geom.Vec{X: source.Place.X.Len(), Y: source.Place.Y.Len(), Z: source.Place.Z.Len()}
	const rounding = 1e-9 // which a rotation brings
	object := b.objects[id]
	key := modelKey{mesh: source.Mesh, flatOnly: !b.needsBaking(b.scene.Box(int(id)))}
	if object != nil && (object.model.modelKey != key || scales.Sub(object.scales).Len() > rounding*scales.Len()) {
		b.dropObject(id)
		object = nil
	}
	if object == nil {
		m := b.models[key]
		if m == nil {
			m = newModel(key)
			b.models[key] = m
		}
		m.users++
		object = &placedObject{model: m, blocks: make([]*placedBlock, len(m.blocks)), scales: scales}
		b.objects[id] = object
	}
	b.cachedID, b.cachedObject = id, object
	return object
}

// VertexData returns a mesh's streams for a lit scene if the baker has them at hand, and else nil.
func (b *Baker) VertexData(m *mesh.Mesh) *vertex.Data {
	for _, flatOnly := range [...]bool{false, true} {
		if known := b.models[modelKey{m, flatOnly}]; known != nil && known.data != nil {
			return known.data
		}
	}
	return nil
}

// placedBlock returns one of an object's blocks, as it is in this frame.
func (b *Baker) placedBlock(id int32, object *placedObject, index int) *placedBlock {
	p := object.blocks[index]
	if p == nil {
		p = &placedBlock{baker: b, object: id, index: index, block: &object.model.blocks[index]}
		object.blocks[index] = p
		object.count++
	}
	p.update()
	return p
}

func (b *Baker) dropObject(id int32) {
	if object := b.objects[id]; object != nil {
		for _, p := range object.blocks {
			if p != nil {
				b.dropBlock(p, func(s *surface) { b.dropped = append(b.dropped, s) })
			}
		}
	}
}

// dropBlock forgets a block, and hands each of its surfaces to dispose.
func (b *Baker) dropBlock(p *placedBlock, dispose func(*surface)) {
	for i := range p.charts {
		for _, s := range p.charts[i].sides {
			for _, surface := range s.surfaces {
				dispose(surface)
			}
		}
	}
	if p.probe != nil {
		for _, surface := range p.probe.surfaces {
			b.release(surface)
		}
	}
	if p.charts != nil {
		b.chartedFaces -= p.block.charted
	}

	object := b.objects[p.object]
	object.blocks[p.index] = nil
	object.count--
	if object.count > 0 {
		return
	}
	delete(b.objects, p.object)
	b.cachedID, b.cachedObject = -1, nil
	object.model.users--
	if object.model.users == 0 {
		delete(b.models, object.model.modelKey)
	}
}

func (b *Baker) release(s *surface) {
	b.Atlas.release(s.at, s.size)
	*s = surface{released: true} // queues may still point to it
}

// trim drops the blocks that have gone unseen for the longest, if the cache has grown too large.
func (b *Baker) trim() {
	const keptFrames = 2 // so that a view which is too large for the cache is not sorted in vain, in every frame
	if b.now-b.orphans.addedAt > orphanFrames || b.weight() > maxWeight {
		b.releaseOrphans()
	}
	if b.weight() <= maxWeight || b.now-b.trimmedAt < restFrames {
		return
	}
	b.trimmedAt = b.now
	var unseen []*placedBlock
	for _, object := range b.objects {
		for _, p := range object.blocks {
			if p != nil && b.now-p.updatedAt >= keptFrames {
				unseen = append(unseen, p)
			}
		}
	}
	slices.SortFunc(unseen, func(p, q *placedBlock) int {
		return cmp.Or(p.updatedAt-q.updatedAt, int(p.object-q.object), p.index-q.index)
	})
	for _, p := range unseen {
		if b.weight() > trimmedWeight {
			b.dropBlock(p, b.release)
		}
	}
}
