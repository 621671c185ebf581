package lightmap

import (
	"math"
	"slices"

	"github.com/warren/warren/engine/geom"
)

// orphanage holds the surfaces of meshes that have been replaced, as when a level is saved. A new surface that
// is just like one of them takes it over, with its light. Any other inherits from those in its plane.
type orphanage struct {
	byKey   map[uint64]*surface
	byPlane map[[4]int64][]*surface
	addedAt int
}

// orphanFrames is how long orphans are kept, after the first was added.
const orphanFrames = 1200

// planeKey returns what surfaces in the same plane mostly share.
func (s *surface) planeKey() [4]int64 {
	const steps = 16
	const offsetSteps = 5.3 // so that no round offset lies on a boundary
	round := func(x float64) int64 { return int64(math.Round(x)) }
	normal := s.normal.Mul(steps)
	return [4]int64{round(normal.X), round(normal.Y), round(normal.Z), round(offsetSteps * s.normal.Dot(s.toWorld.Origin))}
}

// sortDropped keeps as orphans those dropped surfaces that lie within a box, where new meshes have come.
func (b *Baker) sortDropped(replaced geom.Box) {
	o := &b.orphans
	for _, s := range b.dropped {
		s.key = s.fingerprint() // it may have moved
		if !s.bounds.Overlaps(replaced.Grown(s.toWorld.Z.Len())) || o.byKey[s.key] != nil {
			b.release(s)
			continue
		}
		if o.byKey == nil {
			o.byKey, o.byPlane = map[uint64]*surface{}, map[[4]int64][]*surface{}
			o.addedAt = b.now
		}
		o.byKey[s.key] = s
		if s.indirect.shown != nil {
			o.byPlane[s.planeKey()] = append(o.byPlane[s.planeKey()], s)
		}
	}
	b.dropped = emptied(b.dropped)
}

func (b *Baker) releaseOrphans() {
	for _, s := range b.orphans.byKey {
		b.release(s)
	}
	b.orphans = orphanage{}
}

// install gives a side's new surfaces their places in the atlas. If there is no room, it is left with none.
func (b *Baker) install(s *side) {
	previous := s.surfaces
	s.surfaces, s.built = s.built, nil
	s.builtAt, s.checkedAt = b.now, 0
	for _, old := range previous {
		old.key = old.fingerprint()
	}
	for i, fresh := range s.surfaces {
		if twin := b.findTwin(fresh, previous); twin != nil {
			twin.object, twin.lattice, twin.normals, twin.place = fresh.object, fresh.lattice, fresh.normals, fresh.place
			s.surfaces[i] = twin
			continue
		}
		at, ok := b.Atlas.allocate(fresh.size)
		if !ok {
			previous = append(previous, s.surfaces[:i]...)
			s.surfaces, s.parts, s.failedAt = nil, nil, b.now
			break
		}
		fresh.at = at
		b.inheritIndirect(s, fresh, previous)
	}
	for _, old := range previous {
		if !old.released && !slices.Contains(s.surfaces, old) {
			b.release(old)
		}
	}

	for i, part := range s.parts {
		if part != noPart {
			s.vertices[i].LightUV[0] += float32(s.surfaces[part].at.X)
			s.vertices[i].LightUV[1] += float32(s.surfaces[part].at.Y)
		}
	}
	s.parts = nil
}

// findTwin takes a surface that is just like a new one, from those that its side had or from the orphans.
func (b *Baker) findTwin(fresh *surface, previous []*surface) *surface {
	if fresh.probeOf != nil {
		return nil
	}
	for _, old := range previous {
		if old.key == fresh.key {
			old.key = 0 // so that it is taken only once
			return old
		}
	}
	twin := b.orphans.byKey[fresh.key]
	delete(b.orphans.byKey, fresh.key)
	return twin
}

// inheritIndirect lets a new surface inherit from those that it replaces, and from the other levels of its side.
func (b *Baker) inheritIndirect(s *side, fresh *surface, previous []*surface) {
	if !b.environment.gathers() || s.chart == nil {
		return
	}
	fresh.inherit(b.orphans.byPlane[fresh.planeKey()])
	for _, other := range s.block.charts[s.chart.index].sides {
		if other != s && other.back == s.back {
			fresh.inherit(other.surfaces)
		}
	}
	fresh.inherit(previous)
}
