package sector

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/level/internal/desc"
	"github.com/warren/warren/engine/level/internal/load"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/internal/text"
)

// A statement reads the words after its keyword. There is at least one,
// except after those in standAlone.
type statement func(r *parser, words []string) error

// standAlone is the statements that need no more words.
var standAlone = []string{"MIRROR", "BOUNCE", "TONEMAP"}

var statements = map[string]statement{
	"NUMPOLLIES": numeric("a count", (*parser).numPollies, 1),
	"POLYGON":    numeric("a count of corners", (*parser).polygonSize, 1),
	"SMOOTH":     numeric("an angle", (*parser).smooth, 1),
	"TRANSLATE":  numeric("x y z", (*parser).translate, 3),
	"ROTATE":     numeric("degrees x y z", (*parser).rotate, 4),
	"SCALE":      numeric("one factor, or x y z", (*parser).scale, 1, 3),
	"AMBIENT":    numeric("r g b", (*parser).ambient, 3),
	"BOUNCE":     numeric("nothing, or a strength", (*parser).bounce, 0, 1),
	"SECTOR":     (*parser).startSector,
	"ENTITY":     (*parser).entity,
	"INCLUDE":    named((*parser).include),
	"MATERIAL":   named((*parser).useMaterial),
	"PORTAL":     named((*parser).portal),
	"PLAYER":     keyed((*parser).player),
	"LIGHT":      keyed((*parser).light),
	"SUN":        keyed((*parser).sun),
	"SKY":        keyed((*parser).sky),
	"FOG":        keyed((*parser).fog),
	"TONEMAP":    keyed((*parser).toneMap),
	"MIRROR":     keyed((*parser).mirror),
}

// numeric makes a statement that takes one of the counts of numbers.
func numeric(usage string, read func(*parser, []float64) error, counts ...int) statement {
	return func(r *parser, words []string) error {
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
func keyed(read func(*parser, *desc.Keys)) statement {
	return func(r *parser, words []string) error {
		keys := desc.ParseKeys(words)
		if keys.Err() != nil {
			return keys.Err()
		}
		read(r, &keys)
		return cmp.Or(keys.Unasked(), keys.Err())
	}
}

// named makes a statement that takes a name or a path, then options.
func named(read func(*parser, string, *desc.Keys)) statement {
	return func(r *parser, words []string) error {
		if words[0] == "" || strings.Contains(words[0], "=") {
			return errors.New("a name must come before the options")
		}
		name, options := words[0], words[1:]
		readOptions := keyed(func(r *parser, k *desc.Keys) { read(r, name, k) })
		return readOptions(r, options)
	}
}

func (r *parser) numPollies(n []float64) error {
	if n[0] != math.Trunc(n[0]) {
		return fmt.Errorf("%g is not a whole number", n[0])
	}
	const maxCount = 1e15 // a larger number would overflow an int
	r.declared += int(max(-maxCount, min(n[0], maxCount)))
	r.declaredLine = cmp.Or(r.declaredLine, r.Line)
	return nil
}

func (r *parser) polygonSize(n []float64) error {
	if n[0] != math.Trunc(n[0]) || n[0] < 3 || n[0] > desc.MaxCorners {
		r.polygons.broken = true
		return fmt.Errorf("a polygon has from 3 corners to the limit of %d, not %g", desc.MaxCorners, n[0])
	}
	r.polygons.corners = int(n[0])
	r.polygons.hasPolygonStatement = true
	return nil
}

func (r *parser) smooth(n []float64) error {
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

// transform applies a transform to the sector, after those before it.
func (r *parser) transform(m mgl64.Mat4, err error) error {
	if err == nil {
		r.sector.Matrix = m.Mul4(r.sector.Matrix)
	}
	return err
}

func (r *parser) translate(n []float64) error {
	return r.transform(mgl64.Translate3D(n[0], n[1], n[2]), desc.CheckCoordinates(n))
}

func (r *parser) rotate(n []float64) error { return r.transform(rotation(n)) }

func (r *parser) scale(n []float64) error { return r.transform(scaling(n)) }

func rotation(n []float64) (mgl64.Mat4, error) {
	axis := geom.Vec{X: n[1], Y: n[2], Z: n[3]}
	if axis.Len() == 0 {
		return mgl64.Ident4(), errors.New("the axis has no length. Degrees come first, then x y z")
	}
	return geom.Rotation(n[0], axis), desc.CheckCoordinates(n)
}

func scaling(n []float64) (mgl64.Mat4, error) {
	if slices.Contains(n, 0) {
		return mgl64.Ident4(), errors.New("a scale of 0 would flatten everything")
	}
	if len(n) == 1 {
		n = []float64{n[0], n[0], n[0]}
	}
	return mgl64.Scale3D(n[0], n[1], n[2]), desc.CheckCoordinates(n)
}

func (r *parser) startSector(words []string) error {
	if len(words) > 1 || words[0] == "" {
		return errors.New("it takes one name. Put quotes around a name with spaces")
	}
	r.endSector()
	r.sector = &desc.Sector{Name: words[0], Matrix: mgl64.Ident4()}
	return nil
}

func (r *parser) include(name string, k *desc.Keys) {
	at := k.Vec("at", mgl64.Vec3{})
	matrix := mgl64.Translate3D(at[0], at[1], at[2])
	compose := func(numbers []float64, transform func([]float64) (mgl64.Mat4, error)) {
		if numbers != nil {
			m, err := transform(numbers)
			matrix = matrix.Mul4(m)
			if err != nil {
				k.Failf("%w", err)
			}
		}
	}
	compose(desc.Numbers(k, "rotate", 4), rotation)
	compose(desc.Numbers(k, "scale", 3, 1), scaling)
	if up := strings.ToLower(k.Text("up", "y")); up == "z" {
		matrix = matrix.Mul4(desc.ZUpToYUp)
	} else if up != "y" {
		k.Failf("up= is y or z, not %s", text.Quote(up))
	}
	copyName, play := k.Text("name", ""), k.Text("play", "")
	path, err := r.Files.Find(load.Relative(r.File, name))
	if err == nil {
		err = text.Readable(r.Files.FS, path)
	}
	if err != nil {
		r.DependOn(path)
		k.Failf("%s: %s", text.Quote(name), text.Cause(err))
		return
	}
	target := desc.Target{Place: r.Place, Path: path, Key: r.Files.Key(path)}
	include := desc.NewInclude(cmp.Or(copyName, load.Stem(path)), matrix, target)
	include.Play = play
	r.sector.Includes = append(r.sector.Includes, include)
}

func (r *parser) player(k *desc.Keys) {
	feet := k.Vec("at", mgl64.Vec3{})
	yaw := k.Number("yaw", 0)
	desc.AddStart(r.sector, desc.NewStart(feet, yaw, k.Has("at"), k.Positive("eye", 0)))
}

func (r *parser) entity(words []string) error {
	if strings.Contains(words[0], "=") {
		return errors.New("a class must come before the options")
	}
	keys := desc.ParseKeys(words[1:])
	if keys.Err() == nil {
		r.sector.Entities = append(r.sector.Entities,
			desc.Entity{Class: strings.ToLower(words[0]), Keys: keys, Place: r.Place})
	}
	return keys.Err()
}
