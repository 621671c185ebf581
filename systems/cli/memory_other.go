//go:build !unix

package cli

import "runtime"

// peakMegabytes returns the memory that Go has taken. The driver's is left out.
func peakMegabytes() float64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.Sys) / (1 << 20)
}
