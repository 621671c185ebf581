package quake

import (
	"cmp"
	"math"
	"slices"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/bvh"
)

// The brush clipper finds the surface of the union of a model's brushes, as the
// CSG stage of a map compiler does: it subtracts from each face the brushes that
// bury part of it.
//
// To subtract a brush, a winding is split by each of the brush's planes in turn.
// What is in front of a plane is outside the brush, and is kept as a fragment.
// What is behind all of them is inside, and is dropped. A winding that lies in
// one of the planes is buried if the two face each other. If they face the same
// way, the later brush wins, so that exactly one face is left and nothing flickers.
//
// Done naively that is quadratic. Three things keep it near linear:
//
//   - A bounding volume hierarchy finds the brushes near a winding.
//   - A brush that lies wholly inside another is dropped first, so stacked copies cost one query in all.
//   - A winding that many brushes bury, such as a floor under a thousand crates, is
//     divided until each part has few, and each part asks the hierarchy afresh.
//
// What stays quadratic is a pile of rotated brushes whose bounds all overlap, which no hierarchy of boxes tells apart.
//
// The fragments meet in T-junctions, which weld.go closes.

// contents is what a brush is made of. A brush is buried by solid brushes and by those of its own contents.
type contents uint8

const (
	contentsSolid       contents = iota
	contentsIllusionary          // opaque, but can be walked through
	contentsLiquid
	contentsWindow // translucent
	contentsMasked // has holes, through which even its own kind shows
	contentsClip   // is not drawn
)

// buries reports whether faces of the other contents are dropped inside these.
func (c contents) buries(other contents) bool {
	return c == contentsSolid || c == other && c < contentsMasked
}

const (
	// maxFaceBuriers is how many brushes may bury a face before it is divided, which costs a few triangles.
	maxFaceBuriers = 128
	// maxPartBuriers is the same for the parts of a face that has been divided.
	maxPartBuriers = 16
)

// fragment is a visible part of a face.
type fragment struct {
	face    *brushFace
	winding winding
}

// clipper clips the brushes of one model against each other.
type clipper struct {
	brushes   []*brush
	index     bvh.Index // of the brushes that can bury a face
	fragments []fragment

	// The face that is being clipped, and the index of its brush.
	face  *brushFace
	owner int

	buriers []burier
	scratch [2]winding
	tests   int // of a winding against a brush, which is the measure of the work
}

// burier is a brush that buries part of a winding.
type burier struct {
	brush int
	area  float64 // of that part
}

// clipAll returns the parts of the brushes' faces that no other brush buries.
func (c *clipper) clipAll() []fragment {
	for i, b := range c.brushes {
		if b.contents.buries(b.contents) {
			c.index.Set(i, b.bounds.Centre(), b.bounds.Half())
		}
	}
	c.index.Commit()
	enclosed := c.removeEnclosed()
	for i, b := range c.brushes {
		if enclosed[i] {
			continue
		}
		c.owner = i
		for k := range b.faces {
			c.face = &b.faces[k]
			if len(c.face.winding) > 0 {
				c.clip(c.face.winding, maxFaceBuriers)
			}
		}
	}
	return c.fragments
}

// wins reports whether brush a's face is the one to keep, where it coincides with one of brush b.
func (c *clipper) wins(a, b int) bool {
	if c.brushes[a].contents != c.brushes[b].contents {
		return c.brushes[a].contents < c.brushes[b].contents
	}
	return a > b
}

// removeEnclosed takes out of the index each brush that one other brush buries
// whole, and marks it in the result. The largest go first, so that a brush is
// usually removed before its own turn comes.
func (c *clipper) removeEnclosed() []bool {
	order := make([]int, len(c.brushes))
	sizes := make([]float64, len(c.brushes))
	for i, b := range c.brushes {
		order[i] = i
		sizes[i] = math.Round(b.bounds.Half().Len() / planeEpsilon)
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(sizes[b], sizes[a]), b-a) })

	enclosed := make([]bool, len(c.brushes))
	for _, outer := range order {
		if enclosed[outer] {
			continue
		}
		// In a heap of brushes that only overlap, looking at them all would be quadratic.
		misses := 0
		bounds := c.brushes[outer].bounds.Grown(planeEpsilon)
		worthVisiting := func(box geom.Box) bool { return misses < maxFaceBuriers && box.Overlaps(bounds) }
		c.index.Search(worthVisiting, func(inner int) {
			if inner != outer && c.encloses(outer, inner) {
				enclosed[inner] = true
				c.index.Remove(inner)
				misses = 0
			} else {
				misses++
			}
		})
	}
	c.index.Commit()
	return enclosed
}

// encloses reports whether one brush buries every face of another, and so all that the other would bury.
func (c *clipper) encloses(outer, inner int) bool {
	container, b := c.brushes[outer], c.brushes[inner]
	grown := container.bounds.Grown(planeEpsilon)
	if !container.contents.buries(b.contents) || grown.Union(b.bounds) != grown {
		return false
	}
	for i := range container.faces {
		for k := range b.faces {
			lowest, highest := b.faces[k].winding.heightRange(container.faces[i].plane)
			coplanar := len(b.faces[k].winding) > 0 && lowest >= -planeEpsilon
			if highest > planeEpsilon || coplanar && !c.wins(outer, inner) {
				return false
			}
		}
	}
	return true
}

// clip adds the visible parts of a winding on the current face to the fragments.
// If more than limit brushes bury some of it, it is divided first.
func (c *clipper) clip(w winding, limit int) {
	buriedWhole := c.findBuriers(w, limit)
	if buriedWhole {
		return
	}
	if len(c.buriers) > limit {
		for _, part := range c.divide(w) {
			c.clip(part, maxPartBuriers)
		}
		return
	}
	// The file's order, unlike the hierarchy's, does not change when a distant brush is edited.
	slices.SortFunc(c.buriers, func(a, b burier) int { return a.brush - b.brush })
	c.subtractAll(w, c.buriers)
}

// findBuriers lists the brushes that bury part of a winding.
// It stops at one more than the limit, or at a brush that buries all of it.
func (c *clipper) findBuriers(w winding, limit int) (buriedWhole bool) {
	c.buriers = c.buriers[:0]
	bounds := w.bounds().Grown(planeEpsilon)
	worthVisiting := func(box geom.Box) bool {
		return !buriedWhole && len(c.buriers) <= limit && box.Overlaps(bounds)
	}
	c.index.Search(worthVisiting, func(other int) {
		if other == c.owner || !c.brushes[other].contents.buries(c.brushes[c.owner].contents) {
			return
		}
		if inside := c.buriedPart(w, other); len(inside) > 0 {
			buriedWhole = slices.Equal(inside, w)
			c.buriers = append(c.buriers, burier{brush: other, area: geom.AreaNormal(inside).Len()})
		}
	})
	return buriedWhole
}

// divide breaks up a winding that has too many buriers. Halving it tells small
// ones apart but not large ones, so if there is a large one, that is subtracted instead.
func (c *clipper) divide(w winding) []winding {
	largest := slices.MaxFunc(c.buriers, func(a, b burier) int { return cmp.Compare(a.area, b.area) })
	bounds := w.bounds()
	radius := bounds.Half().Len()
	buriedRadius := c.buriedPart(w, largest.brush).bounds().Half().Len()
	const smallestRadius = 1 // which ends the halving where many brushes meet in one point
	if buriedRadius > radius/2 || radius < smallestRadius {
		return c.subtract(w, largest.brush)
	}
	var normal [3]float64
	normal[bounds.Half().MainAxis()] = 1
	cut := geom.PlaneAt(bounds.Centre(), geom.V(normal))
	return []winding{geom.Clip(nil, w, cut, planeEpsilon), geom.Clip(nil, w, cut.Flipped(), planeEpsilon)}
}

// subtractAll adds to the fragments what the brushes leave of a winding.
func (c *clipper) subtractAll(w winding, buriers []burier) {
	for i, b := range buriers {
		if len(c.buriedPart(w, b.brush)) == 0 {
			continue
		}
		for _, part := range c.subtract(w, b.brush) {
			c.subtractAll(part, buriers[i+1:])
		}
		return
	}
	c.fragments = append(c.fragments, fragment{c.face, w})
}

// buriedPart returns the part of a winding that a brush buries, if any. It is good until the next call.
func (c *clipper) buriedPart(w winding, other int) winding {
	c.tests++
	faces := c.brushes[other].faces
	for i := range faces {
		plane := faces[i].plane
		lowest, highest := w.heightRange(plane)
		switch {
		case lowest < -planeEpsilon && highest > planeEpsilon:
			w = geom.Clip(c.scratch[0][:0], w, plane.Flipped(), planeEpsilon)
			c.scratch[0], c.scratch[1] = c.scratch[1], w
		case highest > planeEpsilon:
			return nil
		case lowest >= -planeEpsilon: // it lies in the plane
			if plane.Normal.Dot(c.face.plane.Normal) > 0 && !c.wins(other, c.owner) {
				return nil
			}
		}
	}
	return w
}

// subtract returns the parts of a winding that are outside a brush, which must bury some of it.
func (c *clipper) subtract(w winding, other int) []winding {
	var parts []winding
	faces := c.brushes[other].faces
	for i := range faces {
		plane := faces[i].plane
		if front := geom.Clip(nil, w, plane, planeEpsilon); len(front) > 0 {
			parts = append(parts, front)
			w = geom.Clip(nil, w, plane.Flipped(), planeEpsilon)
		}
	}
	return parts
}
