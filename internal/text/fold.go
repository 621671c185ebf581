package text

import (
	"fmt"
	"strconv"
	"strings"
)

// This file keeps lists of problems short without hiding any kind of problem.

// kind groups the problems whose messages differ only in quoted names and in numbers.
type kind struct {
	severity Severity
	wording  string
}

func (p Problem) kind() kind {
	rest, _, _ := strings.Cut(p.ownMessage(), suggestionStart)
	var wording strings.Builder
	for rest != "" {
		if rest[0] == '"' {
			if quoted, err := strconv.QuotedPrefix(rest); err == nil {
				rest = rest[len(quoted):]
				continue
			}
		}
		if strings.IndexByte("0123456789.+-", rest[0]) < 0 {
			wording.WriteByte(rest[0])
		}
		rest = rest[1:]
	}
	return kind{p.Severity, wording.String()}
}

// countNote is what a message ends with once others have been folded into it.
func countNote(folded int) string {
	if folded == 0 {
		return ""
	}
	return fmt.Sprintf(" (the first of %d like this)", folded+1)
}

// ownMessage returns the message without its countNote.
func (p Problem) ownMessage() string { return strings.TrimSuffix(p.Message, countNote(p.folded)) }

// tally collects problems, and folds some into the count of an earlier one: a warning
// that repeats within a file, and any problem whose kind has used up its lines.
type tally struct {
	problems Problems // their messages have no countNote
	warnings map[warning]int
	kinds    map[kind]kindLines
}

type warning struct{ file, message string }

// kindLines is how many lines a kind has, and where the first and the last are.
type kindLines struct{ count, first, last int }

// add records a problem. Its kind may take up to the given number of lines, which is at least 1.
func (t *tally) add(p Problem, lines int) {
	if t.kinds == nil {
		t.kinds = map[kind]kindLines{}
		t.warnings = map[warning]int{}
	}
	p.Message = p.ownMessage()
	if i, ok := t.warnings[warning{p.File, p.Message}]; ok && p.Severity == Warning {
		t.problems[i].folded += 1 + p.folded
		return
	}
	k := p.kind()
	used := t.kinds[k]
	if used.count >= lines {
		t.problems[used.last].folded += 1 + p.folded
		return
	}
	if used.count == 0 {
		used.first = len(t.problems)
	}
	t.kinds[k] = kindLines{count: used.count + 1, first: used.first, last: len(t.problems)}
	if p.Severity == Warning {
		t.warnings[warning{p.File, p.Message}] = len(t.problems)
	}
	t.problems = append(t.problems, p)
}

// list returns the problems, with their counts in their messages.
func (t *tally) list() (list Problems) {
	for _, p := range t.problems {
		p.Message += countNote(p.folded)
		list = append(list, p)
	}
	return list
}

// shares divides n lines of each severity between the kinds, round-robin, and returns how many each kind gets.
func (t *tally) shares(n int) map[kind]int {
	var waiting []kind
	for i, p := range t.problems {
		if k := p.kind(); t.kinds[k].first == i {
			waiting = append(waiting, k)
		}
	}
	shares := map[kind]int{}
	dealt := map[Severity]int{}
	for len(waiting) > 0 {
		k := waiting[0]
		waiting = waiting[1:]
		if dealt[k.severity] < n && shares[k] < t.kinds[k].count {
			dealt[k.severity]++
			shares[k]++
			waiting = append(waiting, k)
		}
	}
	return shares
}

// Capped returns at most n errors and n warnings, shared evenly between their
// kinds. A repeated warning becomes one line with a count, and so does the rest
// of a kind that has more than its share. If there are over n kinds, one more
// line says how many problems are not shown.
func (ps Problems) Capped(n int) Problems {
	var all, kept tally
	for _, p := range ps {
		all.add(p, max(n, 1))
	}
	shares := all.shares(n)
	var firstDropped Problems
	dropped := map[Severity]int{}
	for _, p := range all.problems {
		if share := shares[p.kind()]; share > 0 {
			kept.add(p, share)
			continue
		}
		if dropped[p.Severity] == 0 {
			firstDropped = append(firstDropped, p)
		}
		dropped[p.Severity] += 1 + p.folded
	}
	list := kept.list()
	for _, p := range firstDropped {
		message := fmt.Sprintf("%d more %ss from here on are not shown", dropped[p.Severity], p.Severity)
		list = append(list, Place{p.File, p.Line}.Problem(p.Severity, message))
	}
	return list
}
