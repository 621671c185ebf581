// Package obj reads Wavefront OBJ models and their MTL files. See docs/obj-models.md.
package obj

import (
	"bytes"
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/grow"
	"github.com/warren/warren/engine/level/internal/load"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/internal/text"
)

// Format is that of Wavefront OBJ files.
var Format = load.Format{
	Extensions: []string{".obj"},
	Pattern:    regexp.MustCompile(`^(v[nt]?\s+[-+.\d]|f\s+-?\d|(mtllib|usemtl)\s)`),
	Read:       readOBJ,
}

// eyeHeight assumes that a model's unit is a metre.
const eyeHeight = 1.6

// parser reads a Wavefront OBJ file. Each object or group becomes a sector.
// Meshes are built at the end, since a face may come before its vertices and its material.
type parser struct {
	*load.Reader
	exporter exporter
	line     []byte

	positions []mgl64.Vec3
	colors    vertexColors
	texCoords [][2]float32
	normals   [][3]float32 // zero for a broken one

	groups       []*faceGroup
	groupsByName map[string]*faceGroup
	uses         map[string]*materialUse // by the name after usemtl
	library      materialLibrary

	group      *faceGroup
	style      faceStyle
	corners    []faceCorner // the newest block of them
	parsedSize int64        // bytes of corners, runs and names

	reportedIndex [3]bool // for each part of a corner, whether a bad index has been reported
}

func readOBJ(base *load.Reader) {
	r := &parser{Reader: base, groupsByName: map[string]*faceGroup{}, uses: map[string]*materialUse{}}
	r.Contents.Eye = eyeHeight
	r.exporter = detectExporter(r.Peek())
	r.enterGroup(r.Stem())
	r.useMaterial("")
	const countInterval = 1 << 18 // bytes of text
	uncounted := 0
	for r.nextLine() {
		r.statement(cutWord(r.line))
		uncounted += len(r.line)
		if uncounted > countInterval {
			uncounted = 0
			r.countMemory()
		}
	}
	r.resolveMaterials()
	if !r.Stopped() {
		r.buildSectors()
	}
}

// countMemory tells the budget what the file takes until its meshes are built.
func (r *parser) countMemory() {
	const positionSize = 24 + 4 + 16 // with its colour and its cachedPoint
	const texCoordSize, normalSize = 8, 12
	lists := cap(r.positions)*positionSize + cap(r.texCoords)*texCoordSize + cap(r.normals)*normalSize
	// The lists have grown by doubling, and their old arrays may not have been collected yet.
	r.SetParsedSize(r.parsedSize + int64(lists)*3/2)
}

// nextLine reads a line, and those that a backslash joins to it.
func (r *parser) nextLine() bool {
	const maxLine = 1 << 20
	r.line = r.line[:0]
	for r.Next() {
		line := bytes.TrimRight(r.Bytes(), " \t")
		r.line = append(r.line, line...)
		if len(line) == 0 || line[len(line)-1] != '\\' || bytes.Contains(line, []byte{'#'}) {
			return true
		}
		r.line[len(r.line)-1] = ' '
		if len(r.line) > maxLine {
			r.Stop("the continued line is over the limit of 1 MiB")
		}
	}
	if len(r.line) > 0 {
		r.Stop("the file is cut off: its last line ends in a backslash")
	}
	return false
}

func (r *parser) statement(keyword, rest []byte) {
	for i, c := range keyword {
		if c >= 'A' && c <= 'Z' {
			keyword[i] += 'a' - 'A'
		}
	}
	switch string(keyword) {
	case "v":
		r.position(rest)
	case "vt":
		r.texCoord(rest)
	case "vn":
		r.normal(rest)
	case "f", "fo":
		r.face(rest)
	case "o", "g":
		r.enterGroup(cmp.Or(withoutComment(nameOf(rest)), r.group.name))
	case "s":
		r.smooth(nameOf(beforeComment(rest)))
	case "usemtl":
		r.useMaterial(nameOf(rest))
	case "mtllib":
		r.readLibraries(nameOf(rest))
	case "", "l", "p", "vp", "mg", "lod", "usemap", "maplib", "bevel": // nothing that has a surface
	default:
		r.Warnf("lines that start with %s are ignored. Export curves and surfaces as polygons",
			text.Quote(string(keyword)))
	}
}

// position reads x y z, which a weight or a colour may follow.
func (r *parser) position(rest []byte) {
	var buffer [8]float64
	n, err := readNumbers(rest, buffer[:], 3)
	switch {
	case len(n) < 3:
		r.Errorf("%v", err)
		n = []float64{0, 0, 0}
	case err != nil:
		r.Warnf("the vertex's colour is ignored: %v", err)
	case len(n) >= 6:
		r.colors.set(len(r.positions), [3]float64(n[3:6]))
	}
	r.positions = grow.Append(r.positions, mgl64.Vec3{n[0], n[1], n[2]})
}

func (r *parser) texCoord(rest []byte) {
	var buffer [4]float64
	var uv [2]float32
	n, err := readNumbers(rest, buffer[:], 1)
	if err != nil && len(n) < len(uv) {
		r.Warnf("broken texture coordinate, taken as 0 0: %v", err)
		n = nil
	}
	for i := range min(len(n), len(uv)) {
		uv[i] = float32(n[i])
	}
	r.texCoords = grow.Append(r.texCoords, uv)
}

func (r *parser) normal(rest []byte) {
	var buffer [4]float64
	var normal [3]float32
	if n, err := readNumbers(rest, buffer[:], 3); len(n) < 3 {
		r.Warnf("broken normal, worked out from the faces instead: %v", err)
	} else {
		normal = geom.Vec{X: n[0], Y: n[1], Z: n[2]}.Unit().Narrow()
	}
	r.normals = grow.Append(r.normals, normal)
}

func (r *parser) enterGroup(name string) {
	r.group = r.groupsByName[name]
	if r.group == nil {
		const groupSize = 200
		r.group = &faceGroup{name: name}
		r.groupsByName[name] = r.group
		r.groups = append(r.groups, r.group)
		r.parsedSize += groupSize + int64(len(name))
	}
}

func (r *parser) smooth(group string) {
	const almostFlat = 179 // degrees: a smoothing group has no creases
	r.style.crease = mesh.Flat
	r.style.smoothing = 0
	if !strings.EqualFold(group, "off") && group != "0" {
		r.style.crease = almostFlat
		for _, c := range group { // a hash of the name, which need not be a number
			r.style.smoothing = r.style.smoothing*31 + uint32(c)
		}
	}
}

// vertexColors holds colours as far as the last position that has one. A file
// writes them from 0 to 1, or from 0 to 255.
type vertexColors struct {
	list      [][4]uint8
	bytes     bool // they have turned out to go to 255
	fractions bool // one was not a whole number
}

func (c *vertexColors) set(position int, parts [3]float64) {
	const minByteValue = 2 // a little over 1 is only too bright
	whole := !slices.ContainsFunc(parts[:], func(x float64) bool { return x != math.Trunc(x) })
	large := slices.Max(parts[:]) >= minByteValue
	c.fractions = c.fractions || !whole
	if large && !c.fractions && !c.bytes {
		c.bytes = true
		for i, old := range c.list { // the earlier colours, of only 0s and 1s, were wrongly scaled by 255
			c.list[i] = [4]uint8{old[0] / 255, old[1] / 255, old[2] / 255, old[3]}
		}
	}
	scale := 255.0
	if large || c.bytes && whole {
		scale = 1
	}
	color := [4]uint8{3: 255}
	for i, part := range parts {
		color[i] = uint8(math.Round(mgl64.Clamp(part*scale, 0, 255)))
	}
	for len(c.list) < position {
		c.list = grow.Append(c.list, [4]uint8{})
	}
	c.list = grow.Append(c.list, color)
}

// at returns the colour of a position, counted from 1, or zero if it has none.
func (c *vertexColors) at(position int32) [4]uint8 {
	if int(position) > len(c.list) {
		return [4]uint8{}
	}
	return c.list[position-1]
}
