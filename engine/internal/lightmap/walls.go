package lightmap

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/bvh"
	"github.com/warren/warren/engine/internal/cull"
)

// All distances in this file are in texels, and points are on a side's lattice.

// segment is where an opaque triangle meets a side.
type segment struct{ from, to geom.Vec }

func (s segment) length() float64 { return s.to.Sub(s.from).Len() }

func (s segment) bounds() geom.Box { return geom.Box{Min: s.from.Min(s.to), Max: s.from.Max(s.to)} }

// wall is segments that lie on one line.
type wall struct {
	line     geom.Plane
	along    geom.Vec // the line's direction
	segments []segment
	length   float64
}

const (
	// A group of segments is a wall if one is this long, or if together they reach this far. Smaller things, such as
	// the leg of a table, have nothing behind them to leak into. Their shadow spreads a little around their foot.
	minWallLength, minWallExtent = 4, 20
	// maxWalls bounds the work of cutting a side. The shortest are left out.
	maxWalls = 128
	// lineTolerance is how far from a line a point may be, and count as lying on it.
	lineTolerance = 1.0 / 128
)

// wallFinder finds the walls that stand on a side.
type wallFinder struct {
	search

	segments []segment
	walls    []wall

	owner     int32 // the side's object
	fromWorld geom.Affine
	object    *cull.Object
	fromLocal geom.Affine // from that object's space

	groups  []segmentGroup
	byPoint map[image.Point]int
}

// segmentGroup is a node of a union-find forest over the segments. Its root describes those that are joined.
type segmentGroup struct {
	parent  int
	bounds  geom.Box
	longest float64
}

// find fills in segments and walls, for the chart that lies within a box on a lattice.
func (f *wallFinder) find(owner int32, toWorld *geom.Affine, chart geom.Box) {
	f.owner = owner
	f.fromWorld = toWorld.Inverse()
	f.segments = f.segments[:0]

	around := chart.Grown(openMargin + 1)
	around.Min.Z, around.Max.Z = -lineTolerance, lineTolerance
	x, y, z := coordinatePlanes(&f.fromWorld)
	one := geom.Plane{Offset: 1}
	f.volume.planes = [maxPlanes]geom.Plane{
		z, z.Flipped(),
		combine(x, 1, one, -around.Min.X), combine(x, -1, one, around.Max.X),
		combine(y, 1, one, -around.Min.Y), combine(y, -1, one, around.Max.Y),
	}
	f.volume.bounds = bvh.Enclose(toWorld.Box(around))
	f.visitor = f
	f.run()
	f.object = nil

	f.segments = slices.DeleteFunc(f.segments, func(s segment) bool { return !s.bounds().Overlaps(around) })
	// The order of the search depends on the scene's past, and the cuts must not.
	slices.SortFunc(f.segments, func(a, b segment) int {
		return cmp.Or(cmp.Compare(b.length(), a.length()), comparePoints(a.from, b.from), comparePoints(a.to, b.to))
	})
	f.dropSmallGroups(chart)
	f.alignSegments()
}

func comparePoints(a, b geom.Vec) int { return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y)) }

func (f *wallFinder) enter(id int32, object *cull.Object) bool {
	f.object = object
	f.fromLocal = f.fromWorld.Mul(&object.Place)
	return id == f.owner || !f.baker.motion.isMoving(id)
}

func (f *wallFinder) visit(index uint32) bool {
	m := f.object.Mesh
	leaf := &f.tree.Tree[index]
	for item := leaf.First; item < leaf.First+leaf.Count; item++ {
		face := f.tree.face(item)
		a, b, c := m.Corners(face)
		corners := [3]geom.Vec{f.fromLocal.Point(a), f.fromLocal.Point(b), f.fromLocal.Point(c)}
		var ends [2]geom.Vec
		found := 0
		for k, low := range corners {
			high := corners[(k+1)%3]
			if low.Z > high.Z {
				low, high = high, low
			}
			if low.Z <= 0 && high.Z > 0 {
				ends[found] = low.Lerp(high, low.Z/(low.Z-high.Z))
				ends[found].Z = 0
				found++
			}
		}
		// A triangle that touches with only a corner leaves a segment with no direction to speak of.
		s := segment{ends[0], ends[1]}
		if found == 2 && s.length() > lineTolerance && m.Material(face).Casts() && !m.Material(face).Masked() {
			f.segments = append(f.segments, s)
		}
	}
	return true
}

// dropSmallGroups removes the segments of small things that stand wholly within the chart.
func (f *wallFinder) dropSmallGroups(chart geom.Box) {
	const joinsPerTexel = 4 // ends that round to the same point at this fineness are joined
	if f.byPoint == nil {
		f.byPoint = map[image.Point]int{}
	}
	clear(f.byPoint)
	f.groups = f.groups[:0]
	for i, s := range f.segments {
		f.groups = append(f.groups, segmentGroup{parent: i, bounds: s.bounds(), longest: s.length()})
		for _, end := range [...]geom.Vec{s.from, s.to} {
			point := image.Pt(int(math.Round(end.X*joinsPerTexel)), int(math.Round(end.Y*joinsPerTexel)))
			if other, taken := f.byPoint[point]; taken {
				f.join(i, other)
			}
			f.byPoint[point] = i
		}
	}

	chart.Min.Z, chart.Max.Z = -1, 1
	inside := chart.Grown(-lineTolerance)
	kept := f.segments[:0]
	for i, s := range f.segments {
		g := &f.groups[f.root(i)]
		if g.longest >= minWallLength || 2*g.bounds.Half().Len() >= minWallExtent || !inside.Contains(g.bounds) {
			kept = append(kept, s)
		}
	}
	f.segments = kept
}

func (f *wallFinder) root(i int) int {
	for f.groups[i].parent != i {
		f.groups[i].parent = f.groups[f.groups[i].parent].parent
		i = f.groups[i].parent
	}
	return i
}

func (f *wallFinder) join(i, j int) {
	i, j = f.root(i), f.root(j)
	a, b := &f.groups[i], &f.groups[j]
	b.parent = i
	a.bounds = a.bounds.Union(b.bounds)
	a.longest = max(a.longest, b.longest)
}

// alignSegments sorts the segments into walls, the longest first.
func (f *wallFinder) alignSegments() {
	f.walls = f.walls[:0]
	for _, s := range f.segments {
		i := slices.IndexFunc(f.walls, func(w wall) bool {
			return math.Abs(w.line.Height(s.from)) <= lineTolerance && math.Abs(w.line.Height(s.to)) <= lineTolerance
		})
		if i < 0 && len(f.walls) == maxWalls {
			continue
		}
		if i < 0 {
			i = len(f.walls)
			f.walls = slices.Grow(f.walls, 1)[:i+1]
			along := s.to.Sub(s.from).Unit()
			line := geom.PlaneAt(s.from, geom.Vec{X: -along.Y, Y: along.X})
			f.walls[i] = wall{line: line, along: along, segments: f.walls[i].segments[:0]}
		}
		f.walls[i].segments = append(f.walls[i].segments, s)
		f.walls[i].length += s.length()
	}
	slices.SortStableFunc(f.walls, func(a, b wall) int { return cmp.Compare(b.length, a.length) })
}
