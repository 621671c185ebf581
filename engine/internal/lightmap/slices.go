package lightmap

import "slices"

// resized returns n values, in s if they fit. They are undefined.
func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// zeroed returns n zero values, in s if they fit.
func zeroed[T any](s []T, n int) []T {
	s = resized(s, n)
	clear(s)
	return s
}

// emptied returns a slice with no length, that keeps nothing alive.
func emptied[T any](s []T) []T {
	clear(s)
	return s[:0]
}
