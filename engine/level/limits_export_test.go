package level

import "testing"

// SetMemoryLimit lowers the limit until the test ends, so that small files reach it.
func SetMemoryLimit(t *testing.T, bytes int64) {
	usual := memoryLimit
	t.Cleanup(func() { memoryLimit = usual })
	memoryLimit = func() int64 { return bytes }
}

// CleanPath lets tests on any system see what becomes of a path on Windows.
var CleanPath = cleanPath

// Halved scales a picture down, as is done to those too large to test with.
var Halved = halved
