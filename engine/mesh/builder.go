package mesh

import (
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/bvh"
	"github.com/warren/warren/engine/internal/grow"
)

// Builder collects polygons into a Mesh. The zero value is ready, and keeps
// its buffers from one mesh to the next.
type Builder struct {
	points    []widePoint
	details   []Detail // as far as the last point that has any
	table     []uint32 // open hash table of points: an index plus 1, or 0
	faces     []face
	materials []*Material
	kinds     map[*Material]uint32
	kind      uint32 // the index of the last polygon's material

	// The rest is scratch space.
	triangulator geom.Triangulator
	polygon      []uint32
	outline      []geom.Vec
	items        []bvh.Item
	tree         bvh.Tree
	newIndex     []uint32       // for each point: its index in the mesh plus 1, or 0
	narrow       [][3]float32   // the points' positions in single precision, relative to the origin
	growing      sync.WaitGroup // for growScratch, when it runs in the background
}

type widePoint struct {
	position geom.Vec
	u, v     float32
}

type face struct {
	points [3]uint32
	kind   uint32
}

// Len returns the number of triangles so far.
func (b *Builder) Len() int { return len(b.faces) }

// Points returns the number of distinct vertices so far.
func (b *Builder) Points() int { return len(b.points) }

// Polygon adds a polygon, convex or not, as len(corners)-2 triangles. A nil
// material is Default.
func (b *Builder) Polygon(material *Material, corners ...Vertex) {
	b.polygon = b.polygon[:0]
	for i := range corners {
		b.polygon = append(b.polygon, b.Point(&corners[i]))
	}
	b.Join(material, b.polygon...)
}

// Join is Polygon, for corners that Point has numbered.
func (b *Builder) Join(material *Material, points ...uint32) {
	b.selectMaterial(material)
	if len(points) == 3 {
		b.faces = grow.Append(b.faces, face{[3]uint32(points), b.kind})
		return
	}
	b.outline = b.outline[:0]
	for _, point := range points {
		b.outline = append(b.outline, b.points[point].position)
	}
	for _, t := range b.triangulator.Cut(b.outline) {
		b.faces = grow.Append(b.faces, face{[3]uint32{points[t[0]], points[t[1]], points[t[2]]}, b.kind})
	}
}

// largeBuffer is the length from which filling or copying a buffer takes a noticeable time.
const largeBuffer = 1 << 16

// Grow makes room for about so many more triangles and points.
func (b *Builder) Grow(triangles, points int) {
	b.growing.Wait()
	if triangles >= largeBuffer { // fresh memory is slow to touch, so another core does that meanwhile
		b.growing.Go(func() { b.growScratch(triangles, points) })
	}
	b.faces = slices.Grow(b.faces, triangles)
	b.points = slices.Grow(b.points, points)
}

// growScratch empties the buffers that only Mesh uses, and makes room in them.
func (b *Builder) growScratch(triangles, points int) {
	b.items = slices.Grow(b.items[:0], triangles)
	b.tree = slices.Grow(b.tree[:0], triangles*2/5) // an estimate of the number of nodes
	b.narrow = slices.Grow(b.narrow[:0], points)
}

// Flat adds a polygon with projected texture coordinates: see Project.
func (b *Builder) Flat(material *Material, corners ...mgl64.Vec3) {
	polygon := make([]Vertex, len(corners))
	for i, p := range corners {
		polygon[i].Position = p
	}
	if len(polygon) > 0 {
		Project(polygon)
	}
	b.Polygon(material, polygon...)
}

// Box adds the six faces of a box, facing outwards.
func (b *Builder) Box(material *Material, low, high mgl64.Vec3) {
	// Bits 0, 1 and 2 of a corner's number choose the high end of X, Y and Z.
	corner := func(i int) mgl64.Vec3 {
		p := low
		for axis := range p {
			if i&(1<<axis) != 0 {
				p[axis] = high[axis]
			}
		}
		return p
	}
	for _, f := range [6][4]int{{0, 4, 6, 2}, {5, 1, 3, 7}, {0, 1, 5, 4}, {6, 7, 3, 2}, {1, 0, 2, 3}, {4, 5, 7, 6}} {
		b.Flat(material, corner(f[0]), corner(f[1]), corner(f[2]), corner(f[3]))
	}
}

func (b *Builder) selectMaterial(material *Material) {
	if material == nil {
		material = Default()
	}
	if len(b.materials) > 0 && b.materials[b.kind] == material {
		return
	}
	kind, known := b.kinds[material]
	if !known {
		if b.kinds == nil {
			b.kinds = map[*Material]uint32{}
		}
		kind = uint32(len(b.materials))
		b.kinds[material] = kind
		b.materials = append(b.materials, material)
	}
	b.kind = kind
}

func (b *Builder) detail(point uint32) Detail {
	if int(point) < len(b.details) {
		return b.details[point]
	}
	return Detail{}
}

// Point returns the number of the point that equals v, adding it if need be.
func (b *Builder) Point(v *Vertex) uint32 {
	if 2*len(b.points) >= len(b.table) {
		const minTableSize = 2048
		b.rehash(max(minTableSize, 4<<bits.Len(uint(len(b.points)))))
	}
	p := widePoint{geom.V(v.Position), v.UV[0], v.UV[1]}
	noDetail := v.Detail == Detail{}
	for slot := b.slot(&p, &v.Detail); ; slot = (slot + 1) & (len(b.table) - 1) {
		if b.table[slot] == 0 {
			i := b.NewPoint(v)
			b.table[slot] = i + 1
			return i
		}
		i := b.table[slot] - 1
		q := &b.points[i]
		samePoint := q.position == p.position && q.u == p.u && q.v == p.v
		if samePoint && (noDetail && int(i) >= len(b.details) || b.detail(i) == v.Detail) {
			return i
		}
	}
}

// NewPoint is Point, for a caller that knows v to be new.
func (b *Builder) NewPoint(v *Vertex) uint32 {
	if v.Detail != (Detail{}) {
		b.details = slices.Grow(b.details, cap(b.points)-len(b.details))
		b.details = append(b.details, make([]Detail, len(b.points)-len(b.details))...) // for points that have none
		b.details = append(b.details, v.Detail)
	}
	b.points = grow.Append(b.points, widePoint{geom.V(v.Position), v.UV[0], v.UV[1]})
	return uint32(len(b.points) - 1)
}

// mix hashes two numbers.
func mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^0x9e3779b97f4a7c15, b^0xd1b54a32d192ed03)
	return high ^ low
}

// slot returns the place in the hash table at which the search for a point starts.
func (b *Builder) slot(p *widePoint, d *Detail) int {
	pair := func(a, b float32) uint64 { return uint64(math.Float32bits(a))<<32 | uint64(math.Float32bits(b)) }
	attributes := pair(p.u, p.v) + 3*pair(d.Normal[0], d.Normal[1]) +
		uint64(d.Group)<<20 + uint64(d.Color[0]) + uint64(d.Color[1])<<8
	x, y, z := math.Float64bits(p.position.X), math.Float64bits(p.position.Y), math.Float64bits(p.position.Z)
	hash := mix(mix(x, y), mix(z, attributes))
	return int(hash & uint64(len(b.table)-1))
}

func (b *Builder) rehash(size int) {
	b.table = zeroed(b.table, size)
	for i := range b.points {
		detail := b.detail(uint32(i))
		slot := b.slot(&b.points[i], &detail)
		for b.table[slot] != 0 {
			slot = (slot + 1) & (len(b.table) - 1)
		}
		b.table[slot] = uint32(i + 1)
	}
}

// zeroed returns n zero values, in s if they fit.
func zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

// treeShape has leaves small enough for collision, and keeps a material's
// triangles together in runs long enough to draw.
var treeShape = bvh.Shape{Leaf: 8, Group: 256}

// Mesh returns what has been added, or nil if nothing has, and starts afresh.
func (b *Builder) Mesh() *Mesh { return b.build(b.origin()) }

func (b *Builder) build(origin geom.Vec) *Mesh {
	defer b.Reset()
	if len(b.faces) == 0 {
		return nil
	}
	m := &Mesh{Origin: origin, Faces: make([][3]uint32, len(b.faces)), Points: make([]Point, 0, len(b.points))}
	b.growing.Wait()
	b.growScratch(len(b.faces), len(b.points))
	for i := range b.points {
		b.narrow = append(b.narrow, b.points[i].position.Sub(m.Origin).Narrow())
	}
	b.items = b.items[:len(b.faces)]
	for i := range b.faces {
		f, item := &b.faces[i], &b.items[i]
		p, q, r := &b.narrow[f.points[0]], &b.narrow[f.points[1]], &b.narrow[f.points[2]]
		item.ID = uint32(i)
		item.Kind = f.kind
		for k := range 3 {
			item.Min[k], item.Max[k] = min(p[k], q[k], r[k]), max(p[k], q[k], r[k])
		}
	}
	b.tree = treeShape.Build(b.tree, b.items)
	if len(b.tree) < largeBuffer {
		m.Tree = slices.Clone(b.tree)
	} else { // not worth copying to keep the buffer
		m.Tree = b.tree
		b.tree = nil
	}
	b.store(m)
	m.checkTextures()
	m.measureReach()
	return m
}

// store copies the faces in the tree's order, and the points in the order of their first use.
func (b *Builder) store(m *Mesh) {
	b.newIndex = zeroed(b.newIndex, len(b.points))
	if len(b.details) > 0 {
		m.Details = make([]Detail, 0, len(b.points))
	}
	for i := range b.items {
		f := &b.faces[b.items[i].ID]
		for k, old := range f.points {
			if b.newIndex[old] == 0 {
				m.Points = append(m.Points, Point{b.narrow[old], [2]float32{b.points[old].u, b.points[old].v}})
				if len(b.details) > 0 {
					m.Details = append(m.Details, b.detail(old))
				}
				b.newIndex[old] = uint32(len(m.Points))
			}
			m.Faces[i][k] = b.newIndex[old] - 1
		}
		if i+1 == len(b.items) || b.items[i+1].Kind != f.kind {
			m.Runs = append(m.Runs, Run{b.materials[f.kind], uint32(i + 1)})
		}
	}
}

// origin picks a round point near the mesh. Neighbours mostly pick the same
// one, so that their shared corners round alike.
func (b *Builder) origin() geom.Vec {
	const grid = 2048
	if len(b.points) == 0 {
		return geom.Vec{}
	}
	first := b.points[0].position
	if far := first.Abs(); max(far.X, far.Y, far.Z) < grid/2 {
		return geom.Vec{}
	}
	box := geom.NoBox()
	for i := range b.points {
		box = box.With(b.points[i].position)
	}
	near := box.Nearest(geom.Vec{})
	return geom.Vec{X: math.Round(near.X / grid), Y: math.Round(near.Y / grid), Z: math.Round(near.Z / grid)}.Mul(grid)
}

// Reset forgets what has been added.
func (b *Builder) Reset() {
	b.points = b.points[:0]
	b.details = b.details[:0]
	b.faces = b.faces[:0]
	b.table = b.table[:0]
	b.materials = nil
	b.kinds = nil
	b.kind = 0
}
