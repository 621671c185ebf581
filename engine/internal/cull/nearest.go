package cull

import (
	"cmp"
	"math"
	"slices"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/mesh"
)

// Neighborhood is the meshes that are nearest to a point. Its zero value is empty, and keeps its buffers.
type Neighborhood struct {
	// Objects has an object for each of the meshes, the nearest first.
	Objects []Neighbor
	Center  geom.Vec
	// Radius is the distance within which it lacks no mesh. It is infinite if it has all of the scene's.
	Radius float64

	listedAt map[*mesh.Mesh]int // scratch space: where each mesh is in Objects
}

// Neighbor is an object and the distance to its box.
type Neighbor struct {
	Object   int
	Distance float64
}

// Distance returns how far an object's box is from a point.
func (s *Scene) Distance(id int, from geom.Vec) float64 {
	return s.Box(id).Nearest(from).Sub(from).Len()
}

// Find takes the meshes of a committed scene, the nearest first, until they have at least so many
// triangles. A mesh counts once, however many objects share it.
func (n *Neighborhood) Find(s *Scene, center geom.Vec, triangles int) {
	// The search widens until it has enough, so that its cost follows the result and not the scene.
	const doublings = 12
	bounds := s.Bounds()
	furthest := bounds.Min.Sub(center).Abs().Max(bounds.Max.Sub(center).Abs()).Len()
	n.Center = center
	for i := doublings; i >= 0; i-- {
		if n.gather(s, math.Ldexp(furthest, -i)) >= triangles {
			break
		}
	}

	slices.SortFunc(n.Objects, func(a, b Neighbor) int {
		return cmp.Or(cmp.Compare(a.Distance, b.Distance), cmp.Compare(a.Object, b.Object))
	})
	n.Radius = math.Inf(1)
	for i, neighbor := range n.Objects {
		triangles -= s.Objects[neighbor.Object].Mesh.Len()
		if triangles <= 0 {
			n.Objects = n.Objects[:i+1]
			n.Radius = neighbor.Distance
			break
		}
	}
}

// gather lists the nearest object of each mesh within a radius, and returns the number of their triangles.
func (n *Neighborhood) gather(s *Scene, radius float64) (triangles int) {
	if n.listedAt == nil {
		n.listedAt = map[*mesh.Mesh]int{}
	}
	n.Objects = n.Objects[:0]
	s.index.Overlapping(geom.Box{Min: n.Center, Max: n.Center}.Grown(radius), func(id int) {
		m, neighbor := s.Objects[id].Mesh, Neighbor{Object: id, Distance: s.Distance(id, n.Center)}
		if neighbor.Distance > radius {
			return
		}
		at, listed := n.listedAt[m]
		if !listed {
			n.listedAt[m] = len(n.Objects)
			n.Objects = append(n.Objects, neighbor)
			triangles += m.Len()
		} else if neighbor.Distance < n.Objects[at].Distance {
			n.Objects[at] = neighbor
		}
	})
	clear(n.listedAt) // which would keep meshes alive
	return triangles
}
