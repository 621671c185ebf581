package vertex

import (
	"fmt"
	"slices"
	"unsafe"
)

// Data is some streams of equal length, and the triangles over them. The zero value has no streams.
type Data struct {
	// Faces are in the order of the mesh's own, since culling names triangles by their numbers.
	Faces [][3]uint32

	streams Set
	count   int
	columns [streamCount]column
}

// column is a stream's values. They need not be next to each other, so that a mesh's own can be used with no copy.
type column struct {
	bytes  []byte
	stride int
}

// Streams returns the streams that there are.
func (d *Data) Streams() Set { return d.streams }

// Len returns the number of vertices.
func (d *Data) Len() int { return d.count }

// value returns the bytes of one vertex's value in a stream.
func (d *Data) value(s Stream, vertex int) []byte {
	c := &d.columns[s]
	return c.bytes[vertex*c.stride:][:s.size()]
}

// Put adds or replaces a stream, and keeps the slice. It panics if a T is not the size of
// the stream's values, or if there is not one for each vertex.
func Put[T any](d *Data, s Stream, values []T) {
	checkSize[T](s)
	putField(d, s, values, 0)
}

// putField is Put for the field at an offset within each T.
func putField[T any](d *Data, s Stream, values []T, offset uintptr) {
	if d.streams != 0 && len(values) != d.count {
		panic(fmt.Sprintf("vertex: %d values of %s for %d vertices", len(values), formats[s].glsl, d.count))
	}
	stride := int(unsafe.Sizeof(*new(T)))
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*stride)
	d.columns[s] = column{bytes: bytes[offset:], stride: stride}
	d.streams = d.streams.With(s)
	d.count = len(values)
}

// Get returns one vertex's value in a stream. It panics if a T is not the size of the stream's values.
func Get[T any](d *Data, s Stream, vertex int) T {
	checkSize[T](s)
	return *(*T)(unsafe.Pointer(&d.value(s, vertex)[0]))
}

func checkSize[T any](s Stream) {
	if size := int(unsafe.Sizeof(*new(T))); size != s.size() {
		panic(fmt.Sprintf("vertex: a value of %s has %d bytes, not %d", formats[s].glsl, s.size(), size))
	}
}

// Split returns the same triangles over other vertices: vertex i is a copy of vertex sources[i], in
// every stream. It makes room for a stream that differs between the faces at a vertex, as normals do at a crease.
func (d *Data) Split(sources []uint32, faces [][3]uint32) *Data {
	split := &Data{Faces: faces, streams: d.streams, count: len(sources)}
	for s := range d.streams.all() {
		from, size := d.columns[s], s.size()
		bytes := make([]byte, len(sources)*size)
		for i, source := range sources {
			copy(bytes[i*size:][:size], from.bytes[int(source)*from.stride:])
		}
		split.columns[s] = column{bytes: bytes, stride: size}
	}
	return split
}

// Interleave returns the vertices from first up to end as Set.Geometry lays them out, in the storage of buffer.
func (d *Data) Interleave(buffer []byte, first, end int) []byte {
	stride := d.streams.Stride()
	length := (end - first) * stride
	buffer = slices.Grow(buffer[:0], length)[:length]
	for s, offset := range d.streams.all() {
		from, size := d.columns[s], s.size()
		for i := range end - first {
			copy(buffer[i*stride+offset:][:size], from.bytes[(first+i)*from.stride:])
		}
	}
	return buffer
}
