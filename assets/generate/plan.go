package main

import (
	"fmt"
	"math"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/mesh"
)

type vec = mgl64.Vec3

// box is an axis-aligned box, given by its lowest and highest corners.
type box struct{ low, high vec }

// span returns the box that covers a range of each axis.
func span(x0, x1, y0, y1, z0, z1 float64) box { return box{vec{x0, y0, z0}, vec{x1, y1, z1}} }

// roomMaterials names the materials of a room. A side with none is left open.
type roomMaterials struct{ floor, walls, ceiling string }

// plan is a world that is carved out of rock. Each room is a box of air, and
// has a wall wherever it meets no other.
type plan struct {
	rooms []box
	files []*file
}

// file is a sector file in the making.
type file struct {
	name     string
	plan     *plan
	steps    []func() // run once all the rooms are known
	text     strings.Builder
	material string          // the one that was last selected
	defined  map[string]bool // the materials whose settings have been written
}

// textureSize is how many metres a texture covers.
const textureSize = 2

func (p *plan) file(name, comment string) *file {
	f := &file{name: name, plan: p, defined: map[string]bool{}}
	p.files = append(p.files, f)
	f.statement("// %s\nPOLYGON 4", comment)
	return f
}

func (p *plan) write() {
	for _, f := range p.files {
		for _, step := range f.steps {
			step()
		}
		write(f.name+".txt", []byte(f.text.String()))
	}
}

// later puts off a step of writing until every room is known, since a room's walls depend on its neighbours.
func (f *file) later(step func()) { f.steps = append(f.steps, step) }

// statement adds a line to the file.
func (f *file) statement(format string, args ...any) {
	f.later(func() { fmt.Fprintf(&f.text, format+"\n", args...) })
}

// round4 rounds to four decimal places. Adding zero turns -0 into 0.
func round4(x float64) float64 { return math.Round(x*1e4)/1e4 + 0 }

// quad writes a polygon at once, so it is for use in a step that was given to later.
func (f *file) quad(material string, corners ...vec) {
	if material != f.material {
		f.text.WriteString("\nMATERIAL " + material)
		if !f.defined[material] {
			f.text.WriteString(" " + materials[material])
		}
		f.text.WriteString("\n")
		f.material = material
		f.defined[material] = true
	}
	polygon := make([]mesh.Vertex, len(corners))
	for i, p := range corners {
		polygon[i].Position = p.Mul(1.0 / textureSize)
	}
	mesh.Project(polygon)
	for i, p := range corners {
		u, v := float64(polygon[i].UV[0]), float64(polygon[i].UV[1])
		fmt.Fprintln(&f.text, round4(p[0]), round4(p[1]), round4(p[2]), round4(u), round4(v))
	}
}

// face is one of the six sides of a box.
type face struct {
	axis int  // 0, 1 or 2, for X, Y or Z
	high bool // whether it is at the high end of that axis
}

var (
	west, east   = face{0, false}, face{0, true}
	bottom, top  = face{1, false}, face{1, true}
	north, south = face{2, false}, face{2, true}

	allFaces = []face{west, east, bottom, top, north, south}
)

// outwardCorners returns the corners of one of a box's faces, wound so that it faces out.
func (b box) outwardCorners(f face) []vec {
	return b.side(f.axis, f.high).corners(f.axis, f.high)
}

// side returns one of a box's sides, as a box with no thickness.
func (b box) side(axis int, high bool) box {
	if high {
		b.low[axis] = b.high[axis]
	} else {
		b.high[axis] = b.low[axis]
	}
	return b
}

// corners returns the corners of a side, wound to face along the axis or against it.
func (b box) corners(axis int, along bool) []vec {
	first, second := b.low, b.low
	u, v := (axis+1)%3, (axis+2)%3
	first[u] = b.high[u]
	second[v] = b.high[v]
	if along {
		return []vec{b.low, first, b.high, second}
	}
	return []vec{b.low, second, b.high, first}
}

// subtract returns what is left of a side when a box is cut out of it.
func (b box) subtract(hole box, axis int) (rest []box) {
	others := [2]int{(axis + 1) % 3, (axis + 2) % 3}
	for _, k := range others {
		if hole.low[k] >= b.high[k] || hole.high[k] <= b.low[k] {
			return []box{b}
		}
	}
	for _, k := range others {
		if hole.low[k] > b.low[k] {
			piece := b
			piece.high[k] = hole.low[k]
			b.low[k] = hole.low[k]
			rest = append(rest, piece)
		}
		if hole.high[k] < b.high[k] {
			piece := b
			piece.low[k] = hole.high[k]
			b.high[k] = hole.high[k]
			rest = append(rest, piece)
		}
	}
	return rest
}

// room carves out a box. Rooms may touch, but not overlap.
func (f *file) room(b box, surfaces roomMaterials) {
	f.plan.rooms = append(f.plan.rooms, b)
	f.later(func() {
		f.roomSide(b, bottom, surfaces.floor)
		for _, wall := range []face{west, east, north, south} {
			f.roomSide(b, wall, surfaces.walls)
		}
		f.roomSide(b, top, surfaces.ceiling)
	})
}

// roomSide writes one side of a room, facing in. With no material, the side is left open.
func (f *file) roomSide(room box, side face, material string) {
	if material == "" {
		return
	}
	for _, piece := range f.plan.walls(room, side.axis, side.high) {
		f.quad(material, piece.corners(side.axis, !side.high)...)
	}
}

// walls returns the parts of a room's side that lead to no other room.
func (p *plan) walls(room box, axis int, high bool) []box {
	pieces := []box{room.side(axis, high)}
	plane := pieces[0].low[axis]
	for _, other := range p.rooms {
		if other.side(axis, !high).low[axis] == plane {
			var rest []box
			for _, piece := range pieces {
				rest = append(rest, piece.subtract(other, axis)...)
			}
			pieces = rest
		}
	}
	return pieces
}

// block adds a solid box.
func (f *file) block(b box, material string) {
	f.later(func() {
		for _, side := range allFaces {
			f.quad(material, b.outwardCorners(side)...)
		}
	})
}
