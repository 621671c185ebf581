// Package grow extends slices that may become very long.
package grow

// Append is append, but doubles a full slice however long it is. Left to
// append, a long one is copied five times as often.
func Append[T any](s []T, value T) []T {
	if len(s) == cap(s) {
		s = append(make([]T, 0, 2*len(s)+16), s...) // unlike slices.Grow, this leaves the spare pages untouched
	}
	return append(s, value)
}
