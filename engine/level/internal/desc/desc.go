// Package desc holds the types that describe a level. The readers of all formats
// fill them in, and package level shows them to games under aliases.
//
// An alias shows a type's exported fields and methods too. What only loading
// needs is therefore unexported, and is reached through the functions here.
package desc

import (
	"cmp"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/anim"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/quakelight"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/internal/text"
)

// Contents is what a reader makes of one file.
type Contents struct {
	Sectors     []*Sector
	Eye         float64 // the player's eye height in the file's units; it starts as DefaultEye
	Environment Environment
	Brushes     int  // how many a Quake map has
	IsMap       bool // it is a Quake map, whose reader has already turned it to Y up
	NotWorld    bool // it is text of some other kind, which a folder leaves out
	IsGLTF      bool // it is Y up, has a tone map, and gets a default light if its world has none
	// Model is nil unless the file has clips, skins or morph targets.
	Model *anim.Model
}

// DefaultEye is the eye height of NeHe's lesson 10, and so of sector files.
const DefaultEye = 0.25

// ZUpToYUp turns a model that was built with Z up.
var ZUpToYUp = geom.Rotation(-90, geom.Vec{X: 1})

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

	// Parent is the sector that Matrix is relative to: an earlier one of the same file, or nil for the file itself.
	Parent *Sector
	// Node is its index in its file's Model, if that has one. Matrix is then its place at rest.
	// A skinned mesh is placed by its joints alone, so its sector has no Parent and the identity for a Matrix.
	Node int

	start *Start
}

// AddStart gives a sector a start, unless it has one or start is nil.
func AddStart(s *Sector, start *Start) { s.start = cmp.Or(s.start, start) }

// StartOf returns a sector's start, in its own space, or nil.
func StartOf(s *Sector) *Start { return s.start }

// Include is a copy of another file, as a child of a sector.
type Include struct {
	Name   string
	Matrix mgl64.Mat4
	Play   string // the clip that it loops, if any

	target Target
}

// Target is the file that an Include names.
type Target struct {
	Place text.Place // of the INCLUDE statement
	Path  string
	Key   string // the same however the path is spelt
}

// NewInclude returns a copy of the target, placed by a matrix.
func NewInclude(name string, matrix mgl64.Mat4, target Target) Include {
	return Include{Name: name, Matrix: matrix, target: target}
}

// TargetOf returns the file that an Include names.
func TargetOf(include *Include) Target { return include.target }

// Start is where the player's feet begin.
type Start struct {
	Feet mgl64.Vec3
	Yaw  float64

	placed bool // Feet was given
	eye    float64
}

// NewStart returns a start. Placed is set if the file gave a position. An eye of 0 means the file's eye height.
func NewStart(feet mgl64.Vec3, yaw float64, placed bool, eye float64) *Start {
	return &Start{Feet: feet, Yaw: yaw, placed: placed, eye: eye}
}

// EyeOf returns the eye height that a start gives, or 0.
func EyeOf(s *Start) float64 { return s.eye }

// Placed reports whether a position was given, and not only a direction or a size.
func (s *Start) Placed() bool { return s != nil && s.placed }

// Entity is something for a plugin to make.
type Entity struct {
	Class string
	Keys  Keys
	Place text.Place
	// Node is the name of its node in a glTF file, where Place has no line. It is empty for other formats.
	Node string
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
	// InverseSquare makes it fade as real light does. Intensity is then its light at a distance of 1.
	InverseSquare bool
	// InnerCone is the opening, in degrees, within which such a spot has its full light.
	InnerCone float64
	Sun       bool
	Off       bool
	// Pattern makes it flicker. It has ten letters a second: a is dark, m is as set, and z is about twice that.
	Pattern string
	// Name is what a level file calls it. It becomes its entity's.
	Name string `json:"-"`
	// Quake is set for the lights of a Quake map.
	Quake quakelight.Lamp
}

// IsPattern reports whether a text has only the letters of a Light's Pattern.
func IsPattern(text string) bool { return strings.Trim(text, "abcdefghijklmnopqrstuvwxyz") == "" }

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
	Bounce  *float64
	ToneMap *ToneMap
	// AmbientSlope goes with Sun: see components.AmbientSlope.
	AmbientSlope *mgl64.Vec3
	// Sun is the one that a glTF world with no light is given. It is no file's, and is not counted among the lights.
	Sun *Light
	// QuakeLight goes with Ambient: a world has both from the same file.
	QuakeLight *quakelight.World
}

// FillEnvironment gives dst those parts of src that it lacks.
func FillEnvironment(dst *Environment, src Environment) {
	if dst.Ambient == nil {
		dst.Ambient, dst.QuakeLight = src.Ambient, src.QuakeLight
	}
	dst.Bounce = cmp.Or(dst.Bounce, src.Bounce)
	dst.ToneMap = cmp.Or(dst.ToneMap, src.ToneMap)
	dst.Sky = cmp.Or(dst.Sky, src.Sky)
	dst.Fog = cmp.Or(dst.Fog, src.Fog)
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

// ToneMap brings light of any brightness into the range of the screen.
type ToneMap struct {
	Exposure float64 // multiplies the light; 0 stands for 1
	Bloom    float64 // how much what is too bright for the screen glows, from 0 to about 1
}
