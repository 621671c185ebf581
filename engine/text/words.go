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
		words         = make([]string, 0, 8)
		word          strings.Builder
		inWord, quote bool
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
			quote, inWord = !quote, true
			if !quote && len(line) > size && line[size] == ',' { // a spreadsheet's "1,5","2,5"
				flush()
				size++
			}
		case quote:
			word.Write(line[:size])
		case r == '#' || r == '/' && (len(words) == 0 && !inWord || len(line) > 1 && line[1] == '/'):
			size = len(line)
		case IsBlank(r) || r == ';' || size == 1 && line[0] == 0xa0: // 0xa0 is Latin-1's hard space
			flush()
		default:
			word.Write(line[:size])
			inWord = true
		}
		line = line[size:]
	}
	flush()
	if quote {
		return words, errors.New(`a quote is not closed: add the second "`)
	}
	return joinPairs(words), nil
}

// IsBlank reports whether a character leaves no mark.
func IsBlank(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' || r == '\x1a' }

// joinPairs mends "key = value" and "key=1, 2, 3", and drops commas between words.
func joinPairs(words []string) []string {
	joined := words[:0]
	for _, w := range words {
		if n := len(joined) - 1; n >= 0 && w != "" {
			last, pair := joined[n], strings.Contains(joined[n], "=")
			continues := strings.HasSuffix(last, "=") || strings.HasSuffix(last, ",") && StartsNumber(w) || w[0] == ','
			open := pair && !strings.Contains(w, "=") && continues
			if open || w[0] == '=' && !pair {
				joined[n] += w
				continue
			}
		}
		joined = append(joined, w)
	}
	kept := joined[:0]
	for _, w := range joined {
		if trimmed := strings.Trim(w, ","); trimmed != "" || w == "" {
			kept = append(kept, trimmed)
		}
	}
	return kept
}
