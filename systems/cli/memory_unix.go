//go:build unix

package cli

import (
	"runtime"
	"syscall"
)

// peakMegabytes returns the most memory that the process has held.
func peakMegabytes() float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on wrong arguments
	if runtime.GOOS == "darwin" {                      // which counts bytes, where others count kilobytes
		return float64(usage.Maxrss) / (1 << 20)
	}
	return float64(usage.Maxrss) / (1 << 10)
}
