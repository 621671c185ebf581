package lightmap

import (
	"hash/maphash"
	"slices"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/cull"
	"github.com/warren/warren/engine/mesh"
)

// restFrames is how long an object or a lamp must stay as it is, to count as being at rest.
const restFrames = 30

// motion tells the objects that keep changing from those at rest. Both cast shadows. But only those
// at rest cut surfaces and bounce light, which is too much work to do again in every frame.
type motion struct {
	states []motionState // by object
	moving []int32

	changes []change // since the last commit
	// removed and added are the objects at rest whose meshes have been replaced since then.
	removed, added []cull.Object
	counts         map[uint64]int32
}

type motionState struct {
	changedAt int
	moving    bool
	rigged    bool // it never counts as being at rest
	listed    bool // in motion.moving
}

func (s *motionState) isMoving() bool { return s.moving || s.rigged }

func (m *motion) isMoving(id int32) bool { return int(id) < len(m.states) && m.states[id].isMoving() }

// caster is an object, as far as it matters to light.
type caster struct {
	cull.Object
	box   geom.Box
	casts bool
}

func casterAt(scene *cull.Scene, id int) caster {
	if id >= len(scene.Objects) || scene.Objects[id].Mesh == nil {
		return caster{}
	}
	return caster{Object: scene.Objects[id], box: scene.Box(id), casts: scene.Casts(id)}
}

// findRigged starts the states of a scene that is there already.
func (m *motion) findRigged(scene *cull.Scene) {
	m.states = make([]motionState, len(scene.Objects))
	for id := range scene.Objects {
		m.states[id].rigged = scene.Objects[id].IsRigged()
	}
}

// note is told that an object has changed.
func (m *motion) note(id int, before, after *caster, now int) {
	if id >= len(m.states) {
		m.states = append(m.states, make([]motionState, id+1-len(m.states))...)
	}
	state := &m.states[id]
	wasMoving := state.moving || before.IsRigged()
	state.rigged = after.IsRigged()
	changedLately := state.changedAt > 0 && state.changedAt < now && now-state.changedAt <= restFrames
	state.moving = before.Mesh != nil && after.Mesh != nil && (wasMoving || changedLately)
	state.changedAt = now
	if state.moving && !state.listed {
		state.listed = true
		m.moving = append(m.moving, int32(id))
	}

	if !wasMoving && !state.isMoving() && before.Mesh != after.Mesh {
		if before.casts {
			m.removed = append(m.removed, before.Object)
		}
		if after.casts {
			m.added = append(m.added, after.Object)
		}
		return
	}
	if before.casts {
		m.changes = append(m.changes, change{box: before.box, frame: now, lasting: !wasMoving})
	}
	if after.casts {
		m.changes = append(m.changes, change{box: after.box, frame: now, lasting: !state.isMoving()})
	}
}

// rest adds a lasting change for each moving object that has not changed after a frame.
func (m *motion) rest(scene *cull.Scene, frame, now int) {
	m.moving = slices.DeleteFunc(m.moving, func(id int32) bool {
		state := &m.states[id]
		if state.moving && state.changedAt > frame {
			return false
		}
		if state.moving && !state.rigged && scene.Casts(int(id)) {
			m.changes = append(m.changes, change{box: scene.Box(int(id)), frame: now, lasting: true})
		}
		state.moving, state.listed = false, false
		return true
	})
}

// newcomers returns the box around the meshes that have come since the last commit.
func (m *motion) newcomers() geom.Box {
	bounds := geom.NoBox()
	for i := range m.added {
		bounds = bounds.Union(m.added[i].Place.Box(m.added[i].Mesh.Tree[0].Box()))
	}
	return bounds
}

// maxCompared is the most triangles that are compared one by one. It takes about 0.1 µs each.
const maxCompared = 1 << 19

// compareMeshes adds changes for the objects that have gone and come. When a level is
// saved, most triangles come back as they were, and the light around those can stay.
func (m *motion) compareMeshes(now int) {
	triangles := 0
	for _, o := range slices.Concat(m.removed, m.added) {
		triangles += o.Mesh.Len()
	}
	compare := len(m.removed) > 0 && len(m.added) > 0 && triangles <= maxCompared
	if compare {
		m.counts = make(map[uint64]int32, triangles/2)
		m.countTriangles(m.removed, -1)
		m.countTriangles(m.added, 1)
	}
	for _, o := range slices.Concat(m.removed, m.added) {
		for i := range o.Mesh.Tree {
			node := &o.Mesh.Tree[i]
			if !compare && i > 0 {
				break
			}
			if !compare || node.Skip == 0 && m.differs(&o, node.First, node.Count) {
				m.changes = append(m.changes, change{box: o.Place.Box(node.Box()), frame: now, lasting: true})
			}
		}
	}
	m.counts = nil
	m.removed, m.added = emptied(m.removed), emptied(m.added)
}

func (m *motion) countTriangles(objects []cull.Object, by int32) {
	for i := range objects {
		for face := range uint32(objects[i].Mesh.Len()) {
			m.counts[hashTriangle(&objects[i], face)] += by
		}
	}
}

// differs reports whether any of some faces has only gone, or only come.
func (m *motion) differs(o *cull.Object, first, count uint32) bool {
	for face := first; face < first+count; face++ {
		if m.counts[hashTriangle(o, face)] != 0 {
			return true
		}
	}
	return false
}

// hashTriangle returns a hash of what a triangle does to light.
func hashTriangle(o *cull.Object, face uint32) uint64 {
	type corner struct {
		position geom.Vec
		uv       [2]float32
		color    [4]uint8
	}
	var triangle struct {
		corners  [3]corner
		texture  *mesh.Texture
		color    mesh.RGB
		masked   bool
		oneSided bool
		cutoff   float32
	}
	material := o.Mesh.Material(face)
	if !material.Casts() {
		return 0
	}
	triangle.texture, triangle.color, triangle.masked = material.Texture, material.Color, material.Masked()
	triangle.oneSided, triangle.cutoff = material.OneSided, material.AlphaCutoff
	for k, point := range o.Mesh.Faces[face] {
		c := &triangle.corners[k]
		c.position = o.Place.Point(o.Mesh.Position(point))
		if triangle.masked {
			c.uv = o.Mesh.Points[point].UV
		}
		if o.Mesh.Details != nil {
			c.color = o.Mesh.Details[point].Color
		}
	}
	return maphash.Comparable(hashSeed, triangle)
}
