package text

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Words splits the current line at blanks and semicolons, less its comment.
// Quotes keep a value together and are dropped, and "key = value" is one word.
// A comment starts with // or #, or with / at the start of the line.
func (s *Scanner) Words() ([]string, error) {
	var (
		words            = make([]string, 0, 8)
		word             strings.Builder
		inWord, inQuotes bool
	)
	flush := func() {
		if inWord {
			words = append(words, word.String())
		}
		word.Reset()
		inWord = false
	}
	for line := s.line; len(line) > 0; {
		r, size := utf8.DecodeRune(line)
		switch {
		case r == '"' || r == '“' || r == '”' || r == '„':
			inQuotes = !inQuotes
			inWord = true
			if !inQuotes && len(line) > size && line[size] == ',' { // a spreadsheet's "1,5","2,5"
				flush()
				size++
			}
		case inQuotes:
			word.Write(line[:size])
		case startsComment(line, len(words) == 0 && !inWord):
			size = len(line) // a comment takes the rest of the line
		case IsBlank(r) || r == ';' || size == 1 && line[0] == 0xa0: // 0xa0 is Latin-1's hard space
			flush()
		default:
			word.Write(line[:size])
			inWord = true
		}
		line = line[size:]
	}
	flush()
	if inQuotes {
		return words, errors.New(`a quote is not closed: add the second "`)
	}
	return joinPairs(words), nil
}

// startsComment reports whether the rest of a line, which is not empty, is a comment.
func startsComment(rest []byte, atLineStart bool) bool {
	if rest[0] != '/' {
		return rest[0] == '#'
	}
	return atLineStart || len(rest) > 1 && rest[1] == '/'
}

// IsBlank reports whether a character leaves no mark.
func IsBlank(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' || r == '\x1a' }

// joinPairs mends "key = value" and "key=1, 2, 3", and drops commas between words.
func joinPairs(words []string) []string {
	joined := words[:0]
	for _, word := range words {
		if last := len(joined) - 1; last >= 0 && continuesPair(joined[last], word) {
			joined[last] += word
		} else {
			joined = append(joined, word)
		}
	}
	kept := joined[:0]
	for _, word := range joined {
		if trimmed := strings.Trim(word, ","); trimmed != "" || word == "" {
			kept = append(kept, trimmed)
		}
	}
	return kept
}

// continuesPair reports whether a word belongs to a key=value pair that the previous word began.
func continuesPair(previous, word string) bool {
	switch {
	case word == "":
		return false
	case !strings.Contains(previous, "="):
		return word[0] == '='
	case strings.Contains(word, "="): // it is the next pair
		return false
	}
	lacksValue := strings.HasSuffix(previous, "=")
	continuesList := word[0] == ',' || strings.HasSuffix(previous, ",") && StartsNumber(word)
	return lacksValue || continuesList
}
