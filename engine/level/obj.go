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
	corners   [][3]int32 // position, texel and normal, from 1; 0 for none

	groups    []*objGroup
	byName    map[string]*objGroup
	group     *objGroup
	look      *objMaterial
	materials map[string]*objMaterial
	smoothing mesh.Detail
	joined    []byte
}

type objGroup struct {
	name  string
	faces []objFace
}

type objFace struct {
	first       int
	count, line int32
	look        *objMaterial
	crease      float32
	smoothing   uint32
}

func readOBJ(base *reader) {
	r := &objReader{reader: base, byName: map[string]*objGroup{}, materials: map[string]*objMaterial{}}
	r.file.eye, r.look = objEye, &objMaterial{scale: [2]float32{1, 1}}
	for r.enter(r.file.Name()); r.nextLine(); {
		r.statement(cutWord(r.joined))
	}
	r.finishMaterials()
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
	if len(line) > 2 && line[0] > '#' && line[0] < 0x80 && line[1] == ' ' && bytes.IndexByte(line, '#') < 0 {
		return line[:1], line[2:]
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
		r.texels = append(r.texels, [2]float32{float32(buffer[0]), float32(buffer[1])})
	case "vn":
		numbersOf(r.Scanner, rest, buffer[:3], 3)
		r.normals = append(r.normals, geom.Vec{X: buffer[0], Y: buffer[1], Z: buffer[2]}.Unit().Narrow())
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
	r.positions = append(r.positions, mgl64.Vec3{n[0], n[1], n[2]})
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
	first, known := len(r.corners), [3]int{len(r.positions), len(r.texels), len(r.normals)}
	for word := range bytes.FieldsSeq(rest) {
		corner, ok := parseCorner(word, &known)
		if !ok {
			r.Errorf("bad index in %s. A corner is v, v/t, v//n or v/t/n, counting from 1 or back from -1", text.Quote(string(word)))
			return
		}
		r.corners = append(r.corners, corner)
	}
	switch n := len(r.corners) - first; {
	case n < 3:
		r.Errorf("unfinished polygon: it has %s. Is the file cut off?", count(n, "corner"))
	case n > maxCorners:
		r.Errorf("the polygon has %d corners, over the limit of %d", n, maxCorners)
	default:
		r.group.faces = append(r.group.faces, objFace{first, int32(n), int32(r.Line), r.look, r.smoothing.Crease, r.smoothing.Group})
	}
}

func parseCorner(word []byte, known *[3]int) (corner [3]int32, ok bool) {
	for part, i := 0, 0; i <= len(word); part, i = part+1, i+1 {
		negative := i < len(word) && word[i] == '-'
		if negative {
			i++
		}
		index, start := 0, i
		for ; i < len(word) && word[i]-'0' <= 9 && index < math.MaxInt32/10-1; i++ {
			index = index*10 + int(word[i]-'0')
		}
		if part > 2 || i < len(word) && word[i] != '/' || index == 0 && (i > start || negative || part == 0) || negative && index > known[part] {
			return corner, false
		}
		if corner[part] = int32(index); negative {
			corner[part] = int32(known[part] + 1 - index)
		}
	}
	return corner, true
}

func (r *objReader) build(g *objGroup) {
	var polygon []mesh.Vertex
	for i := 0; i < len(g.faces) && !r.Stopped(); i++ {
		f, mapped := &g.faces[i], true
		polygon = slices.Grow(polygon[:0], int(f.count))[:f.count]
		for k, corner := range r.corners[f.first:][:f.count] {
			if !r.vertex(&polygon[k], f, corner) {
				polygon = polygon[:0]
				break
			}
			mapped = mapped && corner[1] > 0
		}
		if len(polygon) == 0 {
			continue
		}
		material := f.look.Material
		if material == nil && polygon[0].Color[3] > 0 {
			material = bare
		} else if material == nil {
			material = r.defaultMaterial()
		}
		if !mapped && material.Texture != nil {
			mesh.Project(polygon)
		}
		r.polygon(material, polygon)
	}
}

// bare shows vertex colours as they are.
var bare = mesh.Plain(1, 1, 1)

func (r *objReader) vertex(v *mesh.Vertex, f *objFace, corner [3]int32) bool {
	for part, known := range [3]int{len(r.positions), len(r.texels), len(r.normals)} {
		if int(corner[part]) > known {
			kind := [3]string{"v", "vt", "vn"}[part]
			r.Report(int(f.line), text.Error, fmt.Sprintf("bad index %d: the file has %s", corner[part], count(known, kind+" line")))
			return false
		}
	}
	*v = mesh.Vertex{Position: r.positions[corner[0]-1]}
	if int(corner[0]) <= len(r.colors) {
		v.Color = r.colors[corner[0]-1]
	}
	if corner[1] > 0 {
		for k, x := range r.texels[corner[1]-1] {
			v.UV[k] = x*f.look.scale[k] + f.look.offset[k]
		}
	}
	if corner[2] > 0 {
		v.Normal = r.normals[corner[2]-1]
	} else {
		v.Crease, v.Group = f.crease, f.smoothing
	}
	return true
}
