package sector

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/level/internal/desc"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/internal/text"
)

// polygonState gathers a sector file's vertices into polygons.
type polygonState struct {
	corners             int
	hasPolygonStatement bool // corners was set by POLYGON, and is not the default
	pending             []mesh.Vertex
	firstLine           int
	lacksUV             bool          // the pending vertices have no texture coordinates
	opening             *desc.Opening // what the next four vertices are, if not a polygon
	loneMirror          bool          // the opening came from MIRROR by itself, which may be only a label
	skippedLine         int           // the last one that was ignored, but may have been meant as a vertex
	broken              bool          // a line was wrong, so counts mean little

	finished, triangles, vertices    int // the totals so far; finished counts polygons
	group, groupsOfFour, otherGroups int // runs of vertex lines between empty ones
}

// endGroup ends a run of vertex lines. Runs of four suggest a file of quads that lacks POLYGON 4.
func (p *polygonState) endGroup() {
	if p.group == 4 {
		p.groupsOfFour++
	} else if p.group > 0 {
		p.otherGroups++
	}
	p.group = 0
}

func (p *polygonState) clearPending() {
	p.opening = nil
	p.pending = p.pending[:0]
}

// looksLikeVertex tells a vertex, perhaps a broken one, from a title.
func looksLikeVertex(words []string) bool {
	numeric := 0
	for _, word := range words {
		if looksLikeNumber(word) {
			numeric += 1 + strings.Count(word, ",")
		}
	}
	switch first := words[0]; {
	case strings.ContainsAny(first, "{([") && bracketed.MatchString(strings.Join(words, ",")):
		return true
	case len(words) == 1 && numeric == 1:
		return strings.ContainsAny(first, "0123456789")
	case text.StartsNumber(first):
		return numeric > 1 && numeric*2 >= len(words)
	default: // a slip such as "l.0"
		return numeric >= 2 && numeric == len(words)-1 && (first == "" || strings.ContainsAny(first, "0123456789."))
	}
}

// looksLikeNumber reports whether a word has only the characters of numbers, such as 1e3f, nan and infinity.
func looksLikeNumber(word string) bool {
	if !text.StartsNumber(word) {
		return false
	}
	plain := strings.ToLower(strings.ReplaceAll(word, "−", "-"))
	return strings.Trim(plain, "0123456789.,+-efnaity") == ""
}

// spreadsheetError matches a row that starts with a cell such as #DIV/0!, and so reads as a comment.
var spreadsheetError = regexp.MustCompile(`^#(N/A|[A-Z/0]+[!?])[\s,;]`)

// holdsNumbers reports whether a line has as many numbers as a vertex with one of them broken.
func holdsNumbers(line []byte) bool {
	numbers := 0
	isSeparator := func(r rune) bool { return r == ',' || r == ';' || text.IsBlank(r) }
	for word := range strings.FieldsFuncSeq(string(line), isSeparator) {
		if text.StartsNumber(word) {
			numbers++
		}
	}
	return numbers >= 2
}

var bracketed = regexp.MustCompile(`^[{(\[],?[-+.\d]+(,[-+.\d]+){2}`)

func (r *parser) vertexFromWords(words []string) {
	numbers, rest, err := text.Numbers(words)
	switch {
	case strings.ContainsAny(words[0], "{(["):
		r.understood++
		if r.Once("brackets") {
			r.Errorf("a vertex is written x y z u v, without brackets. Remove them from every line")
		}
		r.polygons.broken = true
	case err != nil:
		r.brokenVertex(err.Error())
	case len(rest) > 0 && (len(numbers) < 3 || mistyped(rest, len(numbers))):
		r.brokenVertex(text.Quote(rest[0]) + " is not a number")
	default:
		if len(rest) > 0 && r.Once("name") {
			r.Warnf("the name %s after a vertex is ignored, as are any others", text.Quote(rest[0]))
		}
		r.vertex(numbers)
	}
}

// mistyped reports whether the words after n numbers were meant as more numbers, and not as a name.
func mistyped(rest []string, n int) bool {
	brokenU := n == 3 && len(rest) > 1 && text.StartsNumber(rest[1])
	oneShort := n == 4 || n == 7 // of x y z u v, or of that with a normal
	return brokenU || oneShort
}

// brokenVertex reports a line, and adds a dummy vertex for it so that later polygons get the right corners.
func (r *parser) brokenVertex(why string) {
	r.understood++
	r.Errorf("broken vertex: %s", why)
	r.polygons.broken = true
	r.corner(mesh.Vertex{})
}

func (r *parser) vertex(n []float64) {
	p := &r.polygons
	if len(n) != 5 && !r.acceptUnusualVertex(n) {
		return
	}
	if err := desc.CheckCoordinates(n); err != nil {
		r.brokenVertex(err.Error())
		return
	}
	lacksUV := len(n) == 3
	if len(p.pending) == 0 {
		p.lacksUV = lacksUV
	} else if lacksUV != p.lacksUV && p.opening == nil && !p.broken {
		r.brokenVertex("in this polygon some vertices have u v and some do not. " +
			"If the file is not cut off, give them to all or none")
		return
	}
	p.pending = append(p.pending, mesh.Vertex{})
	v := &p.pending[len(p.pending)-1]
	v.Position = mgl64.Vec3{n[0], n[1], n[2]}
	v.Crease = r.crease
	if len(n) >= 5 {
		v.UV = [2]float32{float32(n[3]), float32(n[4])}
	}
	if len(n) == 8 {
		v.Normal = geom.Vec{X: n[5], Y: n[6], Z: n[7]}.Unit().Narrow()
	}
	r.understood++
	r.cornerAdded()
}

// acceptUnusualVertex reports whether a line of other than five numbers can be used.
func (r *parser) acceptUnusualVertex(n []float64) bool {
	p := &r.polygons
	switch {
	case len(n) == 3 || len(n) == 8:
	case len(n) == 6 && len(p.pending) == 0:
		if r.Once("sixth") {
			r.Warnf("the sixth number on a polygon's first vertex is ignored, here and below. " +
				"Use MATERIAL to pick a texture")
		}
	case len(n) == 6:
		p.broken = true
		if r.Once("six") {
			r.Errorf("six numbers on a vertex line are ambiguous: " +
				"the extra one may be a texture index, first or last. " +
				"Remove it from every line to leave x y z u v, and pick textures with MATERIAL")
		}
	case len(n) == 1:
		p.broken = true
		if r.Once("one") {
			r.Errorf("a lone number is no vertex. If such lines count the corners that follow, write POLYGON %g", n[0])
		}
		return false
	default:
		r.brokenVertex(fmt.Sprintf("it has %s. Write x y z, x y z u v, or x y z u v nx ny nz",
			desc.Plural(len(n), "number")))
		return false
	}
	return true
}

func (r *parser) corner(v mesh.Vertex) {
	r.polygons.pending = append(r.polygons.pending, v)
	r.cornerAdded()
}

func (r *parser) cornerAdded() {
	p := &r.polygons
	if len(p.pending) == 1 {
		p.firstLine = r.Line
	}
	p.vertices++
	if p.opening != nil {
		if len(p.pending) == 4 {
			r.endOpening()
		}
		return
	}
	p.group++
	if len(p.pending) == p.corners {
		if p.lacksUV {
			mesh.Project(p.pending)
		}
		r.AddPolygon(r.material, p.pending)
		p.finished++
		p.triangles += p.corners - 2
		p.pending = p.pending[:0]
	}
}

func (r *parser) endOpening() {
	p := &r.polygons
	o := p.opening
	for i := range o.Corners {
		o.Corners[i] = p.pending[i].Position
	}
	switch {
	case isRectangle(&o.Corners):
		r.sector.Openings = append(r.sector.Openings, *o)
	case p.loneMirror && !p.hasPolygonStatement && !p.broken && slices.Contains(o.Corners[:3], o.Corners[3]):
		r.dropLoneMirror() // a second triangle has begun
		return
	case !p.broken:
		r.Report(o.Place.Line, text.Error, "the next four vertices are not a rectangle. "+
			"Give its corners counter-clockwise from the bottom left")
	}
	p.clearPending()
}

// isRectangle reports whether four corners, in order, make a rectangle that has an area.
func isRectangle(corners *[4]mgl64.Vec3) bool {
	across := corners[1].Sub(corners[0])
	up := corners[3].Sub(corners[0])
	area := across.Len() * up.Len()
	rightAngled := math.Abs(across.Dot(up)) <= desc.RectangleTolerance*area
	closed := corners[1].Add(up).Sub(corners[2]).Len() <= desc.RectangleTolerance*math.Sqrt(area)
	return area > 0 && rightAngled && closed
}

// dropLoneMirror takes the word MIRROR for a label after all, and its vertices for ordinary ones.
func (r *parser) dropLoneMirror() {
	p := &r.polygons
	r.Report(p.opening.Place.Line, text.Warning,
		"MIRROR stands alone with no rectangle after it, so the line is ignored")
	held := append([]mesh.Vertex(nil), p.pending...)
	p.clearPending()
	p.vertices -= len(held)
	for i := range held {
		r.corner(held[i])
	}
}

// endPolygons checks that nothing is left half done when something else comes.
func (r *parser) endPolygons(what string) {
	p := &r.polygons
	if p.opening != nil && p.loneMirror && len(p.pending)%p.corners == 0 {
		r.dropLoneMirror()
	}
	p.endGroup()
	const advice = "If its polygons have four corners, put POLYGON 4 before them"
	switch {
	case p.broken:
	case p.opening != nil:
		r.Report(p.opening.Place.Line, text.Error,
			fmt.Sprintf("a mirror or portal needs 4 vertices, but %s after %d", what, len(p.pending)))
	case len(p.pending) > 0:
		message := fmt.Sprintf("unfinished polygon: %s after %d of its %d vertices. "+
			"Add the rest, or look for a missing line above", what, len(p.pending), p.corners)
		if p.skippedLine > 0 {
			message += fmt.Sprintf(". Line %d was ignored: is it a vertex with something wrong in it?", p.skippedLine)
		} else if !p.hasPolygonStatement && p.vertices%4 == 0 {
			message += ". " + advice
		}
		p.broken = true
		r.Report(p.firstLine, text.Error, message)
	case !p.hasPolygonStatement && p.groupsOfFour >= 3 && p.otherGroups == 0 && r.declared != p.finished:
		p.broken = true
		r.Report(p.firstLine, text.Error,
			"the vertices come in groups of four, but polygons are triangles by default. "+
				advice+"; else POLYGON 3")
	}
	p.clearPending()
}
