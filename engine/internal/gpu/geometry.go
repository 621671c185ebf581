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

// NewGeometry makes room for vertices and triangles.
func (d *Device) NewGeometry(desc GeometryDesc) *Geometry {
	g := &Geometry{device: d, desc: desc, array: d.generate(gl.GenVertexArrays), instances: d.generate(gl.GenBuffers)}
	gl.BindVertexArray(g.array)
	g.indices = g.newBuffer(gl.ELEMENT_ARRAY_BUFFER, desc.Triangles*TriangleBytes)
	g.vertices = g.newBuffer(gl.ARRAY_BUFFER, desc.Vertices*desc.Layout.Stride)
	for _, attribute := range desc.Layout.Attributes {
		enableAttribute(attribute, desc.Layout.Stride)
	}
	return g
}

func sizeOf[T any]() int { return int(unsafe.Sizeof(*new(T))) }

func (g *Geometry) newBuffer(target uint32, bytes int) uint32 {
	name := g.device.generate(gl.GenBuffers)
	gl.BindBuffer(target, name)
	gl.BufferData(target, bytes, nil, gl.STATIC_DRAW)
	return name
}

var componentTypes = [...]uint32{Float32: gl.FLOAT, Snorm16: gl.SHORT, Unorm8: gl.UNSIGNED_BYTE}

// enableAttribute has the bound vertex array read an attribute from the bound buffer.
func enableAttribute(a Attribute, stride int) {
	normalized := a.Type != Float32
	gl.VertexAttribPointerWithOffset(uint32(a.Location), int32(a.Components), componentTypes[a.Type], normalized,
		int32(stride), uintptr(a.Offset))
	gl.EnableVertexAttribArray(uint32(a.Location))
}

// WriteVertices stores vertices, which have the geometry's layout, from the given one on.
func (g *Geometry) WriteVertices(first int, vertices []byte) {
	write(g.vertices, first*g.desc.Layout.Stride, vertices)
}

// WriteTriangles stores triangles from the given one on. Their indices count from their mesh's first vertex.
func (g *Geometry) WriteTriangles(first int, triangles [][3]uint32) {
	write(g.indices, first*TriangleBytes, triangles)
}

func write[T any](buffer uint32, offset int, values []T) {
	if len(values) > 0 {
		gl.BindBuffer(gl.COPY_WRITE_BUFFER, buffer)
		gl.BufferSubData(gl.COPY_WRITE_BUFFER, offset, len(values)*sizeOf[T](), unsafe.Pointer(&values[0]))
	}
}

// Draw draws count of the ranges, from the first on. There must be some.
func (g *Geometry) Draw(r *Ranges, first, count int) {
	gl.BindVertexArray(g.array)
	gl.MultiDrawElementsBaseVertex(gl.TRIANGLES, &r.counts[first], gl.UNSIGNED_INT,
		(*unsafe.Pointer)(unsafe.Pointer(&r.offsets[first])), int32(count), &r.bases[first])
}

// SetVertices replaces all of a geometry's vertices, and its room for them. A Vertex has the geometry's layout.
func SetVertices[Vertex any](g *Geometry, vertices []Vertex) {
	gl.BindBuffer(gl.ARRAY_BUFFER, g.vertices)
	gl.BufferData(gl.ARRAY_BUFFER, len(vertices)*sizeOf[Vertex](), unsafe.Pointer(&vertices[0]), gl.STREAM_DRAW)
}

// DrawVertices draws count vertices from the first on, as triangles, with no indices.
func (g *Geometry) DrawVertices(first, count int) {
	gl.BindVertexArray(g.array)
	gl.DrawArrays(gl.TRIANGLES, int32(first), int32(count))
}

// SetInstances uploads the matrices for DrawInstances.
func (g *Geometry) SetInstances(rows []Rows) {
	gl.BindVertexArray(g.array)
	gl.BindBuffer(gl.ARRAY_BUFFER, g.instances)
	gl.BufferData(gl.ARRAY_BUFFER, len(rows)*sizeOf[Rows](), unsafe.Pointer(&rows[0]), gl.STREAM_DRAW)
	if g.instanced {
		return
	}
	g.instanced = true
	for row := range 3 {
		location := g.desc.InstanceLocation + row
		enableAttribute(Attribute{Location: location, Components: 4, Offset: row * sizeOf[[4]float32]()}, sizeOf[Rows]())
		gl.VertexAttribDivisor(uint32(location), 1)
	}
}

// DrawInstances draws one run of triangles under each of the first n matrices.
func (g *Geometry) DrawInstances(firstVertex, firstTriangle, triangles, n int) {
	gl.BindVertexArray(g.array)
	offset := C.uintptr_t(TriangleBytes * firstTriangle)
	C.drawInstances(g.device.drawInstances, gl.TRIANGLES, C.int(3*triangles), gl.UNSIGNED_INT, offset,
		C.int(n), C.int(firstVertex))
}

// Delete frees the buffers.
func (g *Geometry) Delete() {
	g.device.destroy(gl.DeleteVertexArrays, g.array)
	for _, buffer := range []uint32{g.vertices, g.indices, g.instances} {
		g.device.destroy(gl.DeleteBuffers, buffer)
	}
}
