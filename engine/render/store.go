//go:build cgo

package render

import (
	"slices"

	"github.com/warren/warren/engine/internal/gpu"
	"github.com/warren/warren/engine/mesh"
)

// store keeps meshes, materials and textures on the GPU, from when they are
// first drawn until no object has them.
type store struct {
	device         *gpu.Device
	lit            bool // meshes have normals, and colours are linear
	deletePrograms func(*mesh.Shader)
	pages          []*page
	meshes         map[*mesh.Mesh]*storedMesh
	materials      map[*mesh.Material]*material
	textures       map[*mesh.Texture]*texture
}

// The size of a page, unless one mesh needs more.
const (
	pageTriangles = 1 << 18
	pagePoints    = pageTriangles * 3 / 2
)

// page is buffers that many meshes share.
type page struct {
	*gpu.Geometry
	points, triangles freeList
	shaded            bool
	users             int
}

type storedMesh struct {
	mesh              *mesh.Mesh
	page              *page
	points, triangles span
	hasVertexColor    bool
	materials         []*material
	instances         instances // in this view

	diagonal    float64   // of the box around it
	largestFace float64   // the same for its largest triangle, or 0 until that is needed
	vertices    *vertices // nil until a giant triangle is clipped
}

type material struct {
	*mesh.Material
	texture, glow             *texture
	color, emissive, specular [3]float32 // as shaders work with them
	users                     int
	queue                     []queuedDraw // in this view
}

type texture struct {
	source *mesh.Texture
	frames []*gpu.Texture
	users  int
}

func newStore(device *gpu.Device) store {
	return store{
		device: device, meshes: map[*mesh.Mesh]*storedMesh{},
		materials: map[*mesh.Material]*material{}, textures: map[*mesh.Texture]*texture{},
	}
}

func (s *store) mesh(m *mesh.Mesh) *storedMesh {
	if stored := s.meshes[m]; stored != nil {
		return stored
	}
	stored := &storedMesh{mesh: m, hasVertexColor: hasVertexColors(m), diagonal: 2 * m.Bounds().Half().Len()}
	points, shading, faces := m.Points, []gpu.Shading(nil), m.Faces
	if s.lit || stored.hasVertexColor || m.Reach > 0 {
		points, shading, faces = m.Shaded()
	}
	s.allocate(stored, len(points), len(faces), shading != nil)
	stored.page.Write(stored.points.first, stored.triangles.first, points, shading, faces)
	seen := map[*mesh.Material]bool{}
	for _, run := range m.Runs {
		if !seen[run.Material] {
			seen[run.Material] = true
			stored.materials = append(stored.materials, s.useMaterial(run.Material))
		}
	}
	s.meshes[m] = stored
	return stored
}

func hasVertexColors(m *mesh.Mesh) bool {
	return slices.ContainsFunc(m.Details, func(d mesh.Detail) bool { return d.Color[3] != 0 })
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
	s.lit = lit
}

func (s *store) allocate(stored *storedMesh, points, triangles int, shaded bool) {
	i := slices.IndexFunc(s.pages, func(p *page) bool {
		return p.shaded == shaded && p.points.find(points) >= 0 && p.triangles.find(triangles) >= 0
	})
	if i < 0 {
		i = len(s.pages)
		s.pages = append(s.pages, s.newPage(max(points, pagePoints), max(triangles, pageTriangles), shaded))
	}
	p := s.pages[i]
	stored.page = p
	stored.points = p.points.allocate(points)
	stored.triangles = p.triangles.allocate(triangles)
	p.users++
}

func (s *store) newPage(points, triangles int, shaded bool) *page {
	return &page{
		Geometry:  s.device.NewGeometry(points, triangles, shaded),
		points:    freeList{{size: points}},
		triangles: freeList{{size: triangles}},
		shaded:    shaded,
	}
}

func (s *store) useMaterial(m *mesh.Material) *material {
	if s.materials[m] == nil {
		s.materials[m] = &material{
			Material: m, texture: s.useTexture(m.Texture), glow: s.useTexture(m.Glow),
			color: workingColor(m.Color, s.lit), emissive: workingColor(m.Emissive, s.lit), specular: m.Specular.Linear(),
		}
	}
	s.materials[m].users++
	return s.materials[m]
}

func (s *store) useTexture(source *mesh.Texture) *texture {
	if source == nil {
		return nil
	}
	t := s.textures[source]
	if t == nil {
		t = &texture{source: source}
		for _, frame := range source.Frames {
			t.frames = append(t.frames, s.device.NewTexture(frame, s.lit))
		}
		s.textures[source] = t
	}
	t.users++
	return t
}

// bind puts the frame that is due on a unit. A nil texture does nothing.
func (t *texture) bind(unit int, seconds float64) {
	if t != nil {
		t.frames[t.source.FrameAt(seconds)].Bind(unit)
	}
}

func (s *store) release(m *mesh.Mesh) {
	stored := s.meshes[m]
	if stored == nil {
		return
	}
	delete(s.meshes, m)
	p := stored.page
	p.points.release(stored.points)
	p.triangles.release(stored.triangles)
	p.users--
	if p.users == 0 {
		p.Delete()
		s.pages = slices.DeleteFunc(s.pages, func(other *page) bool { return other == p })
	}
	for _, used := range stored.materials {
		used.users--
		if used.users == 0 {
			delete(s.materials, used.Material)
			s.releaseTexture(used.texture)
			s.releaseTexture(used.glow)
			s.releaseShader(used.Shader)
		}
	}
}

func (s *store) releaseTexture(t *texture) {
	if t == nil {
		return
	}
	t.users--
	if t.users == 0 {
		delete(s.textures, t.source)
		for _, frame := range t.frames {
			frame.Delete()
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
