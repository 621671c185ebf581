// Package mesh holds triangles in the one form that drawing, culling and
// collision all use: welded, indexed, and sorted under a bounding hierarchy.
// A Mesh never changes, so any number of entities and goroutines can share it.
package mesh

import (
	"fmt"
	"math"
	"sort"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/bvh"
)

// Vertex is a corner of a triangle.
type Vertex struct {
	Position mgl64.Vec3
	UV       [2]float32
	Detail
}

// Detail is what most vertices leave at its zero value.
type Detail struct {
	// Normal is worked out from the neighbouring faces if it is zero.
	Normal [3]float32
	// Color is sRGB and multiplies the material's. It is ignored if its alpha is 0.
	// With BlendAlpha, its alpha multiplies the material's too.
	Color [4]uint8
	// Crease is the angle in degrees from which faces are not averaged into
	// the normal: 0 for DefaultCrease, or Flat.
	Crease float32
	// Group keeps faces of other groups out of the normal.
	Group uint32
}

// Values of Detail.Crease.
const (
	DefaultCrease = 40
	Flat          = -1
)

// Triangle is three vertices, counter-clockwise as seen from the front.
type Triangle struct {
	Corners  [3]Vertex
	Material *Material // nil for Default
}

// Point is a stored vertex. Its position is relative to Mesh.Origin.
type Point = struct {
	Position [3]float32
	UV       [2]float32
}

// Run is a stretch of triangles with one material. It starts where the run
// before it ends.
type Run struct {
	Material *Material
	End      uint32
}

// Mesh is a set of triangles. Make one with New or a Builder, and treat its
// fields as read-only.
type Mesh struct {
	// Origin is zero unless the mesh lies so far out that single precision
	// would blur it.
	Origin  geom.Vec
	Points  []Point
	Details []Detail    // one for each point, or nil if all are zero
	Faces   [][3]uint32 // indices of points
	Runs    []Run
	Tree    bvh.Tree // over Faces, relative to Origin
	Reach   float64  // the furthest that a shader moves a point

	// These come from a model's file, and are lost by Triangles and New.
	SecondUVs [][2]float32 // one for each point, or nil: see Material.SecondUV
	Rig       *Rig         // nil unless the mesh is skinned or has morph targets
}

// New makes a mesh of the triangles.
func New(triangles []Triangle) *Mesh {
	var b Builder
	for i := range triangles {
		b.Polygon(triangles[i].Material, triangles[i].Corners[:]...)
	}
	return b.Mesh()
}

// Len returns the number of triangles. A nil mesh has none.
func (m *Mesh) Len() int {
	if m == nil {
		return 0
	}
	return len(m.Faces)
}

// Corners returns a triangle's corners, relative to Origin.
func (m *Mesh) Corners(face uint32) (a, b, c geom.Vec) {
	f := &m.Faces[face]
	return m.Position(f[0]), m.Position(f[1]), m.Position(f[2])
}

// Position returns where a point is, relative to Origin.
func (m *Mesh) Position(point uint32) geom.Vec { return geom.Widen(&m.Points[point].Position) }

// RunAt returns the index of the run that holds a triangle.
func (m *Mesh) RunAt(face uint32) int {
	if len(m.Runs) == 1 {
		return 0
	}
	return sort.Search(len(m.Runs), func(i int) bool { return m.Runs[i].End > face })
}

// Material returns a triangle's material.
func (m *Mesh) Material(face uint32) *Material { return m.Runs[m.RunAt(face)].Material }

// Triangles returns a copy of the triangles, in the mesh's own order.
func (m *Mesh) Triangles() []Triangle {
	triangles := make([]Triangle, m.Len())
	for i := range triangles {
		t := &triangles[i]
		t.Material = m.Material(uint32(i))
		for k, point := range m.Faces[i] {
			t.Corners[k] = Vertex{
				Position: m.Position(point).Add(m.Origin).Mgl(),
				UV:       m.Points[point].UV,
				Detail:   m.detail(point),
			}
		}
	}
	return triangles
}

func (m *Mesh) detail(point uint32) Detail {
	if m.Details == nil {
		return Detail{}
	}
	return m.Details[point]
}

// Recolored returns a mesh of the same shape whose materials have been passed
// through swap.
func (m *Mesh) Recolored(swap func(*Material) *Material) *Mesh {
	other := *m
	other.Runs = make([]Run, len(m.Runs))
	for i, run := range m.Runs {
		other.Runs[i] = Run{swap(run.Material), run.End}
	}
	other.checkTextures()
	other.measureReach()
	return &other
}

// checkTextures panics for a texture that cannot be drawn, while the code that supplied it is still on the stack.
func (m *Mesh) checkTextures() {
	for _, run := range m.Runs {
		mustBeDrawable(run.Material.Texture, "Texture")
		mustBeDrawable(run.Material.Glow, "Glow")
		mustBeDrawable(run.Material.MetalRough, "MetalRough")
		mustBeDrawable(run.Material.Normal, "Normal")
		mustBeDrawable(run.Material.Occlusion, "Occlusion")
	}
}

func mustBeDrawable(t *Texture, field string) {
	if t == nil {
		return
	}
	err := t.Check()
	if err != nil {
		panic(fmt.Sprintf("mesh: Material.%s: %v", field, err))
	}
}

func (m *Mesh) measureReach() {
	m.Reach = 0
	for _, run := range m.Runs {
		if shader := run.Material.Shader; shader != nil {
			m.Reach = max(m.Reach, shader.Reach)
		}
	}
}

// Placed returns the transform from the mesh's stored points to the world, given
// its entity's world transform.
func (m *Mesh) Placed(entity *geom.Affine) geom.Affine {
	transform := *entity
	if m.Origin != (geom.Vec{}) {
		transform.Origin = entity.Point(m.Origin)
	}
	return transform
}

// Bounds returns the box around the mesh, in its entity's space.
func (m *Mesh) Bounds() geom.Box {
	if m.Len() == 0 {
		return geom.NoBox()
	}
	box := m.Tree[0].Box()
	return geom.Box{Min: box.Min.Add(m.Origin), Max: box.Max.Add(m.Origin)}
}

// Measure returns the exact area and bounds of the mesh under a transform.
func (m *Mesh) Measure(entity *geom.Affine) (area float64, bounds geom.Box) {
	transform := m.Placed(entity)
	bounds = geom.NoBox()
	for i := range m.Points {
		bounds = bounds.With(transform.Point(m.Position(uint32(i))))
	}
	for i := range m.Faces {
		a, b, c := m.Corners(uint32(i))
		area += transform.Direction(b.Sub(a)).Cross(transform.Direction(c.Sub(a))).Len() / 2
	}
	return area, bounds
}

// Project gives a polygon texture coordinates, one repeat to a unit, by
// looking at it along its main axis.
func Project(polygon []Vertex) {
	var normal geom.Vec
	for i := 2; i < len(polygon); i++ {
		a := geom.V(polygon[0].Position)
		normal = normal.Add(geom.V(polygon[i-1].Position).Sub(a).Cross(geom.V(polygon[i].Position).Sub(a)))
	}
	uvAxes := [3][2]int{{2, 1}, {0, 2}, {0, 1}} // for a polygon that faces X, Y or Z
	axes := uvAxes[normal.MainAxis()]
	for k, axis := range axes {
		// Far from the origin, whole repeats are dropped to keep precision.
		const period = 256
		repeats := math.Trunc(polygon[0].Position[axis]/period) * period
		for i := range polygon {
			polygon[i].UV[k] = float32(polygon[i].Position[axis] - repeats)
		}
	}
}
