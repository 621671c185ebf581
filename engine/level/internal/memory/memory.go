// Package memory says how much memory a level may take, and what its parts cost.
package memory

import (
	"fmt"
	"math/bits"
	"runtime"
	"sync"
	"sync/atomic"
)

// maxMemory leaves room, in 4 GB, for the program and the graphics driver.
const maxMemory = 3_600_000_000

// What the parts of a level take, in bytes, at the peak of loading it and
// drawing it lit on a software rasteriser, whose buffers are in main memory.
// Measure them again when meshes, entities or the renderer's store change.
const (
	triangleCost = 70
	vertexCost   = 90
	meshOverhead = 1800
	EntityCost   = 3400 // also a sector, a copy of a file, a light, a mirror or a portal
	ContentCost  = 2400 // beside that, for an ENTITY, a light, a mirror, a portal or an INCLUDE line
	MaterialCost = 2000
	PixelCost    = 14
	NodeCost     = 800 // of a glTF file, beside the entity of its sector

	// A sector takes this much more while it is built, and while its normals are worked out.
	buildTriangleCost = 130
	buildVertexCost   = 170
	// Once it is lit, a corner at a crease needs a vertex of its own.
	CreasedCornerCost = 90
)

// Limit returns the most bytes that a level may take. Tests lower it.
var Limit = sync.OnceValue(func() int64 { return min(maxMemory, addressSpaceLeft()) })

// MeshCost returns the bytes that a finished mesh takes.
func MeshCost(triangles, vertices int) int64 {
	return meshOverhead + int64(triangles)*triangleCost + int64(vertices)*vertexCost
}

// BuildCost returns the bytes that a mesh takes beside its MeshCost, while it is built.
func BuildCost(triangles, vertices int) int64 {
	return int64(triangles)*buildTriangleCost + int64(vertices)*buildVertexCost
}

// RigCost returns the bytes that a mesh takes beside its MeshCost, for its sets of influences and its morph targets.
func RigCost(vertices, influenceSets, targets int) int64 {
	const (
		influenceCost = 40
		offsetCost    = 24 // for each vertex of each target, in the mesh
		tableCost     = 32 // the same in the renderer's table, whose size is a power of two
	)
	influences := int64(vertices) * int64(influenceSets)
	offsets := int64(vertices) * int64(targets)
	return influences*influenceCost + offsets*offsetCost + roundUpToPowerOfTwo(offsets*tableCost)
}

// roundUpToPowerOfTwo leaves 0 as it is.
func roundUpToPowerOfTwo(n int64) int64 {
	if n == 0 {
		return 0
	}
	return 1 << bits.Len64(uint64(n-1))
}

// Gigabytes writes a size for a message.
func Gigabytes(bytes int64) string { return fmt.Sprintf("%.3g GB", float64(bytes)/1e9) }

// garbage is about how many bytes have been let go since Discard last collected.
var garbage atomic.Int64

// Discard notes that so many bytes are no longer used. The collector waits until
// the heap has doubled or more, which a level near its limit cannot afford.
func Discard(bytes int64) {
	const collectAfter = 200_000_000
	if garbage.Add(bytes) > collectAfter {
		garbage.Store(0)
		runtime.GC()
	}
}
