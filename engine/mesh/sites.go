package mesh

import (
	"math"
	"math/bits"
	"slices"

	"github.com/warren/warren/engine/geom"
)

// nearby is the share of a typical edge within which points are one site, as when they differ in the last digit.
const nearby = 0.02

// findSites numbers the places where the mesh has points, and returns the site of each point.
func (m *Mesh) findSites() (siteOf []uint32, sites int) {
	grid := siteGrid{
		mesh:      m,
		tolerance: nearby * m.typicalEdge(),
		buckets:   make([]uint32, 1<<bits.Len(uint(len(m.Points)))),
		sites:     make([]site, 0, len(m.Points)),
	}
	siteOf = make([]uint32, len(m.Points))
	for i := range siteOf {
		siteOf[i] = grid.siteOf(uint32(i))
	}
	return siteOf, len(grid.sites)
}

// typicalEdge returns the median of the shortest edges of a sample of faces.
func (m *Mesh) typicalEdge() float64 {
	const samples = 64
	var edges []float64
	for face := 0; face < len(m.Faces); face += 1 + len(m.Faces)/samples {
		a, b, c := m.Corners(uint32(face))
		if shortest := min(b.Sub(a).Len(), c.Sub(b).Len(), a.Sub(c).Len()); shortest > 0 {
			edges = append(edges, shortest)
		}
	}
	if len(edges) == 0 {
		return 1
	}
	slices.Sort(edges)
	return edges[len(edges)/2]
}

// siteGrid is a spatial hash of sites. Its links are a site's number plus 1, or 0 for none.
type siteGrid struct {
	mesh      *Mesh
	tolerance float64
	buckets   []uint32 // the newest site in each
	sites     []site
}

type site struct {
	point uint32 // the first that lies there
	older uint32 // the next site in its bucket
}

type cell [3]int64

// cell returns the cell of a point that is moved so far along each axis.
func (g *siteGrid) cell(p geom.Vec, shift float64) cell {
	const (
		tolerancesWide = 16
		offset         = 0.37 // keeps round coordinates off the cells' walls, where eight cells are searched
	)
	p = p.Add(geom.Vec{X: shift, Y: shift, Z: shift}).Mul(1 / (tolerancesWide * g.tolerance))
	return cell{int64(math.Floor(p.X + offset)), int64(math.Floor(p.Y + offset)), int64(math.Floor(p.Z + offset))}
}

func (g *siteGrid) bucket(c cell) *uint32 {
	hash := mix(mix(uint64(c[0]), uint64(c[1])), uint64(c[2]))
	return &g.buckets[hash&uint64(len(g.buckets)-1)]
}

// siteOf returns the site within the tolerance of a point, which is new if there is none.
func (g *siteGrid) siteOf(point uint32) uint32 {
	p := g.mesh.Position(point)
	ends := [2]cell{g.cell(p, -g.tolerance), g.cell(p, g.tolerance)}
	cells := 8
	if ends[0] == ends[1] {
		cells = 1
	}
	for k := range cells {
		link := *g.bucket(cell{ends[k&1][0], ends[k>>1&1][1], ends[k>>2][2]})
		for ; link != 0; link = g.sites[link-1].older {
			if g.mesh.Position(g.sites[link-1].point).Sub(p).Len() <= g.tolerance {
				return link - 1
			}
		}
	}
	newest := g.bucket(g.cell(p, 0))
	g.sites = append(g.sites, site{point: point, older: *newest})
	*newest = uint32(len(g.sites))
	return *newest - 1
}
