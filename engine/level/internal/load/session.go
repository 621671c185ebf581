// Package load is what the readers of all formats share: finding files, the
// budget of memory, and one copy of each material and texture. A format is a
// Format, whose function is handed a Reader. See docs/formats.md.
package load

import (
	"cmp"
	"io/fs"
	"regexp"
	"slices"

	"github.com/warren/warren/engine/level/internal/desc"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/internal/text"
)

// Format is a kind of world file.
type Format struct {
	// Extensions, in lower case and with their dots, mark the files of a folder that are read.
	Extensions []string
	// Pattern matches a line that only this format has. A format with none is known by its
	// extension alone and may be binary: its reader calls Files.ReadFile instead of Next.
	Pattern *regexp.Regexp
	// NeedsPattern says that other programs use the extension too, so that it alone decides nothing.
	NeedsPattern bool
	// MemoryPerByte is what a file takes while it is read, for a reader that does not call SetParsedSize.
	MemoryPerByte int64
	// Read fills in the Reader's Contents. Several files are read at the same time.
	Read func(*Reader)
}

// Session is the state that all files of one level share while it loads.
type Session struct {
	Files    *Finder
	Budget   Budget
	Pool     TexturePool
	Progress func(bytes int) // if set, it is told of each block of a world file that is read

	textures        *TextureCache
	defaultMaterial *mesh.Material
	shaders         Memo[mesh.Shader, *mesh.Shader]
	materials       Memo[mesh.Material, *mesh.Material]
	derived         Memo[string, LoadedTexture]
}

// NewSession starts to load a level. It takes textures from the cache, and adds those that it reads.
func NewSession(fsys fs.FS, textures *TextureCache) *Session {
	return &Session{Files: NewFinder(fsys), textures: textures, defaultMaterial: mesh.Default()}
}

// SetDefaultTexture puts a picture from the disk on the triangles that name no material.
func (s *Session) SetDefaultTexture(name string) error {
	loaded := s.cachedTexture(text.Disk, name, NewFinder(text.Disk).Key(CleanPath(name)))
	s.Pool.scalable = nil // every reader may look at this texture, so it must not change
	s.defaultMaterial = mesh.Textured(cmp.Or(loaded.Texture, mesh.Placeholder()))
	return loaded.Err
}

// Result is what came of reading one file.
type Result struct {
	desc.Contents
	Uses     []string // keys of the other files that it read or looked for
	Problems text.Problems
}

// Chooser picks a file's format. Calling start, which returns the first bytes, refuses a file that is not text.
type Chooser func(name string, start func() []byte) *Format

// Read reads one file. It may run on several goroutines, each with a builder of its own.
func (s *Session) Read(name string, choose Chooser, builder *mesh.Builder) Result {
	r := &Reader{Contents: desc.Contents{Eye: desc.DefaultEye}, Files: s.Files, Builder: builder, session: s}
	if s.Budget.Exceeded() {
		return Result{Contents: r.Contents}
	}
	fsys := s.Files.FS
	if s.Progress != nil {
		fsys = countingFS{fsys, s.Progress}
	}
	problems := text.Read(fsys, name, func(scanner *text.Scanner) {
		builder.Reset()
		r.Scanner = scanner
		r.readAs(choose(name, scanner.Peek))
	})
	r.closeAccount()
	s.Pool.addContents(&r.Contents, true)
	s.fitTextures()
	slices.SortStableFunc(problems, func(a, b text.Problem) int { return a.Line - b.Line })
	return Result{Contents: r.Contents, Uses: r.uses, Problems: append(problems, r.otherProblems...)}
}

// Reuse counts the memory of a file that an earlier session read.
func (s *Session) Reuse(contents *desc.Contents) {
	s.Budget.spent.Add(MeshCost(contents.Sectors) + ModelCost(contents.Model))
	s.Pool.addContents(contents, false)
}

// ForgetScaledTextures drops from the cache the textures that this session scaled down.
func (s *Session) ForgetScaledTextures() {
	for key, loaded := range s.textures.ByFile.All {
		if s.Pool.halved[loaded.Texture] {
			s.textures.ByFile.Delete(key)
		}
	}
}
