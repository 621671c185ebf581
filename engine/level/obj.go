package level

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/grow"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/engine/text"
)

const objEye = 1.6

// objReader reads a Wavefront OBJ file. Each object or group becomes a sector.
type objReader struct {
	*reader
	positions []mgl64.Vec3
	colors    [][4]uint8 // as far as the last position that has one
	texels    [][2]float32
	normals   [][3]float32
	corners   [][3]int32 // the unused end of the newest block of them
	cache     []objPoint // by position: the first point made from it

	groups    []*objGroup
	byName    map[string]*objGroup
	group     *objGroup
	look      *objMaterial
	materials map[string]*objMaterial
	smoothing mesh.Detail
	stamp     int32 // changes with the group and the style
	outline   []mesh.Vertex
	points    []uint32
	joined    []byte
}

type objGroup struct {
	name      string
	runs      []objRun
	triangles int
}

// objRun is faces on consecutive lines, that have the same number of corners and the same look.
type objRun struct {
	corners     [][3]int32 // position, texel and normal, from 1; 0 for none
	count, line int
	objStyle
}

type objStyle struct {
	look      *objMaterial
	crease    float32
	smoothing uint32
}

type objPoint struct {
	stamp, texel, normal int32
	point                uint32
}

func readOBJ(base *reader) {
	r := &objReader{reader: base, byName: map[string]*objGroup{}, materials: map[string]*objMaterial{}}
	r.file.eye, r.look = objEye, &objMaterial{scale: [2]float32{1, 1}}
	for r.enter(r.file.Name()); r.nextLine(); {
		r.statement(cutWord(r.joined))
	}
	r.finishMaterials()
	r.cache = make([]objPoint, len(r.positions))
	for _, g := range r.groups {
		if r.build(g); r.builder.Len() > 0 {
			r.file.Sectors = append(r.file.Sectors, &Sector{Name: g.name, Matrix: mgl64.Ident4(), Mesh: r.builder.Mesh()})
		}
	}
}

// nextLine reads a line, and those that a backslash joins to it.
func (r *objReader) nextLine() bool {
	r.joined = r.joined[:0]
	for r.Next() {
		line := bytes.TrimRight(r.Bytes(), " \t")
		continued := len(line) > 0 && line[len(line)-1] == '\\' && !bytes.Contains(line, []byte{'#'})
		if r.joined = append(r.joined, line...); !continued {
			return true
		}
		if r.joined[len(r.joined)-1] = ' '; len(r.joined) > 1<<20 {
			r.Stop("the continued line is over the limit of 1 MiB")
		}
	}
	if len(r.joined) > 0 {
		r.Stop("the file is cut off: its last line ends in a backslash")
	}
	return false
}

// cutWord splits a line of an OBJ or MTL file into its keyword and the rest, less any comment.
func cutWord(line []byte) (keyword, rest []byte) {
	if len(line) > 2 && line[0] > '#' && line[0] < 0x80 && bytes.IndexByte(line, '#') < 0 { // the usual lines, quickly
		if line[1] == ' ' {
			return line[:1], line[2:]
		} else if line[2] == ' ' && line[1] >= 'a' && line[1] <= 'z' {
			return line[:2], line[3:]
		}
	}
	line = bytes.TrimFunc(line, text.IsBlank)
	for i, c := range line {
		if c == '#' && (i == 0 || line[i-1] <= ' ' || line[0]|0x20 == 'v' || line[0]|0x20 == 'f') {
			line = line[:i]
			break
		}
	}
	if end := bytes.IndexFunc(line, text.IsBlank); end >= 0 {
		return line[:end], bytes.TrimFunc(line[end:], text.IsBlank)
	}
	return line, nil
}

func nameOf(rest []byte) string { return strings.Trim(strings.TrimSpace(string(rest)), `"`) }

func (r *objReader) statement(keyword, rest []byte) {
	var buffer [7]float64
	for i, c := range keyword {
		if c >= 'A' && c <= 'Z' {
			keyword[i] |= 0x20
		}
	}
	switch string(keyword) {
	case "v":
		r.position(numbersOf(r.Scanner, rest, buffer[:], 3))
	case "vt":
		numbersOf(r.Scanner, rest, buffer[:3], 1)
		r.texels = grow.Append(r.texels, [2]float32{float32(buffer[0]), float32(buffer[1])})
	case "vn":
		numbersOf(r.Scanner, rest, buffer[:3], 3)
		r.normals = grow.Append(r.normals, geom.Vec{X: buffer[0], Y: buffer[1], Z: buffer[2]}.Unit().Narrow())
	case "f", "fo":
		r.face(rest)
	case "o", "g":
		r.enter(cmp.Or(nameOf(rest), r.group.name))
	case "s":
		r.smooth(nameOf(rest))
	case "usemtl":
		r.look = r.material(nameOf(rest))
		r.look.usedAt = cmp.Or(r.look.usedAt, r.Line)
	case "mtllib":
		r.libraries(nameOf(rest))
	case "", "l", "p", "vp", "mg", "lod", "usemap", "maplib", "bevel": // nothing that has a surface
	default:
		if r.Once(string(keyword)) {
			r.Warnf("lines that start with %s are ignored. Export curves and surfaces as polygons", text.Quote(string(keyword)))
		}
	}
}

// numbersOf reads from least to len(dst) numbers. After an error it returns zeros.
func numbersOf(s *text.Scanner, rest []byte, dst []float64, least int) []float64 {
	n := text.Plain(rest, dst)
	var err error
	if n < 0 {
		numbers, words, wrong := text.Numbers(strings.FieldsFunc(string(rest), text.IsBlank))
		if n, err = len(numbers), wrong; err == nil && len(words) > 0 {
			err = fmt.Errorf("%s is not a number", text.Quote(words[0]))
		}
		copy(dst, numbers)
	}
	if err == nil && (n < least || n > len(dst)) {
		err = fmt.Errorf("the line has %s, and needs %d. Is the file cut off?", count(n, "number"), least)
	}
	if err == nil {
		err = checkCoordinates(dst[:n])
	}
	if err != nil {
		s.Errorf("%v", err)
		clear(dst)
		return dst[:least]
	}
	return dst[:n]
}

func (r *objReader) position(n []float64) {
	if len(n) >= 6 {
		scale := 255.0
		if slices.Max(n[3:6]) > 1.001 {
			scale = 1
		}
		color := [4]uint8{3: 255}
		for i, part := range n[3:6] {
			color[i] = uint8(math.Round(mgl64.Clamp(part*scale, 0, 255)))
		}
		r.colors = append(append(r.colors, make([][4]uint8, len(r.positions)-len(r.colors))...), color)
	}
	r.positions = grow.Append(r.positions, mgl64.Vec3{n[0], n[1], n[2]})
}

func (r *objReader) enter(name string) {
	if r.group = r.byName[name]; r.group == nil {
		r.group = &objGroup{name: name}
		r.byName[name], r.groups = r.group, append(r.groups, r.group)
	}
}

func (r *objReader) smooth(group string) {
	r.smoothing = mesh.Detail{Crease: mesh.Flat}
	if !strings.EqualFold(group, "off") && group != "0" {
		r.smoothing.Crease = 179
		for _, c := range group {
			r.smoothing.Group = r.smoothing.Group*31 + uint32(c)
		}
	}
}

// face reads corners of the forms v, v/t, v//n and v/t/n.
func (r *objReader) face(rest []byte) {
	if cap(r.corners)-len(r.corners) <= len(rest)/2 {
		r.corners = make([][3]int32, 0, len(rest)+min(1<<16, 8*len(r.positions)))
	}
	first, known := len(r.corners), [3]int{len(r.positions), len(r.texels), len(r.normals)}
	for at := 0; at < len(rest); at++ {
		if rest[at] <= ' ' {
			continue
		}
		corner, length := parseCorner(rest[at:], &known)
		if length < 0 {
			word, _ := cutWord(rest[at:])
			r.Errorf("bad index in %s. A corner is v, v/t, v//n or v/t/n, counting from 1 or back from -1", text.Quote(string(word)))
			return
		}
		r.corners, at = append(r.corners, corner), at+length
	}
	switch n := len(r.corners) - first; {
	case n < 3:
		r.Errorf("unfinished polygon: it has %s. Is the file cut off?", count(n, "corner"))
	case n > maxCorners:
		r.Errorf("the polygon has %d corners, over the limit of %d", n, maxCorners)
	default:
		r.group.add(objRun{r.corners[first:], n, r.Line, objStyle{r.look, r.smoothing.Crease, r.smoothing.Group}})
	}
}

func (g *objGroup) add(face objRun) {
	if g.triangles += face.count - 2; len(g.runs) > 0 {
		last := &g.runs[len(g.runs)-1]
		n := len(last.corners)
		if last.objStyle == face.objStyle && last.count == face.count && (face.line-last.line)*face.count == n && n < cap(last.corners) && &last.corners[:n+1][n] == &face.corners[0] {
			last.corners = last.corners[:n+face.count]
			return
		}
	}
	g.runs = append(g.runs, face)
}

// parseCorner reads the corner that text starts with, and returns its length, or -1.
func parseCorner(word []byte, known *[3]int) (corner [3]int32, length int) {
	for part, i := 0, 0; part < 3; part, i = part+1, i+1 {
		negative := i < len(word) && word[i] == '-'
		if negative {
			i++
		}
		index, start := 0, i
		for ; i < len(word) && word[i]-'0' <= 9 && index < math.MaxInt32/10-1; i++ {
			index = index*10 + int(word[i]-'0')
		}
		if index == 0 && (i > start || negative || part == 0) || negative && index > known[part] {
			break
		}
		if corner[part] = int32(index); negative {
			corner[part] = int32(known[part] + 1 - index)
		}
		if i == len(word) || word[i] <= ' ' {
			return corner, i
		} else if word[i] != '/' {
			break
		}
	}
	return corner, -1
}
