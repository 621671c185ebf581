package cull

import "github.com/warren/warren/engine/mesh"

// Hold keeps a mesh from being Retired while no object has it, as between the
// turns of a flip-book's frame. It reports false, and does nothing, for a mesh
// that is not in the scene. Each Hold that succeeds needs a Release.
func (s *Scene) Hold(m *mesh.Mesh) bool {
	shape := s.shapes[m]
	if shape == nil {
		return false
	}
	shape.holds++
	return true
}

// Release undoes a Hold.
func (s *Scene) Release(m *mesh.Mesh) {
	shape := s.shapes[m]
	shape.holds--
	if shape.holds == 0 {
		s.orphans = append(s.orphans, m)
	}
}
