package level

// The limits of a level, beside those of package text.
const (
	maxTriangles  = 100_000_000
	maxEntities   = 5_000_000
	maxDepth      = 32
	maxCorners    = 10_000
	maxImageSide  = 16384
	maxCoordinate = 1e7
	maxProblems   = 200 // of each severity
)
