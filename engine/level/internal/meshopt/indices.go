package meshopt

import (
	"encoding/binary"
	"fmt"
)

const (
	trianglesHeader = 0xe1
	indicesHeader   = 0xd1

	codeTableSize   = 16 // the tail of a stream of triangles
	indicesTailSize = 4
	fifoSize        = 16
)

// What half of a triangle's code says about a vertex. Other values are places among the recent vertices.
const (
	vertexNext       = 0x0
	vertexBeforeLast = 0xd // only after a known edge
	vertexAfterLast  = 0xe // likewise
	vertexExplicit   = 0xf
)

// A triangle's code under codeFromTable starts with a recent edge. From there on, it gives all three vertices.
const (
	codeFromTable     = 0xf0
	codeFirstNext     = 0xfe
	codeFirstExplicit = 0xff
)

func checkIndexSize(size int) error {
	if size != 2 && size != 4 {
		return fmt.Errorf("compressed indices cannot have a stride of %d", size)
	}
	return nil
}

func appendIndex(dst []byte, index uint32, size int) []byte {
	if size == 2 {
		return binary.LittleEndian.AppendUint16(dst, uint16(index))
	}
	return binary.LittleEndian.AppendUint32(dst, index)
}

// decodeIndices reads any sequence of indices. Each is a difference from one of two running values.
func decodeIndices(data []byte, count, size int) ([]byte, error) {
	if err := checkIndexSize(size); err != nil {
		return nil, err
	}
	if data[0] != indicesHeader {
		return nil, errHeader
	}
	if len(data) < 1+count+indicesTailSize {
		return nil, errCutOff
	}
	in := stream{rest: data[1 : len(data)-indicesTailSize]}
	decoded := make([]byte, 0, count*size)
	var baselines [2]uint32
	for range count {
		code := in.varint()
		baseline := &baselines[code&1]
		*baseline += unzigzag(code >> 1)
		decoded = appendIndex(decoded, *baseline, size)
	}
	return decoded, in.finish()
}

// fifo remembers the latest values that were pushed.
type fifo[T any] struct {
	values [fifoSize]T
	pushed uint
}

func (f *fifo[T]) push(value T) {
	f.values[f.pushed%fifoSize] = value
	f.pushed++
}

// recent returns the newest value for an age of 0, the one before it for 1, and so on.
func (f *fifo[T]) recent(age byte) T { return f.values[(f.pushed-1-uint(age))%fifoSize] }

type triangleDecoder struct {
	in       stream
	table    []byte
	next     uint32 // the lowest index that has not been used
	last     uint32 // the latest index that was spelt out
	edges    fifo[[2]uint32]
	vertices fifo[uint32]
}

func decodeTriangles(data []byte, count, size int) ([]byte, error) {
	if err := checkIndexSize(size); err != nil {
		return nil, err
	}
	if count%3 != 0 {
		return nil, fmt.Errorf("%d indices are no whole number of triangles", count)
	}
	if data[0] != trianglesHeader {
		return nil, errHeader
	}
	codesEnd := 1 + count/3
	tableStart := len(data) - codeTableSize
	if tableStart < codesEnd {
		return nil, errCutOff
	}
	d := triangleDecoder{in: stream{rest: data[codesEnd:tableStart]}, table: data[tableStart:]}
	decoded := make([]byte, 0, count*size)
	for _, code := range data[1:codesEnd] {
		for _, index := range d.triangle(code) {
			decoded = appendIndex(decoded, index, size)
		}
	}
	return decoded, d.in.finish()
}

func (d *triangleDecoder) triangle(code byte) [3]uint32 {
	if code < codeFromTable {
		return d.triangleOnEdge(d.edges.recent(code>>4), code&0x0f)
	}
	if code < codeFirstNext {
		return d.freeTriangle(vertexNext, d.table[code-codeFromTable])
	}
	others := d.in.next()
	if others == 0 { // an independent list of triangles starts here
		d.next = 0
	}
	if code == codeFirstExplicit {
		return d.freeTriangle(vertexExplicit, others)
	}
	return d.freeTriangle(vertexNext, others)
}

func (d *triangleDecoder) triangleOnEdge(edge [2]uint32, third byte) [3]uint32 {
	var c uint32
	switch third {
	case vertexNext, vertexExplicit:
		c = d.newVertex(third)
	case vertexBeforeLast:
		d.last--
		c = d.last
	case vertexAfterLast:
		d.last++
		c = d.last
	default:
		c = d.vertices.recent(third)
	}
	if third == vertexNext || third >= vertexBeforeLast {
		d.vertices.push(c)
	}
	a, b := edge[0], edge[1]
	d.edges.push([2]uint32{c, b})
	d.edges.push([2]uint32{a, c})
	return [3]uint32{a, b, c}
}

// freeTriangle reads a triangle that shares no recent edge. Others has the codes of its second and third vertex.
func (d *triangleDecoder) freeTriangle(first, others byte) (corners [3]uint32) {
	earlier := d.vertices // places among the recent vertices do not count this triangle's own
	for i, code := range [3]byte{first, others >> 4, others & 0x0f} {
		if code == vertexNext || code == vertexExplicit {
			corners[i] = d.newVertex(code)
			d.vertices.push(corners[i])
		} else {
			corners[i] = earlier.recent(code - 1)
		}
	}
	for i := range corners {
		d.edges.push([2]uint32{corners[(i+1)%3], corners[i]})
	}
	return corners
}

// newVertex returns the index for vertexNext or vertexExplicit.
func (d *triangleDecoder) newVertex(code byte) uint32 {
	if code == vertexExplicit {
		d.last += unzigzag(d.in.varint())
		return d.last
	}
	d.next++
	return d.next - 1
}
