package text

import (
	"bytes"
	"strconv"
)

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// Plain is the fast way through a line of nothing but numbers, which is what
// large files are made of. They may have decimal commas, and blanks, semicolons
// or commas between them. It fills dst and returns the count, or -1 if the line
// needs Words and Numbers. Both ways give the same values.
func Plain(line []byte, dst []float64) int {
	n := plainRow(line, dst, false)
	if n < 0 && bytes.Count(line, []byte{','}) > 1 && !bytes.ContainsAny(bytes.TrimSpace(line), " \t;") {
		return plainRow(line, dst, true)
	}
	return n
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// toLower is right only for ASCII letters, which is all that it is compared with.
func toLower(c byte) byte { return c | 0x20 }

func isInExponent(c byte) bool { return isDigit(c) || toLower(c) == 'e' || c == '-' || c == '+' }

func isSeparator(c byte) bool { return c == ' ' || c == '\t' || c == ';' }

// plainRow reads a row in which a comma between digits is a decimal comma, unless commaSeparates.
// The loop is written out whole because calls in it would slow the loading of every world.
func plainRow(line []byte, dst []float64, commaSeparates bool) int {
	n := 0
	for i := 0; i < len(line); i++ {
		if isSeparator(line[i]) {
			continue
		}
		start := i
		negative := line[i] == '-'
		if negative {
			i++
		}
		var mantissa uint64
		first := i
		for ; i < len(line) && isDigit(line[i]); i++ {
			mantissa = mantissa*10 + uint64(line[i]-'0')
		}
		digits, decimals := i-first, 0
		if i < len(line) && (line[i] == '.' || !commaSeparates && digits > 0 && isDecimalComma(line, i)) {
			i++
			for first = i; i < len(line) && isDigit(line[i]); i++ {
				mantissa = mantissa*10 + uint64(line[i]-'0')
			}
			decimals = i - first
		}
		digits += decimals
		if digits == 0 || n == len(dst) {
			return -1
		}
		if digits < len(powersOfTen) && (i == len(line) || toLower(line[i]) != 'e') {
			// Both are exact, so their quotient is correctly rounded.
			value := float64(int64(mantissa)) / powersOfTen[decimals]
			if negative {
				value = 0 - value // which, unlike -value, is never -0
			}
			dst[n] = value
		} else {
			i = longNumber(line, start, i, &dst[n])
		}
		if uint(i) < uint(len(line)) && line[i] != ' ' { // as a uint, the -1 of an error is out of range too
			i = numberEnd(line, i, commaSeparates)
		}
		if i < 0 {
			return -1
		}
		n++
	}
	return n
}

func isDecimalComma(line []byte, i int) bool {
	return line[i] == ',' && i+1 < len(line) && isDigit(line[i+1])
}

// longNumber reads a number with an exponent or many digits, whose digits lie
// from start to end. It returns where the exponent ends, or -1.
func longNumber(line []byte, start, end int, dst *float64) int {
	for end < len(line) && isInExponent(line[end]) {
		end++
	}
	var buffer [32]byte
	number := append(buffer[:0], line[start:end]...)
	if comma := bytes.IndexByte(number, ','); comma >= 0 {
		number[comma] = '.'
	}
	value, err := strconv.ParseFloat(string(number), 64)
	if err != nil {
		return -1
	}
	*dst = value
	return end
}

// numberEnd skips the f of 1.0f and the comma of "1, 2". It returns where the
// separator or the end of the line is, or -1 if something else follows the number.
func numberEnd(line []byte, i int, commaSeparates bool) int {
	if toLower(line[i]) == 'f' {
		i++
	}
	if i < len(line) && line[i] == ',' {
		if commaSeparates && len(bytes.TrimSpace(line[i+1:])) > 0 {
			return i
		}
		if commaSeparates {
			return -1 // "1,5," is one and a half
		}
		i++
	}
	if i == len(line) || isSeparator(line[i]) {
		return i
	}
	return -1
}
