package lighting

import (
	"math"
	"math/bits"
	"slices"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/cull"
)

// Grid tells a shader which lamps reach each cube of the space that one view shows.
//
// The cube x, y, z has its entry at First + x + X·(y + Y·z) in Planner.Cells:
// the index in Planner.Table of its list. Every read is costly on a software
// rasteriser, so a lamp there is only two rows, or four if the world has spots:
//
//	position, relative to the eye; 1/range, negative for the last of a list
//	colour; its slot in the atlas, packed, and complemented if it is InverseSquare
//	a plane whose height at a direction goes from 0 to 1 across a spot's penumbra
//	padding
type Grid struct {
	Origin geom.Vec // the lowest corner, relative to the eye
	Cell   float64
	Size   [3]int
	First  int
	// OnlyUnbakeable leaves out the suns, and the lamps whose light is in lightmaps.
	OnlyUnbakeable bool

	lamps  []gridLamp
	within []geom.Box // around all that is lit by it
}

// Len returns how many lamps shine in the view.
func (g *Grid) Len() int { return len(g.lamps) }

// gridLamp is a lamp that shines in a view, and the shadow maps that the view uses.
type gridLamp struct {
	rankedLamp
	faces [cubeFaces]bool // those whose light the view needs
	band  int
	slot  *slot // nil if the atlas is full
}

// link is a list of lamps: one, and then an earlier list. Link 0 is empty.
type link struct {
	lamp     *gridLamp
	rest     int32
	extended int32 // the list that the lamp in hand makes of this one
	row      int32 // where it is in the table, plus 1
}

const maxCells = 1 << 15

// A packed slot has these widths for its x and y, in units of the smallest tile.
// Above them is the base-two logarithm of its side, in the same units.
const (
	SlotXBits = 9
	SlotYBits = 10
)

func packShadowTile(s *slot) float64 {
	at := s.at.Div(SmallestTile)
	size := bits.TrailingZeros(uint(s.side / SmallestTile))
	return float64(at.X | at.Y<<SlotXBits | size<<(SlotXBits+SlotYBits))
}

// Fill appends a view's cells and lamps. Call it after Finish.
func (p *Planner) Fill(g *Grid, eye geom.Vec) {
	g.lamps = slices.DeleteFunc(g.lamps, func(entry gridLamp) bool { return entry.slot == nil })
	// In one order, so that sums round the same way every time.
	slices.SortFunc(g.lamps, func(a, b gridLamp) int { return a.lamp.id - b.lamp.id })
	origin := g.fit()
	g.Origin, g.First = origin.Sub(eye), len(p.Cells)
	p.Cells = append(p.Cells, make([]float32, g.Size[0]*g.Size[1]*g.Size[2])...)

	p.links = append(p.links[:0], link{})
	for i := range g.lamps {
		p.markLamp(g, &g.lamps[i], origin)
	}
	cells := p.Cells[g.First:]
	for i, cell := range cells {
		list := &p.links[int(cell)]
		if list.row == 0 {
			list.row = int32(len(p.Table)) + 1
			p.writeList(list, eye)
		}
		cells[i] = float32(list.row - 1)
	}
}

// fit sizes the grid around the lamps' reach, and returns its corner. With no lit voxels, it is one cell.
func (g *Grid) fit() geom.Vec {
	bounds := geom.NoBox()
	g.Cell, g.Size = math.Inf(1), [3]int{1, 1, 1}
	for _, entry := range g.lamps {
		g.Cell = min(g.Cell, entry.lamp.voxelSize())
		for i, needed := range entry.faces {
			if needed {
				bounds = bounds.Union(entry.lamp.faces[i].bounds)
			}
		}
	}
	within := geom.NoBox()
	for _, box := range g.within {
		within = within.Union(box.Grown(g.Cell)) // so that no pixel is near the grid's edge
	}
	bounds = geom.Box{Min: bounds.Min.Max(within.Min), Max: bounds.Max.Min(within.Max)}
	if bounds.Empty() {
		g.Cell = 1
		return geom.Vec{}
	}
	for ; ; g.Cell *= 2 {
		origin := floor(bounds.Min.Mul(1 / g.Cell)).Mul(g.Cell)
		size := bounds.Max.Sub(origin).Mul(1 / g.Cell)
		x, y, z := max(1, math.Ceil(size.X)), max(1, math.Ceil(size.Y)), max(1, math.Ceil(size.Z))
		if x*y*z <= maxCells {
			g.Size = [3]int{int(x), int(y), int(z)}
			return origin
		}
	}
}

// markLamp adds a lamp to the cells that it reaches.
func (p *Planner) markLamp(g *Grid, entry *gridLamp, origin geom.Vec) {
	if p.mode == cull.None { // the one cell serves all of space
		p.markCells(g, entry, geom.Vec{}, geom.Vec{X: 1, Y: 1, Z: 1})
		return
	}
	size := geom.Vec{X: float64(g.Size[0]), Y: float64(g.Size[1]), Z: float64(g.Size[2])}
	for i, needed := range entry.faces {
		if !needed {
			continue
		}
		for _, box := range entry.lamp.faces[i].lit {
			low, high := box.Min.Sub(origin).Mul(1/g.Cell), box.Max.Sub(origin).Mul(1/g.Cell)
			p.markCells(g, entry, low.Max(geom.Vec{}), high.Min(size))
		}
	}
}

// markCells puts a lamp at the head of the lists of a range of cells. Cells that
// had the same list before share the new one too.
func (p *Planner) markCells(g *Grid, entry *gridLamp, low, high geom.Vec) {
	for z := int(low.Z); float64(z) < high.Z; z++ {
		for y := int(low.Y); float64(y) < high.Y; y++ {
			row := p.Cells[g.First+g.Size[0]*(y+g.Size[1]*z):]
			for x := int(low.X); float64(x) < high.X; x++ {
				old := int32(row[x])
				if p.links[p.links[old].extended].lamp != entry {
					added := int32(len(p.links))
					p.links[old].extended = added
					p.links = append(p.links, link{lamp: entry, rest: old, extended: added})
				}
				row[x] = float32(p.links[old].extended)
			}
		}
	}
}

// darkLamp stands in an empty list, so that a shader need not ask whether it is one.
var darkLamp = &gridLamp{lamp: &lamp{Range: 1}, slot: &slot{side: SmallestTile}}

// writeList appends a list's lamps to the table.
func (p *Planner) writeList(list *link, eye geom.Vec) {
	if list.lamp == nil {
		p.writeLamp(darkLamp, eye, true)
	}
	for ; list.lamp != nil; list = &p.links[list.rest] {
		p.writeLamp(list.lamp, eye, list.rest == 0)
	}
}

func (p *Planner) writeLamp(entry *gridLamp, eye geom.Vec, last bool) {
	l := entry.lamp
	inverseRange := 1 / l.Range
	if last {
		inverseRange = -inverseRange
	}
	slot := packShadowTile(entry.slot)
	if l.InverseSquare {
		slot = -1 - slot
	}
	p.Table = append(p.Table, tableRow(l.At.Sub(eye).Narrow(), inverseRange), tableRow(l.Color, slot))
	if p.HasSpots() {
		p.Table = append(p.Table, l.coneRow(), [4]float32{})
	}
}

func (l *lamp) coneRow() [4]float32 {
	if l.Cone <= 0 {
		return tableRow([3]float32{}, 1)
	}
	outer, inner := l.Penumbra()
	slope := 1 / (inner - outer)
	return tableRow(l.Toward.Mul(slope).Narrow(), -outer*slope)
}

func tableRow(xyz [3]float32, w float64) [4]float32 {
	return [4]float32{xyz[0], xyz[1], xyz[2], float32(w)}
}
