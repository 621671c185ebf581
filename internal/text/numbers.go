package text

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var thousands = regexp.MustCompile(`^[-+]?\d{1,3}(,\d{3})+\.\d+$`)

// StartsNumber reports whether a word begins as a number does.
func StartsNumber(word string) bool {
	word = strings.TrimPrefix(word, "−")
	return numberLength(word) > 0 || notFinite(word)
}

// numberLength returns the length of the decimal number that s starts with, or 0.
func numberLength(s string) int {
	// skip returns the index after up to maxCount characters of a set, starting at i.
	skip := func(i int, set string, maxCount int) int {
		for ; maxCount > 0 && i < len(s) && strings.IndexByte(set, s[i]) >= 0; maxCount-- {
			i++
		}
		return i
	}
	const digits = "0123456789"
	start := skip(0, "+-", 1)
	point := skip(start, digits, len(s))
	fraction := skip(point, ".", 1)
	end := skip(fraction, digits, len(s))
	if point == start && end == fraction {
		return 0
	}
	afterE := skip(end, "eE", 1)
	if afterE == end {
		return end
	}
	exponentStart := skip(afterE, "+-", 1)
	exponentEnd := skip(exponentStart, digits, len(s))
	if exponentEnd == exponentStart { // an e with no digits is not part of the number
		return end
	}
	return exponentEnd
}

func notFinite(word string) bool {
	word, _, _ = strings.Cut(strings.TrimLeft(word, "+-"), ",")
	return strings.EqualFold(word, "nan") || strings.EqualFold(word, "inf") || strings.EqualFold(word, "infinity")
}

// Numbers reads the numbers that words begin with, and returns the words after
// them. It takes "18.", "1.0f" and "0.0-3.0". Commas are decimal commas if
// every one of them can be; otherwise they separate numbers.
func Numbers(words []string) (numbers []float64, rest []string, err error) {
	n := 0
	decimalCommas := true
	for ; n < len(words) && StartsNumber(words[n]); n++ {
		if commas := strings.Count(words[n], ","); commas > 1 || commas == 1 && strings.Contains(words[n], ".") {
			decimalCommas = false
		}
	}
	numbers = make([]float64, 0, n)
	for _, word := range words[:n] {
		if n > 1 && !decimalCommas && thousands.MatchString(word) {
			return nil, nil, fmt.Errorf("%s may be one number or several: write thousands without commas", Quote(word))
		}
		if decimalCommas {
			word = strings.Replace(word, ",", ".", 1)
		}
		numbers, err = appendList(numbers, word)
		if err != nil {
			return nil, nil, err
		}
	}
	return numbers, words[n:], nil
}

// List reads numbers that have decimal points and commas between them.
func List(word string) ([]float64, error) { return appendList(nil, word) }

func appendList(numbers []float64, word string) ([]float64, error) {
	for rest := strings.ReplaceAll(word, "−", "-"); ; {
		length := numberLength(rest)
		if length == 0 && !notFinite(rest) {
			return nil, fmt.Errorf("%s is not a number", Quote(word))
		}
		value := math.NaN()
		if length > 0 {
			value, _ = strconv.ParseFloat(rest[:length], 64) // too large a number gives an infinity
		}
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return nil, fmt.Errorf("%s is not a finite number", Quote(word))
		}
		numbers = append(numbers, value)
		rest = rest[length:]
		if rest != "" && (rest[0] == 'f' || rest[0] == 'F') { // the suffix of a float in C
			rest = rest[1:]
		}
		switch {
		case rest == "":
			return numbers, nil
		case rest[0] == ',':
			rest = strings.TrimLeft(rest[1:], " ")
		case rest[0] != '-' && rest[0] != '+':
			return nil, fmt.Errorf("%s is not a number", Quote(word))
		}
	}
}
