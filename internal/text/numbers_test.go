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

// longWay reads a line as the readers do when Plain declines it.
func longWay(line string) (numbers []float64, ok bool) {
	words, _ := (&Scanner{line: []byte(line)}).Words()
	numbers, rest, err := Numbers(words)
	return numbers, err == nil && len(rest) == 0
}

func TestPlainNeverDisagreesOverCommas(t *testing.T) {
	line := rapid.StringMatching(`(-?[0-9]{0,4}[.,]?[0-9]{0,3}(e-?1)?f?( |,|, |;|\t)){0,4}` +
		`-?[0-9]{1,17}[.,]?[0-9]{0,3}[ ,]?`)
	rapid.Check(t, func(t *rapid.T) {
		for _, line := range rapid.SliceOfN(line, 20, 20).Draw(t, "lines") {
			var fast [16]float64
			n := Plain([]byte(line), fast[:])
			if want, ok := longWay(line); n >= 0 && (!ok || !slices.Equal(fast[:n], want)) {
				t.Fatalf("%q: got %v, want %v (readable: %v)", line, fast[:n], want, ok)
			}
		}
	})
}

var spellings = map[string]string{
	"plain": "1.5 -2.25 300 0.125", "decimal commas": "1,5 -2,25 300 0,125", "spreadsheet": "1,5;-2,25;300;0,125",
	"commas": "1.5,-2.25,300,0.125", "commas and blanks": "1.5, -2.25, 300, 0.125,",
	"floats":    "1.5f, -2.25f, 300.f, .125f",
	"exponents": "1,5e0 -2,25E+00 3e2 1,25e-1", "many digits": "1,5000000000000000 -2,25 300 0,125",
}

func TestEverySpellingOfARowTakesTheFastWay(t *testing.T) {
	want := []float64{1.5, -2.25, 300, 0.125}
	for name, line := range spellings {
		got := make([]float64, len(want))
		if n := Plain([]byte(line), got); n != len(want) || !slices.Equal(got, want) {
			t.Errorf("%s: got %d of %v, want %v", name, n, got, want)
		}
	}
}

func BenchmarkPlain(b *testing.B) {
	for name, line := range spellings {
		b.Run(name, func(b *testing.B) {
			var numbers [5]float64
			row := []byte(line)
			for b.Loop() {
				Plain(row, numbers[:])
			}
		})
	}
}
