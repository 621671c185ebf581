//go:build !linux

package memory

// addressSpaceLeft returns the memory that a cap on the address space leaves for a level. Only Linux has one.
func addressSpaceLeft() int64 { return maxMemory }
