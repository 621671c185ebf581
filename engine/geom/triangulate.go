package geom

import "math"

// Triangulator cuts polygons into triangles by clipping ears. Its zero value is
// ready, and keeps its buffers from one polygon to the next.
//
// Clipping an ear can make ears only of its two neighbours, so just those are
// tested again, and a tree finds the corners near each. The time grows as n log n.
type Triangulator struct {
	ring      []corner
	left      int   // how many corners have not been clipped
	queue     []int // corners that may be ears
	tree      cornerTree
	triangles [][3]int
	tests     int // of corners and boxes against an ear, by which tests judge growth
}

// point is a place in the polygon's plane.
type point struct{ x, y float64 }

type corner struct {
	point
	prev, next int
	leaf       int // the node of the tree that holds it
	clipped    bool
	queued     bool
	deferred   bool // it goes to the back of the queue when its turn comes
}

const (
	// largestFan is the most corners that are cut as a fan. Going round a larger
	// polygon, and clipping every other corner, gives fatter triangles.
	largestFan = 16
	// maxRounds bounds the work on a polygon that crosses itself, where a round may find only a few ears.
	maxRounds = 32
	// inLine is the sine of the angle under which three corners are in line but for rounding.
	inLine = 1e-12
)

// earRule says which corners a round clips. Each is tried when the one before finds none.
type earRule int

const (
	trueEars  earRule = iota
	flatEars          // also corners in line with their neighbours, whose triangles have no area
	anyCorner         // for a polygon that crosses itself, and so runs out of ears
)

// Cut returns len(polygon)-2 triangles, as indices of corners, wound like the
// polygon. It may be concave, not quite flat, and touch itself to make holes.
// The result is good until the next call.
func (t *Triangulator) Cut(polygon []Vec) [][3]int {
	t.triangles = t.triangles[:0]
	if len(polygon) < 3 {
		return t.triangles
	}
	if len(polygon) == 4 && splitsAtFirstCorner((*[4]Vec)(polygon)) { // by far the most common case
		t.triangles = append(t.triangles, [3]int{0, 1, 2}, [3]int{0, 2, 3})
		return t.triangles
	}
	t.project(polygon)
	t.tree.build(t.ring)
	rule, start := trueEars, 1
	for round := 1; t.left >= 3; round++ {
		before := t.left
		start = t.clipEars(start, rule)
		switch {
		case round >= maxRounds:
			rule = anyCorner
		case t.left == before:
			rule++
		default:
			rule = trueEars
		}
	}
	return t.triangles
}

// splitsAtFirstCorner reports whether the diagonal from a quad's first corner
// gives two triangles that have an area and face the same way.
func splitsAtFirstCorner(quad *[4]Vec) bool {
	const leastShare = 1e-6 // of the quad's area; a thinner triangle may be only rounding
	diagonal := quad[2].Sub(quad[0])
	first := quad[1].Sub(quad[0]).Cross(diagonal)
	second := diagonal.Cross(quad[3].Sub(quad[0]))
	whole := first.Add(second)
	return min(first.Dot(whole), second.Dot(whole)) > leastShare*whole.Dot(whole)
}

// project lays the polygon in its plane, counter-clockwise.
func (t *Triangulator) project(polygon []Vec) {
	u, v := AreaNormal(polygon).Unit().Tangents()
	n := len(polygon)
	t.ring = t.ring[:0]
	for i, p := range polygon {
		p = p.Sub(polygon[0])
		t.ring = append(t.ring, corner{point: point{p.Dot(u), p.Dot(v)}, prev: i - 1, next: i + 1})
	}
	t.ring[0].prev = n - 1
	t.ring[n-1].next = 0
	t.left = n
}

// clipEars tries every corner from start on, and again those whose neighbours
// are clipped. It returns a corner that is left.
func (t *Triangulator) clipEars(start int, rule earRule) int {
	t.queue = t.queue[:0]
	for at := start; !t.ring[at].queued; at = t.ring[at].next {
		t.enqueue(at)
	}
	for head := 0; head < len(t.queue) && t.left >= 3; head++ {
		at := t.queue[head]
		c := &t.ring[at]
		c.queued = false
		if c.deferred {
			c.deferred = false
			t.enqueue(at)
		} else if t.left == 3 || rule == anyCorner || t.isEar(at, rule) {
			t.clip(at)
			start = c.next
		}
	}
	return start
}

func (t *Triangulator) enqueue(at int) {
	if !t.ring[at].queued {
		t.ring[at].queued = true
		t.queue = append(t.queue, at)
	}
}

func (t *Triangulator) clip(at int) {
	c := &t.ring[at]
	t.triangles = append(t.triangles, [3]int{c.prev, at, c.next})
	t.ring[c.prev].next = c.next
	t.ring[c.next].prev = c.prev
	c.clipped = true
	t.left--
	t.tree.remove(c)
	t.ring[c.next].deferred = len(t.ring) > largestFan && t.ring[c.next].queued
	t.enqueue(c.next)
	t.enqueue(c.prev)
}

// turn is positive if a, b, c turn left, and 0 if they are in line but for rounding.
func turn(a, b, c point) float64 {
	ab, ac := point{b.x - a.x, b.y - a.y}, point{c.x - a.x, c.y - a.y}
	cross := float64(ab.x*ac.y) - float64(ab.y*ac.x)
	if math.Abs(cross) <= inLine*(math.Abs(ab.x)+math.Abs(ab.y))*(math.Abs(ac.x)+math.Abs(ac.y)) {
		return 0
	}
	return cross
}

// ear is the triangle at the corner b, which turns left.
type ear struct {
	a, b, c point
	tip     int // the index of b
	bounds  rectangle
}

// isEar reports whether the triangle at a corner lies inside the polygon.
func (t *Triangulator) isEar(at int, rule earRule) bool {
	t.tests++
	tip := &t.ring[at]
	a := t.ring[tip.prev].point
	b := tip.point
	c := t.ring[tip.next].point
	area := turn(a, b, c)
	if area < 0 {
		return false
	}
	if area == 0 {
		doublesBack := float64((a.x-b.x)*(c.x-b.x))+float64((a.y-b.y)*(c.y-b.y)) >= 0 // a spike, or a repeated corner
		return doublesBack || rule == flatEars
	}
	return !t.blocked(&ear{a: a, b: b, c: c, tip: at, bounds: rectangle{a, a}.with(b).with(c)}, 0)
}

// blocked reports whether any corner under a node of the tree keeps an ear from being clipped.
func (t *Triangulator) blocked(e *ear, at int) bool {
	node := &t.tree.nodes[at]
	t.tests++
	if node.left == 0 || at > 0 && !e.reaches(node.bounds) {
		return false
	}
	if node.children > 0 {
		return t.blocked(e, node.children) || t.blocked(e, node.children+1)
	}
	for _, i := range t.tree.corners[node.start:node.end] {
		t.tests++
		if i != e.tip && t.blocks(e, &t.ring[i]) {
			return true
		}
	}
	return false
}

func (t *Triangulator) blocks(e *ear, p *corner) bool {
	if p.clipped || p.point == e.a || p.point == e.c || !e.bounds.overlaps(rectangle{p.point, p.point}) {
		return false
	}
	if p.point == e.b { // the outline comes back here, and must not enter the triangle
		return e.opensTowards(t.ring[p.prev].point) || e.opensTowards(t.ring[p.next].point)
	}
	return turn(e.a, e.b, p.point) >= 0 && turn(e.b, e.c, p.point) >= 0 && turn(e.c, e.a, p.point) >= 0
}

// opensTowards reports whether a point lies within the angle at the ear's tip.
func (e *ear) opensTowards(p point) bool { return turn(e.a, e.b, p) > 0 && turn(e.b, e.c, p) > 0 }

// reaches reports whether the ear's triangle meets a rectangle.
func (e *ear) reaches(r rectangle) bool {
	return e.bounds.overlaps(r) && r.reachesLeftOf(e.c, e.a) && r.reachesLeftOf(e.a, e.b) && r.reachesLeftOf(e.b, e.c)
}
