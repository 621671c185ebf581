package cull

import (
	"slices"
	"sync"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/mesh"
)

// A rigged mesh is culled whole, by a box that holds all of its poses, so its pose is worked out only if something
// draws it. Nor does a new pose count as a change unless the old one was asked for: no shadow that is kept can have it.
// Even then, the change waits until the shadow may be in view.

// Poser gives a rigged mesh its shape: see render.Poser.
type Poser interface{ Pose() *mesh.Pose }

// posing is where an object's poses come from.
type posing struct {
	poser  Poser
	bounds geom.Box // in the mesh's space

	watched  bool // it is listed in poses.watched
	outdated bool // a shadow that is kept may be of an earlier pose
	version  int  // of the pose that was last asked for

	deformed   mesh.Mesh // has the points of the pose deformedAt
	deformedAt int
	deformedOf *mesh.Mesh
}

// poses tracks which objects' poses have been read, so that their shadows are drawn again when they change.
type poses struct {
	lock    sync.Mutex
	watched []int // objects whose present poses have been asked for
}

// IsRigged reports whether the object's mesh is deformed.
func (o *Object) IsRigged() bool { return o.Mesh != nil && o.Mesh.Rig != nil }

// LocalBounds returns the box around the object, in the space of its mesh's points.
func (o *Object) LocalBounds() geom.Box {
	if o.IsRigged() && o.posing != nil {
		return o.posing.bounds
	}
	return o.Mesh.Tree[0].Box()
}

// SetPoser says where an object's poses come from, and what box they stay in. With nil, it has its bind pose.
func (s *Scene) SetPoser(id int, poser Poser, bounds geom.Box) {
	if poser == nil && (id >= len(s.Objects) || s.Objects[id].posing == nil) {
		return
	}
	s.makeRoomFor(id)
	s.noteChange(id)
	object := &s.Objects[id]
	object.posing = nil
	if poser != nil {
		object.posing = &posing{poser: poser, bounds: bounds}
	}
	if object.Mesh != nil {
		s.reindex(id)
	}
}

// Pose returns that of a rigged object in this frame. Several goroutines may ask at once.
func (s *Scene) Pose(id int32) *mesh.Pose {
	s.poses.lock.Lock()
	defer s.poses.lock.Unlock()
	return s.watchPose(id)
}

func (s *Scene) watchPose(id int32) *mesh.Pose {
	object := &s.Objects[id]
	p, rig := object.posing, object.Mesh.Rig
	if p == nil {
		return s.shapeOf[id].bindPose
	}
	pose := p.poser.Pose()
	p.version = pose.Version
	if !p.watched {
		p.watched = true
		s.poses.watched = append(s.poses.watched, int(id))
	}
	if len(pose.Joints) != len(rig.Joints) || len(pose.Weights) != len(rig.Targets) { // it is for another mesh
		return s.shapeOf[id].bindPose
	}
	return pose
}

// Deformed returns the triangles of a rigged object in this frame, as a mesh with no tree. Several goroutines may ask at once.
func (s *Scene) Deformed(id int32) *mesh.Mesh {
	s.poses.lock.Lock()
	defer s.poses.lock.Unlock()
	p, m := s.Objects[id].posing, s.Objects[id].Mesh
	if p == nil {
		return m
	}
	pose := s.watchPose(id)
	if p.deformedOf != m || p.deformedAt != p.version {
		p.deformedOf, p.deformedAt = m, p.version
		p.deformed = mesh.Mesh{Points: m.Deform(pose, p.deformed.Points), Faces: m.Faces, Runs: m.Runs}
	}
	return &p.deformed
}

// NotePoses finds the objects whose poses have changed since they were asked for, and whose shadows may show.
// It leaves those in Animating, and their boxes in Changed, in place of what Commit left there.
func (s *Scene) NotePoses(shadowMayShow func(geom.Box) bool) {
	s.Changed, s.Animating = s.Changed[:0], s.Animating[:0]
	s.poses.watched = slices.DeleteFunc(s.poses.watched, func(id int) bool {
		p := s.Objects[id].posing
		if p == nil || !p.watched { // it has another poser by now
			return true
		}
		if s.Objects[id].IsRigged() && s.Casts(id) {
			p.outdated = p.outdated || p.poser.Pose().Version != p.version
			if !p.outdated || !shadowMayShow(s.Box(id)) {
				return false
			}
			s.noteChange(id)
			s.Animating = append(s.Animating, id)
		}
		p.watched, p.outdated = false, false
		return true
	})
}
