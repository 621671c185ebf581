package lightmap

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/bvh"
	"github.com/warren/warren/engine/internal/vertex"
	"github.com/warren/warren/engine/mesh"
)

// Vertex is a corner of a lightmapped triangle. It has the layout of Streams.
type Vertex struct {
	Position [3]float32
	UV       [2]float32
	// Normal is on the side that is seen. Its last number is not read by shaders: see side.slides.
	Normal   [4]int16
	Color    [4]uint8
	LightUV  [2]float32
	SecondUV [2]float32
}

// Streams are those of a Vertex.
var Streams = vertex.Set(0).With(vertex.Position).With(vertex.UV).With(vertex.Normal).
	With(vertex.Color).With(vertex.LightUV).With(vertex.SecondUV)

func (v *Vertex) position() geom.Vec { return geom.Widen(&v.Position) }

func (v *Vertex) normal() geom.Vec {
	return geom.Vec{X: float64(v.Normal[0]), Y: float64(v.Normal[1]), Z: float64(v.Normal[2])}.Mul(1.0 / math.MaxInt16)
}

// modelKey names a model.
type modelKey struct {
	mesh *mesh.Mesh
	// flatOnly leaves out of its charts the faces that are curved. They need
	// none where all light is from ordinary lamps, and are most of what a world has.
	flatOnly bool
}

// model is what is known about a mesh, for all the objects that share it.
type model struct {
	modelKey
	blocks    []block // in the order of their faces
	data      *vertex.Data
	uncharted int // blocks that may yet need the data
	users     int
}

// blockSize is the most triangles in a block.
const blockSize = 1024

// block is a node of a mesh's tree. Its charts are found when they are first needed.
type block struct {
	first, count uint32
	bounds       geom.Box
	largestArea  float64 // of a triangle, or -1 until it is needed

	charts  []chart
	places  []facePlace // for each face
	charted int         // faces
	// looseBounds is around the faces that take light, and are in no chart.
	looseBounds geom.Box
}

// facePlace says which chart a face is in, and its index there.
type facePlace struct{ chart, slot uint16 }

const noChart = math.MaxUint16

// chart is triangles that lie in one plane, touch one another, and take light in the same way.
type chart struct {
	kind
	index     int        // in its block
	plane     geom.Plane // whose normal points to its front
	thickness float64    // how far its corners are from the plane
	bounds    geom.Box
	area      float64
	curved    bool     // its normals are not all the plane's
	corners   []Vertex // three for each face, with normals on the front
}

// kind is what the materials of a chart have in common.
type kind struct {
	oneSided, displaced, quake bool
	glossy                     bool // it has highlights, or maps that only shaders can apply to its light
	reflective                 bool // it shows the sky, even where no lamp reaches
	minLight                   mesh.RGB
}

func kindOf(m *mesh.Material) kind {
	k := kind{oneSided: m.OneSided, displaced: m.Shader != nil && m.Shader.Displaces}
	if m.Shading == mesh.Quake {
		k.quake = true
		k.minLight = m.MinLight
	} else {
		k.glossy = m.HasHighlights() || m.Normal != nil || m.Occlusion != nil
		k.reflective = m.ReflectsSky()
	}
	return k
}

func takesLight(m *mesh.Material) bool { return !m.Invisible && !m.Sky && m.Shading != mesh.Unlit }

func newModel(key modelKey) *model {
	result := &model{modelKey: key}
	forEachBlock(key.mesh.Tree, func(_ int, n *bvh.Node) {
		result.blocks = append(result.blocks, block{first: n.First, count: n.Count, bounds: n.Box(), largestArea: -1})
	})
	result.uncharted = len(result.blocks)
	return result
}

// forEachBlock visits the nodes of a tree that are blocks, in order.
func forEachBlock(tree bvh.Tree, visit func(index int, node *bvh.Node)) {
	count := 0
	var walk func(i uint32)
	walk = func(i uint32) {
		if n := &tree[i]; n.Count > blockSize {
			walk(i + 1)
			walk(i + n.Skip)
			return
		}
		visit(count, &tree[i])
		count++
	}
	walk(0)
}

// blockAt returns the index of the block that holds a face.
func (m *model) blockAt(face uint32) int {
	if len(m.blocks) == 1 {
		return 0
	}
	return sort.Search(len(m.blocks), func(i int) bool { return m.blocks[i].first > face }) - 1
}

// largestArea returns that of a block's triangles.
func (m *model) largestArea(b *block) float64 {
	if b.largestArea < 0 {
		b.largestArea = 0
		for face := b.first; face < b.first+b.count; face++ {
			b.largestArea = max(b.largestArea, areaNormal(m.mesh.Corners(face)).Len())
		}
	}
	return b.largestArea
}

// areaNormal returns the normal of a triangle, with its area for a length.
func areaNormal(a, b, c geom.Vec) geom.Vec { return b.Sub(a).Cross(c.Sub(a)).Mul(0.5) }

// chart finds a block's charts, unless that has been done.
func (m *model) chart(b *block, c *charter) {
	if b.places != nil {
		return
	}
	if m.data == nil {
		m.data = vertex.FromMesh(m.mesh, true)
	}
	c.findCharts(m, b)
	m.uncharted--
	if m.uncharted == 0 {
		m.data = nil
	}
}

// charter grows charts from the largest triangles outward. Faces go by their indices in the block.
type charter struct {
	faces []charterFace
	order []int
	queue []int
	// latest has, for each position, the last corner that lies there, as 3·face + k + 1.
	latest map[[3]float32]int32
}

type charterFace struct {
	kind
	corners [3]geom.Vec
	normal  geom.Vec // with its area for a length
	area    float64
	curved  bool
	earlier [3]int32 // for each corner, the one before it at the same position, as in latest
}

func (c *charter) findCharts(m *model, b *block) {
	c.collect(m, b)
	for _, seed := range c.order {
		if b.places[seed].chart == noChart {
			c.grow(m.mesh, b, seed)
			c.addChart(m, b, seed)
		}
	}
}

// collect lists the faces that take light, the largest first, and joins those that share a position.
func (c *charter) collect(of *model, b *block) {
	m := of.mesh
	if c.latest == nil {
		c.latest = map[[3]float32]int32{}
	}
	clear(c.latest)
	c.faces = resized(c.faces, int(b.count))
	c.order = c.order[:0]
	b.places = make([]facePlace, b.count)
	b.looseBounds = geom.NoBox()
	for i := range c.faces {
		face := b.first + uint32(i)
		b.places[i].chart = noChart
		material := m.Material(face)
		if !takesLight(material) {
			continue
		}
		f := &c.faces[i]
		f.kind = kindOf(material)
		f.corners[0], f.corners[1], f.corners[2] = m.Corners(face)
		f.normal = areaNormal(f.corners[0], f.corners[1], f.corners[2])
		f.area = f.normal.Len()
		f.curved = of.isCurved(face, f.normal.Unit())
		if of.flatOnly && f.curved {
			b.looseBounds = b.looseBounds.With(f.corners[0]).With(f.corners[1]).With(f.corners[2])
			continue
		}
		for k, point := range m.Faces[face] {
			position := m.Points[point].Position
			f.earlier[k] = c.latest[position]
			c.latest[position] = int32(3*i + k + 1)
		}
		c.order = append(c.order, i)
	}
	slices.SortFunc(c.order, func(a, b int) int { return cmp.Or(cmp.Compare(c.faces[b].area, c.faces[a].area), a-b) })
}

// isCurved reports whether any of a face's corners has another normal than its own. One with no area is not.
func (m *model) isCurved(face uint32, normal geom.Vec) bool {
	const flatCosine = 0.9998 // of about a degree
	for _, index := range m.data.Faces[face] {
		corner := Vertex{Normal: vertex.Get[[4]int16](m.data, vertex.Normal, int(index))}
		if math.Abs(corner.normal().Dot(normal)) < flatCosine {
			return normal != geom.Vec{}
		}
	}
	return false
}

// plane returns that of a face. One with no area gets any plane through it.
func (f *charterFace) plane() geom.Plane {
	return geom.PlaneAt(f.corners[0], cmp.Or(f.normal.Unit(), geom.Up(1)))
}

// grow leaves in queue the faces that join a seed's chart, in order, and marks them.
func (c *charter) grow(m *mesh.Mesh, b *block, seed int) {
	const flatness = 1e-4 // how far from the plane a corner may be, as a share of the seed's size
	first := &c.faces[seed]
	plane := first.plane()
	tolerance := flatness*math.Sqrt(first.area) + singlePrecision*first.corners[0].Len()
	joins := func(f *charterFace) bool {
		for _, corner := range f.corners {
			if !(math.Abs(plane.Height(corner)) <= tolerance) {
				return false
			}
		}
		turnedOver := f.normal.Dot(plane.Normal) < -tolerance*tolerance
		return f.kind == first.kind && (!f.oneSided || !turnedOver)
	}

	number := uint16(len(b.charts))
	b.places[seed].chart = number
	c.queue = append(c.queue[:0], seed)
	for next := 0; next < len(c.queue); next++ {
		for _, point := range m.Faces[b.first+uint32(c.queue[next])] {
			for link := c.latest[m.Points[point].Position]; link != 0; {
				other, k := int(link-1)/3, (link-1)%3
				link = c.faces[other].earlier[k]
				if b.places[other].chart == noChart && joins(&c.faces[other]) {
					b.places[other].chart = number
					c.queue = append(c.queue, other)
				}
			}
		}
	}
	slices.Sort(c.queue)
}

// addChart makes a chart of the faces in queue.
func (c *charter) addChart(m *model, b *block, seed int) {
	result := chart{kind: c.faces[seed].kind, index: len(b.charts), plane: c.faces[seed].plane(), bounds: geom.NoBox()}
	result.corners = make([]Vertex, 0, 3*len(c.queue))
	for slot, i := range c.queue {
		b.places[i].slot = uint16(slot)
		result.area += c.faces[i].area
		result.curved = result.curved || c.faces[i].curved
		for _, index := range m.data.Faces[b.first+uint32(i)] {
			corner := vertexAt(m.data, int(index))
			if corner.normal().Dot(result.plane.Normal) < 0 {
				corner.Normal = negated(corner.Normal)
			}
			result.thickness = max(result.thickness, math.Abs(result.plane.Height(corner.position())))
			result.bounds = result.bounds.With(corner.position())
			result.corners = append(result.corners, corner)
		}
	}
	b.charts = append(b.charts, result)
	b.charted += len(c.queue)
}

func vertexAt(data *vertex.Data, index int) Vertex {
	v := Vertex{
		Position: vertex.Get[[3]float32](data, vertex.Position, index),
		UV:       vertex.Get[[2]float32](data, vertex.UV, index),
		Normal:   vertex.Get[[4]int16](data, vertex.Normal, index),
		Color:    [4]uint8{255, 255, 255, 255},
	}
	if data.Streams().Has(vertex.Color) {
		v.Color = vertex.Get[[4]uint8](data, vertex.Color, index)
	}
	if data.Streams().Has(vertex.SecondUV) {
		v.SecondUV = vertex.Get[[2]float32](data, vertex.SecondUV, index)
	}
	return v
}

func negated(normal [4]int16) [4]int16 {
	return [4]int16{-normal[0], -normal[1], -normal[2], normal[3]}
}
