// Package sector reads sector files: the worlds of NeHe's lesson 10, and Warren's
// statements in them. See docs/sector-files.md.
package sector

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/level/internal/desc"
	"github.com/warren/warren/engine/level/internal/load"
	"github.com/warren/warren/engine/level/internal/memory"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/internal/text"
)

// A sector file is recognized by a line that starts with a vertex, or with one of the usual statements.
const (
	vertexPattern  = `[-+.\d][-+.\d,;\sef]{4,}`
	keywordPattern = `(?i:numpollies|polygon|sector|include|material|player)\b`
)

// Format is that of sector files.
var Format = load.Format{
	Extensions: []string{".txt"},
	Pattern:    regexp.MustCompile(`^(` + vertexPattern + `|` + keywordPattern + `)`),
	Read:       readSectors,
}

// parser reads one sector file.
type parser struct {
	*load.Reader
	sector    *desc.Sector
	material  *mesh.Material
	materials map[string]*mesh.Material
	crease    float32
	polygons  polygonState

	declared, declaredLine int // by NUMPOLLIES
	understood, unknown    int // lines
	countedMaterials       int
	suggestions            map[string]string
}

func readSectors(base *load.Reader) {
	r := &parser{Reader: base, material: base.DefaultMaterial(), polygons: polygonState{corners: 3}}
	r.sector = &desc.Sector{Matrix: mgl64.Ident4()}
	var numbers [9]float64
	for r.Next() {
		switch n := text.Plain(r.Bytes(), numbers[:]); {
		case n > 0:
			r.vertex(numbers[:n])
		case n == 0:
			r.polygons.endGroup()
		default:
			r.readWords()
		}
	}
	if !r.Stopped() {
		r.endPolygons("the file ends")
		r.checkCount()
	}
	if len(r.Contents.Sectors) == 0 && r.sector.Name == "" {
		r.sector.Name = r.Stem()
	}
	r.endSector()
	mostlyUnknown := r.unknown > r.understood || r.understood == 0 && !r.Stopped()
	r.Contents.NotWorld = r.polygons.finished == 0 && mostlyUnknown
}

// readWords reads any line but a plain row of numbers.
func (r *parser) readWords() {
	words, quoteErr := r.Words()
	const garbagePerLine, garbagePerByte = 200, 10 // what splitting it into words leaves behind
	r.CountGarbage(garbagePerLine + garbagePerByte*int64(len(r.Bytes())))
	if len(words) == 0 {
		if spreadsheetError.Match(r.Bytes()) {
			r.polygons.skippedLine = r.Line
		}
		r.polygons.endGroup()
		return
	}
	keyword, words := splitKeyword(words)
	read := statements[keyword]
	switch {
	case read == nil && looksLikeVertex(words):
		r.vertexFromWords(words)
	case read == nil:
		r.unknown++
		if holdsNumbers(r.Bytes()) {
			r.polygons.skippedLine = r.Line
		}
		r.Warnf("unknown word %s, so the line is ignored%s", text.Quote(words[0]), r.suggest(keyword))
	case len(words) == 1 && !slices.Contains(standAlone, keyword):
		r.unknown++
		r.Warnf("%s stands alone, so the line is ignored", keyword)
	case quoteErr != nil:
		r.Errorf("%s: %v", keyword, quoteErr)
	default:
		if len(words) > 1 {
			r.endPolygons(keyword + " comes")
		}
		if err := read(r, words[1:]); err != nil {
			r.Errorf("%s: %v", keyword, err)
			return
		}
		r.understood++
		r.countStatement(keyword, len(words))
	}
}

// splitKeyword returns a line's keyword in upper case. It also takes apart a first
// word that runs on into a value, as in NUMPOLLIES=3 or TRANSLATE,1,2,3.
func splitKeyword(words []string) (keyword string, split []string) {
	keyword = strings.ToUpper(strings.TrimRight(words[0], ":"))
	before, after, found := strings.Cut(keyword, "=")
	if found && before == "NUMPOLLIES" {
		return before, []string{before, after}
	}
	before, after, found = strings.Cut(words[0], ",")
	if found && statements[strings.ToUpper(before)] != nil {
		return strings.ToUpper(before), append([]string{before, after}, words[1:]...)
	}
	return keyword, words
}

// countStatement spends the memory that a statement of so many words keeps.
func (r *parser) countStatement(keyword string, words int) {
	const wordSize, usualText = 64, 1000 // bytes; memory.EntityCost already covers the usual text
	switch size := int64(len(r.Bytes()) + words*wordSize); keyword {
	case "SECTOR", "INCLUDE", "ENTITY", "LIGHT", "SUN", "MIRROR", "PORTAL":
		r.Spend(memory.EntityCost+max(0, size-usualText), "entities, sectors and lights")
	case "MATERIAL":
		if len(r.materials) > r.countedMaterials {
			r.countedMaterials = len(r.materials)
			r.Spend(size, "materials")
		}
	}
}

var keywords = slices.Sorted(maps.Keys(statements))

// maxSuggestions is how many unknown words of a file are compared with the
// keywords. That is slow, and a file that is no world may have millions.
const maxSuggestions = 50

// suggest returns a hint at the keyword that an unknown word is near to, if any.
func (r *parser) suggest(word string) string {
	hint, known := r.suggestions[word]
	if known || len(r.suggestions) >= maxSuggestions {
		return hint
	}
	if r.suggestions == nil {
		r.suggestions = map[string]string{}
	}
	r.suggestions[word] = text.Suggest(word, keywords)
	return r.suggestions[word]
}

func (r *parser) endSector() {
	s := r.sector
	s.Mesh = r.FinishMesh()
	if s.Name == "" && (s.Mesh != nil || s.Includes != nil) {
		s.Name = r.Stem()
	}
	if s.Name != "" || desc.StartOf(s) != nil || s.Entities != nil || s.Lights != nil || s.Openings != nil {
		r.Contents.Sectors = append(r.Contents.Sectors, s)
	}
}

// checkCount compares what NUMPOLLIES said with what was read.
func (r *parser) checkCount() {
	p := &r.polygons
	if r.declaredLine == 0 || p.broken || r.declared == p.finished || r.declared == p.triangles {
		return
	}
	message := fmt.Sprintf("NUMPOLLIES says %d, but the file has %d. All of them are used", r.declared, p.finished)
	if !p.hasPolygonStatement && r.declared*4 == p.finished*3 {
		message += ". If its polygons have four corners, put POLYGON 4 before them"
	}
	r.Report(r.declaredLine, text.Warning, message)
}
