// Package quake reads the map sources of Quake and its descendants. See docs/quake-maps.md.
//
// A map is read in stages, each in files of its own:
//
//	parse.go, primitive.go          text to entities, brushes and patches
//	entities.go, light.go           entities to sectors, fixtures and lights
//	environment.go                  the sun, the sky and the fog
//	brush.go                        a brush's planes to polygons
//	flags.go, material.go           what each face is, and how it looks
//	texture.go, wad.go, shader.go   where its picture comes from
//	csg.go, patch.go                the visible parts of faces; curves to triangles
//	weld.go, model.go               seams closed, and all of it to a mesh
//
// Brushes and patches stay in Quake's units and axes until the last stage.
package quake

import (
	"regexp"
	"strings"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/quakelight"
	"github.com/warren/warren/engine/level/internal/desc"
	"github.com/warren/warren/engine/level/internal/load"
	"github.com/warren/warren/internal/text"
)

// Format is that of Quake's map sources.
var Format = load.Format{
	Extensions:    []string{".map"},
	Pattern:       regexp.MustCompile(`^(\{\s*($|"|//)|"classname")`),
	NeedsPattern:  true,
	MemoryPerByte: 20,
	Read:          readMap,
}

// A Quake point x, y, z becomes x, z, -y over quakeUnit.
const (
	quakeUnit = quakelight.UnitsPerMeter
	quakeEye  = 46 / quakeUnit
)

func fromQuake(p geom.Vec) geom.Vec {
	// Subtracting from zero, unlike negating, never gives -0.
	return geom.Vec{X: p.X, Y: p.Z, Z: 0 - p.Y}.Mul(1 / quakeUnit)
}

func readMap(r *load.Reader) {
	r.Contents.Eye = quakeEye
	r.Contents.IsMap = true
	parser := mapParser{Reader: r}
	entities := parser.parseEntities()
	if r.Problems.Err() == nil {
		convertMap(r, entities)
	}
}

// mapEntity is an entity as the file has it.
type mapEntity struct {
	line    int
	pairs   []desc.Pair
	brushes []*brush
	dialect *dialect // of the whole file
}

// text returns a property's value, or "" if there is none.
func (e *mapEntity) text(key string) string {
	for _, p := range e.pairs {
		if p.Key == key {
			return p.Value
		}
	}
	return ""
}

// numbers reads a value as Quake does: one that is not numbers counts as absent.
func (e *mapEntity) numbers(key string) []float64 {
	numbers, _, err := text.Numbers(strings.Fields(e.text(key)))
	if err != nil || desc.CheckCoordinates(numbers) != nil {
		return nil
	}
	return numbers
}

func (e *mapEntity) number(key string, fallback float64) float64 {
	numbers := e.numbers(key)
	if len(numbers) == 0 {
		return fallback
	}
	return numbers[0]
}

// vec reads three numbers. Those that are missing are 0.
func (e *mapEntity) vec(key string) geom.Vec {
	var xyz [3]float64
	copy(xyz[:], e.numbers(key))
	return geom.V(xyz)
}

func (e *mapEntity) class() string { return strings.ToLower(e.text("classname")) }

// flag reports whether one of the entity's spawnflags is set.
func (e *mapEntity) flag(bit int) bool { return int(e.number("spawnflags", 0))&bit != 0 }
