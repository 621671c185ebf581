package quake

import (
	"math"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/level/internal/load"
	"github.com/warren/warren/engine/mesh"
)

// buildModel makes one mesh of brushes and patches, which have their windings
// and materials. It is nil if nothing is left.
func buildModel(r *load.Reader, brushes []*brush) *mesh.Mesh {
	var solids, patches []*brush
	for _, b := range brushes {
		if b.patch == nil {
			solids = append(solids, b)
		} else {
			patches = append(patches, b)
		}
	}
	csg := clipper{brushes: solids}
	fragments := csg.clipAll()
	grids := tessellatePatches(patches)

	m := modelBuilder{Reader: r}
	for _, f := range fragments {
		for i, p := range f.winding {
			f.winding[i] = m.welder.weld(p)
		}
	}
	for _, grid := range grids {
		grid.weldBorder(&m.welder)
	}
	m.welder.indexCorners()
	for _, f := range fragments {
		m.addFragment(f)
	}
	for _, grid := range grids {
		m.addGrid(grid)
	}
	return r.Builder.Mesh()
}

// modelBuilder adds polygons to the reader's mesh, with their T-junctions, in the engine's units and axes.
type modelBuilder struct {
	*load.Reader
	welder   welder
	points   []geom.Vec
	corners  []mapVertex
	vertices []mesh.Vertex
}

// mapVertex is a corner of a polygon, in Quake's units and axes.
type mapVertex struct {
	position, normal geom.Vec
	uv               geom.Vec // s and t as X and Y, in repeats of the texture
}

func (m *modelBuilder) addFragment(f fragment) {
	m.points = m.points[:0]
	for i, from := range f.winding {
		to := f.winding[(i+1)%len(f.winding)]
		if from != to {
			m.points = m.welder.appendJunctions(append(m.points, from), from, to)
		}
	}
	if len(m.points) < 3 {
		return
	}
	m.corners = m.corners[:0]
	for _, p := range m.points {
		m.corners = append(m.corners, mapVertex{p, f.face.plane.Normal, f.face.uvAt(p)})
	}
	m.addPolygon(f.face.material, m.corners, m.corners[0].uv, f.face.crease)
}

func (m *modelBuilder) addGrid(grid *vertexGrid) {
	for column := range grid.segments[0] {
		for row := range grid.segments[1] {
			a := gridIndex{column, row}
			b := gridIndex{column + 1, row}
			c := gridIndex{column + 1, row + 1}
			d := gridIndex{column, row + 1}
			m.addGridTriangle(grid, [3]gridIndex{a, b, c})
			m.addGridTriangle(grid, [3]gridIndex{a, c, d})
		}
	}
}

func (m *modelBuilder) addGridTriangle(grid *vertexGrid, triangle [3]gridIndex) {
	m.corners = m.corners[:0]
	for i, start := range triangle {
		end := triangle[(i+1)%3]
		from, to := grid.at(start), grid.at(end)
		if from.position == to.position { // as at the tip of a cone
			return
		}
		m.corners = append(m.corners, *from)
		if !grid.onBorder(start) || !grid.onBorder(end) {
			continue
		}
		m.points = m.welder.appendJunctions(m.points[:0], from.position, to.position)
		for _, p := range m.points {
			share := p.Sub(from.position).Len() / to.position.Sub(from.position).Len()
			m.corners = append(m.corners, mapVertex{p, from.normal.Lerp(to.normal, share), from.uv.Lerp(to.uv, share)})
		}
	}
	m.addPolygon(grid.material, m.corners, grid.vertices[0].uv, 0)
}

// addPolygon adds a polygon to the mesh. Its texture coordinates are moved by
// whole repeats so that nearbyUV is small, which keeps them exact in single precision.
// If it has a crease angle, its normals are averaged with those of others that do.
func (m *modelBuilder) addPolygon(material *mesh.Material, corners []mapVertex, nearbyUV geom.Vec, crease float32) {
	const smoothGroup = 1
	const repeats = 16 // a coarse step, so that neighbors usually move by the same amount and can share vertices
	s := repeats * math.Round(nearbyUV.X/repeats)
	t := repeats * math.Round(nearbyUV.Y/repeats)
	m.vertices = m.vertices[:0]
	for _, corner := range corners {
		detail := mesh.Detail{Normal: fromQuake(corner.normal).Unit().Narrow()}
		if crease > 0 {
			detail = mesh.Detail{Crease: crease, Group: smoothGroup}
		}
		m.vertices = append(m.vertices, mesh.Vertex{
			Position: fromQuake(corner.position).Mgl(),
			UV:       [2]float32{float32(corner.uv.X - s), float32(t - corner.uv.Y)}, // t runs down, and v up
			Detail:   detail,
		})
	}
	m.AddPolygon(material, m.vertices)
}
