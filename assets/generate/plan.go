package main

import (
	"fmt"
	"math"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/mesh"
)

type vec = mgl64.Vec3

// box is x, y and z from low to high.
type box struct{ low, high vec }

func span(x0, x1, y0, y1, z0, z1 float64) box { return box{vec{x0, y0, z0}, vec{x1, y1, z1}} }

// finish names the materials of a room. A side with none is left open.
type finish struct{ floor, walls, ceiling string }

// plan is a world that is carved out of rock. Each room is a box of air, and
// has a wall wherever it meets no other.
type plan struct {
	air   []box
	files []*file
}

// file is a sector file in the making.
type file struct {
	name     string
	plan     *plan
	steps    []func() // run once all the air is known
	text     strings.Builder
	material string
	defined  map[string]bool
}

// repeat is how many metres a texture covers.
const repeat = 2

func (p *plan) file(name, comment string) *file {
	f := &file{name: name, plan: p, defined: map[string]bool{}}
	p.files = append(p.files, f)
	f.say("// %s\nPOLYGON 4", comment)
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

func (f *file) then(step func()) { f.steps = append(f.steps, step) }

// say adds a statement.
func (f *file) say(format string, args ...any) {
	f.then(func() { fmt.Fprintf(&f.text, format+"\n", args...) })
}

func tidy(x float64) float64 { return math.Round(x*1e4)/1e4 + 0 }

// quad writes a polygon now.
func (f *file) quad(material string, corners ...vec) {
	if material != f.material {
		f.text.WriteString("\nMATERIAL " + material)
		if !f.defined[material] {
			f.text.WriteString(" " + materials[material])
		}
		f.text.WriteString("\n")
		f.material, f.defined[material] = material, true
	}
	polygon := make([]mesh.Vertex, len(corners))
	for i, p := range corners {
		polygon[i].Position = p.Mul(1.0 / repeat)
	}
	mesh.Project(polygon)
	for i, p := range corners {
		fmt.Fprintln(&f.text, tidy(p[0]), tidy(p[1]), tidy(p[2]), tidy(float64(polygon[i].UV[0])), tidy(float64(polygon[i].UV[1])))
	}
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

// corners returns those of a side, facing along the axis or against it.
func (b box) corners(axis int, along bool) []vec {
	first, second := b.low, b.low
	first[(axis+1)%3], second[(axis+2)%3] = b.high[(axis+1)%3], b.high[(axis+2)%3]
	if along {
		return []vec{b.low, first, b.high, second}
	}
	return []vec{b.low, second, b.high, first}
}

// less returns what is left of a side when a box is cut out of it.
func (b box) less(hole box, axis int) (rest []box) {
	others := [2]int{(axis + 1) % 3, (axis + 2) % 3}
	for _, k := range others {
		if hole.low[k] >= b.high[k] || hole.high[k] <= b.low[k] {
			return []box{b}
		}
	}
	for _, k := range others {
		if piece := b; hole.low[k] > b.low[k] {
			piece.high[k], b.low[k] = hole.low[k], hole.low[k]
			rest = append(rest, piece)
		}
		if piece := b; hole.high[k] < b.high[k] {
			piece.low[k], b.high[k] = hole.high[k], hole.high[k]
			rest = append(rest, piece)
		}
	}
	return rest
}

// room carves out a box. Rooms may touch, but not overlap.
func (f *file) room(b box, look finish) {
	f.plan.air = append(f.plan.air, b)
	f.then(func() {
		for _, s := range [6]int{2, 0, 1, 4, 5, 3} {
			axis, high := s/2, s%2 == 1
			material := [6]string{look.walls, look.walls, look.floor, look.ceiling, look.walls, look.walls}[s]
			for _, piece := range f.plan.walls(b, axis, high) {
				if material != "" {
					f.quad(material, piece.corners(axis, !high)...)
				}
			}
		}
	})
}

// walls returns the parts of a room's side that lead to no other room.
func (p *plan) walls(room box, axis int, high bool) []box {
	pieces := []box{room.side(axis, high)}
	plane := pieces[0].low[axis]
	for _, other := range p.air {
		if other.side(axis, !high).low[axis] == plane {
			var rest []box
			for _, piece := range pieces {
				rest = append(rest, piece.less(other, axis)...)
			}
			pieces = rest
		}
	}
	return pieces
}

// block adds a solid box.
func (f *file) block(b box, material string) {
	f.then(func() {
		for s := range 6 {
			f.quad(material, b.side(s/2, s%2 == 1).corners(s/2, s%2 == 1)...)
		}
	})
}
