package gltf

import (
	"slices"

	"github.com/warren/warren/engine/mesh"
)

// geometry is the built triangles of some primitives. Meshes that differ only in materials or skin share it.
type geometry struct {
	mesh      *mesh.Mesh       // nil if there are no triangles
	materials []*mesh.Material // those that it was built with, for each primitive
	joints    []uint32         // those of a skin that its influences stand for
	// finished has the meshes that have been made of it, by their skin, presence and materials.
	finished map[string]*mesh.Mesh
}

// vertexSource is the vertex of a primitive that a point was made from.
type vertexSource struct{ primitive, vertex uint32 }

// buildGeometry joins primitives into one mesh.
func (p *parser) buildGeometry(parts []*decodedPrimitive, skinned bool, targets int) (*geometry, error) {
	g := &geometry{finished: map[string]*mesh.Mesh{}}
	var triangles, vertices int
	hasSecondUVs := false
	for _, part := range parts {
		g.materials = append(g.materials, part.material)
		triangles += part.triangles()
		vertices += min(part.positions.count(), part.corners())
		hasSecondUVs = hasSecondUVs || part.material.SecondUV != 0
	}
	p.ReserveMesh(triangles, vertices)
	if err := p.budgetErr(); err != nil {
		return nil, err
	}

	p.Builder.Grow(triangles, vertices)
	added := slices.Grow(p.meshes.added[:0], vertices)
	for i, part := range parts {
		added = p.addTriangles(added, part, uint32(i))
	}
	p.meshes.added = added
	isRigged := skinned || targets > 0
	if !isRigged && !hasSecondUVs {
		g.mesh = p.FinishMesh()
		return g, p.budgetErr()
	}

	var points []uint32
	g.mesh, points = p.FinishMeshWithSources()
	if g.mesh == nil {
		return g, p.budgetErr()
	}
	sources := make([]vertexSource, len(points))
	for i, point := range points {
		sources[i] = added[point]
	}
	if hasSecondUVs {
		g.mesh.SecondUVs = make([][2]float32, len(sources))
		for i, source := range sources {
			g.mesh.SecondUVs[i] = parts[source.primitive].secondUV.at(int(source.vertex))
		}
	}
	if !isRigged {
		return g, nil
	}
	return g, p.addRig(g, parts, sources, skinned, targets)
}

// addTriangles gives the builder a primitive's triangles, and appends the source of each new point to added.
// Only vertices that are used become points, since many primitives may share one long accessor.
func (p *parser) addTriangles(added []vertexSource, part *decodedPrimitive, index uint32) []vertexSource {
	if len(p.meshes.pointOf) < part.positions.count() {
		p.meshes.pointOf = make([]uint32, part.positions.count())
	}
	pointOf := p.meshes.pointOf
	first := len(added)
	for i := range part.triangles() {
		corners := part.triangle(i)
		for k, vertex := range corners {
			if pointOf[vertex] == 0 {
				v := part.vertex(int(vertex))
				pointOf[vertex] = p.Builder.NewPoint(&v) + 1
				added = append(added, vertexSource{index, vertex})
			}
			corners[k] = pointOf[vertex] - 1
		}
		p.Builder.Join(part.material, corners[:]...)
	}
	for _, source := range added[first:] {
		pointOf[source.vertex] = 0
	}
	return added
}
