package level

import (
	"strings"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/text"
)

// A Quake map is read in stages, each in a file of its own:
//
//	quake_parse, quake_primitive      text to entities, brushes and patches
//	quake_entities, quake_light       entities to sectors, fixtures and lights
//	quake_brush                       a brush's planes to polygons
//	quake_flags, quake_material       what each face is, and how it looks
//	quake_texture and the formats     where its picture comes from
//	quake_csg, quake_patch            the visible parts of faces; curves to triangles
//	quake_weld, quake_model           seams closed, and all of it to a mesh
//
// Brushes and patches stay in Quake's units and axes until the last stage.

// A Quake point x, y, z becomes x, z, -y over quakeUnit.
const (
	quakeUnit = 32.0
	quakeEye  = 46 / quakeUnit
)

func fromQuake(p geom.Vec) geom.Vec {
	// Subtracting from zero, unlike negating, never gives -0.
	return geom.Vec{X: p.X, Y: p.Z, Z: 0 - p.Y}.Mul(1 / quakeUnit)
}

func readMap(r *reader) {
	r.file.eye = quakeEye
	r.file.isMap = true
	parser := mapParser{reader: r}
	entities := parser.parseEntities()
	if r.Problems.Err() == nil {
		convertMap(r, entities)
	}
}

// mapEntity is an entity as the file has it.
type mapEntity struct {
	line    int
	pairs   []Pair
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
	if err != nil || checkCoordinates(numbers) != nil {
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
