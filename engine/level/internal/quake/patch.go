package quake

import (
	"cmp"
	"slices"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/mesh"
)

// A patch is a grid of control points. Each block of 3 by 3, sharing its outer
// points with the next, is a biquadratic Bézier surface. Each is tessellated
// evenly, into as many segments each way as its curvature needs. Surfaces that
// share a curved border then take the larger count along it, so that their
// vertices coincide and no crack opens.

const (
	// maxPatchSide is the most control points each way, which is as many as any editor writes.
	maxPatchSide = 99
	// maxSegments is the most that one Bézier surface is cut into, each way.
	maxSegments = 32
	// maxPatchTriangles bounds what a file's patches can make. Past it, they are cut more coarsely.
	maxPatchTriangles = 8_000_000
	// patchTolerance is how far, in Quake's units, a chord may be from the curve.
	patchTolerance = 0.5
	// unitsPerRepeat weighs an error in texture coordinates against one in position.
	unitsPerRepeat = 64
)

type patch struct {
	columns, rows int
	points        []controlPoint // column by column
	subdivisions  [2]int         // segments each way as the file gives them; 0 goes by curvature
	segmentLimit  int
}

type controlPoint struct {
	position geom.Vec
	uv       geom.Vec // s and t as X and Y
}

// bounds returns the box around the control points, which holds the surface too.
func (p *patch) bounds() geom.Box {
	box := geom.NoBox()
	for _, point := range p.points {
		box = box.With(point.position)
	}
	return box
}

// limitSubdivision keeps a file's patches within maxPatchTriangles, however curved they are.
func limitSubdivision(patches []*patch) {
	surfaces := 0
	for _, p := range patches {
		surfaces += (p.columns / 2) * (p.rows / 2)
	}
	limit := maxSegments
	for limit > 1 && surfaces*2*limit*limit > maxPatchTriangles {
		limit /= 2
	}
	for _, p := range patches {
		p.segmentLimit = limit
	}
}

// bezierSurface has its control points by column and then by row. The parameter u
// runs across the columns and v along the rows; the front is the side of du × dv.
type bezierSurface struct {
	points   [3][3]controlPoint
	material *mesh.Material
	segments [2]*segmentCount // in u and in v
}

// tessellatePatches returns a grid of vertices for each Bézier surface of the patches.
func tessellatePatches(patches []*brush) []*vertexGrid {
	var surfaces []bezierSurface
	for _, b := range patches {
		for column := 0; column+2 < b.patch.columns; column += 2 {
			for row := 0; row+2 < b.patch.rows; row += 2 {
				surfaces = append(surfaces, b.patch.surfaceAt(column, row, b.faces[0].material))
			}
		}
	}
	matchBorders(surfaces)
	grids := make([]*vertexGrid, len(surfaces))
	for i := range surfaces {
		grids[i] = surfaces[i].tessellate()
	}
	return grids
}

func (p *patch) surfaceAt(column, row int, material *mesh.Material) bezierSurface {
	s := bezierSurface{material: material}
	for i := range s.points {
		copy(s.points[i][:], p.points[(column+i)*p.rows+row:])
	}
	for axis, segments := range s.segmentsNeeded() {
		if p.subdivisions[axis] > 0 {
			segments = p.subdivisions[axis]
		}
		s.segments[axis] = &segmentCount{count: min(segments, p.segmentLimit)}
	}
	return s
}

// curve returns the i-th line of control points that runs in u (axis 0) or in v (axis 1).
func (s *bezierSurface) curve(axis, i int) [3]controlPoint {
	if axis == 1 {
		return s.points[i]
	}
	return [3]controlPoint{s.points[0][i], s.points[1][i], s.points[2][i]}
}

// segmentsNeeded returns the counts in u and v that keep the triangles within patchTolerance.
// They are powers of two, so that a curve and its two halves get the same vertices.
func (s *bezierSurface) segmentsNeeded() [2]int {
	// A quadratic cut into n chords strays from them by its second difference over 4n².
	segments := [2]int{1, 1}
	for axis := range segments {
		bend := 0.0
		for i := range 3 {
			c := s.curve(axis, i)
			bend = max(bend, secondDifference(c[0], c[1], c[1], c[2]))
		}
		for segments[axis] < maxSegments && bend/float64(4*segments[axis]*segments[axis]) > patchTolerance {
			segments[axis] *= 2
		}
	}
	// A saddle is straight both ways, but its cells are twisted. Their two
	// triangles stray by the mixed difference over the number of cells.
	twist := 0.0
	for i := range 2 {
		for j := range 2 {
			twist = max(twist, secondDifference(s.points[i][j], s.points[i+1][j], s.points[i][j+1], s.points[i+1][j+1]))
		}
	}
	for min(segments[0], segments[1]) < maxSegments && twist/float64(segments[0]*segments[1]) > patchTolerance {
		if segments[0] < segments[1] {
			segments[0] *= 2
		} else {
			segments[1] *= 2
		}
	}
	return segments
}

// secondDifference returns the size of a - b - c + d, in position or in texture coordinates, whichever is worse.
func secondDifference(a, b, c, d controlPoint) float64 {
	position := a.position.Sub(b.position).Sub(c.position).Add(d.position)
	uv := a.uv.Sub(b.uv).Sub(c.uv).Add(d.uv)
	return max(position.Len(), uv.Len()*unitsPerRepeat)
}

// segmentCount is a node of a union-find forest. The root holds the count for its whole tree.
type segmentCount struct {
	count  int
	parent *segmentCount
}

func (n *segmentCount) root() *segmentCount {
	for n.parent != nil {
		if n.parent.parent != nil {
			n.parent = n.parent.parent
		}
		n = n.parent
	}
	return n
}

func (n *segmentCount) join(other *segmentCount) {
	a, b := n.root(), other.root()
	if a != b {
		a.count = max(a.count, b.count)
		b.parent = a
	}
}

// matchBorders gives surfaces that share a curved border the same number of segments along it.
// Straight borders need not match: their vertices are T-junctions, which the welder closes.
func matchBorders(surfaces []bezierSurface) {
	var grid welder
	borders := map[[3]geom.Vec]*segmentCount{}
	for i := range surfaces {
		for axis, segments := range surfaces[i].segments {
			for _, side := range [2]int{0, 2} {
				c := surfaces[i].curve(axis, side)
				border := [3]geom.Vec{grid.weld(c[0].position), grid.weld(c[1].position), grid.weld(c[2].position)}
				if border[0].Lerp(border[2], 0.5).Sub(border[1]).Len() < planeEpsilon {
					continue
				}
				if comparePoints(border[0], border[2]) > 0 { // a neighbor may run the other way
					slices.Reverse(border[:])
				}
				if neighbor := borders[border]; neighbor != nil {
					neighbor.join(segments)
				} else {
					borders[border] = segments
				}
			}
		}
	}
}

func comparePoints(a, b geom.Vec) int {
	return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y), cmp.Compare(a.Z, b.Z))
}

func (s *bezierSurface) tessellate() *vertexGrid {
	columns := s.segments[0].root().count
	rows := s.segments[1].root().count
	grid := &vertexGrid{material: s.material, segments: [2]int{columns, rows}}
	grid.vertices = make([]mapVertex, 0, (columns+1)*(rows+1))
	for column := range columns + 1 {
		for row := range rows + 1 {
			u := float64(column) / float64(columns)
			v := float64(row) / float64(rows)
			vertex := s.evaluate(u, v)
			if vertex.normal == (geom.Vec{}) {
				// Where control points coincide there is no tangent plane, but there is one close by.
				const inward = 1e-3
				vertex.normal = s.evaluate(u+inward*(0.5-u), v+inward*(0.5-v)).normal
			}
			grid.vertices = append(grid.vertices, vertex)
		}
	}
	return grid
}

// evaluate returns the point at u, v. Its normal is zero if the surface has none there.
func (s *bezierSurface) evaluate(u, v float64) mapVertex {
	uWeights, uSlopes := quadraticBasis(u)
	vWeights, vSlopes := quadraticBasis(v)
	var vertex mapVertex
	var du, dv geom.Vec
	for i := range s.points {
		for j, point := range s.points[i] {
			vertex.position = vertex.position.AddScaled(point.position, uWeights[i]*vWeights[j])
			vertex.uv = vertex.uv.AddScaled(point.uv, uWeights[i]*vWeights[j])
			du = du.AddScaled(point.position, uSlopes[i]*vWeights[j])
			dv = dv.AddScaled(point.position, uWeights[i]*vSlopes[j])
		}
	}
	const degenerateTolerance = 1e-9 // tangents this near to parallel or to zero give a normal that is only noise
	if normal := du.Cross(dv); normal.Len() > degenerateTolerance*(du.Dot(du)+dv.Dot(dv)+1) {
		vertex.normal = normal.Unit()
	}
	return vertex
}

// quadraticBasis returns the three Bernstein polynomials at t, and their derivatives.
func quadraticBasis(t float64) (weights, slopes [3]float64) {
	return [3]float64{(1 - t) * (1 - t), 2 * t * (1 - t), t * t}, [3]float64{2*t - 2, 2 - 4*t, 2 * t}
}

// vertexGrid is a tessellated Bézier surface.
type vertexGrid struct {
	material *mesh.Material
	segments [2]int      // in u and in v
	vertices []mapVertex // column by column
}

type gridIndex struct{ column, row int }

func (g *vertexGrid) at(i gridIndex) *mapVertex {
	return &g.vertices[i.column*(g.segments[1]+1)+i.row]
}

func (g *vertexGrid) onBorder(i gridIndex) bool {
	return i.column == 0 || i.column == g.segments[0] || i.row == 0 || i.row == g.segments[1]
}

func (g *vertexGrid) weldBorder(w *welder) {
	for column := range g.segments[0] + 1 {
		for row := range g.segments[1] + 1 {
			if i := (gridIndex{column, row}); g.onBorder(i) {
				g.at(i).position = w.weld(g.at(i).position)
			}
		}
	}
}
