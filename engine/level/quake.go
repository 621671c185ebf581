package level

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/text"
)

// A Quake point x, y, z becomes x, z, -y over quakeUnit.
const (
	quakeUnit = 32.0
	quakeEye  = 46 / quakeUnit
)

func fromQuake(p geom.Vec) geom.Vec { return geom.Vec{X: p.X, Y: p.Z, Z: 0 - p.Y}.Mul(1 / quakeUnit) }

// mapEntity is an entity as the file has it.
type mapEntity struct {
	line    int
	pairs   []Pair
	brushes []*brush
}

func (e *mapEntity) text(key string) string {
	for _, p := range e.pairs {
		if p.Key == key {
			return p.Value
		}
	}
	return ""
}

// numbers reads a value as Quake does: what is no number is as good as absent.
func (e *mapEntity) numbers(key string) []float64 {
	numbers, _, err := text.Numbers(strings.Fields(e.text(key)))
	if err != nil || checkCoordinates(numbers) != nil {
		return nil
	}
	return numbers
}

func (e *mapEntity) number(key string, fallback float64) float64 {
	return append(e.numbers(key), fallback)[0]
}

func (e *mapEntity) vec(key string) geom.Vec {
	n := append(e.numbers(key), 0, 0, 0)
	return geom.Vec{X: n[0], Y: n[1], Z: n[2]}
}

func (e *mapEntity) class() string     { return strings.ToLower(e.text("classname")) }
func (e *mapEntity) flag(bit int) bool { return int(e.number("spawnflags", 0))&bit != 0 }

// mapParser reads the standard and the Valve 220 format, with or without the trailing fields of Quake 2 and 3.
type mapParser struct {
	*reader
	rest []byte // of the line
}

func readMap(base *reader) {
	base.file.eye, base.file.isMap = quakeEye, true
	p := mapParser{reader: base}
	var entities []*mapEntity
	for p.more() {
		if line := p.Line; p.take('{') {
			entities = append(entities, p.entity(line))
		} else if len(entities) == 0 {
			p.Warnf("text before the first entity is ignored")
			p.rest = nil
		} else {
			p.Stop("an entity must start with {, not " + text.Quote(string(p.rest)) + ". Is there a } too many above?")
			return
		}
	}
	if p.Problems.Err() == nil {
		convertMap(base, entities)
	}
}

// more moves to the next thing that is no blank and no comment.
func (p *mapParser) more() bool {
	for {
		p.rest = bytes.TrimLeftFunc(p.rest, text.IsBlank)
		if len(p.rest) > 0 && !bytes.HasPrefix(p.rest, []byte("//")) && p.rest[0] != ';' {
			return true
		}
		if p.rest = nil; !p.Next() {
			return false
		}
		p.rest = p.Bytes()
	}
}

func (p *mapParser) take(c byte) bool {
	if p.rest = bytes.TrimLeftFunc(p.rest, text.IsBlank); len(p.rest) == 0 || p.rest[0] != c {
		return false
	}
	p.rest = p.rest[1:]
	return true
}

// word returns the line's next word, or what is in its next quotes.
func (p *mapParser) word() (word string, ok bool) {
	if !p.take('"') {
		end := bytes.IndexFunc(append(p.rest[:len(p.rest):len(p.rest)], ' '), text.IsBlank)
		word, p.rest = string(p.rest[:end]), p.rest[end:]
		return word, end > 0
	}
	for i, c := range p.rest {
		// A backslash escapes a quote, unless that leaves none to close with, as when a path ends in one.
		if c == '"' && (i == 0 || p.rest[i-1] != '\\' || bytes.IndexByte(p.rest[i+1:], '"') < 0) {
			word, p.rest = strings.ReplaceAll(string(p.rest[:i]), `\"`, `"`), p.rest[i+1:]
			return word, true
		}
	}
	return "", false
}

func (p *mapParser) cutOff(what string, line int) {
	if !p.Stopped() {
		p.Report(line, text.Error, "the file is cut off: the "+what+" that starts here has no closing }")
		p.Stop("the file ends here")
	}
}

func (p *mapParser) entity(line int) *mapEntity {
	e := &mapEntity{line: line}
	for p.more() {
		switch line := p.Line; {
		case p.take('}'):
			return e
		case p.take('{'):
			if b := p.brush(line); b != nil {
				e.brushes = append(e.brushes, b)
			}
		default:
			quoted := p.rest[0] == '"'
			key, hasKey := p.word()
			if value, hasValue := p.word(); quoted && hasKey && hasValue {
				e.pairs = append(e.pairs, Pair{strings.ToLower(key), value})
			} else {
				p.Errorf(`a property is written "key" "value", on one line`)
				p.rest = nil
			}
		}
	}
	p.cutOff("entity", line)
	return e
}

// brush returns nil for one that cannot be used.
func (p *mapParser) brush(line int) *brush {
	b, sound := &brush{line: line}, true
	for p.more() {
		if p.take('}') {
			if p.file.brushes++; !sound {
				return nil
			}
			return b
		}
		if len(b.faces) == 0 && sound && (bytes.HasPrefix(p.rest, []byte("patchDef")) || bytes.HasPrefix(p.rest, []byte("brushDef"))) {
			kind, _ := p.word()
			p.Report(line, text.Warning, "a "+kind+" is not supported, and is left out. Only plain brushes are read")
			p.skipBlock(line)
			return nil
		}
		if f, why := p.face(); why == "" {
			b.faces = append(b.faces, f)
		} else if p.rest = nil; sound {
			sound = false
			p.Warnf("broken brush, left out: %s", why)
		}
	}
	p.cutOff("brush", line)
	return nil
}

func (p *mapParser) skipBlock(line int) {
	for depth := 1; p.more(); {
		switch word, _ := p.word(); word {
		case "{":
			depth++
		case "}":
			if depth--; depth == 0 {
				return
			}
		}
	}
	p.cutOff("patch", line)
}

// group reads numbers between brackets.
func (p *mapParser) group(open, closing byte, dst []float64) bool {
	if !p.take(open) {
		return false
	}
	inside, after, closed := bytes.Cut(p.rest, []byte{closing})
	p.rest = after
	return closed && p.numbers(inside, dst, len(dst)) == len(dst)
}

// numbers reads up to len(dst) numbers, and returns how many there were. Flags may follow the coordinates.
func (p *mapParser) numbers(from []byte, dst []float64, coordinates int) int {
	n := text.Plain(from, dst)
	if n < 0 {
		numbers, _, err := text.Numbers(strings.FieldsFunc(string(from), text.IsBlank))
		if n = copy(dst, numbers); err != nil && strings.Contains(err.Error(), "finite") {
			p.Errorf("%v", err)
		}
	}
	if err := checkCoordinates(dst[:min(n, coordinates)]); err != nil {
		p.Errorf("%v", err)
	}
	return n
}

// face reads the rest of a line, or says why it cannot.
func (p *mapParser) face() (f brushFace, why string) {
	var n [8]float64
	var points [3]geom.Vec
	for i := range points {
		if !p.group('(', ')', n[:3]) {
			return f, "a face starts with three points, each written ( x y z )"
		}
		points[i] = geom.Vec{X: n[0], Y: n[1], Z: n[2]}
	}
	f.plane = geom.PlaneAt(points[0], points[2].Sub(points[0]).Cross(points[1].Sub(points[0])).Unit())
	name, _ := p.word()
	f.texture = strings.ToLower(name)

	wanted := 5 // two offsets, a rotation and two scales
	if bytes.HasPrefix(bytes.TrimLeftFunc(p.rest, text.IsBlank), []byte("[")) {
		for i := range f.axes {
			if !p.group('[', ']', n[:4]) {
				return f, "a texture axis is written [ x y z offset ]"
			}
			f.axes[i] = geom.Plane{Normal: geom.Vec{X: n[0], Y: n[1], Z: n[2]}, Offset: n[3]}
		}
		wanted = 3
	}
	end := cmp.Or(bytes.IndexAny(p.rest, "(}/")+1, len(p.rest)+1) - 1
	if p.numbers(p.rest[:end], n[:], wanted) < wanted {
		return f, "a face ends with its texture's offsets, rotation and scales"
	}
	if p.rest = p.rest[end:]; wanted == 5 {
		f.project(n[0], n[1], n[2])
	}
	for i, scale := range n[wanted-2 : wanted] {
		if scale > 1e-6 || scale < -1e-6 {
			f.axes[i].Normal = f.axes[i].Normal.Mul(1 / scale)
		}
	}
	if f.plane.Normal == (geom.Vec{}) {
		return f, "a face's three points are in line"
	}
	return f, ""
}
