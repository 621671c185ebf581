package lighting

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/warren/warren/engine/geom"
)

// Grid tells a shader which lamps reach each cube of the space that one view shows.
//
// The cube x, y, z has its entry at First + x + X·(y + Y·z) in Planner.Cells:
// the index in Planner.Table of its list. Every read is costly on a software
// rasteriser, so a lamp there is only two rows, or four if the world has spots:
//
//	position, relative to the eye; 1/range, negative for the last of a list
//	colour; its tiles, as x/16 + 512·y/16 + 512²·log2(side/16)
//	a spot's direction; the cosine of half its cone
//	padding
type Grid struct {
	Origin geom.Vec // the lowest corner, relative to the eye
	Cell   float64
	Size   [3]int
	First  int

	lamps []*lamp
}

// link is a list of lamps: one, and then an earlier list. Link 0 is empty.
type link struct {
	lamp  *lamp
	rest  int32
	grown int32 // the list that the lamp in hand makes of this one
	row   int32 // where it is in the table, plus 1
}

const mostCells = 1 << 15

// Fill appends a view's cells and lamps. Call it after Finish.
func (p *Planner) Fill(g *Grid, eye geom.Vec) {
	g.lamps = slices.DeleteFunc(g.lamps, func(l *lamp) bool { return l.slot == nil })
	slices.SortFunc(g.lamps, func(a, b *lamp) int { return a.id - b.id }) // so that sums round the same way every time
	origin := g.fit()
	g.Origin, g.First = origin.Sub(eye), len(p.Cells)
	p.Cells = append(p.Cells, make([]float32, g.Size[0]*g.Size[1]*g.Size[2])...)
	p.links = append(p.links[:0], link{})
	for _, l := range g.lamps {
		for i := range l.faces {
			for _, box := range l.faces[i].lit {
				p.mark(g, l, box.Min.Sub(origin).Mul(1/g.Cell), box.Max.Sub(origin).Mul(1/g.Cell))
			}
		}
	}
	for i, list := range p.Cells[g.First:] {
		if p.links[int(list)].row == 0 {
			p.links[int(list)].row = int32(len(p.Table)) + 1
			p.write(&p.links[int(list)], eye)
		}
		p.Cells[g.First+i] = float32(p.links[int(list)].row - 1)
	}
}

// fit sizes the grid around the lamps' reach, and returns its corner.
func (g *Grid) fit() geom.Vec {
	bounds := geom.NoBox()
	g.Cell, g.Size = math.Inf(1), [3]int{1, 1, 1}
	for _, l := range g.lamps {
		g.Cell = min(g.Cell, l.cell())
		for i := range l.faces {
			bounds = bounds.Union(l.faces[i].bounds)
		}
	}
	if bounds.Empty() {
		g.Cell = 1
		return geom.Vec{}
	}
	for ; ; g.Cell *= 2 {
		low := bounds.Min.Mul(1 / g.Cell)
		origin := geom.Vec{X: math.Floor(low.X), Y: math.Floor(low.Y), Z: math.Floor(low.Z)}.Mul(g.Cell)
		size := bounds.Max.Sub(origin).Mul(1 / g.Cell)
		if x, y, z := math.Ceil(size.X), math.Ceil(size.Y), math.Ceil(size.Z); x*y*z <= mostCells {
			g.Size = [3]int{int(x), int(y), int(z)}
			return origin
		}
	}
}

// mark puts a lamp at the head of the lists of a range of cells. Cells that
// had the same list before share the new one too.
func (p *Planner) mark(g *Grid, l *lamp, low, high geom.Vec) {
	for z := int(low.Z); float64(z) < high.Z; z++ {
		for y := int(low.Y); float64(y) < high.Y; y++ {
			row := p.Cells[g.First+g.Size[0]*(y+g.Size[1]*z):]
			for x := int(low.X); float64(x) < high.X; x++ {
				old := int32(row[x])
				if p.links[p.links[old].grown].lamp != l {
					p.links[old].grown = int32(len(p.links))
					p.links = append(p.links, link{lamp: l, rest: old, grown: int32(len(p.links))})
				}
				row[x] = float32(p.links[old].grown)
			}
		}
	}
}

// dark stands in an empty list, so that a shader need not ask whether it is one.
var dark = &lamp{Light: Light{Range: 1}, slot: &slot{side: smallestTile}}

func (p *Planner) write(list *link, eye geom.Vec) {
	row := func(xyz [3]float32, w float64) {
		p.Table = append(p.Table, [4]float32{xyz[0], xyz[1], xyz[2], float32(w)})
	}
	for ; ; list = &p.links[list.rest] {
		l, inverse, cosine := cmp.Or(list.lamp, dark), 1.0, -2.0
		if list.rest == 0 {
			inverse = -1
		}
		row(l.At.Sub(eye).Narrow(), inverse/l.Range)
		row(l.Color, float64(l.slot.at.X/16+l.slot.at.Y/16<<9+bits.Len(uint(l.slot.side/32))<<18))
		if l.Cone > 0 {
			cosine = math.Cos(l.Cone * math.Pi / 360)
		}
		if p.HasSpots() {
			row(l.Toward.Narrow(), cosine)
			row([3]float32{}, 0)
		}
		if list.rest == 0 {
			return
		}
	}
}
