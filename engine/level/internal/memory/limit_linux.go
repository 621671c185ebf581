package memory

import "syscall"

// reservedAddresses is the address space that Go, the C library and the graphics driver set aside and do not use.
const reservedAddresses = 2_400_000_000

// addressSpaceLeft returns the memory that a cap such as ulimit -v leaves for a level.
func addressSpaceLeft() int64 {
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_AS, &limit); err != nil || limit.Cur > maxMemory+reservedAddresses {
		return maxMemory
	}
	return max(int64(limit.Cur)-reservedAddresses, int64(limit.Cur)/8)
}
