package quake

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/warren/warren/engine/level/internal/desc"
	"github.com/warren/warren/engine/level/internal/load"
	"github.com/warren/warren/internal/text"
)

// mapParser reads a map's text. This file has its tokens and entities; primitive.go has brushes and patches.
type mapParser struct {
	*load.Reader
	rest    []byte // what is left of the current line
	dialect dialect
	patches []*patch // of all entities
}

// versionLine is how Doom 3's maps begin.
var versionLine = regexp.MustCompile(`^Version\s+\d+\s*$`)

func (p *mapParser) parseEntities() []*mapEntity {
	var entities []*mapEntity
	for p.more() {
		switch {
		case p.take('{'):
			entities = append(entities, p.parseEntity())
		case len(entities) > 0:
			p.Stop("an entity must start with {, not " + text.Quote(string(p.rest)) + ". Is there a } too many above?")
			return nil
		default:
			if !versionLine.Match(p.rest) {
				p.Warnf("text before the first entity is ignored")
			}
			p.rest = nil
		}
	}
	limitSubdivision(p.patches)
	return entities
}

// parseEntity reads from after an entity's opening brace.
func (p *mapParser) parseEntity() *mapEntity {
	e := &mapEntity{line: p.Line, dialect: &p.dialect}
	for p.more() {
		switch {
		case p.take('}'):
			e.placeLocalBrushes()
			return e
		case p.take('{'):
			if b := p.parsePrimitive(); b != nil {
				b.entity = e
				e.brushes = append(e.brushes, b)
			}
		default:
			if property, ok := p.parseProperty(); ok {
				e.pairs = append(e.pairs, property)
			}
		}
	}
	p.reportCutOff("entity", e.line)
	return e
}

// placeLocalBrushes moves Doom 3's brushes, which are written relative to their entity's origin.
func (e *mapEntity) placeLocalBrushes() {
	for _, b := range e.brushes {
		if b.local && e.class() != "worldspawn" {
			b.translate(e.vec("origin"))
		}
	}
}

// parseProperty reads "key" "value", or reports an error.
func (p *mapParser) parseProperty() (desc.Pair, bool) {
	quotedKey := p.peek('"')
	key, hasKey := p.word()
	if quotedKey && hasKey {
		key = strings.ToLower(key)
		if p.take('"') {
			value, ok := p.parseValue(key)
			return desc.Pair{Key: key, Value: value}, ok
		}
		if value, ok := p.word(); ok {
			return desc.Pair{Key: key, Value: value}, true
		}
	}
	p.Errorf(`a property is written "key" "value"`)
	p.rest = nil
	return desc.Pair{}, false
}

var (
	// afterLongValue is what may follow the quote that closes a value of several lines.
	afterLongValue = regexp.MustCompile(`^\s*[{}]?\s*(//.*)?$`)
	// faceLine is the start of a brush's face.
	faceLine = regexp.MustCompile(`^\s*\(([^()]+)\)\s*\(`)
)

// parseValue reads from after a value's opening quote. A value may run over
// several lines. If its closing quote was forgotten, the next quote in the file
// opens a key instead, which shows in that more follows it on its line.
func (p *mapParser) parseValue(key string) (string, bool) {
	part, closed := p.untilQuote()
	if closed {
		return part, true
	}
	line := p.Line
	parts := []string{part}
	for !closed && p.Next() && !faceLine.Match(p.Bytes()) {
		p.rest = p.Bytes()
		part, closed = p.untilQuote()
		parts = append(parts, part)
	}
	if closed && afterLongValue.Match(p.rest) {
		return strings.Join(parts, "\n"), true
	}
	if !p.Stopped() {
		p.Report(line, text.Error, "the value of "+text.Quote(key)+" has no closing quote")
		p.Stop("the rest of the file was not read")
	}
	p.rest = nil
	return "", false
}

// untilQuote takes the text up to a closing quote, or else the rest of the line.
func (p *mapParser) untilQuote() (content string, closed bool) {
	raw := p.rest
	p.rest = nil
	end := closingQuote(raw)
	if end >= 0 {
		p.rest = raw[end+1:]
		raw = raw[:end]
	}
	return strings.ReplaceAll(string(raw), `\"`, `"`), end >= 0
}

// closingQuote returns the index of the first quote that no backslash escapes, or -1.
// Failing that, an escaped quote with no partner closes, as when a Windows path ends in a backslash.
func closingQuote(line []byte) int {
	unpaired := -1
	for i, c := range line {
		switch {
		case c != '"':
		case i == 0 || line[i-1] != '\\':
			return i
		case unpaired < 0:
			unpaired = i
		default:
			unpaired = -1
		}
	}
	return unpaired
}

// more moves to the next thing that is neither blank nor a comment. It returns false at the end of the file.
func (p *mapParser) more() bool {
	for {
		p.skipBlanks()
		if comment, ok := bytes.CutPrefix(p.rest, []byte("//")); ok {
			p.dialect.noteComment(comment)
		} else if len(p.rest) > 0 && p.rest[0] != ';' {
			return true
		}
		p.rest = nil
		if !p.Next() {
			return false
		}
		p.rest = p.Bytes()
	}
}

func (p *mapParser) skipBlanks() { p.rest = bytes.TrimLeftFunc(p.rest, text.IsBlank) }

// peek reports whether a character comes next on the line.
func (p *mapParser) peek(c byte) bool {
	p.skipBlanks()
	return len(p.rest) > 0 && p.rest[0] == c
}

// take consumes a character if it comes next on the line.
func (p *mapParser) take(c byte) bool {
	if !p.peek(c) {
		return false
	}
	p.rest = p.rest[1:]
	return true
}

// expect is take, for a character that may be on a later line.
func (p *mapParser) expect(c byte) bool { return p.more() && p.take(c) }

// word takes the line's next word, or what is in its next quotes.
func (p *mapParser) word() (word string, ok bool) {
	if p.take('"') {
		return p.untilQuote()
	}
	word = string(p.takeUntil(bytes.IndexFunc(p.rest, text.IsBlank)))
	return word, word != ""
}

// takeUntil takes the line up to an index, or all of it if the index is -1.
func (p *mapParser) takeUntil(end int) []byte {
	if end < 0 {
		end = len(p.rest)
	}
	taken := p.rest[:end]
	p.rest = p.rest[end:]
	return taken
}

// parseGroup reads exactly len(dst) numbers between brackets, on one line.
func (p *mapParser) parseGroup(opening, closing byte, dst []float64) bool {
	if !p.take(opening) {
		return false
	}
	inside := p.takeUntil(bytes.IndexByte(p.rest, closing))
	return p.take(closing) && p.parseNumbers(inside, dst, len(dst)) == len(dst)
}

// parseNumbers reads up to len(dst) numbers, and returns how many it stored.
// The first few are coordinates, which have a limit; flags may follow them.
func (p *mapParser) parseNumbers(from []byte, dst []float64, coordinates int) int {
	stored := text.Plain(from, dst)
	if stored < 0 {
		numbers, _, err := text.Numbers(strings.FieldsFunc(string(from), text.IsBlank))
		if err != nil && strings.Contains(err.Error(), "finite") {
			p.Errorf("%v", err)
		}
		stored = copy(dst, numbers)
	}
	if err := desc.CheckCoordinates(dst[:min(stored, coordinates)]); err != nil {
		p.Errorf("%v", err)
	}
	return stored
}

// skipBlocks moves past the closing braces of so many open blocks. It returns false if the file ends first.
func (p *mapParser) skipBlocks(depth int) bool {
	for depth > 0 && p.more() {
		// A brace that is part of a word, as in the texture {fence, opens nothing.
		switch word, _ := p.word(); word {
		case "{":
			depth++
		case "}":
			depth--
		}
	}
	return depth == 0
}

func (p *mapParser) reportCutOff(what string, line int) {
	if !p.Stopped() {
		p.Report(line, text.Error, "the file is cut off: the "+what+" that starts here has no closing }")
		p.Stop("the file ends here")
	}
}
