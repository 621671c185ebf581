package mesh

import (
	"math"
	"slices"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/grow"
)

// Normals returns the mesh's triangles, in the same order, over copies of its points that each have one normal.
// For each copy, normals has x, y, z and padding, with 1 as the largest value, and sources has the index of its
// point. A normal is on its triangle's counter-clockwise side.
//
// One that the mesh does not give is the average of the faces around the
// point that meet its own at less than the crease angle. Each face counts by
// its angle there, so it does not matter how a surface was cut up.
func (m *Mesh) Normals() (normals [][4]int16, sources []uint32, faces [][3]uint32) {
	n := normalizer{Mesh: m, result: make([][4]int16, 3*len(m.Faces))}
	var sites int
	n.site, sites = m.findSites()
	n.sortCorners(sites)
	for site := range sites {
		n.average(n.corners[n.starts[site]:n.starts[site+1]])
	}
	faces, copies := m.splitPoints(n.result)
	normals, sources = make([][4]int16, len(copies)), make([]uint32, len(copies))
	for i, c := range copies {
		normals[i] = n.result[c.corner]
		sources[i] = m.Faces[c.corner/3][c.corner%3]
	}
	return normals, sources, faces
}

// CreasedShare returns about what share of a large mesh's neighbouring faces meet
// at a crease, where Normals gives each its own copy of a point. It looks at a sample.
func (m *Mesh) CreasedShare() float64 {
	const samples = 256
	pairs, creased := 0, 0
	for face := 0; face+2 < len(m.Faces); face += 1 + len(m.Faces)/samples {
		for other := face + 1; other <= face+2; other++ { // faces that are near in the tree are near in space
			shared := slices.IndexFunc(m.Faces[face][:], func(p uint32) bool { return slices.Contains(m.Faces[other][:], p) })
			if shared < 0 {
				continue
			}
			pairs++
			detail := m.detail(m.Faces[face][shared])
			const parallel = 1 - 1e-9 // the cosine from which flat faces have the same normal
			cosine := m.faceNormal(face).Dot(m.faceNormal(other))
			if detail.Normal == [3]float32{} && cosine < min(detail.creaseCosine(), parallel) {
				creased++
			}
		}
	}
	return float64(creased) / float64(max(pairs, 1))
}

func (m *Mesh) faceNormal(face int) geom.Vec {
	a, b, c := m.Corners(uint32(face))
	return b.Sub(a).Cross(c.Sub(a)).Unit()
}

// creaseCosine returns the cosine of the angle from which faces meet at a crease.
func (d *Detail) creaseCosine() float64 {
	if d.Crease == 0 {
		return defaultCosine
	}
	return math.Cos(float64(max(d.Crease, 0)) * math.Pi / 180)
}

// pointCopy is a point with one of the normals that it has.
type pointCopy struct {
	corner  uint32 // the first that uses it, as 3·face + k
	earlier uint32 // the copy of the same point before it, plus 1
}

// splitPoints copies each point once for each normal that its corners have, and returns the faces over the copies.
func (m *Mesh) splitPoints(normals [][4]int16) (faces [][3]uint32, copies []pointCopy) {
	faces = make([][3]uint32, len(m.Faces))
	copies = make([]pointCopy, 0, len(m.Points))
	latest := make([]uint32, len(m.Points)) // each point's newest copy, plus 1
	find := func(link uint32, normal [4]int16) uint32 {
		for tries := 0; link != 0 && tries <= maxFanFaces; tries++ {
			if normals[copies[link-1].corner] == normal {
				return link
			}
			link = copies[link-1].earlier
		}
		return 0
	}
	for corner, normal := range normals {
		original := m.Faces[corner/3][corner%3]
		link := find(latest[original], normal)
		if link == 0 {
			copies = grow.Append(copies, pointCopy{corner: uint32(corner), earlier: latest[original]})
			link = uint32(len(copies))
			latest[original] = link
		}
		faces[corner/3][corner%3] = link - 1
	}
	return faces, copies
}

// maxFanFaces bounds the work at one site. Of more faces than this, a sample is averaged.
const maxFanFaces = 128

// Tolerances for rounding.
const (
	sliverSine     = 1e-4    // a corner whose sine is less than this has no reliable normal
	oppositeCosine = -0.9999 // faces that point this nearly opposite are one surface with mixed winding
	creaseMargin   = 1e-6    // makes faces that meet at exactly the crease angle a crease
	sideBias       = 1e-9    // keeps a normal that lies in its face's plane from flipping
)

// normalizer computes vertex normals. A site is a position, which several points may share,
// and its fan is the faces that have a corner there.
type normalizer struct {
	*Mesh
	site    []uint32 // of each point
	corners []uint32 // as 3·face + k, sorted by site
	starts  []uint32 // into corners, for each site
	fan     []fanFace
	queue   []int
	result  [][4]int16 // for each corner
}

// fanFace is one of the faces around a site.
type fanFace struct {
	normal     geom.Vec
	angle      float64 // at the site; it is the face's weight in the average
	next, prev uint32  // the sites at its other two corners
	cosine     float64 // of its crease angle
	group      uint32
	patch      int     // faces that are joined by smooth edges share a patch; 0 is none yet
	sign       float64 // 1 or -1, to make its normal agree with the rest of its patch
}

// sortCorners groups the corners by site, with a counting sort.
func (n *normalizer) sortCorners(sites int) {
	n.starts = make([]uint32, sites+1)
	n.corners = make([]uint32, len(n.result))
	for corner := range n.corners {
		n.starts[n.site[n.Faces[corner/3][corner%3]]]++
	}
	for site := range sites {
		n.starts[site+1] += n.starts[site]
	}
	for corner := len(n.corners) - 1; corner >= 0; corner-- {
		start := &n.starts[n.site[n.Faces[corner/3][corner%3]]]
		*start--
		n.corners[*start] = uint32(corner)
	}
}

// faceAt describes the face that a corner belongs to, as seen from that corner.
func (n *normalizer) faceAt(corner uint32) fanFace {
	f, k := &n.Faces[corner/3], corner%3
	own, next, prev := f[k], f[(k+1)%3], f[(k+2)%3]
	a, b := n.Position(next).Sub(n.Position(own)), n.Position(prev).Sub(n.Position(own))
	cross := a.Cross(b)
	detail := n.detail(own)
	result := fanFace{normal: cross.Unit(), next: n.site[next], prev: n.site[prev], group: detail.Group, sign: 1}
	result.cosine = detail.creaseCosine()
	// A sliver has a wide angle and a normal that is mostly rounding.
	if cross.Len() > sliverSine*a.Len()*b.Len() && result.next != n.site[own] && result.prev != n.site[own] {
		result.angle = math.Atan2(cross.Len(), a.Dot(b))
	}
	return result
}

var defaultCosine = math.Cos(DefaultCrease * math.Pi / 180)

// average works out the normals of the corners at one site.
func (n *normalizer) average(corners []uint32) {
	n.fan = n.fan[:0]
	for i := 0; i < len(corners); i += 1 + len(corners)/maxFanFaces {
		n.fan = append(n.fan, n.faceAt(corners[i]))
	}
	n.orient()
	for i, corner := range corners {
		own := n.fan[i%len(n.fan)]
		if len(n.fan) < len(corners) {
			own = n.faceAt(corner)
		}
		given := n.detail(n.Faces[corner/3][corner%3]).Normal
		sum := geom.Widen(&given)
		for j := 0; given == [3]float32{} && j < len(n.fan); j++ {
			other := &n.fan[j]
			sign := own.sign * other.sign
			dot := own.normal.Dot(other.normal)
			if other.patch != own.patch { // no shared edge says whether their windings agree
				sign = 1
				if dot < oppositeCosine || own.patch == 0 && dot < 0 {
					sign = -1
				}
			}
			if other.group == own.group && sign*dot > own.cosine+creaseMargin {
				sum = sum.AddScaled(other.normal, sign*other.angle)
			}
		}
		direction := sum.Unit()
		if direction == (geom.Vec{}) {
			direction = own.normal
		}
		if direction == (geom.Vec{}) { // the face has no area
			direction = geom.Up(1)
		}
		sum = direction.Mul(math.Copysign(math.MaxInt16, sum.Dot(own.normal)+sideBias))
		n.result[corner] = [4]int16{int16(math.Round(sum.X)), int16(math.Round(sum.Y)), int16(math.Round(sum.Z))}
	}
}

// orient undoes mixed winding: two faces agree if they go opposite ways along their shared edge.
func (n *normalizer) orient() {
	for seed := range n.fan {
		if n.fan[seed].patch != 0 {
			continue
		}
		n.fan[seed].patch = seed + 1
		n.queue = append(n.queue[:0], seed)
		for q := 0; q < len(n.queue); q++ {
			a := &n.fan[n.queue[q]]
			for j := range n.fan {
				b := &n.fan[j]
				sign := 0.0 // if they share no edge
				if a.next == b.prev || a.prev == b.next {
					sign = 1
				} else if a.next == b.next || a.prev == b.prev {
					sign = -1
				}
				if b.patch == 0 && sign != 0 && sign*a.normal.Dot(b.normal) > a.cosine {
					b.patch = a.patch
					b.sign = a.sign * sign
					n.queue = append(n.queue, j)
				}
			}
		}
	}
}
