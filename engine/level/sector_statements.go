package level

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/engine/text"
)

// A statement reads the words after its keyword. There is at least one,
// except after MIRROR.
type statement func(r *sectorReader, words []string) error

var statements = map[string]statement{
	"NUMPOLLIES": numeric("a count", (*sectorReader).numPollies, 1),
	"POLYGON":    numeric("a count of corners", (*sectorReader).polygonSize, 1),
	"SMOOTH":     numeric("an angle", (*sectorReader).smooth, 1),
	"TRANSLATE":  numeric("x y z", (*sectorReader).translate, 3),
	"ROTATE":     numeric("degrees x y z", (*sectorReader).rotate, 4),
	"SCALE":      numeric("one factor, or x y z", (*sectorReader).scale, 1, 3),
	"AMBIENT":    numeric("r g b", (*sectorReader).ambient, 3),
	"SECTOR":     (*sectorReader).startSector,
	"ENTITY":     (*sectorReader).entity,
	"INCLUDE":    subject((*sectorReader).include),
	"MATERIAL":   subject((*sectorReader).useMaterial),
	"PORTAL":     subject((*sectorReader).portal),
	"PLAYER":     keyed((*sectorReader).player),
	"LIGHT":      keyed((*sectorReader).light),
	"SUN":        keyed((*sectorReader).sun),
	"SKY":        keyed((*sectorReader).sky),
	"FOG":        keyed((*sectorReader).fog),
	"MIRROR":     keyed((*sectorReader).mirror),
}

// numeric makes a statement that takes one of the counts of numbers.
func numeric(usage string, read func(*sectorReader, []float64) error, counts ...int) statement {
	return func(r *sectorReader, words []string) error {
		numbers, rest, err := text.Numbers(words)
		if err != nil {
			return err
		}
		if len(rest) > 0 || !slices.Contains(counts, len(numbers)) {
			return fmt.Errorf("it takes %s, not %s", usage, text.Quote(strings.Join(words, " ")))
		}
		return read(r, numbers)
	}
}

// keyed makes a statement that takes only options.
func keyed(read func(*sectorReader, *Keys)) statement {
	return func(r *sectorReader, words []string) error {
		keys := parseKeys(words)
		if keys.Err() != nil {
			return keys.Err()
		}
		read(r, &keys)
		return cmp.Or(keys.Unasked(), keys.Err())
	}
}

// subject makes a statement that takes a name or a path, then options.
func subject(read func(*sectorReader, string, *Keys)) statement {
	return func(r *sectorReader, words []string) error {
		if words[0] == "" || strings.Contains(words[0], "=") {
			return errors.New("a name must come before the options")
		}
		return keyed(func(r *sectorReader, k *Keys) { read(r, words[0], k) })(r, words[1:])
	}
}

func (r *sectorReader) numPollies(n []float64) error {
	if n[0] != math.Trunc(n[0]) {
		return fmt.Errorf("%g is not a whole number", n[0])
	}
	r.declared, r.declaredLine = r.declared+int(max(-1e15, min(n[0], 1e15))), cmp.Or(r.declaredLine, r.Line)
	return nil
}

func (r *sectorReader) polygonSize(n []float64) error {
	if n[0] != math.Trunc(n[0]) || n[0] < 3 || n[0] > maxCorners {
		r.polygons.broken = true
		return fmt.Errorf("a polygon has from 3 corners to the limit of %d, not %g", maxCorners, n[0])
	}
	r.polygons.corners, r.polygons.sized = int(n[0]), true
	return nil
}

func (r *sectorReader) smooth(n []float64) error {
	switch {
	case n[0] < 0 || n[0] > 180:
		return fmt.Errorf("the angle must be from 0 to 180, not %g", n[0])
	case n[0] == 0:
		r.crease = mesh.Flat
	default:
		r.crease = float32(n[0])
	}
	return nil
}

// place applies a transform to the sector, after those before it.
func (r *sectorReader) place(m mgl64.Mat4, err error) error {
	if err == nil {
		r.sector.Matrix = m.Mul4(r.sector.Matrix)
	}
	return err
}

func (r *sectorReader) translate(n []float64) error {
	return r.place(mgl64.Translate3D(n[0], n[1], n[2]), checkCoordinates(n))
}

func (r *sectorReader) rotate(n []float64) error { return r.place(rotation(n)) }

func (r *sectorReader) scale(n []float64) error { return r.place(scaling(n)) }

func rotation(n []float64) (mgl64.Mat4, error) {
	axis := geom.Vec{X: n[1], Y: n[2], Z: n[3]}
	if axis.Len() == 0 {
		return mgl64.Ident4(), errors.New("the axis has no length. Degrees come first, then x y z")
	}
	return geom.Rotation(n[0], axis), checkCoordinates(n)
}

func scaling(n []float64) (mgl64.Mat4, error) {
	if slices.Contains(n, 0) {
		return mgl64.Ident4(), errors.New("a scale of 0 would flatten everything")
	}
	return mgl64.Scale3D(n[0], n[1%len(n)], n[2%len(n)]), checkCoordinates(n)
}

func (r *sectorReader) startSector(words []string) error {
	if len(words) > 1 || words[0] == "" {
		return errors.New("it takes one name. Put quotes around a name with spaces")
	}
	r.endSector()
	r.sector = &Sector{Name: words[0], Matrix: mgl64.Ident4()}
	return nil
}

func (r *sectorReader) include(name string, k *Keys) {
	at := k.Vec("at", mgl64.Vec3{})
	matrix := mgl64.Translate3D(at[0], at[1], at[2])
	then := func(numbers []float64, transform func([]float64) (mgl64.Mat4, error)) {
		if numbers != nil {
			m, err := transform(numbers)
			matrix = matrix.Mul4(m)
			if err != nil {
				k.Failf("%w", err)
			}
		}
	}
	then(k.numbers("rotate", 4), rotation)
	then(k.numbers("scale", 3, 1), scaling)
	if up := strings.ToLower(k.Text("up", "y")); up == "z" {
		matrix = matrix.Mul4(upright)
	} else if up != "y" {
		k.Failf("up= is y or z, not %s", text.Quote(up))
	}
	include := Include{Name: k.Text("name", ""), Matrix: matrix, place: r.Place}
	path, err := r.load.find(relative(r.File, name))
	if err == nil {
		err = text.Readable(r.load.fsys, path)
	}
	if err != nil {
		r.file.uses = append(r.file.uses, r.load.key(path))
		k.Failf("%s: %s", text.Quote(name), text.Cause(err))
		return
	}
	include.Name, include.path, include.key = cmp.Or(include.Name, stem(path)), path, r.load.key(path)
	r.sector.Includes = append(r.sector.Includes, include)
}

// maxMaterialsCompared keeps the time for hints at misspelt names from growing as the square of their number.
const maxMaterialsCompared = 500

func (r *sectorReader) useMaterial(name string, k *Keys) {
	lower := strings.ToLower(name)
	if r.materials == nil {
		r.materials = map[string]*mesh.Material{"default": r.defaultMaterial()}
	}
	if len(k.Pairs) > 0 {
		r.materials[lower] = r.shared(r.defineMaterial(k))
	} else if r.materials[lower] == nil {
		hint := ""
		if len(r.materials) <= maxMaterialsCompared {
			hint = text.Suggest(lower, slices.Sorted(maps.Keys(r.materials)))
		}
		r.Warnf("MATERIAL %s is not defined in this file, so a placeholder is shown%s", text.Quote(name), hint)
		r.materials[lower] = r.shared(mesh.Textured(mesh.Placeholder()))
	}
	r.material = r.materials[lower]
}

func (r *sectorReader) defineMaterial(k *Keys) *mesh.Material {
	sides := k.Number("sides", 2)
	if sides != 1 && sides != 2 {
		k.Failf("sides= is 1 or 2, not %g", sides)
	}
	return &mesh.Material{
		Texture:      r.textureOption(k),
		Color:        k.Color("color", mesh.White),
		Specular:     k.Color("specular", mesh.RGB{}),
		Shininess:    float32(k.Within("shininess", 32, 0, 10000)),
		Emissive:     k.Color("emissive", mesh.RGB{}),
		Transparency: float32(1 - k.Within("opacity", 1, 0, 1)),
		Shader:       r.shaderOption(k),
		NoShadow:     !k.Flag("shadow", true),
		OneSided:     sides == 1,
		Passable:     !k.Flag("solid", true),
	}
}

func (r *sectorReader) textureOption(k *Keys) *mesh.Texture {
	if !k.Has("texture") {
		return nil
	}
	name := k.Text("texture", "")
	texture, err := r.texture(relative(r.File, name))
	if err != nil {
		severity, message := textureProblem(name, err)
		r.Report(r.Line, severity, message)
		return mesh.Placeholder()
	}
	return texture
}

func (r *sectorReader) player(k *Keys) {
	start := &Start{Feet: k.Vec("at", mgl64.Vec3{}), Yaw: k.Number("yaw", 0), placed: k.Has("at"), eye: k.Positive("eye", 0)}
	r.sector.start = cmp.Or(r.sector.start, start)
}

func (r *sectorReader) entity(words []string) error {
	if strings.Contains(words[0], "=") {
		return errors.New("a class must come before the options")
	}
	keys := parseKeys(words[1:])
	if keys.Err() == nil {
		r.sector.Entities = append(r.sector.Entities, Entity{Class: strings.ToLower(words[0]), Keys: keys, Place: r.Place})
	}
	return keys.Err()
}
