package level

import (
	"fmt"
	"sync"
)

// The limits of a level, beside those of package text. See docs/sector-files.md.
const (
	maxTriangles  = 100_000_000 // with every INCLUDE expanded
	maxDepth      = 32
	maxCorners    = 10_000
	maxImageSide  = 16384
	maxPixels     = 8192 * 8192 // of a texture; a picture with more is scaled down
	maxCoordinate = 1e7
	maxProblems   = 200 // of each severity

	// maxMemory leaves room, in 4 GB, for the program and the graphics driver.
	maxMemory = 3_600_000_000
)

// What the parts of a level take, in bytes, at the peak of loading it and
// drawing it lit on a software rasteriser, whose buffers are in main memory.
// Measure them again when meshes, entities or the renderer's store change.
const (
	triangleCost = 70
	vertexCost   = 90
	meshOverhead = 1800
	entityCost   = 3400 // also a sector, a copy of a file, a light, a mirror or a portal
	contentCost  = 2400 // beside that, for an ENTITY, a light, a mirror, a portal or an INCLUDE line
	materialCost = 2000
	pixelCost    = 14

	// A sector takes this much more while it is built, and while its normals are worked out.
	buildTriangleCost = 130
	buildVertexCost   = 170
	// Once it is lit, a corner at a crease needs a vertex of its own.
	creasedCornerCost = 90
)

// largePicture is the memory from which pictures are decoded one at a time.
const largePicture = 100_000_000

// memoryLimit returns the most bytes that a level may take. Tests lower it.
var memoryLimit = sync.OnceValue(func() int64 { return min(maxMemory, addressSpaceLeft()) })

// maxPictureMemory returns the most bytes that decoding one picture may take.
func maxPictureMemory() int64 { return memoryLimit() * 2 / 3 }

func meshCost(triangles, vertices int) int64 {
	return meshOverhead + int64(triangles)*triangleCost + int64(vertices)*vertexCost
}

func buildCost(triangles, vertices int) int64 {
	return int64(triangles)*buildTriangleCost + int64(vertices)*buildVertexCost
}

func gigabytes(bytes int64) string { return fmt.Sprintf("%.3g GB", float64(bytes)/1e9) }
