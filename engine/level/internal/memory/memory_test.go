package memory_test

import (
	"testing"

	"github.com/warren/warren/engine/level/internal/memory"
)

func TestAMorphTableCostsAPowerOfTwo(t *testing.T) {
	for vertices, want := range map[int]int64{0: 0, 1024: 1024*24 + 1024*32, 1025: 1025*24 + 2048*32} {
		if got := memory.RigCost(vertices, 0, 1); got != want {
			t.Errorf("%d vertices: got %d bytes, want %d", vertices, got, want)
		}
	}
}
