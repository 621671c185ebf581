package obj

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/internal/text"
)

// materialUse is a name after usemtl, which may come before its definition.
type materialUse struct {
	name string
	line int  // where it first comes
	used bool // by a face

	plain               *mesh.Material
	withVertexColors    *mesh.Material // for faces that have vertex colours
	ignoresVertexColors bool
	scale, offset       [2]float32 // of texture coordinates
}

func (r *parser) useMaterial(name string) {
	if r.uses[name] == nil {
		r.uses[name] = &materialUse{name: name, line: r.Line, scale: [2]float32{1, 1}}
		r.parsedSize += definitionSize + int64(len(name))
	}
	r.style.material = r.uses[name]
}

// materialLibrary is what the MTL files of a model define.
type materialLibrary struct {
	byName      map[string]*mtlMaterial
	byLooseName map[string]*mtlMaterial // by what else a name may mean, in lower case
	incomplete  bool                    // a file is missing
}

// definitionSize is about the bytes that a material takes while its file is read.
const definitionSize = 600

func (l *materialLibrary) define(name string, m *mtlMaterial) {
	if l.byName == nil {
		l.byName = map[string]*mtlMaterial{}
		l.byLooseName = map[string]*mtlMaterial{}
	}
	l.byName[name] = m
	for _, interpretation := range append(interpretations(name), withoutComment(name)) {
		l.byLooseName[strings.ToLower(interpretation)] = m
	}
}

// find returns the material that a name after usemtl means, or nil. Either line
// may have a comment, but "Material #2" is never taken for "Material #1".
func (l *materialLibrary) find(name string) *mtlMaterial {
	for _, interpretation := range interpretations(name) {
		if m := l.byName[interpretation]; m != nil {
			return m
		}
	}
	return cmp.Or(l.byLooseName[strings.ToLower(name)], l.byLooseName[strings.ToLower(withoutComment(name))])
}

// readLibraries reads the files of one mtllib line.
func (r *parser) readLibraries(line string) {
	for _, name := range libraryNames(line) {
		found, err := r.locate(r.File, interpretations(name), []string{"materials", "textures"})
		if err != nil {
			r.Warnf("mtllib %s: %s. Its materials are shown as placeholders", text.Quote(name), text.Cause(err))
			r.library.incomplete = true
		} else if r.Once("mtllib " + found) {
			r.ReportElsewhere(text.Read(r.Files.FS, found, r.readMTL)...)
		}
	}
}

// libraryNames splits a line after each .mtl, since names may hold spaces.
func libraryNames(line string) (names []string) {
	start, end := 0, 0
	for word := range strings.SplitAfterSeq(line, " ") {
		end += len(word)
		if strings.HasSuffix(strings.ToLower(strings.TrimRight(word, `" `)), ".mtl") {
			names = append(names, nameOf([]byte(line[start:end])))
			start = end
		}
	}
	if last := nameOf([]byte(line[start:])); last != "" {
		names = append(names, last)
	}
	isComment := func(name string) bool { return strings.HasPrefix(name, "#") }
	if len(names) > 1 {
		if comment := slices.IndexFunc(names[1:], isComment); comment >= 0 {
			return names[:1+comment]
		}
	}
	return names
}

// resolveMaterials works out how each material that a face uses looks.
func (r *parser) resolveMaterials() {
	inOrder := func(a, b *materialUse) int { return a.line - b.line }
	for _, use := range slices.SortedFunc(maps.Values(r.uses), inOrder) {
		if !use.used || r.Stopped() {
			continue
		}
		switch definition := r.library.find(use.name); {
		case definition != nil:
			r.applyMaterial(use, definition)
		case meansNoMaterial(use.name):
			use.plain = r.DefaultMaterial()
			use.withVertexColors = white
		default:
			use.plain = r.SharedMaterial(mesh.Textured(mesh.Placeholder()))
			use.withVertexColors = white
			if !r.library.incomplete {
				message := "the material " + text.Quote(use.name) + " is not defined, so a placeholder is shown"
				r.Report(use.line, text.Warning, message)
			}
		}
	}
}

// meansNoMaterial knows the names that exporters write for faces with none.
func meansNoMaterial(name string) bool {
	return slices.Contains([]string{"", "none", "(null)", "default"}, strings.ToLower(withoutComment(name)))
}
