package render

import (
	"github.com/warren/warren/engine/internal/freelist"
	"github.com/warren/warren/engine/internal/gpu"
	"github.com/warren/warren/engine/internal/vertex"
	"github.com/warren/warren/engine/mesh"
)

// page is buffers that many meshes with the same streams share.
type page struct {
	geometry            *gpu.Geometry
	streams             vertex.Set
	vertices, triangles freelist.List
	users               int
}

// storedMesh is a mesh on the GPU.
type storedMesh struct {
	mesh                *mesh.Mesh
	page                *page
	vertices, triangles freelist.Span // in the page
	materials           []*material
	instances           instances // in this view

	morphs       *gpu.Texture // nil unless it has morph targets
	morphTargets int          // how many of them fit there

	diagonal    float64      // of the box around it
	largestFace float64      // the same for its largest triangle, or 0 until that is needed
	lit         bool         // what vertex.FromMesh was told
	data        *vertex.Data // nil while it is not needed and can be made again
}

// vertexData returns the vertices that were uploaded.
func (s *storedMesh) vertexData() *vertex.Data {
	if s.data == nil {
		s.data = vertex.FromMesh(s.mesh, s.lit)
	}
	return s.data
}

// material is a material on the GPU.
type material struct {
	*mesh.Material
	textures                              [mesh.TextureCount]*texture // in the order of Material.Textures
	linearColor, linearEmissive, specular [3]float32                  // in linear light
	opacity                               float32
	users                                 int
	queue                                 []queuedDraw // in this view
}

// texture is a texture on the GPU.
type texture struct {
	source *mesh.Texture
	frames []*gpu.Texture
	users  int
}
