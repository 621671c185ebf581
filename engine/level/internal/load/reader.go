package load

import (
	"bytes"
	"io/fs"
	"iter"

	"github.com/warren/warren/engine/level/internal/desc"
	"github.com/warren/warren/engine/level/internal/memory"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/internal/text"
)

// Reader is what a format reads one file with. Its Scanner gives the lines, and takes the problems.
type Reader struct {
	*text.Scanner
	Contents desc.Contents // for the format to fill in
	Files    *Finder
	Builder  *mesh.Builder // of the mesh that is being built: see FinishMesh

	session       *Session
	account       account
	uses          []string
	otherProblems text.Problems
}

func (r *Reader) readAs(format *Format) {
	if format.MemoryPerByte > 0 {
		if info, err := fs.Stat(r.Files.FS, r.File); err == nil {
			r.SetParsedSize(info.Size() * format.MemoryPerByte)
		}
	}
	format.Read(r)
}

// Stem returns the file's name without its folder and extension.
func (r *Reader) Stem() string { return Stem(r.File) }

// DependOn has the file read again when another one changes or appears.
func (r *Reader) DependOn(name string) { r.uses = append(r.uses, r.Files.Key(name)) }

// FindDependency is Files.Find and DependOn together.
func (r *Reader) FindDependency(name string) (string, error) {
	name, err := r.Files.Find(name)
	r.DependOn(name)
	return name, err
}

// ReportElsewhere adds problems that lie in another file, such as a library of materials.
func (r *Reader) ReportElsewhere(problems ...text.Problem) {
	r.otherProblems = append(r.otherProblems, problems...)
}

// SharedMaterial returns the level's one copy of a material, so that equal ones are drawn together.
func (r *Reader) SharedMaterial(m *mesh.Material) *mesh.Material {
	return r.session.materials.Get(*m, func() *mesh.Material {
		r.Spend(memory.MaterialCost, "materials")
		return m
	})
}

// SharedShader returns the level's one copy of a shader, so that it is compiled once.
func (r *Reader) SharedShader(shader *mesh.Shader) *mesh.Shader {
	return r.session.shaders.Get(*shader, func() *mesh.Shader { return shader })
}

// DefaultMaterial returns the material of triangles that name none.
func (r *Reader) DefaultMaterial() *mesh.Material { return r.session.defaultMaterial }

// Lines yields the lines, other than empty ones, of what Peek returned.
func Lines(start []byte) iter.Seq[[]byte] {
	return bytes.FieldsFuncSeq(start, func(r rune) bool { return r == '\n' || r == '\r' })
}
