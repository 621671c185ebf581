// Package level reads world files into one description of a level. It knows
// nothing of entities or drawing: the systems put a Level into a world.
//
// Each format is read by a package below internal: see docs/formats.md.
package level

import (
	"io/fs"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/anim"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/level/internal/desc"
	"github.com/warren/warren/engine/level/internal/load"
	"github.com/warren/warren/internal/text"
)

// Level is what a set of files holds. It never changes, and neither does
// anything that it points to.
type Level struct {
	Roots    []*File // the top-level files, in order
	FS       fs.FS   // the file system that they were read from
	Problems Problems

	Start       *Start  // in world space; nil if no file gives one
	Eye         float64 // the player's eye height
	Environment Environment
	// OwnEnvironment is what the files themselves say. It lacks the defaults that a glTF world is given.
	OwnEnvironment Environment

	zUp   bool
	files map[string]*File // every file that was read, by key
}

// File is one world file. All of its copies share it.
type File struct {
	Path    string
	Sectors []*Sector

	key      string // the same however the path is spelt
	contents desc.Contents
	missing  bool     // it has no contents, and is listed only so that a change to it is noticed
	uses     []string // keys of the pictures and other files that it read or looked for
	problems text.Problems
}

// Included returns the file that an Include stands for.
func (l *Level) Included(include *Include) *File { return l.files[desc.TargetOf(include).Key] }

// Summary counts a level in world space, with every INCLUDE expanded.
type Summary struct {
	Sectors, Triangles, Lights, Brushes int
	Area                                float64
	Bounds                              geom.Box
}

// Summary measures the level, with its models at rest: skins and default morph weights are applied.
func (l *Level) Summary() Summary { return l.SummaryAt("", 0) }

// SummaryAt is Summary with each model that has a clip posed at a time of it, which is not looped.
func (l *Level) SummaryAt(clip string, seconds float64) Summary {
	posed := newPosing(clip, seconds)
	sum := Summary{Bounds: geom.NoBox()}
	l.walkPlaced(posed.place, func(f *File, s *Sector, _ *Scope, world *geom.Affine) {
		if s == f.Sectors[0] {
			sum.Brushes += f.contents.Brushes
		}
		if s.Name != "" {
			sum.Sectors++
		}
		sum.Lights += len(s.Lights)
		if s.Mesh != nil {
			area, bounds := posed.mesh(f, s).Measure(world)
			sum.Triangles += s.Mesh.Len()
			sum.Area += area
			sum.Bounds = sum.Bounds.Union(bounds)
		}
	})
	return sum
}

// sectorVisitor is called with a copy of a sector, and the map from its space to the world.
type sectorVisitor func(f *File, s *Sector, scope *Scope, world *geom.Affine)

// walk visits every copy of every sector, parents first.
func (l *Level) walk(visit sectorVisitor) { l.walkPlaced(restPlace, visit) }

// walkPlaced is walk with a function that says where each sector is in its parent's space.
func (l *Level) walkPlaced(place func(*File, *Sector) geom.Affine, visit sectorVisitor) {
	var enter func(f *File, scope *Scope, parent geom.Affine)
	enter = func(f *File, scope *Scope, parent geom.Affine) {
		var places map[*Sector]geom.Affine
		if f.contents.IsGLTF { // the only kind of file whose sectors have parents
			places = map[*Sector]geom.Affine{}
		}
		for _, s := range f.Sectors {
			above, local := parent, place(f, s)
			if s.Parent != nil {
				above = places[s.Parent]
			}
			world := above.Mul(&local)
			if places != nil {
				places[s] = world
			}
			visit(f, s, scope, &world)
			for i := range s.Includes {
				include := &s.Includes[i]
				local = geom.FromMat4(&include.Matrix)
				enter(l.Included(include), &Scope{include.Name, scope}, world.Mul(&local))
			}
		}
	}
	for _, f := range l.Roots {
		enter(f, &Scope{Name: f.Name()}, geom.FromMat4(new(l.RootMatrix(f))))
	}
}

// Model returns the file's nodes and clips, or nil if nothing in it can be posed.
func (f *File) Model() *anim.Model { return f.contents.Model }

// Name is the file's name without its folder and extension.
func (f *File) Name() string { return load.Stem(f.Path) }

// RootMatrix returns what places one of the Roots.
func (l *Level) RootMatrix(f *File) mgl64.Mat4 {
	if l.zUp && !f.contents.IsMap && !f.contents.IsGLTF {
		return desc.ZUpToYUp
	}
	return mgl64.Ident4()
}
