// Package text reads the line-based files that people write: levels, input
// scripts, camera paths and settings. It forgives how they were saved and
// typed, and reports what is wrong by file and line.
package text

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Severity tells a problem that stops a file from being used from one that does not.
type Severity string

// The severities.
const (
	Warning Severity = "warning"
	Error   Severity = "error"
)

// Problem is something wrong with a file. Line is 0 if it concerns the whole.
type Problem struct {
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`

	folded int // how many more like it the message counts
}

// String reads "file:line: what is wrong".
func (p Problem) String() string {
	where := p.File
	if p.Line > 0 {
		where = fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	if p.Severity == Warning {
		return where + ": warning: " + p.Message
	}
	return where + ": " + p.Message
}

// Problems is a list that can be returned as an error.
type Problems []Problem

// Error lists the problems, one a line.
func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.String()
	}
	return strings.Join(lines, "\n")
}

// Err returns the list if it holds an error, and nil if it holds only warnings.
func (ps Problems) Err() error {
	if slices.ContainsFunc(ps, func(p Problem) bool { return p.Severity == Error }) {
		return ps
	}
	return nil
}

// Place is a line of a file.
type Place struct {
	File string
	Line int
}

// Problem returns a problem at the place.
func (p Place) Problem(severity Severity, message string) Problem {
	return Problem{File: p.File, Line: p.Line, Severity: severity, Message: message}
}

// Cause returns an error's text without the path that a Problem gives anyway.
func Cause(err error) string {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err.Error()
	}
	return err.Error()
}

// Quote makes a piece of a file short and safe enough to show in a message.
func Quote(s string) string {
	const maxRunes = 80
	if utf8.RuneCountInString(s) > maxRunes {
		return fmt.Sprintf("%.*q...", maxRunes, s)
	}
	return fmt.Sprintf("%q", s)
}

const suggestionStart = "; did you mean "

// Suggest returns "; did you mean X?" for the known word nearest to a
// misspelt one, or nothing if none is near.
func Suggest[S ~string](word string, known []S) string {
	var best S
	bestDistance := len(word)/3 + 2 // a longer word may have more mistakes
	for _, candidate := range known {
		if len(word) > 2*len(candidate) {
			continue
		}
		distance := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(string(candidate)))
		if distance < bestDistance && distance < len(word) {
			best = candidate
			bestDistance = distance
		}
	}
	if best == "" {
		return ""
	}
	return suggestionStart + string(best) + "?"
}
