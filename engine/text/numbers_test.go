package text

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestPlainAgreesWithTheLongWay(t *testing.T) {
	word := rapid.StringMatching(`-?[0-9]{0,12}\.?[0-9]{0,12}([eE]-?[0-9]{1,2})?`)
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(word, 1, 5).Draw(t, "words")
		line := strings.Join(words, " \t")
		var fast [5]float64
		n := Plain([]byte(line), fast[:])
		want, rest, err := Numbers(strings.Fields(line))
		if ok := err == nil && len(rest) == 0; ok != (n >= 0) || ok && !slices.Equal(fast[:n], want) {
			t.Fatalf("%q: Plain gave %d of %v; Numbers gave %v, %v, %v", line, n, fast, want, rest, err)
		}
	})
}
