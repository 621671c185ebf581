package cull

import "slices"

// ListAll fills a list with every triangle of a scene.
func (c *Culler) ListAll(s *Scene, list *List) {
	list.reset()
	c.listRest(s, list)
}

// listRest appends every triangle that a list lacks. It reads no tree and
// tests no box, so that it can judge the code that does.
func (c *Culler) listRest(s *Scene, list *List) {
	c.listed = append(c.listed[:0], list.Draws...)
	for _, id := range list.Instances {
		c.listed = append(c.listed, Draw{Object: id, Count: s.shapeOf[id].triangles})
	}
	slices.SortFunc(c.listed, compareDraws)
	listed := c.listed
	for id := range s.Objects {
		var next uint32
		for len(listed) > 0 && int(listed[0].Object) == id {
			list.addRange(s, id, next, listed[0].First)
			next = listed[0].First + listed[0].Count
			listed = listed[1:]
		}
		list.addRange(s, id, next, uint32(s.Objects[id].Mesh.Len()))
	}
	clear(c.listed)
}

// addRange appends an object's triangles from first up to end, as a draw for each material.
func (l *List) addRange(s *Scene, id int, first, end uint32) {
	m := s.Objects[id].Mesh
	for first < end {
		run := m.Runs[m.RunAt(first)]
		count := min(run.End, end) - first
		l.Draws = append(l.Draws, Draw{Material: run.Material, Object: int32(id), First: first, Count: count})
		l.Stats.Triangles += int(count)
		first += count
	}
}
