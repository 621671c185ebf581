package obj

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/level/internal/desc"
	"github.com/warren/warren/engine/level/internal/memory"
	"github.com/warren/warren/engine/mesh"
)

// white is the material that shows vertex colours as they are.
var white = mesh.Plain(1, 1, 1)

// mesher hands the faces of an OBJ file to the builder, once all of it has been read.
type mesher struct {
	*parser
	backed   map[faceRef]bool // the faces that lie back to back with another: see two_sided.go
	oneSided map[*mesh.Material]*mesh.Material

	style      faceStyle
	generation int32         // of the cache; it changes with the group and the style
	cache      []cachedPoint // by position: the first point made from it

	outline []mesh.Vertex
	points  []uint32
}

type cachedPoint struct {
	generation, texCoord, normal int32
	point                        uint32
}

func (r *parser) buildSectors() {
	r.countMemory()
	if !r.checkIndices() {
		return
	}
	m := mesher{parser: r, cache: make([]cachedPoint, len(r.positions)), oneSided: map[*mesh.Material]*mesh.Material{}}
	if r.sidesMayDiffer() {
		m.backed = r.findBackedFaces()
	}
	for _, g := range r.groups {
		if g.triangles == 0 || r.Stopped() {
			continue
		}
		m.build(g)
		r.Contents.Sectors = append(r.Contents.Sectors,
			&desc.Sector{Name: g.name, Matrix: mgl64.Ident4(), Mesh: r.FinishMesh()})
		r.Spend(memory.EntityCost, "objects and groups")
	}
}

func (m *mesher) build(g *faceGroup) {
	vertices := min(len(m.positions), g.triangles*2/3) // at a guess
	m.ReserveMesh(g.triangles, min(vertices, g.triangles/2))
	if m.Stopped() {
		return
	}
	m.Builder.Grow(g.triangles, vertices)
	m.style = faceStyle{}
	for face := range g.faces {
		if face.run.faceStyle != m.style {
			m.style = face.run.faceStyle
			m.generation++
		}
		m.buildFace(face)
		m.CountBuilder()
		if m.Stopped() {
			return
		}
	}
}

func (m *mesher) material(face faceRef) *mesh.Material {
	material := m.style.material.plain
	if m.colors.list != nil && m.colors.at(face.corners()[0][positionIndex])[3] > 0 {
		material = m.style.material.withVertexColors
	}
	if len(m.backed) == 0 || !m.backed[face] {
		return material
	}
	if m.oneSided[material] == nil {
		front := *material
		front.OneSided = true
		m.oneSided[material] = m.SharedMaterial(&front)
	}
	return m.oneSided[material]
}

func (m *mesher) buildFace(face faceRef) {
	material := m.material(face)
	corners := face.corners()
	hasTexCoords := true
	for i := range corners {
		hasTexCoords = hasTexCoords && corners[i][texCoordIndex] > 0
	}
	if !hasTexCoords && material.Texture != nil {
		m.outline = m.outline[:0]
		for _, corner := range corners {
			m.outline = append(m.outline, m.vertex(corner))
		}
		mesh.Project(m.outline)
		m.Builder.Polygon(material, m.outline...)
		return
	}
	m.points = m.points[:0]
	for _, corner := range corners {
		m.points = append(m.points, m.point(corner))
	}
	m.Builder.Join(material, m.points...)
}

// point returns the builder's number for a corner. Most positions make just one point, which needs no hashing.
func (m *mesher) point(corner faceCorner) uint32 {
	cached := &m.cache[corner[positionIndex]-1]
	if cached.generation == m.generation && cached.texCoord == corner[texCoordIndex] &&
		cached.normal == corner[normalIndex] {
		return cached.point
	}
	v := m.vertex(corner)
	if cached.generation == m.generation { // a seam
		return m.Builder.Point(&v)
	}
	*cached = cachedPoint{m.generation, corner[texCoordIndex], corner[normalIndex], m.Builder.NewPoint(&v)}
	return cached.point
}

func (m *mesher) vertex(corner faceCorner) (v mesh.Vertex) {
	use := m.style.material
	v.Position = m.positions[corner[positionIndex]-1]
	if !use.ignoresVertexColors {
		v.Color = m.colors.at(corner[positionIndex])
	}
	if corner[texCoordIndex] > 0 {
		for k, x := range m.texCoords[corner[texCoordIndex]-1] {
			v.UV[k] = x*use.scale[k] + use.offset[k]
		}
	}
	if corner[normalIndex] > 0 {
		v.Normal = m.normals[corner[normalIndex]-1]
	}
	if v.Normal == [3]float32{} {
		v.Crease = m.style.crease
		v.Group = m.style.smoothing
	}
	return v
}
