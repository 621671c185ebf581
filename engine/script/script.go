// Package script reads and writes input scripts, and reads camera paths. A
// recording and a typed script are the same thing: each line is a number of
// ticks, then what is held during them.
package script

import (
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/warren/warren/internal/text"
)

// Action is the name of something that a player can do, such as "jump".
type Action string

// Hold is an action that is being done. Amount is 1 for a key, and may be less for a stick.
type Hold struct {
	Action Action
	Amount float64
}

// Look is a turn, in degrees.
type Look struct{ Yaw, Pitch float64 }

// Step is one line of a script.
type Step struct {
	Ticks int
	Held  []Hold
	Look  Look // on each tick
	// End is where the player was after the last of these ticks, when they were recorded. It may be nil.
	End   *Checkpoint
	Place text.Place
}

// Script is input for a run of ticks.
type Script []Step

const (
	maxTicks    = 1_000_000_000 // a little over six months
	maxProblems = 50            // how many Check lists

	// lookModulus is a whole number of turns. Reducing a huge angle by it keeps sums of angles finite.
	lookModulus = 360 * 1000
)

// Ticks returns the script's length.
func (s Script) Ticks() (n int) {
	for _, step := range s {
		n += step.Ticks
	}
	return n
}

// Check returns text.Problems if the script uses an action that is not known.
func (s Script) Check(known []Action) error {
	var problems text.Problems
	for _, step := range s {
		for _, h := range step.Held {
			if name := string(h.Action); !slices.Contains(known, h.Action) {
				message := "there is no action " + text.Quote(name) + text.Suggest(name, known)
				problems = append(problems, step.Place.Problem(text.Error, message))
			}
		}
	}
	return problems.Capped(maxProblems).Err()
}

// String returns the step as a line. Its input reads back exactly.
func (s Step) String() string {
	exact := func(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }
	words := []string{strconv.Itoa(s.Ticks)}
	for _, hold := range s.Held {
		word := string(hold.Action)
		if hold.Amount != 1 {
			word += "=" + exact(hold.Amount)
		}
		words = append(words, word)
	}
	if s.Look != (Look{}) {
		words = append(words, "look="+exact(s.Look.Yaw)+","+exact(s.Look.Pitch))
	}
	if s.End != nil {
		words = append(words, checkpointMark+s.End.String())
	}
	return strings.Join(words, " ")
}

// Load reads a script. It can be used unless the problems hold an error.
func Load(fsys fs.FS, name string) (script Script, problems text.Problems) {
	total := 0
	problems = eachLine(fsys, name, func(s *text.Scanner, words []string) error {
		step, err := parseStep(words)
		total += step.Ticks
		if total > maxTicks {
			s.Stop(fmt.Sprintf("the script is over the limit of %d ticks", maxTicks))
		}
		step.End = readCheckpoint(s)
		step.Place = s.Place
		script = append(script, step)
		return err
	})
	return script, problems
}

// eachLine reads the lines that start with a number. Text above the first of
// them is a title, and earns a warning.
func eachLine(fsys fs.FS, name string, read func(*text.Scanner, []string) error) text.Problems {
	return text.Read(fsys, name, func(s *text.Scanner) {
		begun, titled := false, false
		for s.Next() {
			words, err := s.Words()
			switch {
			case len(words) == 0:
			case !text.StartsNumber(words[0]) && !begun:
				titled = true
				s.Warnf("the line does not start with a number, so it is ignored")
			case err != nil:
				s.Errorf("%v", err)
			default:
				begun = true
				if err := read(s, words); err != nil {
					s.Errorf("%v", err)
				}
			}
		}
		if titled && !begun {
			s.Stop("no line starts with a number")
		}
	})
}

// splitAtCommas splits words at their commas, except for those in the value of a key=value pair.
func splitAtCommas(words []string) (parts []string) {
	for _, word := range words {
		before, value, isPair := strings.Cut(word, "=")
		parts = append(parts, strings.Split(before, ",")...)
		if isPair {
			parts[len(parts)-1] += "=" + value
		}
	}
	return parts
}

func parseStep(words []string) (step Step, err error) {
	parts := splitAtCommas(words)
	n, err := text.List(parts[0])
	if err != nil || len(n) != 1 || n[0] < 0 || n[0] > maxTicks || n[0] != math.Trunc(n[0]) {
		return step, fmt.Errorf("a line starts with a whole number of ticks up to %d, not %s",
			maxTicks, text.Quote(parts[0]))
	}
	step.Ticks = int(n[0])
	for _, part := range parts[1:] {
		name, value, isPair := strings.Cut(strings.ToLower(part), "=")
		numbers, err := text.List(value)
		switch {
		case name == "look" && (err != nil || len(numbers) != 2):
			return step, fmt.Errorf("%s should be look=yaw,pitch, in degrees with a decimal point", text.Quote(part))
		case name == "look":
			step.Look.Yaw += math.Mod(numbers[0], lookModulus)
			step.Look.Pitch += math.Mod(numbers[1], lookModulus)
		case isPair && (err != nil || len(numbers) != 1 || numbers[0] < 0 || numbers[0] > 1):
			return step, fmt.Errorf("%s should give an amount from 0 to 1", text.Quote(part))
		case isPair:
			step.Held = append(step.Held, Hold{Action(name), numbers[0]})
		case name != "":
			step.Held = append(step.Held, Hold{Action(name), 1})
		}
	}
	return step, nil
}
