package occlusion

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/mesh"
)

// Occluder is a patch of a mesh that is nearly flat and has a convex outline.
// It covers at least what its outline does, from wherever it is seen.
type Occluder struct {
	Corners        []Corner // counter-clockwise about Normal
	Center, Normal geom.Vec
	Half           geom.Vec // the size of a box about Center that holds it
	Area           float64
	Thickness      float64 // how far the patch strays from its plane
	Triangles      int
	OneSided       bool
}

// Corner starts an edge of an outline.
type Corner struct {
	At geom.Vec
	// Slack is how far to draw the edge in, because the real one is ragged. It
	// is negative if the real one is straight but for the rounding of its
	// coordinates: then the edge moves out, to meet its neighbours.
	Slack float64
}

const (
	sameSlope = 0.97     // the cosine of the angle within which triangles join a patch
	smallest  = 1.0 / 48 // a patch with less than this of the largest's area is not kept
)

// Finder finds occluders. Its zero value is ready, and keeps its buffers.
type Finder struct {
	triangles []triangle
	edges     []edgeSlot
	label     int32
	border    []border
	loop      []geom.Vec
	minArea   float64 // of the occluders that are kept
	found     []Occluder
}

type triangle struct {
	corners   [3]geom.Vec
	neighbors [3]int32 // across the edge that starts at each corner; -1 for none
	agrees    [3]bool  // that neighbour winds the same way
	normal    geom.Vec
	area      float64
	label     int32
	flipped   bool // it winds against its patch
	oneSided  bool
}

// edgeSlot is an entry in a hash table of edges, with linear probing.
type edgeSlot struct {
	key      uint64
	triangle int32 // plus 1, so that 0 is an empty slot
	corner   int8
	rising   bool
	paired   bool
}

// Find returns the occluders among a run of a mesh's triangles, largest first.
// Small ones are left out, but none whose area is ample.
func (f *Finder) Find(m *mesh.Mesh, first, count uint32, ample float64) []Occluder {
	f.collect(m, first, count)
	all := make([]int32, len(f.triangles))
	for i := range all {
		all[i] = int32(i)
	}
	patches := f.patches(all)
	f.minArea = 0
	f.found = f.found[:0]
	for _, p := range patches {
		f.minArea = max(f.minArea, min(ample, f.area(p)*smallest))
	}
	for _, p := range patches {
		f.outline(p)
	}
	for i := range f.found {
		o := &f.found[i]
		for _, corner := range o.Corners {
			o.Half = o.Half.Max(corner.At.Sub(o.Center).Abs())
		}
	}
	slices.SortStableFunc(f.found, func(a, b Occluder) int { return cmp.Compare(b.Area, a.Area) })
	return slices.Clone(f.found)
}

// collect gathers the triangles that hide things, and joins those that share an edge.
func (f *Finder) collect(m *mesh.Mesh, first, count uint32) {
	size := 1 << bits.Len32(4*count)
	f.triangles = f.triangles[:0]
	f.edges = slices.Grow(f.edges[:0], size)[:size]
	f.label = 0
	clear(f.edges)
	for face, run := first, m.RunAt(first); face < first+count; face++ {
		if face == m.Runs[run].End {
			run++
		}
		a, b, c := m.Corners(face)
		normal, material := b.Sub(a).Cross(c.Sub(a)), m.Runs[run].Material
		area := normal.Len() / 2
		if area == 0 || !material.Hides() {
			continue
		}
		f.triangles = append(f.triangles, triangle{
			corners: [3]geom.Vec{a, b, c}, neighbors: [3]int32{-1, -1, -1},
			normal: normal.Mul(0.5 / area), area: area, oneSided: material.OneSided,
		})
		keys := [3]uint64{hash(a), hash(b), hash(c)}
		for k := range int8(3) {
			f.join(k, keys[k], keys[(k+1)%3])
		}
	}
}

// hash mixes a point's coordinates. Adding 0 makes -0 and 0 alike.
func hash(p geom.Vec) uint64 {
	high, low := bits.Mul64(math.Float64bits(p.X+0)^0x9e3779b97f4a7c15, math.Float64bits(p.Y+0)^0xd1b54a32d192ed03)
	high, low = bits.Mul64(high^low, math.Float64bits(p.Z+0)^0x8cb92ba72f3d8dd7)
	return high ^ low
}

// join pairs an edge of the last triangle with an earlier one between the same places.
func (f *Finder) join(corner int8, from, to uint64) {
	own := edgeSlot{key: from + to, triangle: int32(len(f.triangles)), corner: corner, rising: from < to}
	for i := own.key; ; i++ {
		other := &f.edges[i&uint64(len(f.edges)-1)]
		if other.triangle == 0 {
			*other = own
			return
		}
		if other.key != own.key || other.paired {
			continue
		}
		t, u := &f.triangles[own.triangle-1], &f.triangles[other.triangle-1]
		agrees, slope := own.rising != other.rising, t.normal.Dot(u.normal)
		if !agrees {
			slope = -slope
		}
		if slope > sameSlope && t.oneSided == u.oneSided && (agrees || !t.oneSided) {
			t.neighbors[corner], u.neighbors[other.corner] = other.triangle-1, own.triangle-1
			t.agrees[corner], u.agrees[other.corner] = agrees, agrees
			other.paired = true
			return
		}
	}
}

// patches divides triangles into connected patches, each of about one slope and with a label of its own.
func (f *Finder) patches(triangles []int32) (patches [][]int32) {
	f.label++
	waiting := f.label
	for _, i := range triangles {
		f.triangles[i].label = waiting
	}
	order := make([]int32, 0, len(triangles))
	for _, i := range triangles {
		seed := &f.triangles[i]
		if seed.label != waiting {
			continue
		}
		f.label++
		seed.label, seed.flipped = f.label, false
		start := len(order)
		order = append(order, i)
		for next := start; next < len(order); next++ {
			t := &f.triangles[order[next]]
			for k, j := range t.neighbors {
				if j < 0 || f.triangles[j].label != waiting {
					continue
				}
				u := &f.triangles[j]
				u.flipped = t.flipped == t.agrees[k]
				if u.facing().Dot(seed.normal) > sameSlope {
					u.label = f.label
					order = append(order, j)
				}
			}
		}
		patches = append(patches, order[start:])
	}
	return patches
}

// facing returns the normal on the side of the triangle's patch.
func (t *triangle) facing() geom.Vec {
	if t.flipped {
		return t.normal.Mul(-1)
	}
	return t.normal
}

func (t *triangle) center() geom.Vec {
	return t.corners[0].Add(t.corners[1]).Add(t.corners[2]).Mul(1.0 / 3)
}

func (f *Finder) area(patch []int32) (sum float64) {
	for _, i := range patch {
		sum += f.triangles[i].area
	}
	return sum
}
