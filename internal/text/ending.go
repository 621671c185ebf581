package text

// Unterminated reports whether the file ends within the line last read, with no line ending.
func (s *Scanner) Unterminated() bool {
	return s.atEnd && s.rest == nil // after a line ending, rest is empty but not nil
}
