//go:build cgo

package gpu

/*
#include <stdint.h>

// go-gl takes this call's buffer offset as a pointer, and Go must never hold a
// pointer that is really a small number.
static void drawInstances(void *call, unsigned mode, int count, unsigned type, uintptr_t offset, int n, int base) {
	((void (*)(unsigned, int, unsigned, const void *, int, int))call)(mode, count, type, (const void *)offset, n, base);
}
*/
import "C"

import (
	"unsafe"

	"github.com/go-gl/gl/v3.3-core/gl"
)

// The vertex attributes, by location:
//
//	0 vec3 position, 1 vec2 texture coordinates
//	2 vec3 normal, 3 vec4 colour     (in Geometry that has Shading)
//	4, 5, 6 vec4 rows of a matrix    (when instances are drawn)
const instanceRows = 4

const (
	triangleBytes = 12 // three 32-bit indices
	rowBytes      = 16 // a vec4
)

// Point is the part of a vertex that all geometry has.
type Point = struct {
	Position [3]float32
	UV       [2]float32
}

// Shading is the rest of a vertex.
type Shading = struct {
	Normal [4]int16
	Color  [4]uint8
}

// Rows is the first three rows of a 4x4 matrix.
type Rows [12]float32

// Geometry is a vertex and an index buffer of a fixed size, which many meshes
// can share so that one call draws them all.
type Geometry struct {
	device                          *Device
	array, points, shading, indices uint32
	instances                       uint32
}

// NewGeometry makes room for so many points and triangles.
func (d *Device) NewGeometry(points, triangles int, shaded bool) *Geometry {
	g := &Geometry{device: d, array: d.generate(gl.GenVertexArrays)}
	gl.BindVertexArray(g.array)
	g.indices = g.buffer(gl.ELEMENT_ARRAY_BUFFER, triangles*triangleBytes)
	g.points = g.buffer(gl.ARRAY_BUFFER, points*sizeOf[Point]())
	attribute[Point](0, 3, gl.FLOAT, 0)
	attribute[Point](1, 2, gl.FLOAT, unsafe.Offsetof(Point{}.UV))
	if shaded {
		g.shading = g.buffer(gl.ARRAY_BUFFER, points*sizeOf[Shading]())
		attribute[Shading](2, 3, gl.SHORT, 0)
		attribute[Shading](3, 4, gl.UNSIGNED_BYTE, unsafe.Offsetof(Shading{}.Color))
	}
	return g
}

func sizeOf[T any]() int { return int(unsafe.Sizeof(*new(T))) }

func (g *Geometry) buffer(target uint32, bytes int) uint32 {
	name := g.device.generate(gl.GenBuffers)
	gl.BindBuffer(target, name)
	gl.BufferData(target, bytes, nil, gl.STATIC_DRAW)
	return name
}

func attribute[Vertex any](location uint32, size int32, kind uint32, offset uintptr) {
	gl.VertexAttribPointerWithOffset(location, size, kind, kind != gl.FLOAT, int32(sizeOf[Vertex]()), offset)
	gl.EnableVertexAttribArray(location)
}

// Write stores a mesh from the given point and triangle on. Its indices count from its own first point.
func (g *Geometry) Write(firstPoint, firstTriangle int, points []Point, shading []Shading, triangles [][3]uint32) {
	write(g.points, firstPoint, points)
	write(g.shading, firstPoint, shading)
	write(g.indices, firstTriangle, triangles)
}

func write[T any](buffer uint32, first int, values []T) {
	if len(values) > 0 {
		gl.BindBuffer(gl.COPY_WRITE_BUFFER, buffer)
		gl.BufferSubData(gl.COPY_WRITE_BUFFER, first*sizeOf[T](), len(values)*sizeOf[T](), unsafe.Pointer(&values[0]))
	}
}

// Ranges is a list of runs of triangles, to draw in one call.
type Ranges struct {
	counts, bases []int32
	offsets       []uintptr
}

// Add appends a run, whose indices count from firstPoint.
func (r *Ranges) Add(firstPoint, firstTriangle, triangles int) {
	r.counts = append(r.counts, int32(3*triangles))
	r.bases = append(r.bases, int32(firstPoint))
	r.offsets = append(r.offsets, uintptr(triangleBytes*firstTriangle))
}

// Draw draws the ranges, of which there must be some.
func (g *Geometry) Draw(r *Ranges) {
	gl.BindVertexArray(g.array)
	gl.MultiDrawElementsBaseVertex(gl.TRIANGLES, &r.counts[0], gl.UNSIGNED_INT,
		(*unsafe.Pointer)(unsafe.Pointer(&r.offsets[0])), int32(len(r.counts)), &r.bases[0])
}

// Reset empties the list.
func (r *Ranges) Reset() {
	r.counts = r.counts[:0]
	r.bases = r.bases[:0]
	r.offsets = r.offsets[:0]
}

// SetInstances uploads the matrices for DrawInstances.
func (g *Geometry) SetInstances(rows []Rows) {
	gl.BindVertexArray(g.array)
	first := g.instances == 0
	if first {
		g.instances = g.device.generate(gl.GenBuffers)
	}
	gl.BindBuffer(gl.ARRAY_BUFFER, g.instances)
	gl.BufferData(gl.ARRAY_BUFFER, len(rows)*sizeOf[Rows](), unsafe.Pointer(&rows[0]), gl.STREAM_DRAW)
	if !first {
		return
	}
	for row := range uint32(3) {
		attribute[Rows](instanceRows+row, 4, gl.FLOAT, uintptr(rowBytes*row))
		gl.VertexAttribDivisor(instanceRows+row, 1)
	}
}

// DrawInstances draws one run of triangles under each of the first n matrices.
func (g *Geometry) DrawInstances(firstPoint, firstTriangle, triangles, n int) {
	gl.BindVertexArray(g.array)
	offset := C.uintptr_t(triangleBytes * firstTriangle)
	C.drawInstances(g.device.drawInstances, gl.TRIANGLES, C.int(3*triangles), gl.UNSIGNED_INT, offset,
		C.int(n), C.int(firstPoint))
}

// Delete frees the buffers.
func (g *Geometry) Delete() {
	g.device.destroy(gl.DeleteVertexArrays, g.array)
	for _, buffer := range []uint32{g.points, g.shading, g.indices, g.instances} {
		g.device.destroy(gl.DeleteBuffers, buffer)
	}
}
