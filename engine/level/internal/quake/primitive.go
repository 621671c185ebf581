package quake

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"path"
	"regexp"
	"strings"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/internal/text"
)

// primitiveKeyword starts any block that is not a plain brush: brushDef, patchDef2, terrainDef and so on.
var primitiveKeyword = regexp.MustCompile(`^[A-Za-z]+Def\d*`)

// parsePrimitive reads from after the opening brace of a brush or a patch. It returns nil for one that is left out.
func (p *mapParser) parsePrimitive() *brush {
	b := &brush{line: p.Line}
	keyword := ""
	if p.more() && !p.peek('(') {
		keyword = string(p.takeUntil(len(primitiveKeyword.Find(p.rest))))
	}
	openBlocks := 1
	if keyword != "" && p.expect('{') {
		p.dialect.hasQuake3Syntax = true
		openBlocks++
	}

	usable := false
	switch keyword {
	case "":
		usable = p.parseFaces(b, p.parsePlainFace)
	case "brushDef":
		usable = p.parseFaces(b, p.parseBrushDefFace)
	case "brushDef2", "brushDef3":
		b.local = true
		usable = p.parseFaces(b, p.parseBrushDef3Face)
	case "patchDef2", "patchDef3":
		err := p.parsePatch(b, keyword == "patchDef3")
		if err != nil {
			p.Warnf("broken patch, left out: %v", err)
		}
		usable = err == nil
	default:
		p.Report(b.line, text.Warning, "a "+keyword+" is not supported, and is left out")
	}

	if !p.closeBlocks(openBlocks) {
		what := "brush"
		if strings.HasPrefix(keyword, "patch") {
			what = "patch"
		}
		p.reportCutOff(what, b.line)
		return nil
	}
	if !usable {
		return nil
	}
	return b
}

// closeBlocks is skipBlocks, but also takes braces that have no blank after them.
func (p *mapParser) closeBlocks(depth int) bool {
	for depth > 0 && p.expect('}') {
		depth--
	}
	return p.skipBlocks(depth)
}

// parseFaces reads faces up to a closing brace, and reports whether all were sound.
func (p *mapParser) parseFaces(b *brush, parseFace func(*brushFace) error) bool {
	const usualFaces = 6
	p.Contents.Brushes++
	b.faces = make([]brushFace, 0, usualFaces)
	valid := true
	for p.more() && !p.peek('}') {
		b.faces = append(b.faces, brushFace{})
		err := parseFace(&b.faces[len(b.faces)-1])
		if err == nil {
			continue
		}
		if valid {
			p.Warnf("broken brush, left out: %v", err)
		}
		valid = false
		p.rest = nil
	}
	return valid
}

// parsePlainFace reads a face in the standard or the Valve 220 format:
//
//	( x y z ) ( x y z ) ( x y z ) texture offset offset rotation scale scale
//	( x y z ) ( x y z ) ( x y z ) texture [ x y z offset ] [ x y z offset ] rotation scale scale
//
// Quake 2 and 3 add three numbers: content flags, surface flags and a value.
func (p *mapParser) parsePlainFace(f *brushFace) error {
	if err := p.parsePlanePoints(f); err != nil {
		return err
	}
	f.texture = p.parseTextureName()

	required := 5
	isValve := p.peek('[')
	if isValve {
		required = 3
		for i := range f.projection.axes {
			var axis [4]float64
			if !p.parseGroup('[', ']', axis[:]) {
				return errors.New("a texture axis is written [ x y z offset ]")
			}
			f.projection.axes[i] = planeOf(axis)
		}
	}
	var numbers [8]float64
	found := p.parseNumbers(p.takeRestOfFace(), numbers[:], required)
	if found < required {
		return errors.New("a face ends with its texture's offsets, rotation and scales")
	}
	if !isValve {
		f.projection = standardProjection(f.plane.Normal, numbers[0], numbers[1], numbers[2])
	}
	f.projection.scale(numbers[required-2], numbers[required-1])

	// Hexen 2 adds one number, which is no flag.
	if extra := numbers[required:found]; len(extra) >= 3 {
		f.bits = quake2Bits{contents: uint32(int64(extra[0])), surface: uint32(int64(extra[1]))}
	}
	return nil
}

// parseBrushDefFace reads a face of Quake 3's brush primitives:
//
//	( x y z ) ( x y z ) ( x y z ) ( ( a b c ) ( d e f ) ) texture 0 0 0
func (p *mapParser) parseBrushDefFace(f *brushFace) error {
	if err := p.parsePlanePoints(f); err != nil {
		return err
	}
	return p.parseTextureMatrix(f)
}

// parseBrushDef3Face reads a face of Doom 3, which starts with its plane's equation:
//
//	( x y z offset ) ( ( a b c ) ( d e f ) ) "textures/name" 0 0 0
func (p *mapParser) parseBrushDef3Face(f *brushFace) error {
	const shortestNormal = 1e-6 // the direction of a shorter one would be mostly rounding error
	var equation [4]float64
	if !p.parseGroup('(', ')', equation[:]) {
		return errors.New("a face starts with its plane, written ( x y z offset )")
	}
	plane := planeOf(equation)
	length := plane.Normal.Len()
	if length < shortestNormal {
		return errors.New("a face's plane has no direction")
	}
	f.plane = geom.Plane{Normal: plane.Normal.Mul(1 / length), Offset: plane.Offset / length}
	return p.parseTextureMatrix(f)
}

func planeOf(equation [4]float64) geom.Plane {
	return geom.Plane{Normal: geom.Vec{X: equation[0], Y: equation[1], Z: equation[2]}, Offset: equation[3]}
}

// parsePlanePoints reads three points, which run clockwise as seen from outside the brush.
func (p *mapParser) parsePlanePoints(f *brushFace) error {
	var points [3]geom.Vec
	for i := range points {
		var xyz [3]float64
		if !p.parseGroup('(', ')', xyz[:]) {
			return errors.New("a face starts with three points, each written ( x y z )")
		}
		points[i] = geom.V(xyz)
	}
	normal := points[2].Sub(points[0]).Cross(points[1].Sub(points[0])).Unit()
	if normal == (geom.Vec{}) {
		return errors.New("a face's three points are in line")
	}
	f.plane = geom.PlaneAt(points[0], normal)
	return nil
}

// parseTextureMatrix reads what follows the plane in a brush primitive's face.
func (p *mapParser) parseTextureMatrix(f *brushFace) error {
	var matrix [2][3]float64
	if !p.take('(') || !p.parseGroup('(', ')', matrix[0][:]) || !p.parseGroup('(', ')', matrix[1][:]) || !p.take(')') {
		return errors.New("a texture matrix is written ( ( a b c ) ( d e f ) )")
	}
	f.projection = matrixProjection(f.plane.Normal, matrix)
	f.texture = p.parseTextureName()
	if f.texture == "" {
		return errors.New("a face ends with its texture's name")
	}
	p.takeRestOfFace() // the games that have this syntax ignore the flags
	return nil
}

// takeRestOfFace takes the line up to the next face, the end of the brush or a comment.
func (p *mapParser) takeRestOfFace() []byte { return p.takeUntil(bytes.IndexAny(p.rest, "(}/")) }

// parseTextureName returns a name in lower case, relative to the textures folder.
func (p *mapParser) parseTextureName() string {
	name, _ := p.word()
	name = strings.ReplaceAll(strings.ToLower(name), `\`, "/")
	name = strings.TrimPrefix(name, "textures/")
	if strings.HasPrefix(name, "common/") {
		p.dialect.hasCommonFolder = true
	}
	if path.Base(name) == "origin" { // an entity's bounds leave this brush out, whichever game's folder it is from
		return "origin"
	}
	return name
}

// parsePatch reads the inside of a patchDef2 or, if it gives its subdivisions, a patchDef3:
//
//	texture
//	( columns rows 0 0 0 )  or  ( columns rows subdivisions subdivisions 0 0 0 )
//	( ( ( x y z s t ) ... one for each row ) ... one for each column )
func (p *mapParser) parsePatch(b *brush, hasSubdivisions bool) error {
	if !p.more() || p.peek('(') || p.peek('}') {
		return errors.New("it must start with its texture's name")
	}
	texture := p.parseTextureName()

	var header [4]float64 // the flags after these are ignored
	if !p.more() || !p.parseGroup('(', ')', header[:]) {
		return errors.New("its size is written ( columns rows 0 0 0 )")
	}
	for _, side := range header[:2] {
		if side < 3 || side > maxPatchSide || math.Mod(side, 2) != 1 {
			return fmt.Errorf("it must have an odd number of control points each way, from 3 to %d", maxPatchSide)
		}
	}
	grid := &patch{columns: int(header[0]), rows: int(header[1])}
	if hasSubdivisions {
		grid.subdivisions = [2]int{int(header[2]), int(header[3])}
	}
	if !p.parseControlPoints(grid) {
		return errors.New("it must have as many control points as its size says, each written ( x y z s t )")
	}
	b.patch = grid
	b.faces = []brushFace{{texture: texture}}
	p.patches = append(p.patches, grid)
	return nil
}

func (p *mapParser) parseControlPoints(grid *patch) bool {
	if !p.expect('(') {
		return false
	}
	for range grid.columns {
		if !p.expect('(') {
			return false
		}
		for range grid.rows {
			var n [5]float64
			if !p.more() || !p.parseGroup('(', ')', n[:]) {
				return false
			}
			grid.points = append(grid.points, controlPoint{
				position: geom.Vec{X: n[0], Y: n[1], Z: n[2]},
				uv:       geom.Vec{X: n[3], Y: n[4]},
			})
		}
		if !p.expect(')') {
			return false
		}
	}
	return p.expect(')')
}
