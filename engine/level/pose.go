package level

import (
	"fmt"
	"slices"

	"github.com/warren/warren/engine/anim"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/level/internal/desc"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/internal/text"
)

// PartOf says how the file's Model, which it must have, moves one of its sectors.
func (f *File) PartOf(s *Sector) anim.Part {
	if isSkinned(s) {
		return anim.Part{Model: f.Model(), Node: s.Node, Above: s.Node}
	}
	above := anim.NoParent
	if s.Parent != nil {
		above = s.Parent.Node
	}
	return anim.Part{Model: f.Model(), Node: s.Node, Above: above}
}

func isSkinned(s *Sector) bool {
	return s.Mesh != nil && s.Mesh.Rig != nil && len(s.Mesh.Rig.Joints) > 0
}

// Clips lists the clips of the level's models, in the order of their files. Copies of a file count once.
func (l *Level) Clips() []*anim.Clip {
	var clips []*anim.Clip
	seen := map[*File]bool{}
	var visit func(f *File)
	visit = func(f *File) {
		if seen[f] {
			return
		}
		seen[f] = true
		if f.Model() != nil {
			clips = append(clips, f.Model().Clips...)
		}
		for include := range f.includes {
			visit(l.Included(include))
		}
	}
	for _, f := range l.Roots {
		visit(f)
	}
	return clips
}

// checkPlay returns what is wrong with the clip that an Include is to loop, if anything.
func (l *Level) checkPlay(include *Include) Problems {
	f := l.Included(include)
	// A file that cannot be read has no clips, and has already said why.
	unreadable := slices.ContainsFunc(f.problems, func(p Problem) bool { return p.Severity == Error })
	if include.Play == "" || unreadable {
		return nil
	}
	place := desc.TargetOf(include).Place
	if f.Model() == nil || len(f.Model().Clips) == 0 {
		message := fmt.Sprintf("INCLUDE: play=%s, but %s has no clips", text.Quote(include.Play), f.Path)
		return Problems{place.Problem(text.Error, message)}
	}
	if _, err := f.Model().FindClip(include.Play); err != nil {
		return Problems{place.Problem(text.Error, fmt.Sprintf("INCLUDE %s: %v", f.Path, err))}
	}
	return nil
}

// posing is a level with each model that has a clip at one time of it, and all other models at rest.
type posing struct {
	clip    string // empty for none
	seconds float64
	files   map[*File]*posedFile
}

// posedFile is the pose that all copies of a file share.
type posedFile struct {
	pose     anim.Pose
	matrices []geom.Affine
	atRest   bool
	meshes   map[*Sector]*mesh.Mesh
}

func newPosing(clip string, seconds float64) *posing {
	return &posing{clip, seconds, map[*File]*posedFile{}}
}

func (p *posing) of(f *File) *posedFile {
	if known := p.files[f]; known != nil {
		return known
	}
	model := f.Model()
	posed := &posedFile{meshes: map[*Sector]*mesh.Mesh{}}
	clip, err := model.FindClip(p.clip)
	posed.atRest = p.clip == "" || err != nil
	if posed.atRest {
		model.Rest(&posed.pose)
	} else {
		model.Sample(clip, p.seconds, &posed.pose)
	}
	posed.matrices = model.Matrices(&posed.pose, nil)
	p.files[f] = posed
	return posed
}

// place returns where a sector is in its parent's space.
func (p *posing) place(f *File, s *Sector) geom.Affine {
	if f.Model() != nil && !p.of(f).atRest {
		if part := f.PartOf(s); part.Animated() {
			return part.Place(&p.of(f).pose)
		}
	}
	return restPlace(f, s)
}

func restPlace(_ *File, s *Sector) geom.Affine { return geom.FromMat4(&s.Matrix) }

// mesh returns a sector's mesh, which it must have, in the shape that its rig gives it.
func (p *posing) mesh(f *File, s *Sector) *mesh.Mesh {
	if s.Mesh.Rig == nil || f.Model() == nil {
		return s.Mesh
	}
	posed := p.of(f)
	if posed.meshes[s] == nil {
		var shape mesh.Pose
		f.Model().Shape(&posed.pose, posed.matrices, s.Node, s.Mesh.Rig, &shape)
		posed.meshes[s] = s.Mesh.Posed(&shape)
	}
	return posed.meshes[s]
}
