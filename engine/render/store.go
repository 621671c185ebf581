//go:build cgo

package render

import (
	"image"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/warren/warren/engine/internal/freelist"
	"github.com/warren/warren/engine/internal/gpu"
	"github.com/warren/warren/engine/internal/lightmap"
	"github.com/warren/warren/engine/internal/vertex"
	"github.com/warren/warren/engine/mesh"
)

// store keeps meshes, materials and textures on the GPU, from when they are
// preloaded or first drawn until no object has them.
type store struct {
	device         *gpu.Device
	baker          *lightmap.Baker
	lit            bool // meshes have normals, and colours are linear
	deletePrograms func(*mesh.Shader)
	pages          []*page
	fans           map[vertex.Set]*gpu.Geometry
	meshes         map[*mesh.Mesh]*storedMesh
	materials      map[*mesh.Material]*material
	textures       map[*mesh.Texture]*texture
	unused         []*texture // that have lost their last user in this frame
	uploaded       int        // bytes of meshes and textures, since the start

	interleaved []byte // scratch space
}

// The size of a page, unless one mesh needs more.
const (
	pageTriangles = 1 << 18
	pageVertices  = pageTriangles * 3 / 2
)

func newStore(device *gpu.Device, baker *lightmap.Baker) store {
	return store{
		device:    device,
		baker:     baker,
		fans:      map[vertex.Set]*gpu.Geometry{},
		meshes:    map[*mesh.Mesh]*storedMesh{},
		materials: map[*mesh.Material]*material{},
		textures:  map[*mesh.Texture]*texture{},
	}
}

// mesh returns a mesh, which it uploads with its materials if need be.
func (s *store) mesh(m *mesh.Mesh) *storedMesh {
	if stored := s.meshes[m]; stored != nil {
		return stored
	}
	data := s.baker.VertexData(m) // whose normals are slow to work out again
	if data == nil || !s.lit {
		data = vertex.FromMesh(m, s.lit)
	}
	return s.upload(m, data)
}

func (s *store) material(m *mesh.Material) *material { return s.materials[m] }

func (s *store) upload(m *mesh.Mesh, data *vertex.Data) *storedMesh {
	stored := &storedMesh{mesh: m, materials: s.useMaterials(m), diagonal: 2 * m.Bounds().Half().Len(), lit: s.lit}
	s.meshes[m] = stored
	s.allocate(stored, data)

	const chunk = 4096 // vertices, so that a large mesh needs no second copy
	for first := 0; first < data.Len(); first += chunk {
		s.interleaved = data.Interleave(s.interleaved, first, min(first+chunk, data.Len()))
		stored.page.geometry.WriteVertices(stored.vertices.First+first, s.interleaved)
	}
	stored.page.geometry.WriteTriangles(stored.triangles.First, data.Faces)
	s.uploaded += data.Len()*data.Streams().Stride() + len(data.Faces)*gpu.TriangleBytes
	if data.Streams().Has(vertex.MorphPoint) {
		s.uploadMorphs(stored)
	}
	return stored
}

// uploadMorphs makes a mesh's table of morph targets. Those that the driver has no room for are left out.
func (s *store) uploadMorphs(stored *storedMesh) {
	const exactRows = 1 << 24 // which single precision can still count
	targets, points := stored.mesh.Rig.Targets, len(stored.mesh.Points)
	room := min(s.device.MaxTexture<<gpu.TableShift, exactRows) - 1
	stored.morphTargets = min(len(targets), room/(points*morphRowsPerPoint))
	rows := morphTable(targets[:stored.morphTargets], points)
	height := 1 << bits.Len(uint(len(rows)>>gpu.TableShift)) // so that SetTable need not enlarge it, with room to grow
	stored.morphs = s.device.NewTexture(gpu.TextureDesc{Size: image.Pt(1<<gpu.TableShift, height), Format: gpu.RGBA32F})
	gpu.SetTable(stored.morphs, rows)
	s.uploaded += len(rows) * int(unsafe.Sizeof(rows[0]))
}

// setLit empties the store, which fills again in the other form.
func (s *store) setLit(lit bool) {
	for m := range s.meshes {
		s.release(m)
	}
	for _, t := range s.textures { // what is left is the sky's
		t.users = 1
		s.releaseTexture(t)
	}
	s.deleteUnusedTextures()
	s.lit = lit
}

// allocate finds room for a mesh's vertices, in a new page if need be.
func (s *store) allocate(stored *storedMesh, data *vertex.Data) {
	streams, vertices, triangles := data.Streams(), data.Len(), len(data.Faces)
	i := slices.IndexFunc(s.pages, func(p *page) bool {
		return p.streams == streams && p.vertices.Find(vertices) >= 0 && p.triangles.Find(triangles) >= 0
	})
	if i < 0 {
		i = len(s.pages)
		s.pages = append(s.pages, s.newPage(streams, max(vertices, pageVertices), max(triangles, pageTriangles)))
	}
	p := s.pages[i]
	stored.page = p
	stored.vertices = p.vertices.Allocate(vertices)
	stored.triangles = p.triangles.Allocate(triangles)
	p.users++
}

// free undoes allocate.
func (s *store) free(stored *storedMesh) {
	p := stored.page
	p.vertices.Release(stored.vertices)
	p.triangles.Release(stored.triangles)
	p.users--
	if p.users == 0 {
		p.geometry.Delete()
		s.pages = slices.DeleteFunc(s.pages, func(other *page) bool { return other == p })
	}
}

func (s *store) newPage(streams vertex.Set, vertices, triangles int) *page {
	return &page{
		geometry:  s.device.NewGeometry(streams.Geometry(vertices, triangles)),
		streams:   streams,
		vertices:  freelist.List{{Size: vertices}},
		triangles: freelist.List{{Size: triangles}},
	}
}

// fan returns geometry with room for one clipped polygon, whose triangles fan out from its first vertex.
func (s *store) fan(streams vertex.Set) *gpu.Geometry {
	if s.fans[streams] == nil {
		var triangles [][3]uint32
		for corner := uint32(2); corner < maxClippedCorners; corner++ {
			triangles = append(triangles, [3]uint32{0, corner - 1, corner})
		}
		s.fans[streams] = s.device.NewGeometry(streams.Geometry(maxClippedCorners, len(triangles)))
		s.fans[streams].WriteTriangles(0, triangles)
	}
	return s.fans[streams]
}

// useMaterials counts a mesh as a user of each of its materials, and returns them.
func (s *store) useMaterials(m *mesh.Mesh) (used []*material) {
	seen := map[*mesh.Material]bool{}
	for _, run := range m.Runs {
		source := run.Material
		if seen[source] {
			continue
		}
		seen[source] = true
		if s.materials[source] == nil {
			s.materials[source] = s.newMaterial(source)
		}
		s.materials[source].users++
		used = append(used, s.materials[source])
	}
	return used
}

func (s *store) newMaterial(source *mesh.Material) *material {
	m := &material{
		Material:       source,
		linearColor:    source.Color.Linear(),
		linearEmissive: source.Emissive.Linear(),
		specular:       source.Specular.Linear(),
		opacity:        1,
	}
	for i, t := range source.Textures() {
		m.textures[i] = s.useTexture(t)
	}
	if source.Translucent() {
		m.opacity -= source.Transparency
	}
	return m
}

func (s *store) release(m *mesh.Mesh) {
	stored := s.meshes[m]
	if stored == nil {
		return
	}
	delete(s.meshes, m)
	s.free(stored)
	if stored.morphs != nil {
		stored.morphs.Delete()
	}
	for _, used := range stored.materials {
		used.users--
		if used.users == 0 {
			delete(s.materials, used.Material)
			for _, t := range used.textures {
				s.releaseTexture(t)
			}
			s.releaseShader(used.Shader)
		}
	}
}

func (s *store) releaseShader(shader *mesh.Shader) {
	if shader == nil {
		return
	}
	for m := range s.materials {
		if m.Shader == shader {
			return
		}
	}
	s.deletePrograms(shader)
}
