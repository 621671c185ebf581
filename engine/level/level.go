// Package level reads world files into one description of a level. It knows
// nothing of entities or drawing: package scene puts a Level into a world.
package level

import (
	"io/fs"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/engine/text"
)

// Level is what a set of files holds. It never changes, and neither does
// anything that it points to.
type Level struct {
	Roots    []*File // the top-level files, in order
	FS       fs.FS   // that they were read from
	Problems text.Problems

	Start       *Start  // in world space; nil if no file gives one
	Eye         float64 // the player's eye height, E
	Environment Environment

	zUp   bool
	files map[string]*File // every file that was read, by key
}

// File is one world file. All of its copies share it.
type File struct {
	Path    string
	Sectors []*Sector

	key      string // the same however the path is spelt
	eye      float64
	air      Environment
	brushes  int
	isMap    bool
	missing  bool     // it was named, and is only waited for
	notWorld bool     // it is text of some other kind
	uses     []string // keys of the pictures and other files that it read or looked for
	problems text.Problems
}

// Sector is geometry and whatever stands in it, all placed by one matrix.
type Sector struct {
	// Name is empty for what a file says before its first SECTOR, if that
	// includes no geometry. Such a sector is not counted.
	Name     string
	Matrix   mgl64.Mat4
	Mesh     *mesh.Mesh // nil if it has no triangles
	Includes []Include
	Entities []Entity
	Lights   []Light
	Openings []Opening

	start *Start
}

// Include is a copy of another file, as a child of a sector.
type Include struct {
	Name   string
	Matrix mgl64.Mat4

	place     text.Place
	path, key string
}

// Included returns the file that an Include stands for.
func (l *Level) Included(in *Include) *File { return l.files[in.key] }

// Start is where the player's feet begin.
type Start struct {
	Feet mgl64.Vec3
	Yaw  float64

	placed bool // Feet was given
	eye    float64
}

// Placed reports whether a position was given, and not only a direction or a size.
func (s *Start) Placed() bool { return s != nil && s.placed }

// Entity is something for a plugin to make.
type Entity struct {
	Class string
	Keys  Keys
	Place text.Place
	// FromMap is set for one from a Quake map, which may be meant for some other game.
	FromMap bool
}

// Light is a point light, a spot or the sun.
type Light struct {
	At        mgl64.Vec3
	Toward    mgl64.Vec3 // the direction of a spot or of sunlight
	Color     mesh.RGB
	Intensity float64
	Range     float64 // 0 for 8 eye heights
	Cone      float64 // a spot's whole opening, in degrees; 0 for a point light
	Sun       bool
}

// Opening is a mirror or a portal.
type Opening struct {
	Corners  [4]mgl64.Vec3 // counter-clockwise from the bottom left, seen from the front
	Tint     mesh.RGB
	Name, To string // both empty for a mirror
	Place    text.Place
}

// Environment is what surrounds the geometry. A part that no file gives is nil.
type Environment struct {
	Ambient *mesh.RGB
	Sky     *Sky
	Fog     *Fog
}

// Sky is what lies behind everything: a panorama, or else a gradient.
type Sky struct {
	Color, Horizon mesh.RGB
	Texture        *mesh.Texture
	Clouds         bool // the texture is a drifting layer overhead, and not a panorama
}

// Fog thickens evenly with distance, and is complete at Range.
type Fog struct {
	Color mesh.RGB
	Range float64
}

// Summary counts a level in world space, with every INCLUDE expanded.
type Summary struct {
	Sectors, Triangles, Lights, Brushes int
	Area                                float64
	Bounds                              geom.Box
}

// Summary measures the level.
func (l *Level) Summary() Summary {
	sum := Summary{Bounds: geom.NoBox()}
	l.walk(func(f *File, s *Sector, _ *Scope, world *geom.Affine) {
		if s == f.Sectors[0] {
			sum.Brushes += f.brushes
		}
		if s.Name != "" {
			sum.Sectors++
		}
		sum.Lights += len(s.Lights)
		if s.Mesh != nil {
			area, bounds := s.Mesh.Measure(world)
			sum.Triangles += s.Mesh.Len()
			sum.Area, sum.Bounds = sum.Area+area, sum.Bounds.Union(bounds)
		}
	})
	return sum
}

// walk visits every copy of every sector, parents first.
func (l *Level) walk(visit func(f *File, s *Sector, in *Scope, world *geom.Affine)) {
	var enter func(f *File, in *Scope, parent geom.Affine)
	enter = func(f *File, in *Scope, parent geom.Affine) {
		for _, s := range f.Sectors {
			local := geom.FromMat4(&s.Matrix)
			world := parent.Mul(&local)
			visit(f, s, in, &world)
			for i := range s.Includes {
				include := &s.Includes[i]
				local = geom.FromMat4(&include.Matrix)
				enter(l.Included(include), &Scope{include.Name, in}, world.Mul(&local))
			}
		}
	}
	for _, f := range l.Roots {
		enter(f, &Scope{Name: f.Name()}, geom.FromMat4(new(l.RootMatrix(f))))
	}
}

// Name is the file's name without its folder and extension.
func (f *File) Name() string { return stem(f.Path) }

// RootMatrix returns what places one of the Roots.
func (l *Level) RootMatrix(f *File) mgl64.Mat4 {
	if l.zUp && !f.isMap {
		return upright
	}
	return mgl64.Ident4()
}

// upright turns Z up into Y up.
var upright = geom.Rotation(-90, geom.Vec{X: 1})
