package cull

import (
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/mesh"
)

// Mode says how much is culled.
type Mode uint8

// The modes.
const (
	All     Mode = iota // what is outside the view, and what is hidden
	Frustum             // only what is outside the view
	None                // nothing: every triangle, lamp, shadow caster and opening is drawn
)

// List is what to draw for one view, roughly from front to back.
type List struct {
	Draws []Draw
	// Instances are objects to draw whole. They are small, opaque, and share their meshes.
	Instances []int32
	Stats     Stats
}

// Draw is a run of one object's triangles.
type Draw struct {
	Material     *mesh.Material
	Object       int32
	First, Count uint32
}

// Stats counts what a Culler did.
type Stats struct {
	Triangles int // that were listed
	Tested    int // boxes inside the frustum
	Hidden    int // of those, behind an occluder
	Occluders int
}

// candidate is something that was visible when it was reached. An occluder
// that comes later may hide it yet. One with no material is an instance.
type candidate struct {
	Draw
	center, half geom.Vec
	version      int // of the occlusion buffer, at that time
}

// reset empties the list, and lets go of its materials.
func (l *List) reset() {
	clear(l.Draws)
	*l = List{Draws: l.Draws[:0], Instances: l.Instances[:0]}
}

// add appends a draw, joined to those before it that it continues.
func (l *List) add(d Draw) {
	l.Stats.Triangles += int(d.Count)
	for len(l.Draws) > 0 {
		last := &l.Draws[len(l.Draws)-1]
		adjacent := last.First+last.Count == d.First || d.First+d.Count == last.First
		if !adjacent || last.Object != d.Object || last.Material != d.Material {
			break
		}
		d.First = min(last.First, d.First)
		d.Count += last.Count
		*last = Draw{}
		l.Draws = l.Draws[:len(l.Draws)-1]
	}
	l.Draws = append(l.Draws, d)
}
