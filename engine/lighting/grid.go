package lighting

import (
	"math"
	"slices"

	"github.com/warren/warren/engine/geom"
)

// Grid tells a shader which lamps reach each cube of the space that one view shows.
//
// The cube x, y, z has its entry at First + x + X·(y + Y·z) in Planner.Cells:
// the index in Planner.Table of the first lamp in its list. A lamp there is
// four rows, and the list ends at index 0:
//
//	position, relative to the eye; 1/range²
//	colour; the index of the next lamp
//	its tiles' corner and side, in texels; its shadows' near plane
//	a spot's direction; the cosine of half its cone
type Grid struct {
	Origin geom.Vec // the lowest corner, relative to the eye
	Cell   float64
	Size   [3]int
	First  int

	lamps []*lamp
}

// link is what a list in the table becomes when the lamp in hand joins it.
type link struct {
	lamp *lamp
	list float32
}

const (
	mostCells = 1 << 15
	rows      = 4
)

// Fill appends a view's cells and lamps. Call it after Finish.
func (p *Planner) Fill(g *Grid, eye geom.Vec) {
	g.lamps = slices.DeleteFunc(g.lamps, func(l *lamp) bool { return l.slot == nil })
	slices.SortFunc(g.lamps, func(a, b *lamp) int { return a.id - b.id }) // so that sums round the same way every time
	origin := g.fit()
	g.Origin, g.First = origin.Sub(eye), len(p.Cells)
	p.Cells = append(p.Cells, make([]float32, g.Size[0]*g.Size[1]*g.Size[2])...)
	if len(p.Table) == 0 {
		p.Table = append(p.Table, [4]float32{}, [4]float32{}, [4]float32{0, 0, smallestTile, 0}, [4]float32{0, 0, 1, -2})
	}
	p.links = append(p.links[:0], make([]link, len(p.Table)/rows)...)
	for _, l := range g.lamps {
		for i := range l.faces {
			for _, box := range l.faces[i].lit {
				p.mark(g, l, box.Min.Sub(origin).Mul(1/g.Cell), box.Max.Sub(origin).Mul(1/g.Cell), eye)
			}
		}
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
func (p *Planner) mark(g *Grid, l *lamp, low, high, eye geom.Vec) {
	for z := int(low.Z); float64(z) < high.Z; z++ {
		for y := int(low.Y); float64(y) < high.Y; y++ {
			row := p.Cells[g.First+g.Size[0]*(y+g.Size[1]*z):]
			for x := int(low.X); float64(x) < high.X; x++ {
				old := int(row[x]) / rows
				if p.links[old].lamp != l {
					joined := link{l, float32(len(p.Table))}
					p.links = append(p.links, joined)
					p.links[old] = joined
					p.Table = append(p.Table, l.rows(eye, row[x])...)
				}
				row[x] = p.links[old].list
			}
		}
	}
}

func (l *lamp) rows(eye geom.Vec, next float32) [][4]float32 {
	row := func(xyz [3]float32, w float64) [4]float32 { return [4]float32{xyz[0], xyz[1], xyz[2], float32(w)} }
	cosine := -2.0
	if l.Cone > 0 {
		cosine = math.Cos(l.Cone * math.Pi / 360)
	}
	l.row = [rows][4]float32{
		row(l.At.Sub(eye).Narrow(), 1/(l.Range*l.Range)),
		row(l.Color, float64(next)),
		row([3]float32{float32(l.slot.at.X), float32(l.slot.at.Y), float32(l.slot.side)}, l.Range*NearShare),
		row(l.Toward.Narrow(), cosine),
	}
	return l.row[:]
}
